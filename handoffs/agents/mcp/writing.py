"""Records and snapshots."""

import os
from collections.abc import Sequence
from contextlib import suppress

from handoffs.agents.mcp.arguments import Json, invalid, json_object, without_blanks
from handoffs.agents.mcp.call import Call
from handoffs.client import Problem
from handoffs.client.files import file_digest, recorded_path
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.visible import clip_middle, one_line

_LONGEST_DIFF = 4_000
_MOST_LOOKED_UP = 20


def add(call: Call, records: list[Json]) -> str:
    task, drafts = call.task, [_draft(call, record) for record in records]
    refs = task.post("/records", drafts)["refs"]
    doubtful = [ref for ref, draft in zip(refs, drafts, strict=True) if _may_surprise(draft)]
    # They are saved by now, and an error would have the model save them again.
    with suppress(Problem):
        stored = map(task.record, doubtful[:_MOST_LOOKED_UP])
        call.remarks += [state(one) for one in stored if one["status"] != Status.CURRENT]
    return " ".join(refs)


def _may_surprise(draft: Json) -> bool:
    return draft["kind"] in (Kind.CONSTRAINT, Kind.CRITERION) or "quote" in draft


def _draft(call: Call, record: Json) -> Json:
    draft = json_object("more", record.pop("more", "")) | record
    if draft["kind"] == Kind.CLAIM and "quote" in draft:
        draft.setdefault("basis", "stated")
    if draft["kind"] == Kind.FILE:
        path = os.path.join(call.context.root, str(draft.get("path", draft["text"])))
        draft |= {"digest": _digest(path), "path": recorded_path(call.context.root, path)}
    return draft


def _digest(path: str) -> str:
    try:
        digest = file_digest(path)
    except (OSError, ValueError):
        digest = None
    if digest is None:
        raise invalid(f"{clip_middle(path, 300)} is no file that can be read. Give its `path` in `more`.")
    return digest


def update(call: Call, ref: str, op: str, text: str = "", waiting_on: str = "", evidence: Sequence[str] = ()) -> str:
    task = call.task
    if op == "cancel":
        return state(task.cancel(ref))
    if op == "release":
        return f"{task.release(ref)['ref']} has no clock running."
    if op != "progress" and (text or waiting_on):
        raise invalid(f"{op} keeps no text. Leave it out, or add it as a record and give that as evidence.")
    fields = without_blanks({"last_step": text, "waiting_on": waiting_on, "evidence": list(evidence)})
    if op == "recheck" and (record := task.record(ref))["kind"] == Kind.FILE:
        fields["digest"] = _digest(os.path.join(call.context.root, record["path"]))
    return state(task.apply(op, ref, **fields))


def snapshot(call: Call, text: str, ref: str = "", max_steps: int = 0) -> str:
    if not ref:
        if max_steps and call.own_run:
            call.remarks.append("No hook reports this run's steps, so its clock will not move.")
        return call.task.snapshot(text, max_steps=max_steps or None)
    drift = call.task.diff(ref, text)
    changes = [*(f"- {line}" for line in drift["removed"]), *(f"+ {line}" for line in drift["added"])]
    said = "\n".join(map(one_line, changes)) or "No line has changed."
    return clip_middle(f"{said}\nRecords written since: {', '.join(drift['records']) or 'none'}.", _LONGEST_DIFF)


def state(record: Json) -> str:
    if record["status"] == Status.PROPOSED:
        return f"{record['ref']} is a proposal until a person confirms it."
    return one_line(f"{record['ref']}: {record['status']}. {record.get('problem', '')}".rstrip())
