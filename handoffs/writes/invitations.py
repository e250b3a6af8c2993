"""Inviting someone to a project, and joining it."""

import secrets
from collections.abc import Collection
from datetime import datetime

from django.urls import reverse
from django.utils import timezone

from handoffs.models import Invitation, Person, Project
from handoffs.reads import invitations, names
from handoffs.reads.actors import Actor, secret_digest
from handoffs.rules import access
from handoffs.rules.access import in_words
from handoffs.rules.names import likeness
from handoffs.rules.refusals import Invalid, Refusal
from handoffs.writes import deliveries, members, people
from handoffs.writes.administration import administering, note
from handoffs.writes.locks import together

MOST_OPEN = 200


def create(admin: Actor, roles: Collection[str], expires_at: datetime, email: str = "", form_key: str = "") -> str:
    """Gives the secret of its link, which nothing keeps but a mail that has yet to be sent."""
    now, secret = timezone.now(), secrets.token_urlsafe(32)
    with administering(admin, access.MANAGE_MEMBERS) as project:
        if form_key and project.invitations.filter(form_key=form_key).exists():
            detail = "That invitation was created already. If you did not copy its link, revoke it and make another."
            raise Refusal("repeated", detail)
        if invitations.open_in(project.pk, now).count() >= MOST_OPEN:
            raise Refusal("too_large", f"A project is limited to {MOST_OPEN} open invitations. Revoke one.")
        invitation = project.invitations.create(
            digest=secret_digest(secret),
            roles=members.valid_roles(roles),
            email=email,
            form_key=form_key,
            created_by=admin.name,
            created_at=now,
            expires_at=expires_at,
        )
        note(project.pk, admin.name, f"Created {invitation}, as {in_words(roles)}, until {expires_at:%Y-%m-%d}.")
        deliveries.of_invitation(invitation, reverse("join", args=[secret]))
    return secret


def revoke(admin: Actor, invitation_id: int) -> None:
    with administering(admin, access.MANAGE_MEMBERS) as project:
        invitation = project.invitations.filter(pk=invitation_id).first()
        if invitation is None:
            raise Refusal("not_found", "This project has no such invitation.")
        if invitation.accepted_by:
            raise Refusal("wrong_state", f"{invitation.accepted_by} has accepted it already. Remove them instead.")
        if invitation.revoked_at is None:
            invitation.revoked_at = timezone.now()
            invitation.save(update_fields=["revoked_at"])
            note(project.pk, admin.name, f"Revoked {invitation}.")


def accept(secret: str, person: Person) -> Invitation:
    """However they signed in. It only adds roles."""
    with together():
        project = Project.objects.select_for_update(no_key=True).get(pk=invitations.by_secret(secret).project_id)
        # Read once the lock is held, so that of two who accept at once the second finds it used.
        invitation = invitations.by_secret(secret)
        if invitation.accepted_by_id == person.pk and project.memberships.filter(person=person).exists():
            return invitation
        invitations.require_open(invitation, timezone.now())
        if not (gained := members.grant(project, person, invitation.roles)):
            raise Refusal("wrong_state", "You hold these roles already, so the invitation is left for someone else.")
        invitation.accepted_by = person
        invitation.save(update_fields=["accepted_by"])
        note(project.pk, person.username, f"Accepted {invitation} from {invitation.created_by}, as {in_words(gained)}.")
    return invitation


def accept_as_newcomer(secret: str, name: str, email: str, password_hash: str) -> Person:
    with together():
        person = people.create_person(name, email, password_hash)
        project_id = accept(secret, person).project_id
        # Only now is the project's lock held, which creating an agent's token on its page takes too.
        if person.likeness in map(likeness, names.of_agents(project_id)):
            raise Invalid({"name": "An agent in this project has that name. Choose another, so nobody mixes you up."})
    return person
