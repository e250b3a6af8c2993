"""Which server, token, task and run a command means: the HANDOFFS_* variables, else the folder's link."""

import os

from handoffs.client.api import Client, Task
from handoffs.client.errors import Problem
from handoffs.client.folders import git_top
from handoffs.client.home import DEFAULT_URL, local_address
from handoffs.client.link import Link, find_link


def variable(name: str) -> str:
    return os.environ.get(f"HANDOFFS_{name}", "").strip()


def working_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        raise Problem("no_folder", "The working folder is gone. Change to one that exists.") from None


class Context:
    def __init__(self, task: str | None = None) -> None:
        here = working_folder()
        found = find_link(here)
        self.root = found.root if found else git_top(here) or here
        self.url = (variable("URL") or (found.url if found else local_address()) or DEFAULT_URL).rstrip("/")
        self.linked_elsewhere = found.url if found and found.url != self.url else ""
        # Nothing in a link is for another server, least of all its token.
        self.link = found if found and not self.linked_elsewhere else Link(self.root, self.url)
        self.token = variable("TOKEN") or self.link.token
        self.task_id = task or variable("TASK") or self.link.task

    def client(self) -> Client:
        """Names HANDOFFS_RUN, so that an ended run creates no task, but not the link's run, which is one task's."""
        if self.token:
            return Client(self.url, self.token, run=variable("RUN"))
        if self.linked_elsewhere:
            detail = f"This folder's token is for {self.linked_elsewhere}, not {self.url}."
            raise Problem("no_token", f"{detail} Set HANDOFFS_TOKEN, or unset HANDOFFS_URL.")
        raise Problem("no_token", "This folder is not linked. Run `handoffs init`, or set HANDOFFS_TOKEN.")

    def task(self) -> Task:
        client = self.client()
        if not self.task_id:
            raise Problem("no_task", "No task is chosen. Run `handoffs new GOAL` or `handoffs use TASK`.")
        return client.task(self.task_id, run=self._run())

    def _run(self) -> str:
        if variable("RUN") and variable("TASK") in ("", self.task_id):
            return variable("RUN")
        return self.link.run if (self.token, self.task_id) == (self.link.token, self.link.task) else ""

    def remember(self, task: str, run: str = "") -> bool:
        """Makes these the folder's current task and run. False if the link is for another server or token."""
        if self.linked_elsewhere or (run and self.token != self.link.token):
            return False
        self.link.task, self.link.run = task, run
        self.link.save()
        return True
