import json
from textwrap import dedent

import pytest

from handoffs.formats.notes import Note, read_note


def read(text):
    return read_note(dedent(text).encode())


def placed(text):
    """Each record as its kind, its text and then any other fields."""
    return [(record.pop("kind"), record.pop("text"), *([record] if record else [])) for record in read(text).records]


DONE = {"done": True}
THREE_KEYS = Note(
    title=None,
    records=[
        {"kind": "goal", "text": "Export every row"},
        {"kind": "constraint", "text": "Keep the input / output columns"},
        {"kind": "next_check", "text": "Run `pytest -k rows`", "command": "pytest -k rows"},
    ],
    missing=["evidence", "failed attempts", "running jobs"],
)
GOAL, RULE, CHECK = (record["text"] for record in THREE_KEYS.records)


@pytest.mark.parametrize(
    "text",
    [
        f"Goal: {GOAL}\nConstraints: {RULE}\nNext check: {CHECK}\n",
        f"Goal: {GOAL} / Constraints: {RULE} / Next check: {CHECK}",
        f"GOAL: {GOAL}\n\nconstraint: {RULE}\n\nNEXT CHECK:{CHECK}",
        f"**Goal:** {GOAL}\n**Constraints**: {RULE}\n__Next check:__ {CHECK}",
        f"- **Goal**: {GOAL}\n- **Constraints**:\n  - {RULE}\n- **Next check**: {CHECK}",
        f"Goal:\n{GOAL}\nConstraints:\n• {RULE}\nNext check:\n1) {CHECK}",
        f"GOAL\n{GOAL}\n\nCONSTRAINTS\n{RULE}\n\nNEXT CHECK\n{CHECK}",
        f"## 🎯 Goal\n{GOAL}\n## 2. Hard constraints ##\n* {RULE}\n## **Next Steps:**\n- [ ] {CHECK}",
        f"Goal\n====\n{GOAL}\n\nConstraints\n---\n{RULE}\n\n=== Next check ===\n{CHECK}",
        f"# Goal: {GOAL}\n## Constraints: {RULE}\n## Next check\n{CHECK}",
        f"> Goal: {GOAL}\n> Constraints: {RULE}\n> Next check: {CHECK}",
        f"| Goal | {GOAL} |\n|---|---|\n| Constraints | {RULE} |\n| Next check | {CHECK} |",
        f'---\ngoal: "{GOAL}"\nconstraints:\n  - {RULE}\nnext_check: |\n  {CHECK}\n---\n',
        f"<goal>{GOAL}</goal>\n<constraints>\n<item>{RULE}</item>\n</constraints>\n<next_check>{CHECK}\n</next_check>",
        f"```markdown\nGoal: {GOAL}\nConstraints: {RULE}\nNext check: {CHECK}\n```",
        json.dumps({"goal": GOAL, "constraints": [RULE], "nextCheck": CHECK}),
    ],
)
def test_every_shape_of_the_same_note_reads_alike(text):
    assert read(text) == THREE_KEYS


@pytest.mark.parametrize(
    "headings",
    [
        ("Ziel", "Einschränkungen", "Nächste Schritte"),
        ("Objectif", "Contraintes", "Prochaines étapes"),
        ("Objetivo", "Restricciones", "Próximos pasos"),
        ("Objetivo", "Restrições", "PROXIMOS PASSOS"),
        ("一、目标", "二、约束", "三、下一步"),
        ("目標 (Goal)", "制約事項", "次のステップ"),
    ],
)
@pytest.mark.parametrize("form", ["## {}\n{}\n", "{}：{}\n"])
def test_headings_in_other_languages(headings, form):
    assert read("".join(map(form.format, headings, (GOAL, RULE, CHECK)))) == THREE_KEYS


