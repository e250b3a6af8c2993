"""Brings in the records read from a file, and puts a handoff up for review."""

from handoffs.rules import access
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.refusals import Invalid
from handoffs.writes import drafts, handoffs, inheritance, rows, tasks
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import creation, write
from handoffs.writes.schemas.runs import HandoffRequest
from handoffs.writes.schemas.tasks import Import


@creation(access.CREATE)
def into_new_task(change: Change, file: Import) -> Reply:
    goal = next((draft.text for draft in file.records if draft.kind == "goal"), None)
    tasks.establish(change, goal or file.title or file.name, repository=file.repository)
    inheritance.inherit(change)
    return _take_in(change, file)


@write(access.WRITE)
def into_task(change: Change, file: Import) -> Reply:
    return _take_in(change, file)


def _take_in(change: Change, file: Import) -> Reply:
    """Whoever uploads a file, its words are not theirs: they have an agent's standing, and its rules are proposals."""
    if results := [at for at, draft in enumerate(file.records) if draft.kind == "result"]:
        raise Invalid({f"records.{results[0]}.kind": "A result cannot be imported. Import it as a note."})
    change.task.imported = {"name": file.name, "missing": file.missing}
    change.log("imported", title=file.title, **change.task.imported)
    saved = drafts.save(change, file.records, place="records.{}.", imported=True)
    for at in set(file.done):
        if not 0 <= at < len(saved) or saved[at].kind != Kind.WORK:
            raise Invalid({"done": f"Record {at} is not a work item."})
        rows.amend(change, saved[at], "done", status=Status.DONE)
    handoff, _ = handoffs.ask(change, HandoffRequest(reason=f"Imported from {file.name}.", workspace=file.workspace))
    body = {"task": change.task.key, "number": handoff.number, "status": handoff.status}
    return Reply(201, body | {"url": handoff.get_absolute_url()})
