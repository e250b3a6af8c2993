"""An upload says which document it replaces. Its file name alone never decides that."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from django import forms as django_forms
from django.core.files.uploadedfile import UploadedFile

from handoffs.formats.documents import MAX_DOCUMENT_BYTES
from handoffs.models import Record, Task
from handoffs.reads.sources import clean_name, documents_of
from handoffs.rules.kinds import MISSING
from handoffs.rules.refusals import Refusal
from handoffs.web import forms
from handoffs.writes import sources
from handoffs.writes.ledger import Caller

NEW = "/"  # no document can have this name
MEGABYTES = MAX_DOCUMENT_BYTES // 1_000_000
Documents = Mapping[str, Sequence[Record]]


class _FilesInput(django_forms.FileInput):
    allow_multiple_selected = True


class _Files(django_forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        if len(data or ()) < 2:
            return [super().clean(data[0] if data else None, initial)]
        if empty := next((file for file in data if not file.size), None):
            raise django_forms.ValidationError(f"{empty.name} is empty.")
        return list(data)


class UploadForm(forms.Form):
    renamed = {"name": "file", "filename": "file", "body": "file"}

    file = _Files(
        label="Files",
        help_text=f"PDF, Word, Excel, CSV, a web page or text. One or several, up to {MEGABYTES} MB in all.",
        error_messages={"required": "Choose a file.", "empty": "This file is empty."},
        widget=_FilesInput(attrs={"data-most-bytes": MAX_DOCUMENT_BYTES}),
    )
    replaces = django_forms.ChoiceField(
        label="Which document does it replace?",
        error_messages=dict.fromkeys(("required", "invalid_choice"), "Say which document it replaces, if any."),
        widget=django_forms.RadioSelect,
    )

    def offer(self, documents: Documents) -> None:
        field: Any = self.fields["replaces"]
        field.choices = [(NEW, "None: it is a new document"), *((name, name) for name in documents)]
        if not documents:
            field.initial, field.widget = NEW, django_forms.HiddenInput()

    def clean(self) -> None:
        if len(self.cleaned_data.get("file", ())) > 1 and self.cleaned_data.get("replaces", NEW) != NEW:
            self.add_error("replaces", "Only one file can replace a document. Upload that one by itself.")


def save(caller: Caller, task: Task, form: UploadForm) -> list[tuple[str, bool]]:
    """For each file, what to tell the person and whether all is well. One that is refused does not stop the others."""
    files, outcomes = form.cleaned_data["file"], []
    for file in files:
        try:
            outcomes.append(_save_one(caller, task, file, form.cleaned_data["replaces"]))
        except Refusal as refusal:
            if len(files) == 1:
                raise
            outcomes.append((f"{file.name} was not saved. {refusal.detail}", False))
    return outcomes


def _save_one(caller: Caller, task: Task, file: UploadedFile, replaces: str) -> tuple[str, bool]:
    sources.require_within_limit(file.size or 0)
    data, filename, documents = file.read(), clean_name(file.name or ""), documents_of(task)
    name = _name_of_its_own(filename, data, documents) if replaces == NEW else replaces
    reply = sources.upload(caller, task.key, name, data, filename)
    if reply.status == 200:
        restored = name in documents and documents[name][0].status in MISSING and "status" not in reply.body
        told = f"{name} is in use again." if restored else f"This very file is already here, as {name}."
    elif reply.body["version"] > 1:
        told = f"{name} is replaced by version {reply.body['version']}."
    elif name != filename:
        told = f"There is already a {filename}, so this one is added as {name}. Nothing was replaced."
    else:
        told = f"{name} is added."
    problem = reply.body.get("problem", "")
    return f"{told} {problem}".strip(), not problem


def _name_of_its_own(filename: str, data: bytes, documents: Documents) -> str:
    path, digest, numbers = PurePosixPath(filename), hashlib.sha256(data).hexdigest(), count(2)
    name = filename
    while name in documents and documents[name][0].fields["digest"] != digest:
        name = f"{path.stem} ({next(numbers)}){path.suffix}"
    return name
