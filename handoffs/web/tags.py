"""The template filters and tags about tasks, records and acts. All are built in, so no template loads them."""

from typing import Any
from urllib.parse import urlencode

from django import template
from django.http import HttpRequest
from django.template import Context
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from handoffs.models import Handoff, Project, Task, Token
from handoffs.reads import comparison, delegations, records, trees
from handoffs.reads.actors import Actor
from handoffs.rules import access
from handoffs.rules.facts import Fact
from handoffs.rules.handover import Handover
from handoffs.rules.kinds import Kind
from handoffs.rules.sections import Section
from handoffs.web import buyer_acts, places, record_acts, task_acts
from handoffs.web.act import Act, revisable
from handoffs.web.delegated import Delegated
from handoffs.web.record_links import Link
from handoffs.web.requirements import messaging
from handoffs.web.rows import headline
from handoffs.web.task_forms import POLICIES
from handoffs.web.visit import member, new_form_key

_UNDER_A_TAB = {
    "requirements-message": "requirements",
    "comparison-cell": "comparison",
    "comparison-evidence": "comparison",
    "document-withdraw": "documents",
}

register = template.Library()
# The lines of a handover that come from the task's settings, and from no record.
_SETTINGS_LINES = ("Agreed check: ", "Budget: ")


register.filter(headline)
register.filter(revisable)
register.filter(delegations.asked_by_endpoint)
register.filter("roles_in_words", access.in_words)


@register.filter
def address_from(link: Link, task: Task) -> str:
    return reverse("task", args=[task.ancestors[-1] if link.above else task.key]) + link.path


@register.filter
def tabs_of(task: Task, here: str) -> list[tuple[str, str, bool]]:
    """Each by its name and label, and whether `here` is under it. Some come only once there is something to see."""
    tabs = [
        ("task", "Overview", True),
        ("requirements", "Requirements", True),
        ("comparison", "Comparison", Kind.CLAIM in task.counters or comparison.has_rules(task)),
        ("documents", "Documents", True),
        ("task-runs", "Runs", True),
        ("ledger", "Ledger", True),
        ("actions", "Actions", Kind.ACTION in task.counters),
        ("delegations", "Delegations", not trees.stands_alone(task)),
        ("snapshots", "Snapshots", Kind.SNAPSHOT in task.counters),
        ("branches", "Branches", "fork" in task.counters),
    ]
    current = _UNDER_A_TAB.get(here, here)
    return [(name, label, name == current) for name, label, there in tabs if there or name == current]


@register.simple_tag
def delegation_of(child: Task) -> Delegated:
    return Delegated(records.fact_of(delegations.delegations_of([child])[child.key], {}, timezone.now()))


@register.filter
def traced_lines(source: Handoff | Handover) -> list[tuple[str, str, str]]:
    """Each line of a handover in two parts, with the page under the task's own that the first part leads to."""
    shown = source.frozen.shown if isinstance(source, Handoff) else source.shown
    refs, found = {entry.fact.ref for entry in shown}, []
    for line in source.text.splitlines(keepends=True):
        start = line.partition(" ")[0]
        setting = next((words for words in _SETTINGS_LINES if line.startswith(words)), "").rstrip(" :")
        start, path = (start, f"records/{start}/") if start in refs else (setting, "ledger/?kind=requirements")
        found.append((start, line.removeprefix(start), path))
    return found


@register.filter
def is_heading(line: str) -> bool:
    return line.rstrip() in tuple(Section)


@register.filter
def may_purge(actor: Actor | None) -> bool:
    return isinstance(actor, Actor) and actor.may(access.PURGE)


@register.filter
def may_manage(request: HttpRequest, project: Project) -> bool:
    return member(request, project.pk).may(access.MANAGE_MEMBERS)


@register.filter
def has_expired(token: Token) -> bool:
    return token.has_expired(timezone.now())


@register.filter
def policy_name(policy: str) -> str:
    return POLICIES[policy]


@register.simple_tag
def form_key() -> SafeString:
    return format_html('<input type="hidden" name="form_key" value="{}">', new_form_key())


@register.simple_tag(takes_context=True)
def way_back(context: Context) -> str:
    return places.query(context["request"], context.get("place") or "")


@register.simple_tag(takes_context=True)
def quick_answers(context: Context, question: Fact) -> list[Act]:
    return buyer_acts.quick_answers(question, context["actor"])


@register.simple_tag(takes_context=True)
def last_exchange(context: Context) -> dict[str, Any] | None:
    return messaging.last_exchange(context["request"], context["task"])


@register.inclusion_tag("parts/act_button.html", takes_context=True)
def act_button(context: Context, act: Act | str, slot: str = "", ref: str = "", **options: Any) -> dict[str, Any]:
    """A button for an act, if this person may do it. Its form opens in the element whose id is `slot`."""
    chosen = (task_acts.ACTS.get(act) or record_acts.ACTS[act]) if isinstance(act, str) else act
    task, handoff, actor = context["task"], context.get("handoff"), context.get("actor")
    on_task = task_acts.ACTS.get(chosen.name) is chosen
    url = (
        reverse("task-act", args=[task.key, chosen.name])
        if on_task
        else reverse("record-act", args=[task.key, ref, chosen.name])
    )
    if handoff:
        place = {"tab": "left-out"} if context.get("tab") == "left-out" else {}
        url += f"?{urlencode({'handoff': handoff.number, **place})}"
    elif context.get("place"):
        url += f"?{way_back(context)}"
    return {
        "act": chosen,
        "url": url,
        "slot": slot,
        "about": ref if context.get("place", "") in ("", places.RECORDS) else "",
        "label": chosen.label,
        "allowed": chosen.suits(task) and (actor is None or actor.may(chosen.right)),
        "csrf_token": context.get("csrf_token"),
        **options,
    }


@register.inclusion_tag("parts/ref.html", takes_context=True)
def ref_link(context: Context, ref: str, slot: str = "", label: str = "") -> dict[str, Any]:
    return {"ref": ref, "url": reverse("record", args=[context["task"].key, ref]), "slot": slot, "label": label}
