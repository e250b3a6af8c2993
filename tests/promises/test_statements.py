"""The statements that every write makes must store and read what the ORM would."""

from datetime import UTC, datetime

import pytest
from django.db import connection
from django.forms import model_to_dict
from django.test.utils import CaptureQueriesContext

from handoffs.config import environment
from handoffs.models import Record, Task, statements
from handoffs.models.statements import Given, Select
from tests.support import services

MOMENT = datetime(2027, 3, 1, 9, 0, 0, 123456, UTC)
ODD = "null %s %(a)s ' \" \\ \\u0000 \n\t😀"


def notes(task, prefix, count):
    fields = {"text": ODD, "float": 0.1 + 0.2, "large": 10**15, "nested": [None, True, {}]}
    common = {"kind": "note", "text": ODD, "author": "null", "by_person": False, "runs_before": 0, "created_at": MOMENT}
    varying = [{"due_at": None}, {"due_at": MOMENT, "paths": [1]}, {"due_at": MOMENT.replace(day=2), "paths": [True]}]
    return [
        Record(task=task, ref=f"{prefix}{n}", fields=fields | {"n": n}, **varying[n % 3], **common)
        for n in range(count)
    ]


def stored(rows):
    found = Record.objects.in_bulk([row.pk for row in rows])
    return [repr(model_to_dict(found[row.pk], exclude=["id", "ref"])) for row in rows]


@pytest.mark.parametrize("count", [1, 2, 120])
def test_an_insert_stores_each_row_under_its_own_key(task, count):
    owner = Task.objects.get(key=task.id)
    ours = notes(owner, "A", count)

    statements.insert(ours)

    assert stored(ours) == stored(Record.objects.bulk_create(notes(owner, "B", count)))


def test_an_update_changes_the_named_columns_alone_and_a_select_reads_them(task):
    changed = Task.objects.get(key=task.id)
    before = model_to_dict(changed)
    new = {"title": ODD, "spent": {"cost": 0.1 + 0.2}, "next_due_at": MOMENT, "clock_out": True}
    vars(changed).update(new, revision=99)

    statements.update(changed, new)

    select = Select(Task.objects.filter(key=Given("key")).select_related("project"))
    (read,) = select(key=task.id)
    assert model_to_dict(read) == model_to_dict(Task.objects.get(key=task.id)) == before | new
    assert (read.project.name, select(key="none")) == ("default", [])


def test_a_new_row_is_as_its_constructor_makes_it(task):
    owner = Task.objects.get(key=task.id)
    columns = {"ref": "N1", "text": ODD, "paths": ["a"], "created_at": MOMENT}

    ours, other = (statements.new(Record, {"task": owner, "run": None}, **columns) for _ in range(2))

    assert vars(ours) | {"_state": None} == vars(Record(task=owner, **columns)) | {"_state": None}
    assert (ours.task is owner, ours.run, ours._state.adding, ours.roles is other.roles) == (True, None, True, False)
    with pytest.raises(TypeError, match="Record has no column txet"):
        statements.new(Record, {"task": owner}, txet="")


def test_a_repeated_statement_is_logged_with_its_values(task):
    select = Select(Task.objects.filter(key=Given("key")))

    with CaptureQueriesContext(connection) as made:
        for _ in range(5):
            select(key=task.id)

    assert [f"'{task.id}'" in query["sql"] for query in made] == [True] * 5


if services.ON_POSTGRESQL:

    def test_postgresql_keeps_the_plans_of_a_write_and_of_no_other_query(task):
        for number in range(4):
            task.agent.add("note", f"Note {number}.")
            assert Task.objects.filter(title__contains="unlikely").count() == 0

        with connection.cursor() as cursor:
            cursor.execute("SELECT statement FROM pg_prepared_statements")
            prepared = "\n".join(statement for (statement,) in cursor.fetchall())
        assert ("INSERT INTO handoffs_record" in prepared, "LIKE" in prepared) == (True, False)


@pytest.mark.parametrize(("query", "prepares"), [("", True), ("?prepared_statements=false", False)])
def test_the_address_can_turn_prepared_statements_off(monkeypatch, tmp_path, query, prepares):
    monkeypatch.setenv("HANDOFFS_DATABASE_URL", f"postgresql://localhost/handoffs{query}")

    options = environment.database(tmp_path)["OPTIONS"]

    assert (options["prepare_threshold"] is not None, "prepared_statements" in options) == (prepares, False)
