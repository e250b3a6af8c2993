import time
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handoffs.formats.errors import UnreadableFile
from handoffs.formats.notes import MAX_NOTE_BYTES, read_note

TURN = b'{"type": "assistant", "message": {"role": "assistant", "content": "Hello"}}\n'


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"a" * (MAX_NOTE_BYTES + 1), "too large: a note may be at most 1 MB"),
        (b"%PDF-1.7" + bytes(MAX_NOTE_BYTES), "a PDF document"),
        (TURN * 2, "a chat transcript"),
        (TURN * 20_000, "a chat transcript"),
        (b'{"messages": [{"role": "user", "content": "Hi"}]}', "a chat transcript"),
        (b'{"level": "info"}\n{"level": "warn"}', "is JSONL"),
        (b'{"goal": "Export",\n "next" }', "breaks at line 2, column 9"),
        (b'{"a":' * 51 + b"1" + b"}" * 51, "more than 50 levels"),
        (b'{"a":' * 100_000, "more than 50 levels"),
        (b"- item\n" * 5_001, "more than 5,000 records"),
        (b"---\n", "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_note(data)


def test_the_most_records_allowed_are_read():
    assert read_note(b"- item\n" * 5_000).records == [{"kind": "note", "text": "item"}] * 5_000


def test_a_text_too_long_for_one_record_runs_on_in_notes():
    records = read_note(b"Goal: " + b"word " * 5_000).records
    assert records == [
        {"kind": "goal", "text": " ".join(["word"] * 4_000)},
        {"kind": "note", "text": " ".join(["word"] * 1_000)},
    ]


@pytest.mark.parametrize(
    "unit", ["*", "**a ", " *a", "__a ", "`", "~~a", "(done ", "<a>", "<a></a>", "[", " ", "\n", "a: ", "|", "> ", "#"]
)
def test_repeated_markup_costs_no_more_than_its_length(unit):
    started = time.process_time()
    with suppress(UnreadableFile):
        read_note(f"x{unit * (100_000 // len(unit))}x".encode())
    assert time.process_time() - started < 3


def test_a_long_run_of_accents_is_read_quickly():
    started = time.process_time()
    assert {record["kind"] for record in read_note(("a" + "\u0301\u0323" * 50_000).encode()).records} == {"note"}
    assert time.process_time() - started < 3


def test_deep_nesting_loses_nothing():
    records = read_note("".join(f"{' ' * depth}- w{depth}w\n" for depth in range(1_100)).encode()).records
    written = " ".join(record["text"] for record in records)
    assert [depth for depth in range(1_100) if f"w{depth}w" not in written] == []


LINES = [
    *("{}", "{}.", "{}:", "{}: {}", "**{}**", "**{}:** {}", "- {}", "- {}:", "1. {} {}", "- [ ] {}", "- [x] {}"),
    *("~~{}~~", "✅ {}", "# {}", "## {}", "### {} (done)", "=== {} ===", "> {}", "<!-- {} -->", "<!-- {}", "```{}"),
    *("| {} | {} |", "| {} | {} | {} |", "| Goal | {} |", "| Next | {} |", "<goal>{}</goal>", "<todo id='{}'>"),
    *("Goal: {} / Next check: {}", "Decision: {}", "Why: {}", "- Rule: {}", "Status: waiting for {}", "Title: {}"),
    *("## Goal: {}", "## Next steps ({})", "## 2026-03-01 {}", "## Session 2: {}", "### {}.py", "- `{}.py` {}"),
    *("", "---", "===", "```", "|---|---|", "</todo>", "2026-03-02", "Constraints:", "Next:", "Why:", "- Goal:"),
    *("## Goal", "## Files", "## Done", "## Shelved", "## Findings", "## Decisions", "## Blockers", "## History"),
]
FIELDS = {
    **{kind: set() for kind in ("goal", "criterion", "constraint", "observation", "hypothesis", "question", "note")},
    "decision": {"why"},
    "next_check": {"command"},
    "work": {"waiting_on", "done"},
    "file": {"path"},
}


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(["", "", "  ", "\t"]), st.sampled_from(LINES)), max_size=25))
def test_no_word_is_lost_and_every_record_is_valid(lines):
    template = "\n".join(indent + line for indent, line in lines) + "\nThe {} ends it."
    words = [f"w{number}w" for number in range(template.count("{}"))]

    note = read_note(template.format(*words).encode())

    written = " ".join([note.title or "", *(f"{record['text']} {record.get('why')}" for record in note.records)])
    assert [word for word in words if word not in written.lower()] == []
    kinds = [record["kind"] for record in note.records]
    assert kinds.count("goal") == ("goal" not in note.missing)
    assert kinds.count("next_check") == ("next check" not in note.missing)
    for record in note.records:
        assert record["text"].strip()
        assert set(record) - {"kind", "text"} <= FIELDS[record["kind"]]
        assert ("path" in record) == (record["kind"] == "file")
