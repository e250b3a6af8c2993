"""Which task and run a call is for."""

from contextlib import suppress
from dataclasses import dataclass

from handoffs.agents.mcp.arguments import Json
from handoffs.client import Context, Problem, Task
from handoffs.client.workspace import read_workspace


@dataclass
class Memory:
    """Where no hook keeps the run, this process does: two clients in one folder must not share one."""

    run: Task | None = None


class Call:
    """Made anew each time, since a clear gives the conversation another run while the process lives on."""

    def __init__(self, memory: Memory, session: str = "") -> None:
        self.memory, self.context = memory, Context(session=session)
        self.remarks: list[str] = []

    @property
    def is_bound(self) -> bool:
        return bool(self.context.conversation and self.context.conversation.task)

    @property
    def own_run(self) -> Task | None:
        return None if self.context.conversation else self.memory.run

    @property
    def task(self) -> Task:
        return self.own_run or self.context.task()

    @property
    def role(self) -> str | None:
        return self.task.get_run()["role"] if self.task.run else None

    def workspace(self, task: Task, *, with_patch: bool = True) -> Json:
        return read_workspace(self.context.root, task, warn=self.remarks.append, with_patch=with_patch)

    def notices(self) -> list[str]:
        """What a hook would have passed on. The call itself has succeeded, whatever happens here."""
        with suppress(Problem):
            return list(self.own_run.add_steps([]).get("notices", [])) if self.own_run else []
        return []
