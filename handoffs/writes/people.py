"""Projects, people, tokens and sign-in links. None of these belongs to a task, so none is in a task's ledger."""

import re
import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from handoffs.models import Membership, Person, Project, SigninLink, Task, Token
from handoffs.reads.actors import Actor, secret_digest
from handoffs.rules import access
from handoffs.rules.access import Role
from handoffs.rules.refusals import Invalid, Refusal

DEFAULT_PROJECT = "default"
LINK_LIFETIME = timedelta(hours=24)
# Names are printed inside a handover's brackets, so they hold no bracket, quote or separator.
_NAME = re.compile(r"\w[\w.@+ -]{0,63}")


def valid_name(name: str, field: str) -> str:
    name = name.strip()
    if not _NAME.fullmatch(name):
        raise Invalid({field: "Use up to 64 letters, digits, spaces and . @ + - _, starting with a letter or digit."})
    return name


def ensure_project(name: str = DEFAULT_PROJECT) -> Project:
    return Project.objects.get_or_create(name=valid_name(name, "project"))[0]


@transaction.atomic
def ensure_member(name: str, project: Project, *roles: Role) -> Person:
    person, created = Person.objects.get_or_create(username=valid_name(name, "name"))
    if created:
        person.set_unusable_password()
        person.save(update_fields=["password"])
    for role in roles:
        Membership.objects.get_or_create(project=project, person=person, role=role)
    return person


@transaction.atomic
def ensure_owner(name: str) -> Person:
    """The first local user, who holds every role in every project made on this server's command line."""
    owner = Person.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
    if owner is None:
        taken = not _NAME.fullmatch(name) or Person.objects.filter(username=name).exists()
        owner = ensure_member(f"owner-{secrets.token_hex(2)}" if taken else name, ensure_project())
        owner.is_superuser = True
        owner.save(update_fields=["is_superuser"])
    ensure_project()
    for project in Project.objects.exclude(memberships__person=owner):
        ensure_member(owner.username, project, *access.PEOPLE)
    return owner


@transaction.atomic
def create_token(role: Role, name: str, project_name: str = DEFAULT_PROJECT, *, delegate_only: bool = False) -> str:
    if delegate_only and role != Role.AGENT:
        raise Invalid({"role": "Only an agent's token can be limited to delegated work."})
    project, name = ensure_project(project_name), valid_name(name, "name")
    if owner := Person.objects.filter(is_superuser=True, is_active=True).order_by("pk").first():
        ensure_owner(owner.username)
    person = None if role == Role.AGENT else ensure_member(name, project, role)
    secret = f"hnd_{secrets.token_urlsafe(32)}"
    Token.objects.create(
        project=project,
        person=person,
        name=name,
        role=role,
        digest=secret_digest(secret),
        delegate_only=delegate_only,
        created_at=timezone.now(),
    )
    return secret


def token_for_child(taker: Actor, child: Task) -> tuple[str, bool]:
    """The secret, and whether it is new. It is derived, so it can be given again without being kept."""
    own = Token.objects.select_for_update(no_key=True).filter(pk=taker.token_id or 0, revoked_at=None).first()
    if own is None:
        raise Refusal("unauthenticated", "This token has been revoked.")
    derived = salted_hmac("handoffs.delegate", f"{own.digest} {child.key}", algorithm="sha256").digest()
    secret = f"hnd_{urlsafe_base64_encode(derived)}"
    columns = {"project_id": own.project_id, "name": own.name, "role": own.role, "task": child, "taken_with": own}
    _, is_new = Token.objects.get_or_create(
        digest=secret_digest(secret), defaults=columns | {"created_at": timezone.now()}
    )
    return secret, is_new


@transaction.atomic
def revoke_token(token_id: int) -> None:
    if not Token.objects.filter(pk=token_id).exists():
        raise Refusal("not_found", f"There is no token {token_id}. `handoffs token list` shows them.")
    Token.objects.filter(pk=token_id, revoked_at=None).update(revoked_at=timezone.now())
    Token.objects.filter(taken_with=token_id, revoked_at=None).update(revoked_at=timezone.now())


def create_signin_path(name: str) -> str:
    person = Person.objects.filter(username=name, is_active=True).first()
    if person is None:
        known = ", ".join(Person.objects.order_by("username").values_list("username", flat=True)[:20]) or "nobody yet"
        raise Refusal("not_found", f"Nobody is called {name!r} (known: {known}). `handoffs member add` adds a person.")
    now, secret = timezone.now(), secrets.token_urlsafe(32)
    SigninLink.objects.filter(expires_at__lte=now).delete()
    SigninLink.objects.create(person=person, digest=secret_digest(secret), expires_at=now + LINK_LIFETIME)
    return f"/signin/{secret}/"


def use_signin_link(secret: str) -> Person | None:
    usable = SigninLink.objects.filter(digest=secret_digest(secret), expires_at__gt=timezone.now())
    link = usable.filter(person__is_active=True).select_related("person").first()
    # Of two requests at once, only one deletes the row.
    return link.person if link and link.delete()[0] else None
