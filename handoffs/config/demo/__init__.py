"""Two made-up tasks, written through the same rules as any other."""

from handoffs.config.demo import export, suppliers
from handoffs.models import Person, Task
from handoffs.reads.actors import actors_of_person
from handoffs.writes import people
from handoffs.writes.ledger import Caller


def create_once(owner: Person) -> None:
    project = people.ensure_project()
    for story in (export, suppliers):
        if not Task.objects.filter(project=project, title=story.TITLE).exists():
            story.create(Caller(actors_of_person(owner)[project.pk]))
