"""What the trials share: a real server, a mailbox that takes any supplier's mail, and a project for each."""

import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from aiosmtpd.controller import Controller

from tests.support import services
from tests.support.server import ROOT, running_server


class Mailbox:
    def __init__(self):
        self.port, self.envelopes = services.free_port(), []

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        return "250 OK"

    def recipients(self, task):
        return [to for mail in self.envelopes if mail.mail_from.startswith(f"{task}@") for to in mail.rcpt_tos]


class Stage:
    def __init__(self, server, mailbox, projects):
        self.server, self.mailbox = server, mailbox
        self._projects, self._turn, self._numbers = projects, threading.Lock(), count(1)

    def new_project(self):
        """A folder, an agent's token and a buyer's."""
        with self._turn:
            name = f"trial-{next(self._numbers)}"
            print(name, file=self._projects.stdin, flush=True)
            agent, buyer = self._projects.stdout.readline().split()
        (self.server.folder / name).mkdir()
        return self.server.folder / name, agent, buyer


@contextmanager
def staged(folder, **options):
    with ExitStack() as stack:
        server, mailbox = stack.enter_context(running_server(Path(folder), **options)), Mailbox()
        smtp = Controller(mailbox, "127.0.0.1", mailbox.port, server_hostname="localhost", ready_timeout=60)
        smtp.start()
        stack.callback(smtp.stop)
        command, pipe = [sys.executable, "-m", "tests.scenario.projects"], subprocess.PIPE
        projects = subprocess.Popen(command, cwd=ROOT, env=server.env, stdin=pipe, stdout=pipe, text=True)
        yield Stage(server, mailbox, stack.enter_context(projects))
