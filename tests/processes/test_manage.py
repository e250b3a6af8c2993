"""manage.py does what a Django user expects of it."""

import sys
from pathlib import Path

import pytest

from tests.processes.wire import RemoteSpeaker, Visitor
from tests.support.server import Server
from tests.support.services import eventually, listening

MANAGE = str(Path(__file__).parents[2] / "manage.py")
PASSWORD = "a made-up password"


class Checkout(Server):
    def __init__(self, folder):
        super().__init__(folder, executable=sys.executable, DJANGO_SUPERUSER_PASSWORD=PASSWORD)

    def manage(self, *arguments):
        return self.command(MANAGE, *arguments)

    def runserver(self):
        self.start("runserver", [self.executable, MANAGE, "runserver", str(self.port)])
        eventually(lambda: listening(self.port), seconds=60)


@pytest.fixture
def checkout(tmp_path):
    checkout = Checkout(tmp_path)
    checkout.manage("migrate")
    yield checkout
    checkout.close()


def test_check_finds_nothing(tmp_path):
    assert Checkout(tmp_path).manage("check") == "System check identified no issues (0 silenced)."


def test_the_shell_has_the_models(checkout):
    assert checkout.manage("shell", "--verbosity=0", "--command=print(Task.objects.count())") == "0"


def test_runserver_runs_the_jobs(checkout):
    checkout.runserver()
    token = Server(checkout.folder).token("admin")
    task = RemoteSpeaker(token, port=checkout.port).new_task()

    task.add("observation", "The service is up.", recheck="1s")

    (expiry,) = eventually(lambda: task.events("record_changed"))
    assert expiry["data"]["set"]["status"] == "expired"


def test_a_superuser_signs_in_by_password_and_creates_a_task(checkout):
    checkout.manage("createsuperuser", "--no-input", "--username=ada", "--email=ada@example.com")
    checkout.runserver()

    visitor = Visitor().visit(checkout.url).submit(username="ada", password=PASSWORD)
    assert "text/css" in visitor.assets().values()
    visitor.visit(f"{checkout.url}/tasks/new/").submit(project=1, goal="The export holds every row.")

    assert "The export holds every row." in visitor.visit(f"{checkout.url}/tasks/").html
