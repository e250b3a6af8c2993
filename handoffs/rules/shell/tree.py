"""A parsed line: a script is a list of chains, a chain of pipelines, and a pipeline of stages."""

from __future__ import annotations

MAX_DEPTH = 40

SIMPLE, BRACES, SUBSHELL, CONDITIONAL = "simple", "braces", "subshell", "conditional"


class TooDeep(Exception):
    pass


class Stage:
    """A simple command, or a compound one with a `body`."""

    def __init__(self) -> None:
        self.kind = SIMPLE
        self.words: list[str] = []
        self.body: list[Chain] = []
        self.substitutions: list[list[Chain]] = []
        self.stdin: str | None = None  # a here-document's text; empty when it comes from a file


class Pipeline:
    def __init__(self, after: str) -> None:
        self.after = after  # "&&", "||", or nothing for the first of its chain
        self.negated = False
        self.stages: list[Stage] = []


class Chain:
    def __init__(self) -> None:
        self.pipelines: list[Pipeline] = []
        self.background = False
