"""What the chains share: a real server, the relay, the sourcing agent's A2A server and its journal."""

import os
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from tests.chain import purchase
from tests.chain.agents import served
from tests.chain.relay import relaying
from tests.processes.wire import RemoteSpeaker
from tests.support.a2a_server import agent_in_process
from tests.support.server import ROOT, running_server

SOURCING_AGENT = "sourcing-agent"
# Each of a worker's processes has couriers of its own, and a wave has to keep them all busy.
_ONE_PROCESS = ("--concurrency", "1")


class Project(NamedTuple):
    """The agents are their tokens."""

    admin: RemoteSpeaker
    orchestrator: str
    coordinator: str
    sourcing: str


class Stage:
    def __init__(self, server, relay, remote, journal, projects):
        self.server, self.relay, self.remote, self.journal = server, relay, remote, journal
        self._projects, self._turn, self._numbers = projects, threading.Lock(), count(1)
        self.couriers = int(projects.stdout.readline())

    def new_reference(self):
        return f"PR-{next(self._numbers):05}"

    def _ask(self, function, project):
        with self._turn:
            print(function, project, file=self._projects.stdin, flush=True)
            return self._projects.stdout.readline().split()

    def bring_the_deadline_near(self, project):
        assert self._ask("bring_the_deadline_near", project)

    def new_project(self, name):
        admin, *agents = self._ask("tokens", name)
        project = Project(RemoteSpeaker(admin, port=self.server.port), *agents)
        assert project.admin.call("PUT", "/types/purchase", purchase.TYPE)["version"] == 1
        return project

    @contextmanager
    def sender_killed(self):
        """Celery's worker, or the whole server where the worker is a thread of it."""
        separate = "worker" in self.server.processes
        self.server.kill("worker" if separate else "serve")
        yield
        if separate:
            self.server.spawn("worker", *_ONE_PROCESS)
        else:
            self.server.serve()


@contextmanager
def staged(folder, **options):
    journal = Path(folder) / "journal"
    journal.touch()
    with ExitStack() as stack:
        with patch.dict(os.environ, {served.JOURNAL: str(journal)}):
            remote = stack.enter_context(agent_in_process(f"{served.__name__}:sourcing")).rstrip("/")
        server = stack.enter_context(running_server(Path(folder), **options))
        if "worker" in server.processes:
            server.kill("worker")
            server.spawn("worker", *_ONE_PROCESS)
        command, pipe = [sys.executable, "-m", "tests.chain.projects", "coordinator", SOURCING_AGENT], subprocess.PIPE
        projects = subprocess.Popen(command, cwd=ROOT, env=server.env, stdin=pipe, stdout=pipe, text=True)
        yield Stage(server, stack.enter_context(relaying()), remote, str(journal), stack.enter_context(projects))
