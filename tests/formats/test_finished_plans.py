"""Nothing that is finished, shelved or outdated may come back as open work."""

import pytest

from handoffs.formats.notes import read_note


def still_open(text):
    records = read_note(text.encode()).records
    return [record["text"] for record in records if record["kind"] in ("work", "next_check") and "done" not in record]


@pytest.mark.parametrize(
    "step",
    [
        "[x] Pin the parser",
        "✅ Pin the parser",
        "Pin the parser ✔️",
        "Pin the parser (done)",
        "Pin the parser - DONE",
        "**Done:** Pin the parser",
        "~~Pin the parser~~",
        "[ ] ~~Pin the parser~~ not needed",
        "Pin the parser (shelved, too risky)",
        "[x] Pin the parser\n  - in the lock file\n  - [ ] and in CI",
        "Tried pinning the parser, which did not help",
    ],
)
def test_a_closed_step_is_passed_over(step):
    assert still_open(f"## Next steps\n- {step}\n- Check that the job is done") == ["Check that the job is done"]


@pytest.mark.parametrize(
    "heading",
    [
        "Completed",
        "Phase 1 ✅",
        "Phase 1 (done)",
        "Phase 1 complete",
        "Shelved",
        "Old plan",
        "Session history",
        "已完成",
    ],
)
def test_a_plan_inside_a_closed_section_is_over(heading):
    assert still_open(f"## {heading}\n### Parser\n#### Next steps\n- [ ] Pin it\n## Next\n- Map it") == ["Map it"]


@pytest.mark.parametrize("heading", ["Next steps (done)", "~~Next steps~~", "Next steps (shelved)", "Old next steps"])
def test_a_closed_list_of_next_steps_is_over(heading):
    assert still_open(f"## {heading}\n- Pin it") == []


def test_a_next_line_after_a_list_of_finished_work_is_open():
    assert still_open("## Done\n- Pinned it\n\nNext: Map it") == ["Map it"]


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("## 2026-02-28", "## 2026-03-01"),
        ("# Session: 2026-03-01 09:00", "# Session: 2026-03-01 2:30 pm"),
        ("## Dec 30, 2025", "## 2 January 2026"),
        ("## 28.02.2026", "## 1. März 2026"),
        ("## 2026年2月28日", "## 2026年3月1日"),
        ("## 02/28/2026", "## 03/01/2026"),
        ("## Session 9", "## Session 10"),
        ("2026-02-28", "2026-03-01"),
        ("Date: 2026-02-28", "Date: 2026-03-01"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_only_the_latest_entry_is_open(older, newer, order):
    entries = [f"{older}\nDone: Read it\nNext: Pin it\n", f"{newer}\nDone: Pinned it\nNext: Map it\n"]
    assert still_open("\n".join(entries[::order])) == ["Map it"]


def test_entries_of_one_day_run_downwards_and_keep_their_rules():
    text = "## 2026-03-01\nRule: No writes\nNext: Pin it\n## 2026-03-01\nRule: No writes\nNext: Map it"
    assert read_note(text.encode()).records == [
        {"kind": "constraint", "text": "2026-03-01: No writes"},
        {"kind": "note", "text": "2026-03-01 › Earlier next step: Pin it"},
        {"kind": "note", "text": "Latest entry: 2026-03-01"},
        {"kind": "note", "text": "Repeated constraint: No writes"},
        {"kind": "next_check", "text": "Map it"},
    ]


def test_sections_level_with_their_entry_belong_to_it():
    assert still_open("## 2026-03-01\n## Next\n- Pin it\n## 2026-03-02\n## Next\n- Map it") == ["Map it"]


def test_dates_that_could_go_either_way_leave_nothing_open():
    assert still_open("## 03/04/2026\nNext: Pin it\n## 04/03/2026\nNext: Map it") == []


def test_a_log_closes_the_steps_that_it_later_reports_done():
    log = "Next: Do A1-A2\nA1: DONE — pinned\nA2: DONE — mapped\nStatus: WAITING for a review of A2"
    assert read_note(log.encode()).records == [
        {"kind": "note", "text": "Since done: Do A1-A2"},
        {"kind": "work", "text": "A1: DONE — pinned", "done": True},
        {"kind": "work", "text": "A2: DONE — mapped", "done": True},
        {"kind": "work", "text": "Status: WAITING for a review of A2", "waiting_on": "a review of A2"},
    ]
