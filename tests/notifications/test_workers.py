"""A real Celery worker, with Redis on PostgreSQL: a receiver that hangs, beside a sound one and mail."""

import re
from html import unescape

from standardwebhooks import Webhook

from tests.notifications.team import secret_in
from tests.processes.wire import Visitor, admin_of
from tests.support.receivers import http_receiver, smtp_server
from tests.support.server import running_server
from tests.support.services import eventually


def test_a_receiver_that_hangs_holds_up_no_deadline_no_other_channel_and_no_mail(tmp_path):
    with smtp_server() as mailbox, http_receiver() as hanging, http_receiver() as sound:
        mail = {"HANDOFFS_SMTP_URL": f"smtp://127.0.0.1:{mailbox.port}", "HANDOFFS_MAIL_FROM": "handoffs@example.com"}
        with running_server(tmp_path, **mail) as server:
            owner = Visitor().follow_signin_link(server.signin_link)
            owner.visit(f"{server.url}/account/").submit(email="owner@example.com")
            page = server.url + re.search(r"/projects/\d+/", owner.visit(f"{server.url}/projects/").html)[0]
            for name, receiver in ("hanging", hanging), ("sound", sound):
                owner.visit(f"{page}notifications/channels/new/")
                secret = secret_in(
                    unescape(owner.submit(kind="webhook", name=name, url=receiver.url, hears="question").html)
                )
            hanging.answering.clear()
            task = admin_of(server).new_task()
            task.add("question", "Which currency?")

            eventually(lambda: hanging.posts and sound.posts and mailbox.mails, seconds=60)
            task.add("question", "Which colour?", deadline="0.5s")
            eventually(lambda: task.events("record_changed"))

            link = f"{server.url}{task.prefix}/records/Q1/answer/"
            (post,) = sound.posts
            assert [item["url"] for item in Webhook(secret).verify(post.body, post.headers)["data"]["items"]] == [link]
            assert (link in mailbox.mails[0].text, len(hanging.posts)) == (True, 1)
            assert "on its way" in owner.visit(f"{page}notifications/").html

            hanging.answering.set()
            eventually(lambda: owner.visit(f"{page}notifications/").html.count(">sent<") == 3)
            assert (len(hanging.posts), len(sound.posts), len(mailbox.mails)) == (1, 1, 1)
