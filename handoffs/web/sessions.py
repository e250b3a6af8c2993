"""The session engine, and how a sign-in is saved whole. Django alone would save the session after the view's commit."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import UpdateError
from django.db import DatabaseError
from django.http import HttpRequest

from handoffs.writes.locks import together

logger = logging.getLogger(__name__)


class SessionStore(db.SessionStore):
    is_committed = False

    def save(self, must_create: bool = False) -> None:
        try:
            super().save(must_create)
        except UpdateError as error:
            # Django takes every fault for a session that has ended meanwhile, and answers 400.
            if (fault := error.__context__) is None or type(fault) is DatabaseError:
                raise
            if not self.is_committed:
                raise fault from fault.__cause__
            # Only a greeting is lost, and an error page would withhold the cookie.
            logger.warning("Could not save a session's message: %s", fault)


@contextmanager
def saved_with_session(request: HttpRequest) -> Iterator[None]:
    """One transaction for the session and what is given up for it, such as a link that works once."""
    session = cast(SessionStore, request.session)
    with together():
        yield
        if session.modified:
            session.save()
    session.is_committed = True
