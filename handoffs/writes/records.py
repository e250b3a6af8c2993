"""Writing records, and the verbs that change their status."""

from handoffs.models import Link, Record
from handoffs.reads import records
from handoffs.reads.results import leading
from handoffs.rules import access
from handoffs.rules.delegations import DEALT_WITH
from handoffs.rules.dependencies import LATE_ANSWER
from handoffs.rules.kinds import DOUBTFUL, REQUIREMENTS, Kind, Relation, Status, kind_name
from handoffs.rules.refusals import Invalid, Refusal
from handoffs.rules.times import is_duration, stamp
from handoffs.writes import cells, claims, clocks, drafts, results, rows, workspaces
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import write
from handoffs.writes.schemas.records import Draft, Evidence, Observation, Progress, Recheck, Verdict, Wording


def state_of(record: Record, status: int = 200) -> Reply:
    problem = {"problem": record.problem} if record.problem and record.status in DOUBTFUL else {}
    return Reply(status, {"ref": record.ref, "status": record.status, **problem})


@write(access.WRITE)
def add(change: Change, draft: Draft) -> Reply:
    (record,) = results.save(change, [draft], place="")
    return Reply(201, state_of(record).body | {"status": record.status_at(change.now)})


@write(access.WRITE)
def add_many(change: Change, many: list[Draft]) -> Reply:
    saved = results.save(change, many, place="{}.")
    problems = {record.ref: record.problem for record in saved if record.problem}
    return Reply(201, {"refs": [record.ref for record in saved], **({"problems": problems} if problems else {})})


@write(access.WRITE)
def close(change: Change, ref: str) -> Reply:
    return state_of(_close(change, ref))


@write(access.WRITE)
def close_many(change: Change, refs: list[str]) -> Reply:
    return Reply(200, {"refs": [_close(change, ref).ref for ref in dict.fromkeys(refs)]})


def _close(change: Change, ref: str) -> Record:
    record = records.get_record(change.task, ref)
    drafts.require_retirable(record, by_person=change.actor.is_person)
    if record.status == Status.COMPLETED:
        change.next_number(DEALT_WITH)
    rows.amend(change, record, "close", status=Status.CLOSED)
    if record.kind == Kind.SNAPSHOT:
        clocks.take_stock(change)
    if record.kind == Kind.RESULT and leading(change.task) is None:
        change.task.result_waits = False
    return record


@write(access.WRITE)
def done(change: Change, ref: str, given: Evidence) -> Reply:
    record = _of_kind(change, ref, "marked done", Kind.WORK, Kind.NEXT_CHECK)
    if record.fields.get("raised") and not change.actor.is_person:
        if record.status != Status.DONE:
            raise Refusal("needs_evidence", f"{record.ref} is done once a new result is taken. File one.")
        return state_of(record)
    _require_not(record, Status.DONE)
    if record.protected and not change.actor.is_person and not given.evidence:
        raise Refusal("needs_evidence", f"A person asked for {record.ref}. Cite the evidence that it is done.")
    rows.amend(change, record, "done", status=Status.DONE, links=cite(change, record, Relation.EVIDENCE, given))
    return state_of(record)


@write(access.WRITE)
def progress(change: Change, ref: str, given: Progress) -> Reply:
    record = _of_kind(change, ref, "given progress", Kind.WORK)
    _require_not(record, Status.DONE)
    reporter = change.actor.name if change.actor.is_person else ""
    fields = {"last_step": None, **record.fields}
    if given.last_step is not None:
        fields |= {"last_step": given.last_step, "progress_by": reporter}
    if reporter or not fields.get("held_by"):
        fields |= {"waiting_on": given.waiting_on, "held_by": reporter if given.waiting_on else ""}
    elif given.waiting_on not in (None, fields["waiting_on"]):
        detail = f"A person said what {record.ref} waits on, so only a person can change that. Report last_step alone."
        raise Refusal("forbidden", detail)
    status = Status.BLOCKED if fields["waiting_on"] else Status.OPEN
    rows.amend(change, record, "progress", status=status, fields=fields)
    return state_of(record)


