"""Webhooks and Slack: what they are sent, and what happens when they fail."""

import json

import pytest
from django.utils import timezone
from standardwebhooks import Webhook, WebhookVerificationError

from handoffs.config.logs import TextFormatter
from handoffs.models import Channel, Delivery, Job
from handoffs.outbound import webhooks
from handoffs.reads import due
from handoffs.rules.notifications import KEPT_FOR, MOST_TRIES, PAUSES
from handoffs.writes import delivering, jobs
from tests.notifications.team import SITE, ask, secret_in
from tests.support.pages import Visitor, words
from tests.support.services import free_port


class Killed(BaseException):
    pass


def ids(receiver):
    return [post.headers["webhook-id"] for post in receiver.posts]


def channel_url(team):
    return f"{team.url}channels/{Channel.objects.get().pk}/"


def test_a_webhook_is_signed_with_the_secret_that_was_shown_once(team, receiver, task):
    secret = secret_in(team.add_channel(receiver.url))
    ask(task, "Euros or złoty?")
    team.deliver()

    (post,) = receiver.posts
    item = {
        "topic": "question",
        "task": task.id,
        "title": "The export holds every row.",
        "why": "A question needs the buyer's answer",
        "detail": "Euros or złoty?",
        "url": f"{SITE}/tasks/{task.id}/records/Q1/answer/",
        "since": "2027-03-01T09:00:00Z",
        "people": ["ada", "bea"],
        "reminder": False,
    }
    data = {"project": "default", "summary": "1 question waits in project default", "url": f"{SITE}/", "count": 1}
    assert Webhook(secret).verify(post.body, post.headers) == {
        "type": "inbox.waiting",
        "timestamp": "2027-03-01T09:00:10Z",
        "data": data | {"items": [item]},
    }
    assert not any(b"whsec_" in team.ada.get(url).content for url in (team.url, channel_url(team)))


def test_a_new_secret_takes_the_place_of_the_old(team, receiver):
    old = secret_in(team.add_channel(receiver.url))
    reply = team.ada.do(f"{channel_url(team)}secret/")
    for _ in range(2):
        team.ada.do(f"{channel_url(team)}test/")
    team.deliver()

    (post,) = receiver.posts
    assert "no-store" in reply["Cache-Control"]
    assert Webhook(secret_in(words(reply))).verify(post.body, post.headers)["type"] == "channel.test"
    with pytest.raises(WebhookVerificationError):
        Webhook(old).verify(post.body, post.headers)


def test_a_channel_hears_only_what_it_is_set_to(team, receiver, task):
    team.add_channel(receiver.url)
    team.ada.do(channel_url(team), hears=["handoff"])
    ask(task)
    task.agent.request()
    team.deliver()

    assert [item["topic"] for post in receiver.posts for item in post.json["data"]["items"]] == ["handoff"]
    assert "It hears of handoffs that need a review." in team.page()


def test_in_slack_an_agent_can_neither_mention_a_channel_nor_forge_a_link(team, receiver, cast):
    team.add_channel(receiver.url, "slack")
    task = cast.new_task(title="<!channel> & @here")
    ask(task, "See\n<https://evil.example|Approve> \u202e")
    team.deliver()

    headline = f"<{SITE}/|1 question waits in project default>"
    entry = (
        f"<{SITE}/tasks/{task.id}/records/Q1/answer/|A question needs the buyer's answer> · for ada, bea\n"
        ">&lt;!channel&gt; &amp; @here\n>See &lt;https://evil.example|Approve&gt; \\u202e"
    )
    sections = [{"type": "section", "text": {"type": "mrkdwn", "text": t, "verbatim": True}} for t in (headline, entry)]
    assert [post.json for post in receiver.posts] == [{"text": headline, "blocks": sections, "unfurl_links": False}]


def test_the_address_of_slack_is_in_no_page_and_no_log(team, receiver, caplog):
    caplog.set_level("INFO")
    caplog.handler.setFormatter(TextFormatter())
    receiver.reply = (404, b"no_service")
    team.add_channel(f"{receiver.url}/T01/B02/unguessable", "slack")
    team.ada.do(f"{channel_url(team)}test/")
    team.deliver()

    assert receiver.posts[0].path == "/hook/T01/B02/unguessable"
    assert "A test to the channel hook failed It answered HTTP 404 (no_service)." in team.page()
    assert "unguessable" not in caplog.text + str([team.ada.get(url).content for url in (team.url, channel_url(team))])


def test_retries_back_off_keep_their_id_and_end_until_an_admin_tries_again(team, receiver, task):
    secret, receiver.reply = secret_in(team.add_channel(receiver.url)), (503, b"Busy")
    team.ada.do(f"{team.url}reminders/", minutes=0)
    ask(task)
    team.deliver()
    assert "to be tried again It answered HTTP 503." in team.page()

    for tries, pause in enumerate(PAUSES, 1):
        for seconds, expected in (pause.total_seconds() - 1, tries), (1, tries + 1):
            team.clock.advance(seconds=seconds)
            jobs.sweep()
            assert len(receiver.posts) == expected
    team.deliver(days=1)
    assert (len(receiver.posts), Job.objects.count()) == (MOST_TRIES, 0)
    assert "1 message has not been delivered." in team.page()
    assert "1 question to the channel hook failed It answered HTTP 503." in team.page("?show=failures")

    receiver.reply = (204, b"")
    for _ in range(2):
        team.ada.do(f"{team.url}deliveries/{Delivery.objects.get().pk}/again/")
    team.deliver()
    assert ids(receiver) == [Delivery.objects.get().key] * (MOST_TRIES + 1)
    assert Webhook(secret).verify(receiver.posts[-1].body, receiver.posts[-1].headers)["data"]["count"] == 1
    assert "1 question to the channel hook sent" in team.page()


