"""Takes an uploaded transcript, and reads it in a job. The row says what is due, so a killed worker loses nothing."""

import logging
import secrets
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from typing import Any, BinaryIO

from celery import current_app
from django.conf import settings
from django.core.files.storage import storages
from django.core.files.uploadedfile import UploadedFile
from django.db import connection
from django.db.models import F
from django.utils import timezone

from handoffs.formats.errors import UnreadableFile
from handoffs.formats.imports import read_import
from handoffs.formats.notes import Note
from handoffs.formats.transcripts.reader import Transcript
from handoffs.formats.transcripts.steps import Steps
from handoffs.formats.transcripts.texts import start_of
from handoffs.models import Person, Upload
from handoffs.reads.actors import Actor, actors_of_person
from handoffs.reads.storage import StorageUnavailable, reaching_storage
from handoffs.rules import access
from handoffs.rules.refusals import Refusal
from handoffs.writes import freed_memory, imports, transcripts
from handoffs.writes.ledger import Caller
from handoffs.writes.locks import together
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.tasks import Import
from handoffs.writes.schemas.transcripts import PastSteps, TranscriptImport

logger = logging.getLogger(__name__)
HOLD = timedelta(seconds=20)
MOST_ATTEMPTS = 3
_TO_ARRIVE = timedelta(minutes=5)
_SECONDS_BETWEEN_REPORTS = 0.5
_one_at_a_time = threading.Lock()


def receive(actor: Actor, person: Person, file: UploadedFile) -> Upload:
    """The row comes first, so that no file is ever left that nothing would remove."""
    actor.require(access.CREATE)
    with together():
        upload = Upload.objects.create(
            key=secrets.token_hex(16),
            project_id=actor.project_id,
            person=person,
            name=start_of(file.name or "", 200) or "transcript",
            size=file.size or 0,
            due_at=timezone.now() + _TO_ARRIVE,
            created_at=timezone.now(),
        )
    try:
        storages["uploads"].save(upload.key, file)
    except OSError as error:
        _end(upload, error=f"The server could not keep the file: {error.strerror or error}.")
        return upload
    _update(upload, due_at=timezone.now())
    freed_memory.give_back()
    try:
        current_app.send_task("handoffs.read_uploads", retry=False)
    except Exception as error:
        logger.warning("Could not wake a worker: %s", error)
    return upload


def start_reading() -> None:
    """Beside the worker's own thread, which must stay free for deadlines."""
    if Upload.objects.filter(due_at__lte=timezone.now()).exists() and _one_at_a_time.acquire(blocking=False):
        threading.Thread(target=_read_and_leave, name="uploads", daemon=True).start()


def _read_and_leave() -> None:
    try:
        read_due()
    finally:
        _one_at_a_time.release()
        connection.close()


def read_due() -> None:
    while upload := _claim():
        try:
            if not upload.is_over:
                _read(upload)
            _end(upload, percent=100)
        except StorageUnavailable:
            # No fault of the file's, so it costs no attempt.
            _update(upload, attempts=F("attempts") - 1)
        except (UnreadableFile, Refusal) as fault:
            _end(upload, error=str(fault))
        except _Overtaken:
            pass
        except Exception:
            logger.exception("Could not read the upload %s. It is tried again when its hold runs out.", upload.pk)


def _claim() -> Upload | None:
    with together():
        due = Upload.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
        if upload := due.select_for_update(skip_locked=True).first():
            Upload.objects.filter(pk=upload.pk).update(attempts=F("attempts") + 1, due_at=timezone.now() + HOLD)
            upload.attempts += 1
    return upload


def _read(upload: Upload) -> None:
    if upload.attempts > MOST_ATTEMPTS:
        raise UnreadableFile(f"Reading it broke off {MOST_ATTEMPTS} times. Try `handoffs import` in a terminal.")
    if (actor := actors_of_person(upload.person).get(upload.project_id)) is None:
        raise Refusal("forbidden", access.CREATE.denial())
    caller, progress = Caller(actor), _Progress(upload)
    with _opened(upload, progress) as file, _scratch_file() as scratch:
        steps = Steps(scratch, upload.project.thresholds)
        read = read_import(file, steps=steps, progress=lambda share: progress.tell(share / 2))
        saved = upload.report or _save_records(caller, upload, read)
        for batch, share in steps.batches():
            transcripts.add_steps(caller, saved["task"], saved["run"], parse(PastSteps, batch).root)
            progress.tell((1 + share) / 2)


@contextmanager
def _opened(upload: Upload, progress: "_Progress") -> Iterator[BinaryIO]:
    """The readers seek, so a file from another host is copied here first."""
    cut_short = UnreadableFile("The server stopped before it had the whole file. Upload it again.")
    with ExitStack() as stack:
        with reaching_storage():
            try:
                stored = stack.enter_context(storages["uploads"].open(upload.key))
            except FileNotFoundError:
                raise cut_short from None
            if stored.size != upload.size:
                raise cut_short
            file: Any = stored.file
            if not file.seekable():
                file = stack.enter_context(_scratch_file())
                for chunk in stored.chunks():
                    file.write(chunk)
                    progress.tell(0)
                file.seek(0)
        yield file


def _scratch_file() -> BinaryIO:
    """Not in the system's temporary folder, which may be held in memory."""
    return tempfile.TemporaryFile(dir=settings.HANDOFFS_HOME)


def _save_records(caller: Caller, upload: Upload, read: Note | Transcript) -> dict[str, Any]:
    """With the report, so that a second attempt neither saves them again nor takes them for an earlier import's."""
    body = read.as_import(upload.name)
    given = parse(Import, body) if isinstance(read, Note) else parse(TranscriptImport, body)
    with together():
        if isinstance(given, Import):
            reply = imports.into_new_task(caller, given)
        else:
            reply = transcripts.into_its_task(caller, given)
        report = reply.body | {"account": [] if isinstance(read, Note) else read.account()}
        if not _update(upload, report=report):
            raise _Overtaken
    return report


class _Overtaken(Exception):
    """This worker was thought dead, and another has the upload."""


class _Progress:
    def __init__(self, upload: Upload) -> None:
        self.upload, self.told_at = upload, 0.0

    def tell(self, share: float) -> None:
        """Renews the hold too."""
        if time.monotonic() - self.told_at >= _SECONDS_BETWEEN_REPORTS:
            if not _update(self.upload, percent=min(99, int(100 * share)), due_at=timezone.now() + HOLD):
                raise _Overtaken
            freed_memory.give_back()
            self.told_at = time.monotonic()


def _update(upload: Upload, **columns: Any) -> bool:
    with together():
        return bool(Upload.objects.filter(pk=upload.pk, attempts=upload.attempts).update(**columns))


def _end(upload: Upload, **outcome: Any) -> None:
    """The row stays due until the file, which may hold secrets, is gone."""
    if _update(upload, **outcome):
        with suppress(StorageUnavailable), reaching_storage():
            storages["uploads"].delete(upload.key)
            _update(upload, due_at=None)
