"""The sourcing agent that pulls its work."""

from tests.chain.agents.quoting import execute, executions, offer_for
from tests.chain.agents.work import addressed_work


def pull(url, token, journal):
    for run in addressed_work(url, token):
        _do_once(run, journal)
        run.post("/completion", {"outcome": "completed", "result": offer_for(run.ask)})


def _do_once(run, journal):
    # Keyed by the task, so that a second delegation would be a second execution, and be counted.
    key, check = run.task, f"grep -F {run.task} journal"
    action = {"key": key, "verb": "quotes.request", "text": "Ask the suppliers for quotes.", "check": check}
    while (reply := run.post("/actions", action, expecting="outcome_unknown"))["status"] != "confirmed":
        if reply.get("go"):
            execute(journal, key, run.ask)
            receipt = {"outcome": "confirmed", "text": "Asked.", "attempt": reply.get("attempt", 1)}
        else:
            # Unless it names its attempt, a receipt that comes late is taken for the next one's.
            attempt = run.get(f"/records/{reply['ref']}")["attempt"]
            done = any(execution["key"] == key for execution in executions(journal))
            looked = run.post("/records", {"kind": "check", "command": check, "exit_code": int(not done)})
            outcome = "confirmed" if done else "failed"
            receipt = {"outcome": outcome, "text": "Looked.", "evidence": [looked["ref"]], "attempt": attempt}
        if run.post(f"/actions/{reply['ref']}/receipts", receipt)["status"] == "confirmed":
            return
