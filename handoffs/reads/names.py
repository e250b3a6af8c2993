"""Who has which name."""

from django.db.models import QuerySet

from handoffs.models import Person, Token
from handoffs.rules.names import likeness


def people_called(name: str) -> QuerySet[Person]:
    """One at most."""
    return Person.objects.filter(likeness=likeness(name))


def of_people(most: int) -> list[str]:
    return list(Person.objects.order_by("username").values_list("username", flat=True)[:most])


def of_agents(project_id: int) -> list[str]:
    """Also of those whose tokens are revoked, since what they wrote stays."""
    return list(Token.objects.filter(project_id=project_id, person=None).values_list("name", flat=True).distinct())
