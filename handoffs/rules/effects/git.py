"""Pushes. One has no target, since `git push` and `git push origin main` may be the same deed."""

from __future__ import annotations

from handoffs.rules.effects.effect import Effect, check_beside, is_literal
from handoffs.rules.shell import Command
from handoffs.rules.shell.options import Arguments, leading_options

_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_PUSH_VALUED = "-o --push-option --repo --receive-pack --exec --recurse-submodules"
_ABBREVIATED = ("--force", "--force-with-lease", "--delete", "--prune", "--mirror", "--dry-run", "--no-dry-run")


def git(command: Command) -> list[Effect]:
    options, at = leading_options(command.words, 1, _VALUED)
    subcommand, rest = "".join(command.words[at : at + 1]), command.words[at + 1 :]
    if subcommand not in ("push", "send-email", "subtree") or not options.keys().isdisjoint(("--help", "-h")):
        return []
    given = Arguments(rest, _PUSH_VALUED if subcommand == "push" else "-P --prefix -m --message --subject")
    given.options = [(_in_full(name), value) for name, value in given.options]
    if given.has("--help -h") or (given.has("--dry-run -n") and not given.has("--no-dry-run")):
        return []
    if subcommand == "send-email":
        return [Effect("mail.send")]
    if subcommand == "subtree":
        return [Effect("git.push", harmless_twice=True)] if given.operands[:1] == ["push"] else []
    place = [word for name in ("-C", "--git-dir") if name in options for word in (name, options[name])]
    return _push(command, ["git", *place], given)


def _in_full(option: str) -> str:
    """Git takes the start of a long option for the whole."""
    return next((name for name in _ABBREVIATED if len(option) > 2 and name.startswith(option)), option)


def _push(command: Command, git_there: list[str], given: Arguments) -> list[Effect]:
    remote, refspecs = "".join(given.operands[:1]) or given.last("--repo"), given.operands[1:]
    refs = [refspec.lstrip("+").rpartition(":")[2] for refspec in refspecs]
    # An address may hold a password, and after `--` a word may look like an option.
    named = [remote] if remote and not ("://" in remote and "@" in remote) and remote[0] != "-" else []
    if named and "HEAD" not in refs:
        named += [ref for ref in refs if ref and ref[0] != "-" and is_literal(ref)]
    check = check_beside(command, [*git_there, "log", "-1", "--format=%H %D"], [*git_there, "ls-remote", *named])
    # Each of the others comes with `git.push`, so that forbidding that stops them too.
    effects = [Effect("git.push", None, check, harmless_twice=True)]
    if given.has("-f --force --force-with-lease --mirror") or any(refspec.startswith("+") for refspec in refspecs):
        effects.append(Effect("git.force_push", None, check))
    if given.has("-d --delete --prune --mirror") or any(each.lstrip("+")[:1] == ":" != each for each in refspecs):
        effects.append(Effect("git.delete_remote", None, check))
    return effects
