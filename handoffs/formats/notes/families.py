"""The families that headings and keys fall into, and the kind of record that each one holds."""

from enum import Enum


class Family(Enum):
    GOAL = ("goal", "Goal")
    CURRENT_TASK = ("goal", "Task")
    CRITERIA = ("criterion", "Criterion")
    CONSTRAINTS = ("constraint", "Constraint")
    PROHIBITIONS = ("constraint", "Do not")
    OUT_OF_SCOPE = ("constraint", "Out of scope")
    DECISIONS = ("decision", "Decision")
    EVIDENCE = ("observation", "Evidence")
    HYPOTHESES = ("hypothesis", "Hypothesis")
    ASSUMPTIONS = ("hypothesis", "Assumed")
    QUESTIONS = ("question", "Question")
    NEXT_CHECK = ("work", "Next check")
    NEXT_STEPS = ("work", "Next step")
    OPEN_WORK = ("work", "To do")
    IN_PROGRESS = ("work", "In progress")
    RUNNING = ("work", "Running")
    BLOCKED = ("work", "Blocked")
    DONE = ("work", "Done")
    FILES = ("file", "Files")
    FILES_CREATED = ("file", "Created")
    FILES_CHANGED = ("file", "Changed")
    FAILED = ("note", "Tried and failed")
    TRIED = ("note", "Tried")
    SHELVED = ("note", "Shelved")
    LATER = ("note", "For later")
    HISTORY = ("note", "History")
    WHY = ("note", "Why")
    BACKGROUND = ("note", "Background")
    WRAPPER = ("note", "")

    def __init__(self, kind: str, label: str) -> None:
        self.kind = kind
        self.label = label


GOALS = frozenset({Family.GOAL, Family.CURRENT_TASK})
RULES = frozenset({Family.CONSTRAINTS, Family.PROHIBITIONS, Family.OUT_OF_SCOPE, Family.CRITERIA})
PLANS = frozenset(
    {Family.NEXT_CHECK, Family.NEXT_STEPS, Family.OPEN_WORK, Family.IN_PROGRESS, Family.RUNNING, Family.BLOCKED}
)
ATTEMPTS = frozenset({Family.FAILED, Family.TRIED})
SET_ASIDE = frozenset({Family.SHELVED, Family.LATER})
# These say nothing about what their lines are.
NEUTRAL = frozenset({None, Family.BACKGROUND, Family.WRAPPER, Family.HISTORY, Family.WHY})
# The kind alone would lose what these say: "push to main" under "Do not".
LABELLED = (
    ATTEMPTS
    | SET_ASIDE
    | {Family.PROHIBITIONS, Family.OUT_OF_SCOPE, Family.ASSUMPTIONS, Family.IN_PROGRESS, Family.RUNNING}
    | {Family.FILES_CREATED, Family.FILES_CHANGED}
)
