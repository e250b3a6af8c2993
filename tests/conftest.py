from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.db import connection
from hypothesis import HealthCheck, settings

from handoffs.models import triggers
from handoffs.rules.access import Role
from handoffs.writes import jobs, people
from tests.support import services
from tests.support.api import Cast, Speaker
from tests.support.server import running_server

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

NAMES = {Role.AGENT: "bot", Role.REVIEWER: "rita", Role.BUYER: "bea", Role.LEAD: "lee", Role.ADMIN: "ada"}


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings):
    if services.ON_POSTGRESQL and (reason := services.why_no_postgresql()):
        services.unavailable(reason)


@pytest.fixture(scope="session", autouse=True)
def flush_past_the_triggers():
    """Django empties every table after a transactional test, which the triggers would refuse."""
    operations = type(connection.ops)
    flush = operations.execute_sql_flush

    def flush_unguarded(self, statements):
        triggers.remove(self.connection)
        flush(self, statements)
        triggers.install(self.connection)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "execute_sql_flush", flush_unguarded)
        yield


@pytest.fixture
def cast(db):
    speakers = {role.value: Speaker(people.create_token(role, name)) for role, name in NAMES.items()}
    return Cast(**speakers, outsider=Speaker(people.create_token(Role.ADMIN, "otto", "elsewhere")))


@pytest.fixture
def task(cast):
    """The cast, speaking about one new task."""
    return cast.new_task()


class Clock:
    def __init__(self, traveller):
        self.traveller = traveller

    def advance(self, **period):
        """Time passes with every worker stopped."""
        self.traveller.shift(timedelta(**period))

    def run_jobs(self):
        """Enough time passes for waiting jobs to fall due, and the sweep does them."""
        for _ in range(2):
            self.advance(seconds=2)
            jobs.sweep()


@pytest.fixture
def clock():
    with time_machine.travel(datetime(2027, 3, 1, 9, tzinfo=UTC), tick=False) as traveller:
        yield Clock(traveller)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by many tests, so each works in a project of its own."""
    with running_server(tmp_path_factory.mktemp("server")) as running:
        yield running
