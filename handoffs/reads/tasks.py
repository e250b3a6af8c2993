from collections.abc import Collection

from django.db.models import QuerySet

from handoffs.models import Task
from handoffs.rules.refusals import Invalid, Refusal


def tasks_in(project_ids: Collection[int]) -> QuerySet[Task]:
    return Task.objects.filter(project_id__in=project_ids).select_related("project")


def one_of(tasks: QuerySet[Task], key: str) -> Task:
    """Another project's task is reported exactly like one that does not exist."""
    found = list(tasks.filter(key=key)) if key.isprintable() else []
    if not found:
        raise Refusal("not_found", f"There is no task {key!r} in this project. `handoffs tasks` lists them.")
    return found[0]


def get_task(project_ids: Collection[int], key: str) -> Task:
    return one_of(tasks_in(project_ids), key)


def declared_role(task: Task, role: str | None, field: str = "role") -> str:
    names = task.role_names
    if not role:
        return "main" if "main" in names else names[0]
    if role not in names:
        raise Invalid({field: f"This task has no agent role {role!r}. It has: {', '.join(names)}."})
    return role
