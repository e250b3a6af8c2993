"""Runs a command as a run: feeds it the briefing, keeps the lease, obeys a stop, and ends the run."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from handoffs.cli import exits, launching, output, processes
from handoffs.cli.interruption import Interruption
from handoffs.cli.linking import has_ended
from handoffs.cli.starting import POLL_SECONDS
from handoffs.client import Context, Problem, Task, briefing
from handoffs.client.workspace import read_workspace

HEARTBEAT_SECONDS = 2.0
_HEARTBEAT_TIMEOUT = 5.0


def require_program(command: list[str]) -> None:
    if not shutil.which(command[0]):
        raise Problem("no_such_command", f"{command[0]} is not found, or not executable. No run was started.")


def supervise(
    task: Task,
    started: dict[str, Any],
    command: list[str],
    interruption: Interruption,
    *,
    as_json: bool,
    patience: float,
    meanwhile: Callable[[], object] = lambda: None,
) -> int:
    """Returns the command's exit status.

    `patience` is how many seconds to wait for an absent server at the end. `meanwhile` is called with each heartbeat.
    """
    run, context = task.in_run(started["run"]), Context(task.id)
    _lift_fence(context)
    output.remark(*started["notices"])
    interactive = launching.is_interactive_agent(context.root, command)
    command = launching.in_own_process(command) if interactive else command
    status, reason = _run_command(run, briefing(started), command, interruption, as_json, meanwhile, interactive)
    ended = _end(context.root, run, reason, interruption, patience)
    for later in launching.later_runs(run.run):
        ended &= _end(context.root, run.in_run(later), reason, interruption, patience)
    if as_json:
        output.say_json({"task": task.id, "run": run.run, "number": started["number"], "exit_code": status})
    return status or (0 if ended else exits.FAILED)


def _lift_fence(context: Context) -> None:
    link = context.link
    if link.run and link.task == context.task_id and has_ended(link):
        with suppress(Problem):
            context.remember(link.task)


def _run_command(
    run: Task,
    text: str,
    command: list[str],
    interruption: Interruption,
    as_json: bool,
    meanwhile: Callable[[], object],
    interactive: bool,
) -> tuple[int, str]:
    """Its exit status, and the reason to end the run with."""
    variables = {"URL": run.url, "TOKEN": run.token, "TASK": run.id, "RUN": run.run, "BRIEFING": text.strip()}
    environment = os.environ | {f"HANDOFFS_{name}": value for name, value in variables.items()}
    try:
        process = subprocess.Popen(
            command,
            stdin=None if interactive else subprocess.PIPE,
            stdout=sys.stderr if as_json else None,
            env=environment,
            bufsize=0,
        )
    except OSError as error:
        status, message = processes.failure_to_start(command, error)
        output.warn(message)
        return status, message
    # In threads, since the command may never read and the server may never answer.
    if process.stdin:
        threading.Thread(target=_feed, args=(process.stdin, text.encode()), daemon=True).start()
    over, cut_off = threading.Event(), threading.Event()
    threading.Thread(target=_keep_lease, args=(run, over, cut_off, meanwhile), daemon=True).start()
    try:
        # A person's conversation is not closed under their hands: its hooks block its tools.
        while process.poll() is None and not interruption and (interactive or not cut_off.is_set()):
            time.sleep(0.05)
    finally:
        over.set()
        processes.stop(process, interruption.signal or signal.SIGTERM)
    status, name = processes.exit_status(process), os.path.basename(command[0])
    if cut_off.is_set() and not interactive:
        output.warn(f"Someone else ended the run, so {name} was terminated.")
    how = f"was interrupted by {interruption.signal.name}" if interruption.signal else f"exited with status {status}"
    return status, f"{name} {how}."


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:
        while data:
            data = data[pipe.write(data) :]


def _keep_lease(run: Task, over: threading.Event, cut_off: threading.Event, meanwhile: Callable[[], object]) -> None:
    impatient = run.in_run(run.run, timeout=_HEARTBEAT_TIMEOUT)
    while not over.wait(HEARTBEAT_SECONDS):
        # The command works on through a restart of the server.
        with suppress(Problem):
            if impatient.get_run()["cut_off"]:
                cut_off.set()
            meanwhile()


def end_run(root: str, run: Task, reason: str) -> dict[str, Any]:
    return run.end_run(reason=reason, workspace=read_workspace(root, run, warn=output.warn, with_patch=True))


def _end(root: str, run: Task, reason: str, interruption: Interruption, patience: float) -> bool:
    deadline, told = time.monotonic() + patience, False
    while True:
        try:
            # After a `handoffs request`, the workspace is saved already.
            if run.get_run()["state"] != "ended":
                end_run(root, run, reason)
            return True
        except Problem as problem:
            if problem.code in ("run_ended", "task_stopped"):
                return True
            if not problem.is_passing or interruption or time.monotonic() > deadline:
                remedy = f"Later, end it with `HANDOFFS_RUN={run.run} handoffs end --task {run.id}`."
                output.warn(f"The run could not be ended. {problem.detail} {remedy}")
                return False
            if not told:
                output.remark(f"Waiting to end the run. {problem.detail}")
            told = True
        interruption.sleep(POLL_SECONDS)
