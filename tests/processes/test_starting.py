"""A start either works with safe defaults, or says in one line what to change."""

import socket
import sqlite3
import stat
from contextlib import closing

import pytest

from tests.processes.wire import admin_of
from tests.support import services
from tests.support.server import Server
from tests.support.services import eventually


@pytest.fixture
def embedded(new_install):
    """Here every start is a first one."""
    return new_install


@pytest.fixture
def database():
    with services.scratch_database() as empty:
        yield empty


def complaint(server):
    """The one line with which `handoffs serve` gives up."""
    server.spawn("serve", "--port", str(server.port))
    assert server.processes["serve"].wait(timeout=60) == 1
    (line,) = server.log().splitlines()
    return line


def test_a_second_server_on_the_data_folder_is_refused(embedded, tmp_path_factory):
    embedded.serve()
    home = embedded.env["HANDOFFS_HOME"]

    with closing(Server(tmp_path_factory.mktemp("second"), HANDOFFS_HOME=home)) as second:
        assert f"Another server is using {home}." in complaint(second)

    assert admin_of(embedded).get("/tasks")["items"] == []
    assert embedded.command("signin", "admin").startswith(embedded.url)


@pytest.mark.parametrize("shared", [False, True], ids=["held alone", "offered for sharing"])
def test_a_port_in_use_is_refused(embedded, shared):
    with socket.create_server(("127.0.0.1", embedded.port), reuse_port=shared):
        assert f"port {embedded.port}: Address already in use. Choose another with --port." in complaint(embedded)


@pytest.mark.parametrize(
    ("variable", "value", "advice"),
    [
        ("HANDOFFS_DATABASE_URL", "mysql://localhost/handoffs", "must start with postgresql://"),
        ("HANDOFFS_DATABASE_URL", "postgresql://ada:hunter/2@localhost/handoffs", "is not a valid URL"),
        ("HANDOFFS_DATABASE_URL", "postgresql://ada:hunter@[::1/handoffs", "is not a valid URL"),
        ("HANDOFFS_DATABASE_URL", "postgresql://ada:hunter@localhost", "must name a database"),
        ("HANDOFFS_DATABASE_URL", "postgresql://ada:hunter@localhost/a?prepared_statements=no", "must give prepared"),
        ("HANDOFFS_REDIS_URL", "localhost:6379", "must start with redis://"),
        ("HANDOFFS_REDIS_URL", "redis://:hunter@localhost:port", "is not a valid URL"),
        ("HANDOFFS_URL", "handoffs.example", "must start with http://"),
    ],
)
def test_a_bad_variable_is_named_and_its_password_is_not(embedded, variable, value, advice):
    embedded.env[variable] = value

    line = complaint(embedded)

    assert f"{variable} {advice}" in line
    assert "hunter" not in line


def test_an_unreachable_database_is_named(embedded):
    embedded.env["HANDOFFS_DATABASE_URL"] = f"postgresql://ada:hunter@127.0.0.1:{services.free_port()}/handoffs"

    line = complaint(embedded)

    assert "The database (HANDOFFS_DATABASE_URL) cannot be used" in line
    assert "Connection refused" in line
    assert "hunter" not in line


def test_a_database_that_cannot_hold_every_character_is_refused(embedded):
    with services.scratch_database("ENCODING 'SQL_ASCII' LOCALE 'C'") as database:
        embedded.env["HANDOFFS_DATABASE_URL"] = database

        assert "its encoding is SQL_ASCII. Create it with ENCODING 'UTF8'." in complaint(embedded)


def test_a_damaged_database_file_is_named(embedded):
    database = embedded.folder / "data" / "handoffs.sqlite3"
    database.parent.mkdir()
    database.write_text("This is no database.")

    assert f"The database ({database}) cannot be used: file is not a database" in complaint(embedded)


def test_the_variables_of_another_application_are_never_used(embedded):
    with socket.create_server(("127.0.0.1", 0)) as theirs:
        address = f"127.0.0.1:{theirs.getsockname()[1]}"
        embedded.env |= {
            "DATABASE_URL": f"postgresql://{address}/shop",
            "REDIS_URL": f"redis://{address}/0",
            "CELERY_BROKER_URL": f"redis://{address}/0",
            "CELERY_RESULT_BACKEND": f"redis://{address}/1",
            "CELERY_CONFIG_MODULE": "shop.celeryconfig",
            "DJANGO_SETTINGS_MODULE": "shop.settings",
        }
        embedded.serve()
        task = admin_of(embedded).new_task()
        task.add("observation", "The service is up.", recheck="1s")
        eventually(lambda: task.events("record_changed"))

        theirs.setblocking(False)
        with pytest.raises(BlockingIOError):
            theirs.accept()


def test_nothing_is_written_outside_the_data_folder(embedded):
    embedded.serve()
    task = admin_of(embedded).new_task()
    task.add("observation", "The service is up.", recheck="1s")
    eventually(lambda: task.events("record_changed"))

    assert sorted(path.name for path in embedded.folder.iterdir()) == ["data", "serve.log"]


def test_the_secret_key_is_made_once_and_kept_private(embedded, tmp_path_factory):
    path = embedded.folder / "data" / "secret-key"
    embedded.serve()
    first = path.read_text()
    embedded.kill("serve")
    embedded.serve()
    other = Server(tmp_path_factory.mktemp("other"))
    other.command("verify")

    assert path.read_text() == first
    assert len(first) >= 50
    assert (other.folder / "data" / "secret-key").read_text() != first
    assert (stat.S_IMODE(path.stat().st_mode), stat.S_IMODE(path.parent.stat().st_mode)) == (0o600, 0o700)


def test_nobody_has_a_password(embedded):
    embedded.serve("--demo")
    embedded.token("reviewer")

    with closing(sqlite3.connect(embedded.folder / "data" / "handoffs.sqlite3")) as database:
        # Django marks a password that nothing matches with "!".
        assert database.execute("SELECT substr(password, 1, 1) FROM handoffs_person").fetchall() == [("!",), ("!",)]


def test_processes_that_start_together_on_an_empty_database_all_come_up(team):
    team.spawn("worker")
    team.spawn("beat")
    team.serve()

    task = admin_of(team).new_task()
    task.add("observation", "The service is up.", recheck="1s")

    eventually(lambda: task.events("record_changed"))
    assert [name for name in team.processes if "Traceback" in team.log(name)] == []


def test_the_embedded_server_loads_no_large_library_before_it_is_needed(embedded):
    embedded.env["PYTHONPROFILEIMPORTTIME"] = "1"

    embedded.serve()

    loaded = {line.rpartition("|")[2].strip() for line in embedded.log().splitlines()}
    assert "ninja" in loaded
    assert loaded & {"httpx", "jsonschema", "kingfisher_sdk", "openpyxl", "psycopg", "pypdf", "redis"} == set()
