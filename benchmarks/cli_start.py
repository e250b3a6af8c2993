"""How long the commands that agents call most take, against a bare Python that imports what any client must.

Run from the repository's root: python -m benchmarks.cli_start [ROUNDS]
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import handoffs
from benchmarks.measuring import Result, interleaved_medians, milliseconds
from handoffs.client import Client
from tests.support.server import HANDOFFS, running_server

TARGET = 1.5
BASELINE = "python -c 'import argparse, json, http.client'"
COMMANDS = {
    BASELINE: [sys.executable, "-c", "import argparse, json, http.client"],
    "handoffs handover": [HANDOFFS, "handover"],
    # Each supersedes the last, so the task keeps its size.
    "handoffs add": [HANDOFFS, "add", "next-check", "Map the field 'rows' on the saved sample."],
}


def run(command: list[str], folder: Path) -> float:
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "HANDOFFS_HOME": str(folder / "data")}
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def measure(folder: Path, rounds: int) -> list[float]:
    with running_server(folder) as server:
        task = Client(server.url, server.token("buyer")).create_task("The export holds every row.")
        task.post("/records", [{"kind": "decision", "text": f"Decision {n}."} for n in range(20)])
        run([HANDOFFS, "init", "--url", server.url, "--token", server.token("agent")], folder)
        run([HANDOFFS, "use", task.id], folder)
        # Each handover follows a write, so the server builds it anew.
        return interleaved_medians(rounds, *(partial(run, command, folder) for command in COMMANDS.values()))


def main() -> int:
    rounds = int(sys.argv[1]) if sys.argv[1:] else 200
    # As an installation does.
    compileall.compile_dir(Path(handoffs.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        baseline, *medians = measure(Path(folder), rounds)
    print(f"The command line, at most {TARGET} times `{BASELINE}` ({milliseconds(baseline)}), over {rounds} rounds")
    results = [
        Result(name, f"{milliseconds(median)}, {median / baseline:.2f} times", median <= TARGET * baseline)
        for name, median in zip(list(COMMANDS)[1:], medians, strict=True)
    ]
    print(*results, sep="\n")
    return 0 if all(result.met for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
