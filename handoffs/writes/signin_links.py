"""Links that sign a person in, once."""

import secrets
from datetime import timedelta

from django.utils import timezone

from handoffs.models import SigninLink
from handoffs.reads import names
from handoffs.reads.actors import secret_digest
from handoffs.rules.refusals import Refusal

LIFETIME = timedelta(hours=24)


def create(name: str) -> str:
    """Gives its path."""
    person = names.people_called(name).filter(is_active=True).first()
    if person is None:
        known = ", ".join(names.of_people(20)) or "nobody yet"
        raise Refusal("not_found", f"Nobody is called {name!r} (known: {known}). `handoffs member add` adds a person.")
    now, secret = timezone.now(), secrets.token_urlsafe(32)
    SigninLink.objects.filter(expires_at__lte=now).delete()
    SigninLink.objects.create(person=person, digest=secret_digest(secret), expires_at=now + LIFETIME)
    return f"/signin/{secret}/"


def find(secret: str) -> SigninLink | None:
    usable = SigninLink.objects.filter(digest=secret_digest(secret), expires_at__gt=timezone.now())
    return usable.filter(person__is_active=True).select_related("person").first()


def use_up(link: SigninLink) -> bool:
    """Of two requests at once, only one deletes the row."""
    return bool(link.delete()[0])
