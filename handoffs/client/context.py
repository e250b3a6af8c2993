"""Which server, token, task and run a command means: the HANDOFFS_* variables, else its conversation or link."""

import os

from handoffs.client import conversations
from handoffs.client.api import Client, Task
from handoffs.client.errors import Problem
from handoffs.client.folders import git_top
from handoffs.client.home import DEFAULT_URL, local_address
from handoffs.client.link import Link, find_link

CANNOT_BIND = "This shell cannot bind the conversation to"


def variable(name: str) -> str:
    return os.environ.get(f"HANDOFFS_{name}", "").strip()


def working_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        raise Problem("no_folder", "The working folder is gone. Change to one that exists.") from None


class Context:
    def __init__(
        self, task: str | None = None, *, session: str = "", folder: str = "", in_conversation: bool = True
    ) -> None:
        self.conversation = conversations.current(session) if in_conversation else None
        bound = self.conversation if self.conversation and self.conversation.task else None
        here = folder or working_folder()
        found = find_link(here)
        if bound and (found is None or (found.url, found.token) != (bound.url, bound.token)):
            found = Link(bound.root, bound.url, bound.token)
        self.root = found.root if found else git_top(here) or here
        self.url = (variable("URL") or (found.url if found else local_address()) or DEFAULT_URL).rstrip("/")
        self.linked_elsewhere = found.url if found and found.url != self.url else ""
        # Nothing in a link is for another server, least of all its token.
        self.link = found if found and not self.linked_elsewhere else Link(self.root, self.url)
        self.token = variable("TOKEN") or self.link.token
        self.task_id = task or self._variable("TASK") or (bound.task if bound else self.link.task)

    def _variable(self, name: str) -> str:
        """What a conversation's program was launched with says nothing of the conversation today."""
        inherited = self.conversation and self.conversation.launched_with.get(name) == variable(name)
        return "" if inherited else variable(name)

    def _conversations_run(self, task: str) -> str:
        own = self.conversation
        return own.run if own and (own.task, own.token) == (task, self.token) else ""

    def client(self) -> Client:
        """Names HANDOFFS_RUN, so that an ended run creates no task, but not the link's run, which is one task's."""
        if self.token:
            return Client(self.url, self.token, run=self._variable("RUN") or self._conversations_run(self.task_id))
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
        if self._variable("RUN") and (self._variable("TASK") or self.task_id) == self.task_id:
            return variable("RUN")
        if self.conversation and self.conversation.task:
            return self._conversations_run(self.task_id)
        return self.link.run if (self.token, self.task_id) == (self.link.token, self.link.task) else ""

    def remember(self, task: str, run: str = "") -> bool:
        """Makes these the folder's current task and run. False if the link is for another server or token.

        In an agent's conversation it binds that instead, so that other terminals are not disturbed.
        """
        if self.conversation and self.token:
            self._bind(self.conversation.session, task, run)
            linked = find_link(self.root)
            if linked is None or linked.task or linked.token != self.token:
                return True
            self.link, run = linked, ""
        if self.linked_elsewhere or (run and self.token != self.link.token):
            return False
        self.link.task, self.link.run = task, run
        self.link.save()
        return True

    def _bind(self, session: str, task: str, run: str) -> None:
        try:
            with conversations.Turn(session):
                own = conversations.Conversation.load(session) or conversations.Conversation(session)
                # Or an agent could walk away from its task's rules.
                if own.task not in ("", task):
                    detail = f"This conversation stays on {own.task}. The person can move it: `/handoffs {task}`"
                    detail += " (`$handoffs` in Codex)."
                    raise Problem("bound_elsewhere", detail, 409)
                if not own.task:
                    own.bind(self.root, self.url, self.token, task)
                own.run = own.run or run
                own.save()
        except OSError as error:
            detail = f"{CANNOT_BIND} {task} ({error.strerror}), so its hook does that. A handover follows if it can."
            raise Problem("cannot_bind", detail) from None
