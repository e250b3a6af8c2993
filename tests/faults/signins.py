"""Every request that changes who a browser is signed in as, each brought to where it succeeds."""

from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from unittest.mock import patch
from urllib.parse import urlsplit
from uuid import uuid4

import httpx
from django.apps import apps
from django.contrib.auth.hashers import make_password
from django.db import connection
from django.test import Client, modify_settings, override_settings

from handoffs.config import security
from handoffs.models import Person
from handoffs.reads import identities as reading
from handoffs.writes import identities, people, signin_links
from tests.support.pages import Visitor
from tests.support.projects import invite

PASSWORD = "a long made-up phrase"
_NEW_PASSWORD = dict.fromkeys(("new_password1", "new_password2"), "another made-up phrase")


class Browser(Client):
    def __init__(self, link_of=None):
        super().__init__(raise_request_exception=False)
        if link_of:
            self.get(signin_links.create(link_of))

    @property
    def name(self):
        """Who is signed in, if anyone."""
        return self.get("/signin/").wsgi_request.user.username

    def leave(self, path="/oidc/start/", wanted="/"):
        self.leaving = self.post(path, {"next": wanted})
        return self.leaving

    def answer_provider(self, subject):
        """Gives the path to which the provider sends the browser back."""
        onward = self.leaving["Refresh"].partition("url=")[2]
        # It is plain HTTP on loopback, and loading the certificates would take longer than the call.
        sent_back = httpx.post(onward, data={"sub": subject}, trust_env=False, verify=False)
        return "{0.path}?{0.query}".format(urlsplit(sent_back.headers["Location"]))


@dataclass
class Attempt:
    browser: Browser
    send: Callable
    name: str  # who is signed in afterwards
    start_over: Callable = lambda: None  # what a second try needs first
    finish: Callable = lambda: None  # the requests that rest on this one


def _someone(name):
    return people.create_person(name, password_hash=make_password(PASSWORD))


def _posting(browser, path, name, /, **fields):
    return Attempt(browser, partial(browser.post, path, fields), name)


def by_password(name):
    return _posting(Browser(), "/signin/", _someone(name).username, username=name, password=PASSWORD)


def as_a_new_superuser(name):
    Person.objects.create_superuser(name, password=PASSWORD)
    return _posting(Browser(), "/signin/", name, username=name, password=PASSWORD)


def by_link(name, signed_in_as=None):
    browser = Browser(signed_in_as)
    return Attempt(browser, partial(browser.get, signin_links.create(_someone(name).username)), name)


def by_link_in_place_of_another(name):
    return by_link(name, "rita")


def joining(name):
    return _posting(Browser(), invite(Visitor("ada")), name, **_NEW_PASSWORD | {"name": name})


def joining_signed_in(name):
    return _posting(Browser(_someone(name).username), invite(Visitor("ada")), name)


def setting_a_password(name):
    return _posting(Browser(_someone(name).username), "/account/", name, **_NEW_PASSWORD)


def signing_out(name):
    return _posting(Browser(_someone(name).username), "/signout/", "")


def _known_to_the_provider(name):
    identities.link(_someone(name), reading.Proof(reading.provider().issuer, name, name, ""))


def _coming_back(browser, name, **leaving):
    """The provider's code works once, so a second try begins at the button."""
    paths = []

    def start_over():
        browser.leave(**leaving)
        paths.append(browser.answer_provider(name))

    start_over()
    return Attempt(browser, lambda: browser.get(paths[-1]), name, start_over)


def leaving_for_the_provider(name):
    _known_to_the_provider(name)
    browser = Browser()
    return Attempt(browser, browser.leave, name, finish=lambda: browser.get(browser.answer_provider(name)))


def back_from_the_provider(name):
    _known_to_the_provider(name)
    return _coming_back(Browser(), name)


def back_to_link_the_accounts(name):
    return _coming_back(Browser(_someone(name).username), name, path="/oidc/link/")


def back_to_an_invitation(name):
    browser, link = Browser(), invite(Visitor("ada"))
    attempt = _coming_back(browser, name, wanted=link)
    attempt.finish = partial(browser.post, link, {"name": name})
    return attempt


def joining_through_the_provider(name):
    back = back_to_an_invitation(name)
    back.send()
    return Attempt(back.browser, back.finish, name)


def as_someone_new(way):
    return way(f"p{uuid4().hex}")


WAYS = [by_password, as_a_new_superuser, by_link, by_link_in_place_of_another]
WAYS += [joining, joining_signed_in, setting_a_password, signing_out]
THROUGH_THE_PROVIDER = [leaving_for_the_provider, back_from_the_provider, back_to_link_the_accounts]
THROUGH_THE_PROVIDER += [back_to_an_invitation, joining_through_the_provider]


@contextmanager
def provider_in_this_process(provider):
    """What the settings do when its variables are set. Of allauth's tables, only two are ever read."""
    with patch.dict("os.environ", provider.register("http://testserver/oidc/callback/")):
        app = security.provider()
    with (
        override_settings(SOCIALACCOUNT_PROVIDERS=security.allauth_providers(app), HANDOFFS_OIDC=app),
        modify_settings(MIDDLEWARE={"append": security.ALLAUTH_MIDDLEWARE}),
        modify_settings(INSTALLED_APPS={"append": security.ALLAUTH_APPS}),
    ):
        tables = [apps.get_model("socialaccount", name) for name in ("SocialApp", "SocialAccount")]
        with connection.schema_editor() as editor:
            for table in tables:
                editor.create_model(table)
        try:
            yield
        finally:
            with connection.schema_editor() as editor:
                for table in tables:
                    editor.delete_model(table)
