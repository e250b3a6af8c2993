"""The box for a message to a task. The session keeps the last reply, for as long as it is true."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from handoffs.models import Task
from handoffs.rules import access
from handoffs.rules.intents import Intent
from handoffs.rules.refusals import Invalid
from handoffs.rules.times import stamp
from handoffs.web.forms import TextForm
from handoffs.web.visit import caller, visit
from handoffs.writes import messages
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.records import Wording

_FRESH_FOR = timedelta(minutes=10)


@login_required
@require_POST
def send(request: HttpRequest, task: str) -> HttpResponse:
    here, form = visit(request, task), TextForm(request.POST)
    form.fields["text"].error_messages["required"] = "Write a message first."
    back = here.task.get_absolute_url()
    if request.POST.get("back") != back:
        back = reverse("requirements", args=[task])
    if form.is_valid():
        try:
            answer = messages.send(caller(request, here.actor), task, parse(Wording, form.cleaned_data)).body
        except Invalid as refusal:
            form.add_refusal(refusal)
    if form.errors:
        context = {"task": here.task, "message_form": form, "message_back": back}
        return render(request, "requirements/message.html", context, status=422)
    if answer["intent"] == Intent.CHANGE and here.actor.may(access.REVISE):
        request.session.pop("last_message", None)
        return redirect(answer["url"])
    here.task.refresh_from_db(fields=["head_seq"])
    request.session["last_message"] = {
        "task": task,
        "text": Truncator(form.cleaned_data["text"]).chars(300),
        "reply": answer["reply"],
        "at": stamp(timezone.now()),
        "seq": here.task.head_seq,
        "unread": True,
        "url": answer.get("url") if here.actor.may(access.REVISE) else None,
    }
    return redirect(f"{back}#message")


def last_exchange(request: HttpRequest, task: Task) -> dict[str, Any] | None:
    """Shown once whatever has happened since, and after that only while nothing has."""
    last: dict[str, Any] | None = request.session.get("last_message")
    if not last or last["task"] != task.key or timezone.now() - datetime.fromisoformat(last["at"]) > _FRESH_FOR:
        return None
    if last.get("unread"):
        request.session["last_message"] = last | {"unread": False}
        return last
    return last if last.get("seq") == task.head_seq else None
