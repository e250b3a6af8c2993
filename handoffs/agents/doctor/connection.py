"""Whether what `connect` writes is there, and can run. These checks are the same for every program."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from handoffs.agents.connect import changes, launcher
from handoffs.agents.connect.entries import Hook
from handoffs.agents.connect.programs import Program
from handoffs.agents.doctor.findings import Finding, fault, ok, warning
from handoffs.agents.doctor.settings import user_folder
from handoffs.client import Problem


def hooks_in_force(program: Program, root: str) -> list[Hook]:
    """A person may have moved them to the user's settings, or to the project's local ones."""
    project = Path(root, program.hooks_file)
    paths = {project, user_folder(program.name) / project.name}
    if program.name == "claude":
        paths.add(project.with_name("settings.local.json"))
    return [hook for path in sorted(paths) for hook in changes.hooks_of(program, path)]


def has_traces(program: Program, root: str) -> bool:
    if any(launcher.NAME in file.path and Path(root, file.path).exists() for file in program.files(launcher.NAME)):
        return True
    try:
        return bool(hooks_in_force(program, root))
    except Problem:
        return False


def examine(program: Program, root: str, hooks: list[Hook]) -> Iterator[Finding]:
    again = f"Run `handoffs connect {program.name}`."
    if not hooks:
        yield fault("no_hooks", f"{program.hooks_file} has none of the hooks, so nothing is recorded.", again)
        return
    covered = {hook.event for hook in hooks if not hook.narrowed}
    if missing := [event for event in program.events if event not in covered]:
        yield fault("partial_hooks", f"Hooks are missing, or have a matcher: {', '.join(missing)}.", again)
    else:
        yield ok("hooks", f"All {len(program.events)} hooks are in the settings.")
    executables = sorted(set(filter(None, (launcher.executable_in(hook.command) for hook in hooks))))
    for executable in executables:
        if not shutil.which(executable):
            remedy = f"Put it on PATH, or run `handoffs connect {program.name}` to name it in full."
            yield fault("command_not_found", f"The hooks do nothing, because `{executable}` is not found.", remedy)
    planned = changes.plan(program, root, executables[0] if executables else launcher.NAME)
    if stale := [one.file.path for one in planned if one.old != one.new and not missing]:
        yield warning("out_of_date", f"Something is missing or out of date in {', '.join(stale)}.", again)
    if not launcher.has_mcp():
        yield fault("no_mcp_extra", "The MCP server cannot start without the `mcp` extra.", launcher.GET_MCP)
