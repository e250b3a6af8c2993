"""A project's record types, and their versions."""

import json

from django.db.models import Exists, OuterRef, QuerySet

from handoffs.models import RecordType
from handoffs.rules.record_types import Definition
from handoffs.rules.record_types.faults import clipped
from handoffs.rules.refusals import Refusal
from handoffs.rules.visible import storable

_MOST_NAMED = 30


def versions_of(project_id: int, name: str) -> QuerySet[RecordType]:
    """The newest first. All share the spelling of the first."""
    return RecordType.objects.filter(project_id=project_id, name__iexact=storable(name.strip())).order_by("-version")


def latest_types(project_id: int) -> QuerySet[RecordType]:
    rows = RecordType.objects.filter(project_id=project_id)
    return rows.exclude(Exists(rows.filter(name=OuterRef("name"), version__gt=OuterRef("version")))).order_by("name")


def get_type(project_id: int, name: str, version: int | None = None) -> RecordType:
    versions = versions_of(project_id, name)
    if found := (versions if version is None else versions.filter(version=version)).first():
        return found
    if latest := versions.first():
        raise Refusal("not_found", f"{latest.name} has no version {version}. Its latest is {latest.version}.")
    names = list(latest_types(project_id).values_list("name", flat=True))
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    known = f"It has {', '.join(names[:_MOST_NAMED])}{more}." if names else "It has none yet; an admin can define one."
    raise Refusal("not_found", f"This project has no record type {clipped(name, 64)}. {known}")


def definition_of(record_type: RecordType) -> Definition:
    return Definition.from_json(json.loads(record_type.definition))
