"""What programs print when they have done a thing, and when they refused before doing any of it."""

from __future__ import annotations

import re

from handoffs.rules.effects.effect import Effect
from handoffs.rules.effects.outcomes import CONFIRMED, FAILED, UNKNOWN

_LONGEST_LINE = 500
_GH_REFUSED = r"error connecting to |unknown flag: |To get started with GitHub CLI|HTTP 40[134]: "
_FORGE_PAGE = r"https://\S+/"
# By program, or by program and verb. Each pattern is held against the start of a line.
_DONE = {
    "gh pr.create": _FORGE_PAGE + r"pull/\d+$",
    "gh pr.comment": _FORGE_PAGE + r"pull/\d+#issuecomment-\d+$",
    "gh pr.merge": r"✓ (Merged|Squashed and merged|Rebased and merged) pull request",
    "gh issue.create": _FORGE_PAGE + r"issues/\d+$",
    "gh issue.comment": _FORGE_PAGE + r"issues/\d+#issuecomment-\d+$",
    "gh release.create": _FORGE_PAGE + r"releases/tag/\S+$",
    "npm package.publish": r"\+ \S+@\d\S*$",
    "docker image.push": r"\S+: digest: sha256:[0-9a-f]{64} size: \d+$",
    "terraform": r"(Apply|Destroy) complete! Resources: ",
    "tofu": r"(Apply|Destroy) complete! Resources: ",
}
_REFUSED = {
    "gh": _GH_REFUSED,
    "gh pr.create": _GH_REFUSED
    + r"|a pull request for branch .* already exists|aborted: you must first push|must provide `--title`"
    + r"|pull request create failed: GraphQL: (No commits between|Head sha can't be blank)",
    "gh pr.merge": _GH_REFUSED + r"|(X )?Pull request \S+ is not mergeable|no pull requests found for branch",
    "npm package.publish": r"npm (error|ERR!) code (ENEEDAUTH|EOTP|EPRIVATE|E401|E403|ENOTFOUND)$",
    "docker image.push": r"denied: requested access|An image does not exist locally|Cannot connect to the Docker",
    "curl": r"curl: \([367]\) |curl: option \S+ is unknown",
    "wget": r"wget: unable to resolve host address",
    "mcp": r"(Error: )?MCP error -3260[12]: ",
}
_NOT_FOUND = r"(\S+: )?((line )?\d+: )?({0}: (command )?not found|command not found: {0})$"
_HTTP_STATUS = r"(?:(?:< )?HTTP/[\d.]+|curl: \(22\) The requested URL returned error:) ([2-5]\d\d)\b"
# The server may have begun the work.
_UNSURE_STATUSES = ("408", "499")


def verdicts(effect: Effect, output: str) -> list[str]:
    """One for each attempt of which the output tells."""
    lines = _lines(output)
    if _count(_NOT_FOUND.format(re.escape(effect.program)), lines):
        return [FAILED] if effect.sole_voice else []
    if effect.program == "git" and effect.verb.startswith("git.") and not effect.success:
        from handoffs.rules.effects.pushes import push_verdicts

        return push_verdicts(lines, effect.sole_voice)
    if effect.success:
        return [CONFIRMED] if effect.success in output else []
    if not effect.sole_voice:
        return []
    done, refused = (
        _count(table.get(f"{effect.program} {effect.verb}") or table.get(effect.program), lines)
        for table in (_DONE, _REFUSED)
    )
    if refused and effect.verb == "pr.create":
        return [FAILED]  # it goes on to give the address of the one that exists
    return [UNKNOWN] if done and refused else [CONFIRMED] * done + [FAILED] * bool(refused)


def http_answer(effect: Effect, output: str) -> str:
    """These programs exit with 0 whatever the server answers, so a status that they printed comes first."""
    if not effect.verb.startswith("http.") or effect.program in ("gh", "glab"):
        return ""
    pattern = re.compile(_HTTP_STATUS)
    statuses = [found[1] for line in _lines(output) if (found := pattern.match(line))]
    if not statuses or not effect.sole_voice:
        return ""
    if all(status < "300" for status in statuses):
        return CONFIRMED if len(statuses) == effect.times else ""
    if statuses[-1] < "400":
        return ""
    refused = all("400" <= status < "500" and status not in _UNSURE_STATUSES for status in statuses)
    return FAILED if refused and (effect.times == 1 or len(statuses) == effect.times) else UNKNOWN


def _lines(output: str) -> list[str]:
    plain = re.sub(r"\x1b\[[0-9;]{0,20}[A-Za-z]", "", output) if "\x1b" in output else output
    # Gemini puts a label before the first line.
    return [line[:_LONGEST_LINE].removeprefix("Output: ").strip() for line in plain.splitlines()]


def _count(pattern: str | None, lines: list[str]) -> int:
    return sum(map(bool, map(re.compile(pattern).match, lines))) if pattern else 0
