"""Adds whichever of the demo's tasks the default project lacks."""

from handoffs.config.demo import export, story, suppliers
from handoffs.models import Person, Task
from handoffs.reads.actors import actors_of_person
from handoffs.writes import people
from handoffs.writes.ledger import Caller


def create_once(owner: Person) -> None:
    project = people.ensure_project()
    for title, create in ((story.TITLE, suppliers.create), (export.TITLE, export.create)):
        if not Task.objects.filter(project=project, title=title).exists():
            create(Caller(actors_of_person(owner)[project.pk]))
