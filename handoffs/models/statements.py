"""The statements that every write makes, with their SQL built once.

The ORM takes several times as long to build one of these as the database takes to run it. Anything that is not on that
path uses the ORM as usual. No signal is sent, and no `save()` is called.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Expression, Field, JSONField, Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]
from pydantic_core import to_json

M = TypeVar("M", bound=Model)
# As many as Django gives SQLite in one statement.
_MOST_VALUES = 999
_PLAIN = frozenset({str, int, bool, type(None)})


class Given(Expression):
    """Stands for a text or a whole number that a `Select` is called with."""

    def __init__(self, name: str) -> None:
        super().__init__(output_field=Field())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Select(Generic[M]):
    """Called with a value for each `Given`, it returns what the queryset would."""

    def __init__(self, queryset: QuerySet[M]) -> None:
        self.queryset, self._plan = queryset, cache(self._compile)

    def __call__(self, **given: str | int) -> list[M]:
        sql, params, build = self._plan()
        return list(build(execute(sql, [given[one.name] if isinstance(one, Given) else one for one in params])))

    def under(self, task: Model, **given: str | int) -> list[M]:
        """The rows whose `task` is given. As with a related manager, they share this very instance of it."""
        rows = self(task=task.pk, **given)
        for row in rows:
            row._state.fields_cache["task"] = task
        return rows

    def _compile(self) -> tuple[str, Sequence[Any], Callable[[Any], Iterable[M]]]:
        compiler: Any = self.queryset.query.chain().get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        columns = [column for column, *_ in compiler.select]
        names = [columns[at].target.attname for at in compiler.klass_info["select_fields"]]
        converters = compiler.get_converters(columns)
        relatives = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)

        def build(rows: Any) -> Iterable[M]:
            for values in compiler.apply_converters(rows, converters):
                row = _instance(self.queryset.model, zip(names, values, strict=False))
                row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
                for relative in relatives:
                    relative.populate(values, row)
                yield row

        return sql, params, build


def new(model: type[M], related: dict[str, Model | None], **columns: Any) -> M:
    """As `model(**related, **columns)` does, for related rows that are saved."""
    plain, made = _defaults(model)
    row = _instance(model, plain | {name: make() for name, make in made.items()} | columns)
    for name, other in related.items():
        vars(row)[f"{name}_id"] = other and other.pk
    if unknown := vars(row).keys() - plain.keys() - made.keys() - {"_state"}:
        raise TypeError(f"{model.__name__} has no column {', '.join(sorted(unknown))}.")
    row._state.fields_cache = dict(related)
    return row


def _instance(model: type[M], columns: Any) -> M:
    """As unpickling makes one: the constructor looks at each field's class, which a batch feels."""
    row = model.__new__(model)
    vars(row).update(columns, _state=ModelState())
    return row


@cache
def _defaults(model: type[Model]) -> tuple[dict[str, Any], dict[str, Callable[[], Any]]]:
    """Those that rows may share, and what makes each of the others."""
    fields = model._meta.concrete_fields
    made = {field.attname: field.default for field in fields if field.has_default() and callable(field.default)}
    return {field.attname: field.get_default() for field in fields if field.attname not in made}, made


def insert(rows: Sequence[Model]) -> None:
    """As `bulk_create` does, for rows of one model whose related rows are saved."""
    if not rows:
        return
    on_postgresql = connections[DEFAULT_DB_ALIAS].vendor == "postgresql"
    keys = _insert_document(rows) if on_postgresql and len(rows) > 1 else _insert_values(rows)
    for row, (key,) in zip(rows, sorted(keys), strict=True):
        row.pk, row._state.adding, row._state.db = key, False, DEFAULT_DB_ALIAS


def _insert_values(rows: Sequence[Model]) -> Iterator[tuple[int]]:
    fields = _fields(type(rows[0]))
    most, blanks = _MOST_VALUES // len(fields), f"({', '.join(['%s'] * len(fields))})"
    for some in (rows[at : at + most] for at in range(0, len(rows), most)):
        sql = f"INSERT INTO {_table(some[0])} ({_columns(type(some[0]))}) VALUES {', '.join([blanks] * len(some))}"
        yield from execute(f"{sql} RETURNING id", _values(some, fields))


def _insert_document(rows: Sequence[Model]) -> list[tuple[int]]:
    """As one JSON text, since psycopg quotes thousands of separate values far more slowly."""
    fields, columns, table = _fields(type(rows[0])), _columns(type(rows[0])), _table(rows[0])
    document = [{field.column: getattr(row, field.attname) for field in fields} for row in rows]
    sql = (
        f"INSERT INTO {table} ({columns}) SELECT {columns} FROM json_populate_recordset(NULL::{table}, %s) RETURNING id"
    )
    return execute(sql, [to_json(document).decode()])


def update(row: Model, columns: Iterable[str]) -> None:
    """As `save(update_fields=columns)` does."""
    if names := tuple(columns):
        sql, fields = _update_sql(type(row), names)
        execute(sql, [*_values([row], fields), row.pk], returning=False)


def execute(sql: str, params: list[Any], *, returning: bool = True) -> list[Any]:
    """On PostgreSQL it is prepared, so one plan must suit all values."""
    connection = connections[DEFAULT_DB_ALIAS]
    new_cursor = getattr(connection, "preparing_cursor", connection.cursor)
    with transaction.mark_for_rollback_on_error(), new_cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall()) if returning else []


def _values(rows: Sequence[Model], fields: Sequence[Any]) -> list[Any]:
    """Row after row. The rows of a batch mostly share their times and empty lists, which are converted once."""
    connection, width = connections[DEFAULT_DB_ALIAS], len(fields)
    values = [getattr(row, field.attname) for row in rows for field in fields]
    for first, field in enumerate(fields):
        plain, converted = (() if type(field) is JSONField else _PLAIN), {}
        for at in range(first, len(values), width):
            if type(value := values[at]) not in plain:
                same = value if type(value) is datetime else "[]" if value == [] else at
                if same not in converted:
                    converted[same] = field.get_db_prep_save(value, connection)
                values[at] = converted[same]
    return values


@cache
def _fields(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if not field.primary_key]


@cache
def _columns(model: type[Model]) -> str:
    return ", ".join(f'"{field.column}"' for field in _fields(model))


def _table(row: Model) -> str:
    return row._meta.db_table


@lru_cache(maxsize=512)
def _update_sql(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    fields: list[Any] = [model._meta.get_field(name) for name in dict.fromkeys(names)]
    settings = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f'UPDATE "{model._meta.db_table}" SET {settings} WHERE "id" = %s', fields
