"""What the server's start and its commands set up. Nobody is signed in: whoever can run them may do anything."""

import secrets
from datetime import datetime

from django.contrib.auth.hashers import make_password
from django.db import transaction

from handoffs.models import Person, Project, Token
from handoffs.reads import names
from handoffs.reads.actors import owner
from handoffs.rules import access
from handoffs.rules.access import Role, in_words
from handoffs.rules.names import is_name, likeness, valid_name
from handoffs.rules.refusals import Invalid, Refusal
from handoffs.writes import members, tokens
from handoffs.writes.administration import ON_THE_SERVER, note

DEFAULT_PROJECT = "default"


@transaction.atomic
def ensure_project(name: str = DEFAULT_PROJECT) -> Project:
    """The first local user holds every role in a project that is made on the server's command line."""
    name = valid_name(name, "project")
    project, created = Project.objects.get_or_create(likeness=likeness(name), defaults={"name": name})
    if created and (first := owner()):
        ensure_member(first.username, project, *access.PEOPLE)
    return project


@transaction.atomic
def ensure_member(name: str, project: Project, *roles: Role) -> Person:
    name = valid_name(name, "name")
    person, _ = names.people_called(name).get_or_create(defaults={"username": name, "password": make_password(None)})
    if gained := members.grant(project, person, roles):
        note(project.pk, ON_THE_SERVER, f"Added {person} as {in_words(gained)}.")
    return person


@transaction.atomic
def ensure_owner(name: str) -> Person:
    """The first local user. Once they have been removed from a project, no restart puts them back."""
    default = ensure_project()
    if (first := owner()) is None:
        taken = not is_name(name) or names.people_called(name).exists()
        first = ensure_member(f"owner-{secrets.token_hex(2)}" if taken else name, default)
        first.is_superuser = True
        first.save(update_fields=["is_superuser"])
        projects = Project.objects.all()
    else:
        projects = Project.objects.exclude(memberships__role=Role.ADMIN)
    for project in projects:
        ensure_member(first.username, project, *access.PEOPLE)
    return first


@transaction.atomic
def create_token(
    role: Role,
    name: str,
    project_name: str = DEFAULT_PROJECT,
    *,
    delegate_only: bool = False,
    expires_at: datetime | None = None,
) -> str:
    """On the server's command line, where the project and the person are created if need be."""
    if delegate_only and role != Role.AGENT:
        raise Invalid({"role": "Only an agent's token can be limited to delegated work."})
    project, name = ensure_project(project_name), valid_name(name, "name")
    person = None if role == Role.AGENT else ensure_member(name, project, role)
    name = person.username if person else name
    token = Token(project=project, person=person, name=name, role=role, delegate_only=delegate_only)
    token.expires_at = expires_at
    return tokens.issue(token, ON_THE_SERVER)


@transaction.atomic
def revoke_token(token_id: int) -> None:
    if not (found := Token.objects.filter(pk=token_id)):
        raise Refusal("not_found", f"There is no token {token_id}. `handoffs token list` shows them.")
    tokens.withdraw(found, ON_THE_SERVER)
