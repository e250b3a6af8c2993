"""Finds why an agent program would do nothing, and not say so."""

from collections.abc import Iterator

from handoffs.agents.connect.programs import PROGRAMS
from handoffs.agents.doctor import claude, codex, connection, gemini, server
from handoffs.agents.doctor.findings import Finding, fault, warning
from handoffs.client import Problem

_OWN_CHECKS = {"claude": claude.examine, "codex": codex.examine, "gemini": gemini.examine}


def examine(root: str, named: str | None = None) -> Iterator[tuple[str, Finding]]:
    """Each finding, with what it is about. With no program named, it looks at those that were connected."""
    yield from (("server", finding) for finding in server.examine())
    names = [named] if named else [name for name in PROGRAMS if connection.has_traces(PROGRAMS[name], root)]
    if not names:
        remedy = "Run `handoffs connect claude`, or give codex or gemini."
        yield "programs", warning("not_connected", f"No agent program is connected in {root}.", remedy)
    for name in names:
        yield from ((name, finding) for finding in _of_program(name, root))


def _of_program(name: str, root: str) -> Iterator[Finding]:
    program = PROGRAMS[name]
    try:
        hooks = connection.hooks_in_force(program, root)
        yield from connection.examine(program, root, hooks)
        if hooks:
            yield from _OWN_CHECKS[name](root, hooks)
    except Problem as problem:
        yield fault(problem.code, problem.detail, f"Mend it: {program.title} may ignore the whole file.")
