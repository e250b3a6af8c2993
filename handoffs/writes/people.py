"""A person's account, which belongs to no project."""

from django.contrib.auth.hashers import make_password

from handoffs.models import Person
from handoffs.reads.actors import SERVER
from handoffs.rules.names import likeness, valid_name
from handoffs.rules.refusals import Invalid
from handoffs.writes.locks import together
from handoffs.writes.naming import TAKEN, save_unless_taken


def create_person(name: str, email: str = "", password_hash: str = "") -> Person:
    """Never someone who exists, nor one who could be taken for them. Hashing is slow, so it is done beforehand."""
    person = Person(username=valid_name(name, "name"), email=email, password=password_hash or make_password(None))
    if likeness(name) == likeness(SERVER.name):
        raise Invalid(TAKEN)
    save_unless_taken(person)
    return person


def set_email(person: Person, email: str) -> None:
    person.email = email
    person.save(update_fields=["email"])


def choose_mail(person: Person, *, wanted: bool) -> None:
    with together():
        Person.objects.filter(pk=person.pk).update(wants_mail=wanted)
