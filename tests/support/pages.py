"""A person at the pages, without JavaScript."""

import html
import re

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from handoffs.models import Person


def words(response):
    """The text of a page, as one line."""
    body = response.content.decode().partition("<dialog")[0]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", body)).split())


class Visitor(Client):
    def __init__(self, name):
        super().__init__()
        self.force_login(Person.objects.get(username=name))

    def read(self, url):
        response = self.get(url)
        assert response.status_code == 200, words(response)
        return words(response)

    def queries(self, url):
        with CaptureQueriesContext(connection) as made:
            self.read(url)
        return len(made)

    def do(self, url, **data):
        """Submits a form, and returns the page that it leads to."""
        return self.post(url, data, follow=True)
