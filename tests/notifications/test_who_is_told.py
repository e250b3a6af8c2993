"""Each wait reaches those whose turn it is, once, and once more as a reminder."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from handoffs.models import Delivery, Job, Membership, Person, Project, Task, Telling
from handoffs.rules.access import Role
from handoffs.rules.notifications import LONGEST_BURST
from handoffs.writes import jobs, locks, members, provisioning
from handoffs.writes.tokens import authenticate
from tests.notifications.team import SITE, ask
from tests.support import stalls
from tests.support.pages import Visitor
from tests.support.projects import invite, settings_of

TITLE = "The export holds every row."
QUESTION = f"[Handoffs] A question needs the buyer's answer: {TITLE}"


def review_of(number, prefix=""):
    return f"[Handoffs] {prefix}Handoff {number} needs a review: {TITLE}"


def to(subject, *names):
    return [(name, subject) for name in names]


def correct(name, task, number):
    url = f"/tasks/{task.id}/do/constraint/?handoff={number}"
    assert Visitor(name).do(url, text=f"Keep column {number}.").status_code == 200


def test_a_handoff_is_mailed_to_the_reviewers_with_a_link_that_approves_nothing(team, mailbox, task):
    task.agent.request(reason="Out of ideas.")
    team.deliver()

    (mail,) = (mail for mail in mailbox.mails if mail["To"] == "rita@example.com")
    path = f"/tasks/{task.id}/handoffs/1/"
    assert mail.text == (
        f"1 handoff waits in project default.\n\nHandoff 1 needs a review\n> {TITLE}\n> Out of ideas.\n{SITE}{path}\n\n"
        f"You get this mail because it is your turn. You can turn it off at {SITE}/account/\n"
    )
    assert mailbox.take() == to(review_of(1), "ada", "rita")
    assert "Approve" in Visitor("rita").read(path)
    assert Client().get(path).url == f"/signin/?next={path}"
    assert task.agent.handoffs() == ["pending"]


def test_a_named_reviewer_alone_is_told_and_so_is_the_next_one(team, mailbox, task):
    assert task.lead.post("/assignment", {"reviewer": "rita"})["reviewer"]
    task.agent.request()
    team.deliver()
    assert mailbox.take() == to(review_of(1), "rita")

    assert task.lead.post("/assignment", {"reviewer": "ada"})["reviewer"]
    team.deliver()
    assert mailbox.take() == to(review_of(1), "ada")


def test_when_the_named_reviewer_is_removed_the_others_are_told(team, mailbox, task):
    task.lead.post("/assignment", {"reviewer": "rita"})
    task.agent.request()
    team.deliver()
    mailbox.take()

    members.remove(authenticate(task.admin.token), Person.objects.get(username="rita").pk)
    team.deliver()

    assert mailbox.take() == to(review_of(1), "ada")


def test_questions_and_approvals_go_to_buyers_and_unknown_outcomes_to_reviewers(team, mailbox, cast):
    task = cast.new_task(allow=["report.submit"])
    run = task.agent.start()
    ask(task)
    team.deliver()
    assert mailbox.take() == to(QUESTION, "ada", "bea")

    assert run.post("/actions", {"verb": "mail.send", "key": "one", "text": "Mail the supplier."}).status == 202
    assert run.post("/actions", {"verb": "report.submit", "key": "two", "text": "Submit.", "timeout": "1m"})["go"]
    team.deliver()
    assert mailbox.take() == to(f"[Handoffs] An action needs the buyer's approval: {TITLE}", "ada", "bea")

    team.deliver(minutes=1)
    assert mailbox.take() == to(f"[Handoffs] Nobody knows how an action came out: {TITLE}", "ada", "rita")


@pytest.mark.parametrize(("policy", "told"), [("show", []), ("tell", ["bea"]), ("handoff", ["bea"])])
def test_a_stall_is_told_to_the_owner_as_the_policy_says(team, mailbox, cast, policy, told):
    stalls.set_rules(cast, policy)
    stalls.go_round(cast.new_task().agent.start())
    team.deliver()

    assert [name for name, subject in mailbox.take() if "It has stalled: looping" in subject] == told


def test_a_silence_is_told_though_no_agent_writes(team, mailbox, task):
    stalls.move_on(task.agent.start())
    team.deliver(minutes=stalls.SILENCE)

    assert mailbox.take() == to(f"[Handoffs] It has stalled: silent: {TITLE}", "bea")


def test_nobody_is_told_of_what_a_policy_approves_or_of_a_copy(team, mailbox, cast):
    unreviewed, copy = cast.new_task(review="never"), cast.new_task()
    Task.objects.filter(key=copy.id).update(copy_of=Task.objects.get(key=unreviewed.id))
    assert unreviewed.agent.request()["status"] == "approved"
    ask(copy)
    team.deliver()

    assert (mailbox.take(), Delivery.objects.count(), Job.objects.count()) == ([], 0, 0)


def test_the_versions_of_a_handoff_are_one_wait(team, mailbox, task):
    task.agent.request()
    team.deliver()
    mailbox.take()

    correct("rita", task, 1)
    task.agent.add("constraint", "Keep the rows.")
    team.deliver()
    assert (task.agent.handoffs(), mailbox.take()) == (["stale", "stale", "pending"], [])

    team.deliver(hours=4)
    assert mailbox.take() == to(review_of(3, "Reminder: "), "ada", "rita")


def test_whoever_corrects_a_handoff_is_not_told_of_their_own_change(team, mailbox, task):
    task.reviewer.approve(task.agent.request())
    team.deliver()

    correct("rita", task, 1)
    team.deliver()

    assert mailbox.take() == to(review_of(2), "ada")


def test_where_a_second_person_must_approve_the_others_are_told_though_a_reviewer_is_named(team, mailbox, task):
    Project.objects.update(second_person=True)
    task.lead.post("/assignment", {"reviewer": "rita"})
    task.agent.request()
    team.deliver()
    mailbox.take()

    correct("rita", task, 1)
    team.deliver()

    why = "Handoff 2 was corrected by rita, so a second person must approve it: ada"
    assert mailbox.take() == to(f"[Handoffs] {why}: {TITLE}", "ada")


def test_turning_the_second_person_on_tells_those_to_whom_the_turn_passes(team, mailbox, task):
    task.lead.post("/assignment", {"reviewer": "rita"})
    task.agent.request()
    correct("rita", task, 1)
    team.deliver()
    mailbox.take()

    Visitor("lee").do(f"{settings_of()}policies/review/", review="always", second_person="on")
    team.deliver()

    why = "Handoff 2 was corrected by rita, so a second person must approve it: ada"
    assert mailbox.take() == to(f"[Handoffs] {why}: {TITLE}", "ada")


@pytest.mark.parametrize(
    "make_reviewer",
    [
        lambda team: team.ada.do(f"{settings_of()}members/{Person.objects.get(username='bea').pk}/", roles="reviewer"),
        lambda team: Visitor("bea").do(invite(team.ada)),
        lambda team: provisioning.ensure_member("bea", team.project, Role.REVIEWER),
    ],
    ids=["roles", "invitation", "command"],
)
def test_a_new_reviewer_is_told_of_what_waits_already(team, mailbox, task, make_reviewer):
    task.agent.request()
    team.deliver()
    mailbox.take()

    make_reviewer(team)
    team.deliver()

    assert mailbox.take() == to(review_of(1), "bea")


def test_what_is_settled_before_it_is_sent_is_dropped(team, mailbox, task):
    handoff = task.agent.request()
    team.gather()
    task.reviewer.approve(handoff)
    team.deliver()

    assert mailbox.take() == []
    assert "1 handoff to rita, by mail no longer needed" in team.page()


def test_one_who_leaves_or_turns_mail_off_gets_nothing_more(team, mailbox, task):
    ask(task)
    team.gather()
    Membership.objects.filter(person__username="bea").delete()
    team.ada.do("/account/mail/", wanted="no")
    team.deliver()
    team.deliver(hours=4)
    assert mailbox.take() == []
    assert "Mail turned off: ada." in team.page()

    assert "Turn mail on" in team.ada.read("/account/")
    team.ada.do("/account/mail/", wanted="yes")
    team.ada.do(f"{team.url}test/")
    team.deliver()
    assert mailbox.take() == to("[Handoffs] This is a test of the notifications of project default", "ada")


def test_there_is_one_reminder_at_the_time_that_the_project_sets(team, mailbox, cast):
    waiting, answered = cast.new_task(), cast.new_task()
    ask(waiting), ask(answered)
    team.deliver()
    mailbox.take()
    assert answered.buyer.do("answer", "Q1", text="Euros.").status == 200
    team.ada.do(f"{team.url}reminders/", minutes=60)

    team.deliver(minutes=59)
    assert mailbox.take() == []
    team.deliver(minutes=1)
    assert mailbox.take() == to(QUESTION.replace("] ", "] Reminder: "), "ada", "bea")
    team.deliver(days=7)
    assert (mailbox.take(), Job.objects.count(), Telling.objects.count()) == ([], 0, 1)


def test_reminders_can_be_turned_off(team, mailbox, task):
    ask(task)
    team.deliver()
    mailbox.take()
    team.ada.do(f"{team.url}reminders/", minutes=0)
    team.deliver(days=7)

    assert mailbox.take() == []


def test_a_burst_of_a_thousand_is_one_short_message_each(team, mailbox, receiver, cast):
    team.add_channel(receiver.url)
    for _ in range(4):
        questions = [{"kind": "question", "text": f"Is lot {n} right? " + "x " * 150} for n in range(250)]
        assert cast.new_task().agent.post("/records", questions).status == 201
        team.clock.advance(seconds=8)
        jobs.sweep()
    team.deliver()

    assert max(len(mail.text) for mail in mailbox.mails) < 4500
    assert f"990 more in the inbox:\n{SITE}/\n" in mailbox.mails[0].text
    assert mailbox.take() == to("[Handoffs] 1,000 questions wait in project default", "ada", "bea")
    assert [(post.json["data"]["count"], len(post.json["data"]["items"])) for post in receiver.posts] == [(1000, 10)]


def test_a_burst_that_never_ends_is_still_told(team, mailbox, task):
    for _ in range(LONGEST_BURST // timedelta(seconds=5) + 1):
        ask(task)
        team.clock.advance(seconds=5)
        jobs.sweep()

    assert mailbox.take() == to("[Handoffs] 12 questions wait in project default", "ada", "bea")


def test_the_need_to_tell_is_saved_with_its_write_or_not_at_all(team, mailbox, task):
    with pytest.raises(ZeroDivisionError), locks.together():  # noqa: PT012
        ask(task)
        assert Job.objects.filter(kind=Job.TELL).count() == 1
        raise ZeroDivisionError
    team.deliver()

    assert (mailbox.take(), Job.objects.count()) == ([], 0)


def test_a_write_costs_two_statements_more_and_none_where_nobody_can_be_told(team, receiver, task):
    def statements():
        with CaptureQueriesContext(connection) as made:
            ask(task)
        return [query["sql"] for query in made]

    statements()
    unheard = statements()
    team.add_channel(receiver.url)
    heard = statements()
    team.ada.do(f"{team.url}channels/{team.project.channels.get().pk}/remove/")

    assert not any(
        table in sql for sql in unheard for table in ("handoffs_job", "handoffs_channel", "handoffs_telling")
    )
    assert (len(heard), len(statements())) == (len(unheard) + 2, len(unheard))


def test_a_reminder_to_come_hides_no_row_of_the_inbox(team, mailbox, task):
    run = task.agent.start()
    ask(task)
    task.reviewer.approve(run.request())
    task.agent.start().end()
    team.deliver()

    assert Job.objects.get().kind == Job.REMIND
    assert "The last run has ended" in team.ada.read("/")
