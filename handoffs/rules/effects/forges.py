"""GitHub's `gh` and GitLab's `glab`. A merge request is a `pr` too, so one permission covers both."""

from __future__ import annotations

from handoffs.rules.effects.effect import Effect, check_beside
from handoffs.rules.shell import Command
from handoffs.rules.shell.options import Arguments

_VALUED = "-R --repo -t --title -b --body -F --body-file --description --notes -B --base -H --head -l --label"
_API_FIELDS = "-f --raw-field -F --field"
_API_VALUED = f"{_API_FIELDS} -X --method -H --header --input -q --jq -t --template -p --preview --hostname --cache"
_NOUNS = {"mr": "pr", "ci": "workflow", "run": "workflow", "snippet": "gist"}
_SYNONYMS = {"new": "create", "note": "comment", "update": "edit", "approve": "review", "accept": "merge"}
_WRITES = {
    "pr": "create merge close reopen comment edit review ready lock unlock update-branch revert rebase delete",
    "issue": "create close reopen comment edit delete transfer pin unpin lock unlock",
    "release": "create edit delete upload delete-asset",
    "repo": "create delete fork edit rename archive unarchive transfer",
    "workflow": "run enable disable rerun cancel delete retry trigger",
    "gist": "create edit delete rename",
    "label": "create edit delete clone",
    "secret": "set delete remove",
    "variable": "set edit delete",
    "ssh-key": "add delete",
    "gpg-key": "add delete",
    "cache": "delete",
    "project": "create edit close delete item-add item-create item-edit item-delete item-archive",
}
# The forge refuses the second, or it changes nothing.
_ONCE_ONLY = ("pr.create", "pr.merge", "pr.close", "pr.edit", "pr.ready", "issue.close", "issue.edit", "release.create")


def forge(command: Command) -> list[Effect]:
    program, *words = command.words
    if words[:1] == ["api"]:
        return _api(Arguments(words[1:], _API_VALUED))
    given = Arguments(words, _VALUED)
    if len(given.operands) < 2 or given.has("--help -h --dry-run --web"):
        return []
    noun, deed = given.operands[:2]
    thing, deed = _NOUNS.get(noun, noun), _SYNONYMS.get(deed, deed)
    if deed not in _WRITES.get(thing, "").split():
        return []
    verb, number = f"{thing}.{deed}", "".join(given.operands[2:3])
    repository = ["--repo", given.last("-R --repo")] if given.has("-R --repo") else []
    look = _look(program, thing, deed, number if number.isdigit() else "")
    check = check_beside(command, [program, noun, *look, *repository]) if look else None
    target = f"#{number}" if thing in ("pr", "issue") and deed != "create" and number.isdigit() else None
    effects = [Effect(verb, target, check, harmless_twice=verb in _ONCE_ONLY)]
    return [*effects, Effect("git.push", harmless_twice=True)] if given.has("--push") else effects


def _look(program: str, thing: str, deed: str, number: str) -> list[str]:
    if thing not in ("pr", "issue"):
        return ["list"] if thing in ("release", "gist", "label") else []
    if deed == "create":
        return ["list", "--author", "@me", *(["--state", "all"] if program == "gh" else ["--all"])]
    view = ["view", number] if number else ["view"] if thing == "pr" else []
    return [*view, "--comments"] if view and deed in ("comment", "review") else view


def _api(given: Arguments) -> list[Effect]:
    path = "".join(given.operands[:1]).partition("?")[0].strip("/")
    method = given.last("-X --method").upper() or ("POST" if given.has(f"{_API_FIELDS} --input") else "GET")
    if method in ("GET", "HEAD") or given.has("--help -h"):
        return []
    queries = [field[6:].lstrip() for field in given.values(_API_FIELDS) if field.startswith("query=")]
    if path == "graphql" and queries and all(q.startswith(("query", "{")) and "mutation" not in q for q in queries):
        return []
    effects = [Effect("http.write")]
    if path.endswith("/merge") and ("/pulls/" in path or "/merge_requests/" in path):
        effects.append(Effect("pr.merge", harmless_twice=True))
    elif path.endswith(("/pulls", "/merge_requests")):
        effects.append(Effect("pr.create", harmless_twice=True))
    return effects
