"""Keeps the names of people, and of projects, apart."""

from django.db import IntegrityError, transaction

from handoffs.models import Person, Project
from handoffs.rules.refusals import Invalid

TAKEN = {"name": "That name is taken. Choose another."}


def save_unless_taken(row: Person | Project) -> None:
    """The database decides, so of two who ask at once only one gets it."""
    try:
        with transaction.atomic():
            row.save()
    except IntegrityError:
        raise Invalid(TAKEN) from None