@pytest.mark.parametrize(
    ("status", "shown"),
    [
        (410, "failed It answered HTTP 410."),
        (302, "to be tried again It answered HTTP 302. Redirects are not followed"),
        (None, "to be tried again No connection could be made to it."),
    ],
)
def test_a_failure_is_shown_with_its_cause(team, receiver, task, status, shown):
    receiver.reply = (status, b"")
    team.add_channel(receiver.url if status else f"http://127.0.0.1:{free_port()}/")
    ask(task)
    team.deliver()

    assert shown in team.page()
    assert "deliver" not in Visitor("lee").read(team.url)


def test_a_try_that_was_cut_short_is_repeated_only_once_its_claim_has_run_out(team, receiver, task, monkeypatch):
    send = webhooks.send

    def send_and_die(*arguments):
        send(*arguments)
        raise Killed

    team.add_channel(receiver.url)
    ask(task)
    team.gather()
    with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
        patch.setattr(webhooks, "send", send_and_die)
        jobs.sweep()

    team.ada.do(f"{team.url}deliveries/{Delivery.objects.get().pk}/again/")
    team.clock.advance(seconds=delivering.CLAIM.total_seconds() - 1)
    jobs.sweep()
    assert len(receiver.posts) == 1
    team.deliver()
    assert ids(receiver) == [Delivery.objects.get(state="sent").key] * 2


def test_a_purged_secret_is_in_no_delivery_and_no_later_try(team, receiver, task):
    secret = "plum-orchard-4471"
    receiver.reply = (500, f"Cannot store {secret}".encode())
    team.add_channel(receiver.url)
    ask(task, f"Is {secret} still right?")
    team.deliver()
    assert task.admin.post("/purge", {"text": secret})["erased"]
    team.deliver()

    assert [secret.encode() in post.body for post in receiver.posts] == [True, False]
    assert secret not in json.dumps([*Delivery.objects.values(), *Job.objects.values()], default=str)


def test_without_an_address_for_its_links_a_message_waits_for_one(team, receiver, task, settings, tmp_path):
    settings.HANDOFFS_URL, settings.HANDOFFS_ADDRESS_FILE = "", tmp_path / "server-url"
    team.add_channel(receiver.url)
    ask(task)
    team.deliver()
    assert "Set HANDOFFS_URL" in team.page()

    settings.HANDOFFS_ADDRESS_FILE.write_text("http://127.0.0.1:8765")
    team.deliver()
    assert [post.json["data"]["url"] for post in receiver.posts] == ["http://127.0.0.1:8765/"]


def test_a_removed_channel_gets_nothing_more_and_old_deliveries_are_forgotten(team, receiver, mailbox, task):
    team.add_channel(receiver.url)
    ask(task, deadline="1h")
    team.gather()
    team.ada.do(f"{channel_url(team)}remove/")
    team.deliver()
    assert (receiver.posts, Delivery.objects.count()) == ([], 2)

    team.deliver(days=KEPT_FOR.days + 1)
    assert (Delivery.objects.count(), Job.objects.count()) == (0, 0)


def test_old_deliveries_are_forgotten_in_a_project_with_no_news_unless_they_still_wait(team, receiver, clock):
    team.add_channel(receiver.url)
    for _ in range(2):
        team.ada.do(f"{channel_url(team)}test/")
        team.deliver()
    Delivery.objects.filter(pk=Delivery.objects.latest("pk").pk).update(state="pending")

    def states_after(days):
        clock.advance(days=days)
        clock.run_jobs()
        return sorted(Delivery.objects.values_list("state", flat=True))

    assert [states_after(KEPT_FOR.days - 1), states_after(2)] == [["pending", "sent"], ["pending"]]
    assert not due.anything(timezone.now())


@pytest.mark.parametrize(
    ("given", "error"),
    [
        ({"url": "hooks.example.com/a"}, "Give the whole address"),
        ({"url": "https://a:b@hooks.example.com/"}, "Leave the user and password out"),
        ({"url": "https://hooks.example.com/a\r\nX: 1"}, "Give the whole address"),
        ({"name": "hook"}, "There is already a channel called hook."),
        ({"name": "<b>"}, "Use up to 64 letters"),
        ({"hears": []}, "Choose at least one."),
    ],
)
def test_a_bad_channel_is_refused_with_its_cause(team, receiver, given, error):
    team.add_channel(receiver.url)
    sound = {"kind": "slack", "name": "other", "url": receiver.url, "hears": ["stall"]}
    reply = team.ada.post(f"{team.url}channels/new/", sound | given)

    assert (reply.status_code, Channel.objects.count()) == (422, 1)
    assert error in words(reply)
