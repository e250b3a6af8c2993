"""Queues messages: each is a delivery, with a job that sends it."""

import secrets
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils import timezone

from handoffs.models import Channel, Delivery, Invitation, Job, Person, Project
from handoffs.models.notifications import DeliveryState, Purpose
from handoffs.reads import due, notifications
from handoffs.reads.actors import Actor
from handoffs.reads.awaited import Wait
from handoffs.reads.notifications import Recipient
from handoffs.rules import access
from handoffs.rules.notifications import KEPT_FOR, tally
from handoffs.rules.refusals import Refusal
from handoffs.writes.administration import administering
from handoffs.writes.locks import together

News = Sequence[tuple[Wait, bool]]  # and whether it is a reminder
# Keeps the transaction short. The next sweep takes the rest.
_FORGOTTEN_AT_ONCE = 500


def of_waits(project: Project, recipient: Recipient, news: News) -> None:
    waits = [[*wait.key, reminder] for wait, reminder in news]
    _queue(project, Purpose.WAITS, summary_of(news), waits=waits, **_addressed_to(recipient))


def summary_of(news: News) -> str:
    return f"{'Reminder: ' * all(reminder for _, reminder in news)}{tally(wait.topic for wait, _ in news)}"


def of_invitation(invitation: Invitation, path: str) -> None:
    if settings.HANDOFFS_MAIL and invitation.email:
        _queue(invitation.project, Purpose.INVITATION, "An invitation", invitation=invitation, link=path)


def send_test(actor: Actor, channel_id: int | None) -> None:
    """With no channel, a mail to the admin who asks."""
    with administering(actor, access.SET_NOTIFICATIONS) as project:
        to = _addressed_to(
            _own_mailbox(actor) if channel_id is None else notifications.get_channel(project.pk, channel_id)
        )
        # A second click finds the first one on its way.
        if not project.deliveries.filter(purpose=Purpose.TEST, state=DeliveryState.PENDING, **to).exists():
            _queue(project, Purpose.TEST, "A test", **to)


def try_again(actor: Actor, delivery_id: int) -> None:
    """One that had been given up gets all its tries anew, and one that waits for its next gets it now."""
    with administering(actor, access.SET_NOTIFICATIONS) as project:
        troubled = notifications.deliveries(project.pk, in_trouble=True).filter(pk=delivery_id)
        if (delivery := troubled.select_for_update(of=["self"]).first()) is None:
            return
        if not delivery.can_be_tried_again:
            raise Refusal("wrong_state", "The invitation's link is no longer kept. Revoke it, and make another.")
        if delivery.state == DeliveryState.FAILED:
            delivery.state, delivery.tries = DeliveryState.PENDING, 0
        delivery.cause, delivery.next_try_at = "", timezone.now()
        delivery.save(update_fields=["state", "tries", "cause", "next_try_at"])
        schedule(delivery)


def schedule(delivery: Delivery) -> None:
    """With its row locked. A new job each time, so that the renewed hold on the old one cannot change its time."""
    Job.objects.filter(task=None, kind=Job.DELIVER, subject=str(delivery.pk)).delete()
    if delivery.state == DeliveryState.PENDING:
        Job.objects.create(
            kind=Job.DELIVER, subject=str(delivery.pk), run_at=delivery.next_try_at, created_at=timezone.now()
        )


def forget_old() -> None:
    old = due.old_deliveries(timezone.now() - KEPT_FOR)
    if some := list(old.values_list("pk", flat=True)[:_FORGOTTEN_AT_ONCE]):
        with together():
            old.filter(pk__in=some).delete()


def _queue(project: Project, purpose: Purpose, summary: str, **columns: Any) -> None:
    now, key = timezone.now(), f"msg_{secrets.token_hex(16)}"
    schedule(
        project.deliveries.create(key=key, purpose=purpose, summary=summary, next_try_at=now, created_at=now, **columns)
    )


def _addressed_to(recipient: Recipient) -> dict[str, Recipient]:
    return {"channel" if isinstance(recipient, Channel) else "person": recipient}


def _own_mailbox(actor: Actor) -> Person:
    if not settings.HANDOFFS_MAIL:
        raise Refusal("wrong_state", "This server sends no mail. Set HANDOFFS_SMTP_URL and HANDOFFS_MAIL_FROM.")
    person = Person.objects.get(username=actor.name)
    if not person.email:
        raise Refusal("wrong_state", "You have no mail address. Give one on your account page.")
    return person