FULL = """\
## Goal
The café's export holds every row
of the saved sample, in order.
## Acceptance criteria
- 412 rows come out
## Constraints
- Keep the columns
## Decisions
- Stream the file. Why: it is 2 GB
## Findings
- The sample has 412 rows
- The cache is probably cold
## Hypotheses
- The reader uses the wrong key
## What didn't work
- Pinning the parser
## Running jobs
- Backfill 7 on the staging host
## Blockers
- Release is waiting on the legal review
## Open questions
- May we drop empty rows?
## Completed
- Added logging
## Files modified
- `export/reader.py` - logs each key
## Next steps
1. Map the field
2. Tell finance
## Deploy quirks
The CDN caches for an hour.
"""


def test_each_family_has_its_kind():
    assert placed(FULL.replace("row\nof the saved", "row of the\n  saved")) == [
        ("goal", "The café's export holds every row of the saved sample, in order."),
        ("criterion", "412 rows come out"),
        ("constraint", "Keep the columns"),
        ("decision", "Stream the file.", {"why": "it is 2 GB"}),
        ("observation", "The sample has 412 rows"),
        ("hypothesis", "The cache is probably cold"),
        ("hypothesis", "The reader uses the wrong key"),
        ("note", "Tried and failed: Pinning the parser"),
        ("work", "Running: Backfill 7 on the staging host"),
        ("work", "Release is waiting on the legal review", {"waiting_on": "the legal review"}),
        ("question", "May we drop empty rows?"),
        ("work", "Added logging", DONE),
        ("file", "Changed: `export/reader.py` - logs each key", {"path": "export/reader.py"}),
        ("next_check", "Map the field"),
        ("work", "Tell finance"),
        ("note", "Deploy quirks: The CDN caches for an hour."),
    ]
    assert read(FULL).missing == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_windows_files_read_alike(encoding):
    assert read_note(FULL.replace("\n", "\r\n").encode(encoding)) == read(FULL)


@pytest.mark.parametrize("recase", [str.upper, str.lower, str.title])
def test_heading_case_changes_nothing(recase):
    assert read("\n".join(recase(line) if line[0] == "#" else line for line in FULL.splitlines())) == read(FULL)


@pytest.mark.parametrize(
    "title", ["# Export fix\n", "Export fix\n==========\n", "Export fix\n\n", "**Export fix**\n\n"]
)
@pytest.mark.parametrize(
    "body",
    [
        FULL,
        "Goal: Export every row\nNext: Map the field",
        "A1: DONE — added logging\nA2: DONE — wrote the test",
        "---\nphase: 7\n---\n<next_action>\nMap the field\n</next_action>",
        "## 2026-03-01\nNext: Read the log\n## 2026-03-02\nNext: Map the field",
        '{"goal": "Export every row"}',
    ],
)
def test_a_title_goes_to_the_title_alone(title, body):
    bare = read(body)
    assert bare.title is None
    assert read(title + body) == Note("Export fix", bare.records, bare.missing)


def test_a_second_title_joins_the_first():
    assert read("For Ana\n\n# Export fix\nGoal: Export every row").title == "For Ana — Export fix"


def test_a_rule_on_the_first_line_is_no_title():
    assert placed("Never push to main\n\nGoal: Export every row") == [
        ("note", "Never push to main"),
        ("goal", "Export every row"),
    ]


def test_a_note_without_structure_lacks_everything():
    assert read("Spent the day on the reader.\n\nIt still drops rows.") == Note(
        None,
        [{"kind": "note", "text": "Spent the day on the reader."}, {"kind": "note", "text": "It still drops rows."}],
        ["goal", "constraints", "next check", "evidence", "failed attempts", "running jobs"],
    )


def test_none_is_an_answer_but_no_record_of_that_kind():
    text = "Goal: TBD\nConstraints: none\nBlockers: None.\nRunning jobs: none\nNext check:"
    assert placed(text) == [
        ("note", "Goal: TBD"),
        ("note", "Constraint: none"),
        ("note", "Blocked: None."),
        ("note", "Running: none"),
        ("note", "Next check: left empty"),
    ]
    assert read(text).missing == ["goal", "next check", "evidence", "failed attempts"]


