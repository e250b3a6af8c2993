"""The memory and time that a large transcript takes. Run with `python -m benchmarks.transcripts`. Linux only.

Given a SOURCES.tsv, with the columns `file`, `tool_calls` and `compactions`, it checks those counts instead.
"""

import argparse
import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, repeat
from pathlib import Path
from typing import Any

import httpx

from benchmarks.measuring import Result, on_both_setups
from tests.support.server import HANDOFFS, Server, running_server
from tests.support.transcripts import Edited, Ran, claude, claude_rows, codex_rows, gemini_messages

MB = 1_000_000
SMALL, LARGE, MOST_MEMORY = 20 * MB, 200 * MB, 200 * MB
MOST_SLOWDOWN = 1.3  # of each byte, in the large file against the small one
# Tool output is mostly code, so the calls print pieces of this project's.
_CODE = "".join(path.read_text() for path in sorted(Path(__file__).parents[1].glob("handoffs/[rw]*/**/*.py")))


def story(longest_output: int = 16_000) -> Iterator[object]:
    chance = random.Random(1)

    def printed() -> str:
        at = chance.randrange(len(_CODE) - longest_output)
        return _CODE[at : at + chance.randint(1, longest_output)]

    for turn in count():
        yield f"Now export the invoices of customer {turn}."
        for file in range(8):
            yield Ran(f"cat src/{turn}/{file}.py | head -400", printed())
        yield Edited(f"src/{turn}/export.py")
        yield Ran(f"pytest -k customer{turn}", printed(), turn % 2)
        yield Ran(f"git push origin fix-{turn}", f" * [new branch] fix-{turn} -> fix-{turn}")


@dataclass(frozen=True)
class Shape:
    """A file's text: its opening, as many pieces as fill it, and its closing."""

    pieces: Callable[[], Iterable[str]]
    opening: str = ""
    closing: str = ""

    def write(self, path: Path, size: int) -> Path:
        with path.open("wb") as file:
            for piece in chain([self.opening], self.pieces()):
                file.write(piece.encode())
                if file.tell() >= size:
                    break
            file.write(self.closing.encode())
        return path


def _each(rows: Iterable[object], end: str = "\n") -> Iterator[str]:
    return (json.dumps(row, ensure_ascii=False) + end for row in rows)


USUAL = Shape(lambda: _each(claude_rows(story())))
SHAPES = {
    "Claude Code": USUAL,
    "Claude Code, tiny calls": Shape(lambda: _each(claude_rows(story(longest_output=40)))),
    "Codex": Shape(lambda: _each(codex_rows(story()))),
    "Gemini CLI, one document": Shape(
        lambda: _each(gemini_messages(story()), ","), '{"sessionId": "s1", "messages": [', "{}]}"
    ),
    "One output on one line": Shape(
        lambda: repeat(json.dumps(_CODE)[1:-1]), *claude(["Read it.", Ran("cat log", "@")]).decode().split("@")
    ),
}


@dataclass(frozen=True)
class Cost:
    report: dict[str, Any]
    seconds: float
    processor_seconds: float
    memory: int


