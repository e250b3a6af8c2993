"""Who is asking: a token, a signed-in person, or the server itself."""

import hashlib
from dataclasses import dataclass

from handoffs.models import Event, Membership, Person, Project, Token
from handoffs.models.statements import Given, Select
from handoffs.rules.access import Right, Role
from handoffs.rules.refusals import Refusal


@dataclass(frozen=True)
class Actor:
    name: str
    kind: Event.By
    project_id: int = 0
    roles: frozenset[str] = frozenset()
    credential: str = ""  # what idempotency keys are scoped to
    token_id: int | None = None
    reach: str | None = None  # the one task of a delegate's token, or empty if it only takes work. None: every task.

    @property
    def is_person(self) -> bool:
        return self.kind == Event.By.PERSON

    def may(self, right: Right) -> bool:
        return self.kind == Event.By.SERVER or right.held_by(self.roles)

    def require(self, right: Right) -> None:
        if not self.may(right):
            raise Refusal("forbidden", right.denial(to_token=self.credential.startswith("token:")))

    def require_whole_project(self) -> None:
        if self.reach is not None:
            raise Refusal("forbidden", "A delegate's token reaches only the work that was addressed to it.")


SERVER = Actor("Handoffs", Event.By.SERVER)
_unrevoked = Select(Token.objects.filter(digest=Given("digest"), revoked_at=None))


def secret_digest(secret: str) -> str:
    """A plain hash is enough: tokens and links are 256 random bits, not passwords."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def unrevoked_token(secret: str) -> Token | None:
    found = _unrevoked(digest=secret_digest(secret))
    return found[0] if found else None


def holder_of(token: Token) -> Actor | None:
    if token.person_id is None:
        reach = token.task.key if token.task else "" if token.delegate_only else None
        roles = frozenset({Role.AGENT})
        return Actor(token.name, Event.By.AGENT, token.project_id, roles, f"token:{token.pk}", token.pk, reach)
    still_holds_role = Membership.objects.filter(
        project_id=token.project_id, person_id=token.person_id, person__is_active=True, role=token.role
    ).exists()
    if not still_holds_role:
        return None
    return Actor(token.name, Event.By.PERSON, token.project_id, frozenset({token.role}), f"token:{token.pk}")


def actors_of_person(person: Person) -> dict[int, Actor]:
    """The person in each of their projects, by the project's id."""
    roles: dict[int, set[str]] = {}
    for project_id, role in person.memberships.values_list("project_id", "role"):
        roles.setdefault(project_id, set()).add(role)
    return {
        project_id: Actor(person.username, Event.By.PERSON, project_id, frozenset(held), f"person:{person.pk}")
        for project_id, held in roles.items()
    }


def owner() -> Person | None:
    """The first local user."""
    return Person.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()


def project_of(actor: Actor) -> Project:
    return Project.objects.get(pk=actor.project_id)
