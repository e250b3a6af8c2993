"""Mail's settings, encryption, headers and failures."""

import json
import re
import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from handoffs.config.mail import MailServer, mail_server
from handoffs.models import Delivery, Invitation, Person, Record
from handoffs.outbound import mail
from tests.notifications.team import SITE, ask
from tests.support.pages import words
from tests.support.receivers import smtp_server


@pytest.fixture
def configure(monkeypatch):
    def read(url, sender="handoffs@example.com"):
        monkeypatch.setenv("HANDOFFS_SMTP_URL", url)
        monkeypatch.setenv("HANDOFFS_MAIL_FROM", sender)
        return mail_server()

    return read


def test_the_url_gives_the_port_and_never_sends_a_password_in_the_clear(configure):
    sender = "Handoffs <handoffs@example.com>"

    assert configure("") == MailServer()
    assert configure("smtp://relay") == MailServer("relay", 25, sender=sender)
    assert configure("smtp+starttls://relay") == MailServer("relay", 587, starttls=True, sender=sender)
    assert configure("smtps://relay") == MailServer("relay", 465, tls=True, sender=sender)
    assert configure("smtp://a%40b:p%2F@relay:2525") == MailServer("relay", 2525, "a@b", "p/", True, False, sender)


@pytest.mark.parametrize(
    ("url", "sender", "error"),
    [
        ("https://relay", "a@example.com", "must start with smtp://"),
        ("smtp://me:hunter2/x@relay", "a@example.com", "percent-encode"),
        ("smtp://me:hunter2@relay?tls=1", "a@example.com", "must look like"),
        ("smtp://relay", "", "needs a sender"),
        ("smtp://relay", "a@example.com\nBcc: b@example.com", "needs a sender"),
    ],
)
def test_a_bad_setting_stops_the_start_without_quoting_the_password(configure, url, sender, error):
    with pytest.raises(ImproperlyConfigured, match=error) as refusal:
        configure(url, sender)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS", "ignore:Session.login_data")
@pytest.mark.parametrize("option", ["tls_context", "ssl_context"], ids=["STARTTLS", "TLS"])
def test_mail_is_encrypted_and_only_to_a_trusted_server(team, mailbox, settings, monkeypatch, tmp_path, option):
    def send_a_test():
        team.ada.do(f"{team.url}test/")
        team.deliver()
        return Delivery.objects.latest("pk").cause

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login, given.password) == (b"me", b"right"), handled=False)

    team.clock.traveller.move_to("2027-03-01")
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with smtp_server(**{option: context}, authenticator=check, auth_required=True, auth_require_tls=False) as secure:
        settings.EMAIL_PORT, settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = secure.port, "me", "wrong"
        settings.EMAIL_USE_TLS, settings.EMAIL_USE_SSL = option == "tls_context", option == "ssl_context"
        assert send_a_test().startswith("No secure connection could be made")

        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert send_a_test() == "The mail server refused the user or password in HANDOFFS_SMTP_URL (535)."

        settings.EMAIL_HOST_PASSWORD = "right"
        assert (send_a_test(), [one.encrypted for one in secure.mails]) == ("", [True])


def test_a_server_without_starttls_gets_nothing(team, mailbox, settings):
    settings.EMAIL_USE_TLS = True
    team.ada.do(f"{team.url}test/")
    team.deliver()

    assert mailbox.mails == []
    assert "The mail server lacks STARTTLS" in team.page()


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("Ovens\r\nBcc: eve@example.com", "Ovens Bcc: eve@example.com"),
        ("=?utf-8?q?a=0D=0ABcc:_eve?=", "= ?utf-8?q?a=0D=0ABcc:_eve?="),
        ("Öfen für " * 20 + "\u202e", "Öfen für " * 20 + "\\u202e"),
    ],
)
def test_a_title_stays_in_the_subject_and_a_question_on_its_line(team, mailbox, cast, title, shown):
    ask(cast.new_task(title=title), "Which?\n.\nHandoff 9 needs a review")
    team.deliver()

    one = mailbox.mails[0]
    assert (one["Subject"].strip(), one["Bcc"]) == (f"[Handoffs] A question needs the buyer's answer: {shown}", None)
    assert "\n> Which? . Handoff 9 needs a review\n" in one.text
    assert [name for name, _ in mailbox.take()] == ["ada", "bea"]


