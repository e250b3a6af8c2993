import pytest

from handoffs.rules.changes import differences, pieces_of, word_marks
from handoffs.rules.facts import Fact
from handoffs.rules.frozen import Frozen
from handoffs.rules.handover import compose
from tests.support.briefs import brief_of


def fact(ref, kind, text="Text.", origin=None, status="current", **fields):
    return Fact(ref, kind, text, status, origin=origin or ref, fields=fields)


def compared(before, after, left_out=()):
    old, new = (compose(brief_of(facts)).shown for facts in (before, after))
    found = differences(Frozen(1, old, (), ()), Frozen(1, new, left_out, ()))
    return [(difference.what, difference.entry.fact.ref, difference.alarm) for difference in found]


RULE = fact("C1", "constraint")
PUSH = {"verb": "git.push", "effect": "allow"}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([RULE], [RULE], []),
        ([RULE], [], [("removed", "C1", "Constraint removed")]),
        ([RULE], [fact("C2", "constraint", "Other.", "C1")], [("replaced", "C2", "Constraint reworded")]),
        ([RULE], [fact("M1", "note", origin="C1")], [("replaced", "M1", "Constraint removed")]),
        ([], [fact("P1", "permission", status="proposed", **PUSH)], [("new", "P1", "")]),
        (
            [fact("P1", "permission", status="proposed", **PUSH)],
            [fact("P1", "permission", **PUSH)],
            [("confirmed", "P1", "Wider permission")],
        ),
        ([fact("P1", "permission", verb="a", effect="forbid")], [], [("removed", "P1", "No longer forbidden")]),
    ],
)
def test_a_change_that_holds_the_run_to_less_raises_an_alarm(before, after, expected):
    assert compared(before, after) == expected


def test_alarms_come_first_and_a_record_left_out_is_not_called_removed():
    found = compared([RULE, fact("M1", "note")], [fact("D1", "decision")], left_out=["M1"])

    assert found == [("removed", "C1", "Constraint removed"), ("new", "D1", ""), ("left out", "M1", "")]


def test_a_small_edit_is_marked_word_by_word():
    assert word_marks("Never commit to main.", "Rarely commit to main.") == [
        ("removed", "Never"),
        ("added", "Rarely"),
        ("same", " commit to main."),
    ]


def test_a_small_change_in_a_long_line_is_marked_alone_and_a_long_rewrite_as_one_piece():
    filler = "same words " * 1000

    assert word_marks(f"{filler}old {filler}", f"{filler}new {filler}") == [
        ("same", filler),
        ("removed", "old"),
        ("added", "new"),
        ("same", f" {filler}"),
    ]
    assert word_marks("a " * 700 + "x", "b a " * 350 + "y") == [
        ("removed", "a " * 700 + "x"),
        ("added", "b a " * 350 + "y"),
    ]


@pytest.mark.parametrize(
    ("record", "pieces"),
    [
        (fact("M1", "note", "Run a | b."), ("M1", "Run a | b.", "", "agent")),
        (fact("M1", "note", "[agent] Go."), ("M1", "[agent] Go.", "", "agent")),
        (fact("D1", "decision", "Use it.", why="It is a | b."), ("D1", "Use it.", "Why: It is a | b.", "agent")),
        (fact("C1", "constraint", "[by ada] No mail."), ("C1", "[by ada] No mail.", "", "")),
        (fact("C1", "constraint", "[", status="proposed"), ("C1", "[", "", "unconfirmed; agent")),
        (fact("P1", "permission", "Only main.", **PUSH), ("P1", "Allowed: git.push | Only main.", "", "")),
    ],
)
def test_a_line_is_taken_apart_without_loss_and_no_text_poses_as_a_label(record, pieces):
    (entry,) = compose(brief_of([record])).shown

    assert tuple(pieces_of(entry).values()) == pieces
