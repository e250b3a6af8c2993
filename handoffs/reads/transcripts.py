"""What earlier imports of a conversation brought in."""

from dataclasses import dataclass, field

from handoffs.models import Run, Task
from handoffs.reads import tasks
from handoffs.reads.actors import Actor
from handoffs.rules.states import TaskState

IMPORTED = "transcript_imported"


@dataclass
class Earlier:
    refs: dict[str, str] = field(default_factory=dict)  # by key, and by topic
    tool_calls: int = 0


def task_holding(actor: Actor, conversation: str) -> Task | None:
    """The latest active one."""
    imported = Run.objects.filter(conversation=conversation).exclude(conversation="")
    return tasks.reached_by(actor).filter(state=TaskState.ACTIVE, pk__in=imported.values("task")).order_by("pk").last()


def earlier_imports(run: Run) -> Earlier:
    earlier = Earlier()
    for event in run.task.events.filter(type=IMPORTED).order_by("seq"):
        if (data := event.data)["run"] == run.key:
            earlier.refs |= dict(data["known_as"])
            earlier.tool_calls = max(earlier.tool_calls, data["tool_calls"])
    return earlier