@write(access.WRITE)
def recheck(change: Change, ref: str, given: Recheck) -> Reply:
    record = _of_kind(change, ref, "rechecked", Kind.OBSERVATION, Kind.CLAIM, Kind.FILE)
    if record.kind == Kind.CLAIM:
        if record.status != Status.CURRENT:
            claims.examine_again(change, claims.Examiner(change), record)
        return state_of(record)
    if record.kind == Kind.FILE:
        if "digest" not in given.model_fields_set:
            raise Invalid({"digest": "Give the file's present digest, or null if it is gone."})
        workspaces.compare_file(change, record, given.digest)
        return state_of(record)
    if given.recheck:
        rows.require_own(record, by_person=change.actor.is_person)
    kept = record.fields["recheck"]
    period = given.recheck or (kept if is_duration(kept) else Observation.model_fields["recheck"].default)
    checker = change.actor.name if change.actor.is_person else "agent"
    seen = {"recheck": period, "seen_at": stamp(change.now), "rechecked_by": checker}
    claims.examine_again(change, claims.Examiner(change), record, **seen)
    return state_of(record)


@write(access.WRITE)
def refute(change: Change, ref: str, verdict: Verdict) -> Reply:
    return _judge(change, ref, verdict, "refute", Status.REFUTED, Relation.CONTRADICTED_BY)


@write(access.WRITE)
def confirm(change: Change, ref: str, verdict: Verdict) -> Reply:
    record = records.get_record(change.task, ref)
    if record.kind == Kind.CLAIM:
        cells.confirm(change, record)
        return state_of(record)
    if record.kind in REQUIREMENTS:
        change.actor.require(access.CONSTRAIN)
        raise Refusal("wrong_state", f"{ref} is a requirement. Confirm it on the task's page, or in a revision.")
    return _judge(change, ref, verdict, "confirm", Status.CONFIRMED, Relation.SUPPORTED_BY)


def _judge(change: Change, ref: str, verdict: Verdict, verb: str, status: Status, relation: Relation) -> Reply:
    record = _of_kind(change, ref, status, Kind.HYPOTHESIS)
    rows.require_own(record, by_person=change.actor.is_person)
    _require_not(record, status)
    if change.actor.is_person:
        fields = {"judged_by": change.actor.name, "reason": verdict.reason}
    elif verdict.reason:
        raise Invalid({"reason": "An agent gives its grounds as evidence: write an observation, and cite it."})
    elif not verdict.evidence:
        raise Invalid({"evidence": f"Cite the checks or observations that {verb} it."})
    else:
        fields = {}
    rows.amend(change, record, verb, status=status, fields=fields, links=cite(change, record, relation, verdict))
    return state_of(record)


@write(access.ANSWER)
def answer(change: Change, ref: str, given: Wording) -> Reply:
    """A late answer is taken too: it replaces the default, which was never one."""
    record = _of_kind(change, ref, "answered", Kind.QUESTION)
    _require_not(record, Status.ANSWERED)
    if given.text != (record.fields.get("default") or record.fields.get("recommendation")):
        change.shaken[record.ref] = LATE_ANSWER
    fields = record.fields | {"answer": given.text, "answered_by": change.actor.name}
    rows.amend(change, record, "answer", status=Status.ANSWERED, fields=fields)
    return state_of(record)


@write(access.PIN)
def pin(change: Change, ref: str, pinned: bool = True) -> Reply:
    record = records.get_record(change.task, ref)
    rows.require_live(record)
    if record.pinned != pinned:
        rows.amend(change, record, "pin" if pinned else "unpin", pinned=pinned)
    return state_of(record)


def _of_kind(change: Change, ref: str, deed: str, *kinds: Kind) -> Record:
    record = records.get_record(change.task, ref)
    if record.kind not in kinds:
        fitting = ", ".join(kind_name(kind, 2) for kind in kinds)
        fitting = " and ".join(fitting.rsplit(", ", 1))
        raise Refusal("wrong_state", f"The {kind_name(record.kind)} {record.ref} cannot be {deed}. Only {fitting} can.")
    rows.require_live(record)
    return record


def _require_not(record: Record, status: Status) -> None:
    if record.status == status:
        raise Refusal("wrong_state", f"{record.ref} is already {status}. Write a new record if there is more to say.")


def cite(change: Change, record: Record, relation: Relation, given: Evidence) -> list[Link]:
    found = records.by_ref(change.task.records.defer("output"), given.evidence)
    for basis in found.values():
        if basis.status == Status.STALE or not records.fact_of(basis, {}, change.now).citable:
            raise Invalid({"evidence": f"{basis.ref} is {basis.status}. Cite a record that still stands."})
    return [drafts.link(record, relation, found.get(ref), ref, "evidence") for ref in dict.fromkeys(given.evidence)]
