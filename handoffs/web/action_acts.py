"""What a person decides about an action on the outside world: whether it may be taken, and how it came out."""

from typing import Any

from django import forms as django_forms

from handoffs.rules import access
from handoffs.rules.actions import unsettled
from handoffs.rules.kinds import Kind, Status
from handoffs.web import forms
from handoffs.web.act import Act, Subject
from handoffs.writes import actions, receipts
from handoffs.writes.schemas.actions import Receipt
from handoffs.writes.schemas.base import parse

Data = dict[str, Any]


class ReceiptForm(forms.Form):
    outcome = django_forms.ChoiceField(
        label="Did it happen?",
        choices={"confirmed": "Yes, so it must not be done again", "failed": "No, so it may be tried again"},
        widget=django_forms.RadioSelect,
    )
    text = forms.Words(label="How do you know?")


def _approve(on: Subject, data: Data) -> str:
    on.require(Kind.ACTION)
    actions.approve(on.caller, on.task.key, on.fact.ref)
    return "The action is approved, for one attempt."


def _decline(on: Subject, data: Data) -> str:
    on.require(Kind.ACTION)
    actions.decline(on.caller, on.task.key, on.fact.ref)
    return "The action is declined."


def _settle(on: Subject, data: Data) -> str:
    on.require(Kind.ACTION)
    receipts.add(on.caller, on.task.key, on.fact.ref, parse(Receipt, data))
    return f"{on.fact.ref} is settled."


ACTS = (
    Act(
        "approve-action",
        "Approve",
        _approve,
        access.ALLOW,
        hint="The agent may then do exactly this, once.",
        button="Approve this action",
        fits=lambda fact: fact.status in (Status.AWAITING_APPROVAL, Status.DECLINED),
    ),
    Act(
        "decline-action",
        "Decline",
        _decline,
        access.ALLOW,
        fits=lambda fact: fact.status in (Status.AWAITING_APPROVAL, Status.APPROVED),
        at_once=True,
    ),
    Act("settle", "Settle", _settle, access.SETTLE, ReceiptForm, button="Save the outcome", fits=unsettled),
)
