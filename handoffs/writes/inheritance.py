"""What a task takes over from its project."""

from collections.abc import Iterable, Sequence

from handoffs.models import Record, StandingRule
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.lines import permission_text
from handoffs.writes import rows
from handoffs.writes.change import Change


def inherit(change: Change, *, allow: bool = True, forbidden_already: Iterable[str] = ()) -> None:
    """Copies, so that a task's history stays whole when the project's rules change."""
    project, already = change.task.project, set(forbidden_already)
    verbs = [(verb, "allow") for verb in project.allow if allow]
    verbs += [(verb, "forbid") for verb in project.forbid if verb not in already]
    with change.as_server():
        inherited = [_permission(change, verb, effect) for verb, effect in verbs]
        inherited += _copies(change, list(project.standing_rules.all()))
        if inherited:
            rows.insert(change, inherited, [])


def _copies(change: Change, rules: Sequence[StandingRule]) -> list[Record]:
    """Not yet saved. Each stays the word of the person who made the rule."""
    made = []
    for rule in rules:
        fields = {"standing": True, **({"why": rule.why} if rule.why else {})}
        record = rows.new_record(change, rule.kind, rule.text, Status.CURRENT, fields=fields, paths=rule.paths)
        record.author, record.by_person = rule.author, True
        made.append(record)
    return made


def _permission(change: Change, verb: str, effect: str) -> Record:
    fields = {"verb": verb, "effect": effect}
    return rows.new_record(change, Kind.PERMISSION, permission_text(verb, effect), Status.CURRENT, fields=fields)
