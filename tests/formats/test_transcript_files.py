import io
import json
import os
import random
import tracemalloc

import pytest

from handoffs.formats.errors import UnreadableFile
from handoffs.formats.imports import MAX_TRANSCRIPT_BYTES, read_import
from handoffs.formats.notes import Note
from handoffs.formats.transcripts import long_strings
from handoffs.writes.schemas.base import parse
from handoffs.writes.schemas.transcripts import PastSteps, TranscriptImport
from tests.formats.transcripts import found, read, read_with_steps
from tests.support.transcripts import STORY, WRITERS, Ran, as_document, claude

BOTH_LAYOUTS = pytest.mark.parametrize("form", ["claude-code", "gemini-cli document"])


@BOTH_LAYOUTS
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_saved_on_windows_reads_the_same(form, encoding):
    data = WRITERS[form](STORY)
    assert read(data.decode().replace("\n", "\r\n").encode(encoding)) == read(data)


def test_broken_lines_are_skipped_and_counted():
    first, *middle, last = claude(["Earlier.", *STORY]).splitlines(keepends=True)
    transcript = read(
        b"".join([first[30:], *middle[:3], b"\xff{oops\n\n[1]\n", b"[" * 9_999, b"\n", *middle[3:], last[:50]])
    )

    assert (transcript.skipped_lines, transcript.tool_calls, found(transcript, "goal")) == (5, 3, [STORY[0]])


@pytest.mark.parametrize(
    ("form", "before", "after"),
    [
        ("claude-code", b"Warning: no terminal.\n\n", b"Done.\n"),
        ("claude-code", b"```jsonl\n", b"```\n"),
        ("atif", b"// exported on Monday\n", b""),
        ("atif", b"```json\n", b"\n```\n"),
    ],
)
def test_words_around_a_transcript_do_not_make_it_a_note(form, before, after):
    data = WRITERS[form](STORY)
    assert read(before + data + after).records == read(data).records


def test_a_document_is_read_up_to_where_it_is_cut():
    data = WRITERS["atif"](STORY)
    transcript = read(data[: data.index(b"npm publish")])

    assert (transcript.skipped_lines, transcript.tool_calls) == (1, 3)
    assert "read only up to that point" in transcript.account()[2]


def test_what_python_writes_beyond_json_does_not_end_a_document():
    said = ["half \udc00 and \ud83d, whole 😀, \\ud800, NaN", "More."]
    data = json.dumps({"cost": float("nan"), "messages": [{"role": "user", "content": text} for text in said]})

    assert found(read(data.encode()), "goal", "prompt") == ["half � and �, whole 😀, \\ud800, NaN", "More."]


@BOTH_LAYOUTS
def test_a_huge_output_keeps_its_ends_and_is_never_held_whole(form):
    file = io.BytesIO(WRITERS[form]([Ran("ls", "first " + 'a "b"\n' * 2_000_000 + " last"), "Go on with it."]))
    read(WRITERS[form](STORY))
    tracemalloc.start()
    try:
        transcript = read_import(file)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert (transcript.tool_calls, transcript.skipped_lines, found(transcript, "goal")) == (1, 0, ["Go on with it."])
    assert peak < len(file.getbuffer()) / 2


def test_shortening_leaves_valid_json_wherever_the_pieces_end(monkeypatch):
    monkeypatch.setattr(long_strings, "KEPT", 20)
    chance = random.Random(1)
    for _ in range(500):
        texts = ["".join(chance.choices('ab"\\u\né', k=chance.choice([0, 2, 30, 300]))) for _ in range(3)]
        whole, size = json.dumps([f"<{text}>" for text in texts]), chance.randint(1, 10)

        kept = json.loads("".join(long_strings.shortened(whole[at : at + size] for at in range(0, len(whole), size))))

        for text, short in zip(texts, kept, strict=True):
            head, _, tail = short.partition("\n[a very long text was cut here]\n")
            assert short == f"<{text}>" or (f"<{text}".startswith(head) and f"{text}>".endswith(tail) and tail)
            assert len(short) < 150


@pytest.mark.parametrize(
    "note",
    [
        as_document({"goal": "Export.", "steps": [{"source": "user", "text": "a"}], "history": [{"role": "buyer"}]}),
        b'{"goal": "Export."}',
        b"[ ] Export.\n",
        b"Goal: Export.\n```\n" + claude(STORY) + b"```\n",
    ],
)
def test_a_note_is_still_a_note(note):
    assert isinstance(read(note), Note)


def test_a_pipe_is_read_like_a_file():
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        pipe.write(claude(STORY))
    with open(reading, "rb") as pipe:
        assert read_import(pipe) == read(claude(STORY))


def test_what_cannot_be_imported_gets_its_cause(tmp_path):
    huge = tmp_path / "huge"
    huge.write_bytes(claude(STORY))
    os.truncate(huge, MAX_TRANSCRIPT_BYTES + 1)
    with huge.open("rb") as file, pytest.raises(UnreadableFile, match="at most 500 MB"):
        read_import(file)
    with pytest.raises(UnreadableFile, match="no instruction from a person and no tool call"):
        read(claude(["<local-command-stdout>Bye</local-command-stdout>"]))
    with pytest.raises(UnreadableFile, match="in a form that is not known"):
        read(b'[{"from": "gpt", "value": "Hello"}]')


def _spoil(value, chance):
    if chance.random() < 0.04:
        return chance.choice([None, 1e99, 2**70, True, "", " ", "\0\ud800", [], [[]], [None], {}, {"text": 1}])
    if isinstance(value, dict):
        return {name: _spoil(member, chance) for name, member in value.items()}
    return [_spoil(member, chance) for member in value] if isinstance(value, list) else value


@pytest.mark.parametrize("form", WRITERS)
def test_fields_of_any_type_give_an_import_that_the_server_takes(form):
    chance, data, taken = random.Random(form), WRITERS[form](STORY), 0
    rows = [json.loads(line) for line in data.splitlines()] if data.endswith(b"\n") else [json.loads(data)]
    for _ in range(int(os.environ.get("SPOIL", 25))):
        spoiled = "\n".join(json.dumps(_spoil(row, chance)) for row in rows).encode()
        try:
            transcript, steps = read_with_steps(spoiled)
        except UnreadableFile:
            continue
        if not isinstance(transcript, Note):
            taken += bool(parse(TranscriptImport, transcript.as_import("t")) and parse(PastSteps, steps))
    assert taken > 15