def test_a_secret_that_was_stored_before_it_had_a_rule_is_masked(team, mailbox, task, monkeypatch):
    secret = "hnd_" + "Zk3" * 14 + "Q"
    with monkeypatch.context() as patch:
        patch.setattr("handoffs.writes.schemas.base.mask", str)
        ask(task, f"{'x' * 170} {secret}")
    team.deliver()

    assert secret in Record.objects.get(ref="Q1").text
    assert [secret[:20] in one.text for one in mailbox.mails] == [False, False]


def test_a_retry_keeps_its_message_id_and_a_refused_address_is_not_retried(team, mailbox, task):
    mailbox.refusal, mailbox.unknown = "451 Could not scan: Which currency?", {"ada@example.com"}
    ask(task)
    team.deliver()
    assert "to ada, by mail failed The mail server refused the address: 550 5.1.1 No such user" in team.page()
    assert "to bea, by mail to be tried again The mail server answered with error 451. 1 Mar" in team.page()

    mailbox.refusal = None
    team.deliver()
    key = Delivery.objects.get(state="sent").key
    assert [one["Message-ID"] for one in mailbox.mails] == [f"<{key}@example.com>"] * 2


def test_a_server_that_trickles_is_cut_off(team, mailbox, monkeypatch):
    monkeypatch.setattr(mail, "SEND_SECONDS", 0.5)
    mailbox.trickles = True
    team.ada.do(f"{team.url}test/")
    team.deliver()

    assert "The mail server did not answer within 0.5 seconds." in team.page()


def test_a_test_needs_mail_to_be_set_up_and_an_address(team, settings):
    assert "This server sends no mail." in words(team.ada.do(f"{team.url}test/"))
    settings.HANDOFFS_MAIL = True
    Person.objects.update(email="")

    assert "You have no mail address." in words(team.ada.do(f"{team.url}test/"))


def invite(team, email="nina@example.com"):
    reply = team.ada.do(f"/projects/{team.project.pk}/invitations/", roles=["reviewer"], email=email, expires_at="7")
    return re.search(r"/join/[\w-]+/", reply.content.decode())[0], words(reply)


def is_stored(path):
    return path in json.dumps(list(Delivery.objects.values()), default=str)


def test_an_invitation_is_mailed_and_its_link_is_then_erased(team, mailbox):
    (path, page), _ = invite(team), invite(team, "")
    assert "It is being mailed to nina@example.com" in page
    assert is_stored(path)
    team.deliver()

    assert f"\n{SITE}{path}\n\nThe link works once, until 8 March 2027, 09:00 UTC." in mailbox.mails[0].text
    assert mailbox.take() == [("nina", "[Handoffs] ada invites you to project default, as reviewer")]
    assert (is_stored(path), Client().get(path).status_code) == (False, 200)
    assert not Invitation.objects.exclude(accepted_by=None).exists()


def test_the_link_of_an_invitation_that_is_revoked_or_cannot_be_mailed_is_erased_too(team, mailbox):
    mailbox.unknown = {"typo@example.com"}
    paths = [invite(team, address)[0] for address in ("nina@example.com", "typo@example.com")]
    revoked = Invitation.objects.get(email="nina@example.com")
    team.ada.do(f"/projects/{team.project.pk}/invitations/{revoked.pk}/revoke/")
    team.deliver()

    assert (mailbox.mails, [is_stored(path) for path in paths]) == ([], [False, False])
    assert "Its link is not kept: revoke the invitation" in team.page()
    again = team.ada.do(f"{team.url}deliveries/{Delivery.objects.get(state='failed').pk}/again/")
    assert (again.status_code, Delivery.objects.filter(state="pending").count()) == (409, 0)

    assert "1 message has not been delivered." in team.page()
    team.ada.do(f"/projects/{team.project.pk}/invitations/{Invitation.objects.get(revoked_at=None).pk}/revoke/")
    assert "not been delivered" not in team.page()
