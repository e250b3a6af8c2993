"""A project and its own settings: its review policy, and the standing rules that its tasks inherit."""

from typing import Any

from django.utils import timezone

from handoffs.models import Handoff, Person, Project, StandingRule, Task
from handoffs.reads import records
from handoffs.reads.actors import Actor
from handoffs.rules import access, budget
from handoffs.rules.access import Role
from handoffs.rules.kinds import Kind, Status
from handoffs.rules.names import valid_name
from handoffs.rules.refusals import Invalid, Refusal
from handoffs.rules.states import HandoffStatus, TaskState
from handoffs.writes import drafts, members, revisions, telling
from handoffs.writes.administration import administering, note
from handoffs.writes.change import Change, Reply
from handoffs.writes.ledger import Caller, write
from handoffs.writes.locks import lock_trees
from handoffs.writes.naming import save_unless_taken
from handoffs.writes.schemas.records import Decision, Plain
from handoffs.writes.schemas.tasks import NewStandingRule, ProjectPatch, Revision

MOST_STANDING_RULES = 100
_OF_REVIEW = {"review", "second_person"}
_CALLED = {
    "review": "the review policy",
    "second_person": "approval by a second person",
    "allow": "the allowed actions",
    "forbid": "the forbidden actions",
    "budget": "the budget of new tasks",
}


def create(admin: Actor, name: str) -> Project:
    """By an admin of any project, who becomes the new one's only member."""
    name = valid_name(name, "name")
    with administering(admin, access.CREATE_PROJECT):
        project = Project(name=name)
        save_unless_taken(project)
        members.grant(project, Person.objects.get(username=admin.name), [Role.ADMIN])
        note(project.pk, admin.name, "Created the project.")
    return project


def edit(actor: Actor, patch: ProjectPatch) -> None:
    """Permissions and the budget are those of tasks created from now on."""
    settings = patch.model_dump(exclude_none=True)
    if not settings:
        raise Invalid({"body": "Give at least one of review, second_person, allow, forbid and budget."})
    right = access.SET_POLICY if settings.keys() <= _OF_REVIEW else access.SET_STANDING_RULES
    verbs = {effect: list(dict.fromkeys(settings[effect])) for effect in ("allow", "forbid") if effect in settings}
    with administering(actor, right) as project:
        for name, value in (settings | verbs).items():
            if (was := getattr(project, name)) != value:
                note(
                    project.pk, actor.name, f"Changed {_CALLED[name]} from {_said(name, was)} to {_said(name, value)}."
                )
        Project.objects.filter(pk=project.pk).update(**settings | verbs)
        if patch.review or patch.second_person:
            waived = Handoff.objects.filter(task__project=project, status=HandoffStatus.APPROVED, approved_by="")
            lock_trees(reached := Task.objects.filter(pk__in=waived.values("task")))
            for key in list(reached.values_list("key", flat=True)):
                _look_again(Caller(actor), key)
        if patch.second_person not in (None, project.second_person):
            telling.note_turns_changed(project)


def _said(name: str, value: Any) -> str:
    if name == "second_person":
        return "on" if value else "off"
    if name == "budget":
        return budget.describe(value) or "no limit"
    return f"“{value}”" if name == "review" else ", ".join(value) or "none"


@write(access.SET_POLICY)
def _look_again(change: Change) -> Reply:
    """Brings to the inbox what only the old policy had approved."""
    change.unchecked = True
    return Reply(200, {})


def add_standing_rule(actor: Actor, new: NewStandingRule) -> Reply:
    """Stating a rule again changes nothing, so a retry is harmless."""
    with administering(actor, access.SET_STANDING_RULES) as project:
        rules = project.standing_rules
        same = [rule for rule in rules.filter(kind=new.kind, text=new.text) if rule.paths == new.paths]
        if not same and rules.count() >= MOST_STANDING_RULES:
            raise Refusal("too_large", f"A project is limited to {MOST_STANDING_RULES} standing rules. Remove one.")
        columns = new.model_dump(exclude={"apply_to_active"})
        rule = same[0] if same else rules.create(**columns, author=actor.name, created_at=timezone.now())
        if not same:
            # Not its text, which must be gone once the rule is removed.
            note(actor.project_id, actor.name, f"Added standing rule {rule.pk}, a {rule.kind}.")
        active = Task.objects.filter(project_id=actor.project_id, state=TaskState.ACTIVE).order_by("pk")
        keys = list(active.values_list("key", flat=True)) if new.apply_to_active else []
        applied = sum(_apply(Caller(actor), key, rule).status == 201 for key in keys)
    return Reply(200 if same else 201, {"id": rule.pk, "applied_to": applied})


@write(access.SET_STANDING_RULES)
def _apply(change: Change, rule: StandingRule) -> Reply:
    held = records.live_of(change.task, Kind(rule.kind)).filter(text=rule.text, status=Status.CURRENT)
    if any(record.paths == rule.paths for record in held):
        return Reply(200, {})
    if rule.kind == Kind.DECISION:
        drafts.save(change, [Decision(kind="decision", text=rule.text, why=rule.why or None, paths=rule.paths)])
        return Reply(201, {})
    added = [Plain(kind="constraint", text=rule.text, paths=rule.paths)]
    source = f"{change.actor.name}, as a standing rule of the project"
    return revisions.apply(change, Revision(base_revision=change.task.revision, source=source, add=list(added)))


def remove_standing_rule(actor: Actor, rule_id: int) -> None:
    """The tasks that have it keep it, until a revision of their own removes it."""
    with administering(actor, access.SET_STANDING_RULES):
        removed, _ = StandingRule.objects.filter(project_id=actor.project_id, pk=rule_id).delete()
        if not removed:
            raise Refusal("not_found", f"This project has no standing rule {rule_id}.")
        note(actor.project_id, actor.name, f"Removed standing rule {rule_id}.")
