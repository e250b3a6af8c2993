"""Two who ask for the same name at once. Only on PostgreSQL do their transactions overlap."""

import threading

import pytest
from django.db import connection
from django.db.models.signals import pre_save

from handoffs.models import Invitation, Person, Project
from tests.support.pages import Visitor, words
from tests.support.projects import invite
from tests.support.races import PATIENCE, together
from tests.web.test_invitations import join

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def both_about_to_save(cast):
    """Neither saves its new row until the other has passed every check too."""
    gate = threading.Barrier(2, timeout=PATIENCE)

    def wait(sender, instance, **_):
        if sender in (Person, Project) and instance.pk is None and connection.vendor == "postgresql":
            gate.wait()

    pre_save.connect(wait)
    yield
    pre_save.disconnect(wait)


def told_it_is_taken(pages):
    return sorted((page.status_code, "That name is taken. Choose another." in words(page)) for page in pages)


def test_of_two_newcomers_one_joins_and_the_other_keeps_the_invitation(both_about_to_save):
    one, other = (invite(Visitor("ada")) for _ in range(2))

    pages = together(lambda: join(one, "Noor Ali"), lambda: join(other, "noor  ali"))

    assert told_it_is_taken(pages) == [(200, False), (422, True)]
    assert Person.objects.filter(username__istartswith="noor").count() == 1
    assert Invitation.objects.filter(accepted_by=None).count() == 1


def test_of_two_projects_one_is_created(both_about_to_save):
    ada, otto = Visitor("ada"), Visitor("otto")

    pages = together(lambda: ada.do("/projects/", name="Ops"), lambda: otto.do("/projects/", name="ops"))

    assert told_it_is_taken(pages) == [(200, False), (422, True)]
    assert Project.objects.filter(name__iexact="ops").count() == 1
