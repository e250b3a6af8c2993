"""Reads git's report of a push."""

from __future__ import annotations

import re

from handoffs.rules.effects.outcomes import CONFIRMED, FAILED, UNKNOWN

_UPDATED = re.compile(
    r"(\* \[new [a-z]+\]|- \[deleted\]|= \[up to date\]|(\+ )?[0-9a-f]{4,}\.\.\.?[0-9a-f]{4,}) +\S"
    r"|([-+*=]\t)?\S*:refs/\S+\t(\[(new|deleted|up to)|[0-9a-f]{4,}\.\.)"  # --porcelain
)
_REJECTED = re.compile(r"!( |\t\S+\t)\[(remote )?rejected\]")
# A fetch prints such a line too, but with the remote's name on the right.
_SAME_BRANCH = re.compile(r"(\* \[new branch\]|[0-9a-f.]{10,}) +(?:HEAD|(\S+)) -> (?(2)\2|\S+)$")
_NEVER_SENT = re.compile(
    r"fatal: (The current branch \S+ has no upstream branch|No configured push destination"
    r"|The upstream branch of your current branch does not match|You are not currently on a branch)"
    r"|error: (src refspec \S+ does not match any|unable to delete '\S+': remote ref does not exist)"
)
# Any command that connects prints these.
_NEVER_CONNECTED = re.compile(
    r"fatal: ('.*' does not appear to be a git repository|Authentication failed for|could not read (Username|Password)"
    r"|repository '.*' not found|not a git repository"
    r"|unable to access '.*': (Could not resolve|Failed to connect|The requested URL returned error: 40[134]))"
    r"|ssh: (Could not resolve hostname|connect to host)|\S+: Permission denied \(publickey"
    r"|Host key verification failed|ERROR: (Repository not found|Permission to \S+ denied)"
)
_REACHED_REMOTE = re.compile(r"Writing objects|remote:|RPC failed|disconnect|hung up|send-pack:|\[remote | -> \S+ \(")
_FATAL = 128
_COULD_NOT_COMMIT = re.compile(
    r"fatal: (Unable to create '.*index\.lock'|pathspec |unable to auto-detect email|failed to write commit object)"
)
# Claude Code reports only the first 30,000 characters.
_SURELY_WHOLE = 29_000


def never_went_out(exit_code: int, output: str) -> bool:
    """For a line that ends in a push, and failed with no report of it: `pytest && git push`, or a pre-push hook."""
    stopped_here = exit_code < _FATAL or bool(_COULD_NOT_COMMIT.search(output))
    return stopped_here and 0 < len(output.strip()) < _SURELY_WHOLE and not _REACHED_REMOTE.search(output)


def push_verdicts(lines: list[str], sole_voice: bool) -> list[str]:
    """One for each push. One that updated some refs and not others is unknown."""
    pushes: list[set[str]] = []
    heading = ""
    for line in lines:
        if line.startswith(("To ", "From ")) and " " not in line.partition(" ")[2].partition("/")[0]:
            heading = line.partition(" ")[0]
            pushes.append(set())
        elif heading == "To" and (verdict := _of_ref(line)):
            pushes[-1].add(verdict)
        elif line.endswith("the remote end hung up unexpectedly"):
            pushes.append({UNKNOWN})  # over HTTP, git goes on to say that everything is up to date
        elif line == "Everything up-to-date" or (not heading and sole_voice and _SAME_BRANCH.match(line)):
            pushes.append({CONFIRMED})
        elif _NEVER_SENT.match(line) or (sole_voice and _NEVER_CONNECTED.match(line)):
            pushes.append({FAILED})
    return [refs.pop() if len(refs) == 1 else UNKNOWN for refs in pushes if refs]


def _of_ref(line: str) -> str:
    if line.startswith("!"):
        return FAILED if _REJECTED.match(line) else UNKNOWN
    return CONFIRMED if _UPDATED.match(line) else ""