def test_there_is_one_goal_and_one_next_check():
    assert placed("Task: Tidy the reader\nGoal: Export every row\nNext: Tell finance\nNext check: Count rows") == [
        ("note", "Goal: Tidy the reader"),
        ("goal", "Export every row"),
        ("work", "Tell finance"),
        ("next_check", "Count rows"),
    ]


def test_a_prohibition_keeps_its_negation():
    assert placed("## Do not\n- push to main\n## Constraints\nNever touch:\n- the schema") == [
        ("constraint", "Do not: push to main"),
        ("constraint", "Never touch: the schema"),
    ]


@pytest.mark.parametrize(
    "heading", ["Version rules", "Finding the config", "Next.js upgrade", "Not fixed", "Once done"]
)
def test_a_familiar_word_does_not_make_a_family(heading):
    assert placed(f"## {heading}\n- one line") == [("note", f"{heading}: one line")]


def test_a_label_ends_with_its_list():
    assert placed("Constraints:\n- Keep the columns\n\nThanks for taking over.\n\nOdds and ends:\n- The VPN drops") == [
        ("constraint", "Keep the columns"),
        ("note", "Thanks for taking over."),
        ("note", "Odds and ends: The VPN drops"),
    ]


def test_a_footer_is_not_part_of_the_last_section():
    assert placed("## Constraints\n- Keep the columns\n\n---\n*Written on the train*") == [
        ("constraint", "Keep the columns"),
        ("note", "Written on the train"),
    ]


def test_code_stays_whole_and_its_comments_are_no_headings():
    code = "```sh\n# Goal\nmake **all**\n\n# Next steps: none\n```"
    assert placed(f"## Build\n{code}\n## Next check\nRun this:\n```sh\nmake test\n```") == [
        ("note", f"Build:\n{code}"),
        ("next_check", "Run this:\n```sh\nmake test\n```", {"command": "make test"}),
    ]


def test_a_command_to_avoid_is_not_offered():
    assert placed("Next: Read the log, do not run `make clean`") == [
        ("next_check", "Read the log, do not run `make clean`")
    ]


def test_emphasis_goes_and_names_stay():
    assert placed("- **Edit** *only* __init__.py, *.ts, src/**/*.js and `**kwargs**` in C:\\temp") == [
        ("note", "Edit only __init__.py, *.ts, src/**/*.js and `**kwargs**` in C:\\temp")
    ]


def test_table_rows_carry_their_column_names():
    assert placed("## To do\n| Task | Status |\n|:--|--|\n| Map a\\|b | done |\n| Ship it | open | soon |") == [
        ("work", "Task: Map a|b; Status: done", DONE),
        ("work", "Task: Ship it; Status: open; soon"),
    ]


def test_sub_items_share_their_parents_record_and_a_reason_joins_its_decision():
    text = """
        - **Decision:** Stream the file
        - **Rationale:**
          - It is 2 GB
          - Memory is tight
        - **Hosts:**
          - alpha
          - beta
    """
    assert placed(text) == [
        ("decision", "Stream the file", {"why": "It is 2 GB; Memory is tight"}),
        ("note", "Hosts: alpha; beta"),
    ]


def test_a_template_comment_is_no_constraint():
    assert placed("## Constraints\n<!-- List the rules\nhere -->") == [("note", "List the rules here")]


def test_front_matter_is_kept_and_a_counter_is_no_goal():
    note = read("---\ntask: 3\n---\n# Export fix\nNext: Count rows")
    assert note.title == "Export fix"
    assert note.records == [{"kind": "note", "text": "task: 3"}, {"kind": "next_check", "text": "Count rows"}]


def test_json_keeps_nested_values_and_grants_nothing():
    note = {"permissions": {"allow": ["git.push"]}, "todo": [{"name": "Map", "done": True}], "tries": 1.50}
    assert placed(json.dumps(note)) == [
        ("note", "Permissions › Allow: git.push"),
        ("work", "Name: Map; Done: true", DONE),
        ("note", "Tries: 1.5"),
    ]