def run_import(path: Path, *options: str, **variables: str) -> Cost:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as printed:
        started = time.monotonic()
        environment = {"PATH": os.environ["PATH"], "HOME": home, **variables}
        command = [HANDOFFS, "import", str(path.resolve()), "--json", *options]
        child = subprocess.Popen(command, env=environment, cwd=home, stdout=printed)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.monotonic() - started
        printed.seek(0)
        if child.returncode:
            raise RuntimeError(f"Importing {path.name} failed: {printed.read().decode()}")
        return Cost(json.load(printed), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def _processes(server: Server) -> Iterator[Path]:
    groups = {process.pid for process in server.processes.values()}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(ProcessLookupError):
            if os.getpgid(int(process.name)) in groups:
                yield process


def peak_memory(server: Server) -> int:
    """Of its largest process."""
    peaks = (re.findall(r"VmHWM:\s+(\d+) kB", (process / "status").read_text()) for process in _processes(server))
    return 1024 * max(map(int, chain.from_iterable(peaks)))


def fits(subject: str, memory: int, remark: str = "") -> Result:
    return Result(subject, f"{memory / MB:.0f} MB (under {MOST_MEMORY // MB}){remark}", met=memory < MOST_MEMORY)


def linear(subject: str, small: float, large: float) -> Result:
    slowdown = (large / LARGE) / (small / SMALL)
    figures = f"{large:.1f} s against {small:.1f} s, {slowdown:.2f} a byte (at most {MOST_SLOWDOWN})"
    return Result(f"{subject}, {LARGE // MB} MB against {SMALL // MB}", figures, met=slowdown <= MOST_SLOWDOWN)


def reading(folder: Path) -> Iterator[Result]:
    for name, shape in SHAPES.items():
        small, large = (run_import(shape.write(folder / "read", size), "--dry-run") for size in (SMALL, LARGE))
        yield fits(name, large.memory, f", {large.report['tool_calls']:,} calls")
        yield linear(f"{name}, processor time", small.processor_seconds, large.processor_seconds)


def by_command(server: Server, path: Path) -> tuple[float, Result]:
    cost = run_import(path, HANDOFFS_URL=server.url, HANDOFFS_TOKEN=server.token("agent"))
    if cost.report["new_steps"] < cost.report["tool_calls"]:
        raise RuntimeError(f"Only {cost.report['new_steps']} of {cost.report['tool_calls']} calls were saved.")
    return cost.seconds, fits("The command", cost.memory)


def by_upload(server: Server, path: Path) -> tuple[float, None]:
    with httpx.Client(base_url=server.url, follow_redirects=True, timeout=600, trust_env=False) as browser:
        browser.get(server.signin_link)
        form = browser.get("/tasks/new/").text.partition('id="import"')[2]
        hidden = dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', form))
        started = time.monotonic()
        with path.open("rb") as file:
            page = browser.post("/tasks/new/", data=hidden, files={"note": file}).raise_for_status()
        while "% done" in page.text and time.monotonic() < started + 1800:
            time.sleep(0.5)
            page = browser.get(page.url)
    if "The handoff is ready" not in page.text:
        raise RuntimeError(f"The upload was not imported: {page.text}")
    return time.monotonic() - started, None


def saving(files: list[Path], team: bool) -> Iterator[Result]:
    for name, send in (("By command", by_command), ("By upload", by_upload)):
        times = []
        for path in files:
            with tempfile.TemporaryDirectory() as folder, running_server(folder, team=team) as server:
                idle = peak_memory(server)
                seconds, client = send(server, path)
                times.append(seconds)
                memory = peak_memory(server)
        yield from filter(None, [client])
        yield fits(f"{name}, the server", memory, f", {idle / MB:.0f} MB before")
        yield linear(name, *times)


def counts(sources: Path) -> Iterator[Result]:
    with sources.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if (row["tool_calls"] or "").isdecimal():
                report = run_import(sources.parent / row["file"], "--dry-run").report
                got, listed = ([int(one[name]) for name in ("tool_calls", "compactions")] for one in (report, row))
                yield Result(row["file"], f"calls and compactions {got}, listed as {listed}", met=got == listed)


def _missed(results: Iterable[Result]) -> bool:
    met = []
    for result in results:
        print(result, flush=True)
        met.append(result.met)
    return not (met and all(met))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="?", type=Path, metavar="SOURCES.tsv")
    if sources := parser.parse_args().sources:
        return _missed(counts(sources))
    with tempfile.TemporaryDirectory() as scratch:
        print("Reading, with --dry-run", flush=True)
        missed = _missed(reading(Path(scratch)))
        files = [USUAL.write(Path(scratch, f"{size}.jsonl"), size) for size in (SMALL, LARGE)]
        return on_both_setups(partial(saving, files)) or missed


if __name__ == "__main__":
    sys.exit(main())
