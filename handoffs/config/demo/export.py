"""A stalled task, whose next check would repeat a failure."""

from typing import Any

from handoffs.config.demo.agent import Agent
from handoffs.rules.handover import digest_of
from handoffs.writes import handoffs, records, tasks
from handoffs.writes.ledger import Caller
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.records import Evidence, Progress
from handoffs.writes.schemas.runs import Approval
from handoffs.writes.schemas.tasks import NewTask

TITLE = "Demo: the invoice export is empty"
_TEST = "pytest tests/test_export.py"
_COMMIT = "4f1c9be07d2a53c8e6b1f0a9d47c3e25b8a6f910"
_TASK = {
    "title": TITLE,
    "goal": "The invoice export holds every row of the saved sample.",
    "criteria": ["The export of samples/response.json has all 24 invoices."],
    "constraints": [{"text": "The output columns stay as they are.", "paths": ["export/**"]}, "Never commit to main."],
    "allow": ["report.submit"],
    "forbid": ["db.write"],
    "budget": {"steps": 60},
    "review": "always",
    "check": {"command": _TEST, "score_pattern": r"exported (\d+) of"},
}
_FAILURE = """\
tests/test_export.py F                                                   [100%]
=================================== FAILURES ===================================
__________________________ test_exports_every_invoice __________________________

    def test_exports_every_invoice(saved_response):
        rows = export_invoices(saved_response)
>       assert len(rows) == 24, f"exported {{len(rows)}} of 24 rows"
E       AssertionError: exported 0 of 24 rows

tests/test_export.py:14: AssertionError
------------------------------ Captured log call -------------------------------
INFO  export.reader: ledgerkit {version} parsed 3,912 bytes without error
FAILED tests/test_export.py::test_exports_every_invoice - exported 0 of 24 rows
"""
_RESPONSE = """\
{
  "page": 1,
  "total": 24,
  "rows": [
    {"id": 1041, "customer": "Example Bakery", "total": "18.40"},
    {"id": 1042, "customer": "Example Cycles", "total": "212.00"},
"""
_READER = 'export/reader.py:31:    for invoice in payload.get("items", []):\n'


def create(person: Caller) -> None:
    task = tasks.create(person, parse(NewTask, _TASK)).body["id"]
    agent = _Programmer(person, task)
    first = _first_run(agent)
    handoffs.approve(person, task, first["number"], Approval(digest=first["digest"]))
    _second_run(agent)


class _Programmer(Agent):
    def check(self, text: str, command: str, output: str, exit_code: int = 0, **fields: Any) -> str:
        self.shell(command, output=output, exit_code=exit_code)
        return self.add("check", text, command=command, output=output, exit_code=exit_code, **fields)

    def test(self, version: str, hypothesis: str | None = None) -> str:
        text, output = f"With ledgerkit {version}, the export has 0 of 24 rows.", _FAILURE.format(version=version)
        return self.check(text, _TEST, output, 1, score=0, hypothesis=hypothesis, workspace=_workspace(version))

    def leave(self, reason: str, version: str) -> dict[str, Any]:
        return self.hand_off(reason, workspace=_workspace(version) | {"patch": _patch(version)})


def _patch(version: str) -> str:
    header = "--- a/requirements.txt\n+++ b/requirements.txt\n@@ -1 +1 @@\n"
    return "" if version == "2.6" else f"{header}-ledgerkit==2.6\n+ledgerkit=={version}\n"


def _workspace(version: str) -> dict[str, Any]:
    patch = _patch(version)
    changes = {"digest": digest_of(patch), "changed": ["requirements.txt"]} if patch else {}
    return {"commit": _COMMIT, "branch": "fix-export", **changes}


def _first_run(agent: _Programmer) -> dict[str, Any]:
    agent.start()
    agent.shell("git switch -c fix-export", "git log --oneline -20", "cat requirements.txt", "ls export tests samples")
    reproduce = agent.add("work", "Reproduce the empty export in a test.")
    failing = agent.test("2.6")
    records.done(agent.caller, agent.task, reproduce, Evidence(evidence=[failing]))
    agent.add("observation", "The export went empty in the week that ledgerkit was upgraded from 2.3 to 2.6.")
    upgrade = agent.add("hypothesis", "The ledgerkit upgrade broke parsing.")
    agent.add("decision", "Test against the saved sample, not the billing service.", why="Its data changes daily.")
    agent.add("work", "Find out why the reader returns no rows.", paths=["export/reader.py"])
    agent.add("next_check", "Go back to ledgerkit 2.5 and run the test again.", depends_on=[upgrade])
    return agent.leave("The context was nearly full.", "2.6")


def _second_run(agent: _Programmer) -> None:
    agent.start()
    for version in ("2.5", "2.4"):
        agent.shell(
            f"sed -i 's/^ledgerkit==.*/ledgerkit=={version}/' requirements.txt", "pip install -r requirements.txt"
        )
        agent.test(version, hypothesis="H1")
    response = agent.check("The start of the saved response.", "head -6 samples/response.json", _RESPONSE)
    seen = agent.add(
        "observation", 'The saved response holds 24 invoices under "rows".', quote='"rows": [', depends_on=[response]
    )
    agent.check("Where the reader takes its invoices from.", "grep -rn 'payload.get' export/", _READER)
    agent.add("hypothesis", "The reader looks under the wrong key.", supported_by=[seen])
    records.progress(agent.caller, agent.task, "W2", Progress(last_step="Tried ledgerkit 2.5 and 2.4."))
    agent.add(
        "question",
        "Should the export include credit notes?",
        recommendation="No. The old export never had them.",
        default="Leave them out.",
    )
    agent.add("next_check", "Go back to ledgerkit 2.3 and run the test again.", depends_on=["H1"])
    agent.leave("Stalled: two older library versions failed alike, and the export stayed at 0 of 24 rows.", "2.4")
