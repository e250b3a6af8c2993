"""The corrections that add a record to a task, or change several at once."""

from django import forms as django_forms

from handoffs.models import Task
from handoffs.rules import access
from handoffs.rules.kinds import Kind
from handoffs.rules.phrases import counted
from handoffs.rules.refusals import Refusal
from handoffs.web import forms, task_forms
from handoffs.web.act import Act, Data, Subject, labelled, revisable
from handoffs.writes import records
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.records import RECORD


class RefsForm(forms.Form):
    refs = forms.Verbs(widget=django_forms.HiddenInput)


class TickedForm(forms.Form):
    refs = django_forms.Field(
        widget=django_forms.MultipleHiddenInput, error_messages={"required": "Tick the records to close first."}
    )


def _note(on: Subject, data: Data) -> str:
    added = records.add(on.caller, on.task.key, parse(RECORD, {"kind": "note", **data}))
    return f"Your note is saved as {added.body['ref']}."


def _next_check(on: Subject, data: Data) -> str:
    roles = [on.role] if on.handoff and len(on.task.roles) > 1 else []
    given = {name: value for name, value in data.items() if value and name != "replacing"}
    added = records.add(on.caller, on.task.key, parse(RECORD, {"kind": "next_check", "roles": roles, **given}))
    return f"{added.body['ref']} is now the next check."


def _constraint(on: Subject, data: Data) -> str:
    on.revise(add=[{"kind": "constraint", **data}])
    return "Your constraint is in force."


def _goal(on: Subject, data: Data) -> str:
    goal = {"kind": "goal", **data}
    if on.caller.actor.may(access.REVISE):
        on.revise(add=[goal])
        return "The goal is set."
    return f"Your goal is saved as {records.add(on.caller, on.task.key, parse(RECORD, goal)).body['ref']}, to confirm."


def _confirm_all(on: Subject, data: Data) -> str:
    if on.task.records.filter(ref__in=data["refs"], kind=Kind.PERMISSION).exists():
        raise Refusal("wrong_state", "Permissions are put in force one by one.")
    on.revise(confirm=data["refs"])
    return f"{', '.join(data['refs'])} {'is' if len(data['refs']) == 1 else 'are'} now in force."


def _close_many(on: Subject, data: Data) -> str:
    records.close_many(on.caller, on.task.key, data["refs"])
    return f"Closed {counted(len(data['refs']), 'record')}."


def _prepare_next_check(on: Subject, form: forms.Form) -> None:
    on.offer(form, "separates", Kind.HYPOTHESIS)
    on.offer(form, "depends_on", Kind.OBSERVATION, Kind.CHECK)
    # Saving supersedes whichever check is suggested then, so the person must have seen that one.
    read = on.handoff.frozen.shown if on.handoff else on.shown
    form.initial["replacing"] = " ".join(entry.fact.ref for entry in read if entry.fact.suggested)
    suggested = [entry.fact for entry in on.shown if entry.fact.suggested]
    seen = str(form.data.get("replacing", "")).split()
    if "replacing" in form.data and (unseen := next((fact for fact in suggested if fact.ref not in seen), None)):
        form.data = form.data.copy()  # type: ignore[attr-defined]
        form.data["replacing"] = " ".join(fact.ref for fact in suggested)  # type: ignore[index]
        who = unseen.person or "The agent"
        form.add_error(None, f"{who} has meanwhile suggested “{unseen.text[:200]}” Save again to replace that.")


def _read_by_a_run(task: Task) -> bool:
    return revisable(task) and not task.remote


ACTS = (
    Act(
        "note",
        "Add a note",
        _note,
        form=forms.TextForm,
        hint="Every later run reads it whole, until a person closes it.",
        button="Add the note",
        suits=_read_by_a_run,
        prepare=labelled("Your note"),
    ),
    Act(
        "next-check",
        "Replace the next check",
        _next_check,
        form=task_forms.NextCheckForm,
        button="Save the next check",
        suits=_read_by_a_run,
        prepare=_prepare_next_check,
    ),
    Act(
        "constraint",
        "Add a constraint",
        _constraint,
        access.CONSTRAIN,
        task_forms.ConstraintForm,
        hint="It is in force at once, and no handover ever leaves it out.",
        button="Add the constraint",
        suits=revisable,
    ),
    Act("goal", "Set the goal", _goal, form=forms.TextForm, prepare=labelled("What is true when the task is done?")),
    Act("close-many", "Close the ticked records", _close_many, form=TickedForm, at_once=True),
    Act("confirm-all", "Confirm all", _confirm_all, access.CONSTRAIN, RefsForm, at_once=True, suits=revisable),
)
