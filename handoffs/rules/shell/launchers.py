"""Programs that run commands of their own: shells, `eval`, `ssh`, `find -exec` and `handoffs` itself."""

from __future__ import annotations

from handoffs.rules.shell.options import leading_options

SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "ash", "fish"})
_SSH_VALUED = [f"-{letter}" for letter in "BbcDEeFIiJLlmOoPpQRSWw"]


def shell_input(words: list[str], stdin: str | None) -> tuple[str, list[str]]:
    """The script that a shell is given as text, or else the file that it runs, with its arguments."""
    at, flags = 1, ""
    while at < len(words) and words[at].startswith(("-", "+")):
        word = words[at]
        at += 1
        if word in ("--", "-"):
            break
        if word.startswith("--"):
            at += word in ("--rcfile", "--init-file")
        else:
            flags += word
            at += word.endswith(("o", "O"))
    rest = words[at:]
    if "n" in flags:
        return "", []
    if "c" in flags:
        return "".join(rest[:1]), []
    return (stdin or "", []) if "s" in flags or not rest else ("", rest)


def remote_script(words: list[str], stdin: str | None) -> tuple[str, str, bool]:
    """Of `ssh`: the host, what is run there, and whether ssh waits for it."""
    before, at = leading_options(words, 1, _SSH_VALUED)
    after, start = leading_options(words, at + 1, _SSH_VALUED)
    return "".join(words[at : at + 1]), " ".join(words[start:]) or stdin or "", "-f" not in before | after


def found_commands(words: list[str]) -> list[list[str]]:
    """Of `find`."""
    found: list[list[str]] = []
    inside = False
    for word in words:
        if inside and word not in (";", "+"):
            found[-1].append(word)
        elif inside := word in ("-exec", "-execdir"):
            found.append([])
    return found


def after_dashes(words: list[str]) -> list[str]:
    return words[words.index("--") + 1 :] if "--" in words else []


def printed_by(words: list[str], stdin: str | None) -> str:
    """What goes down the pipe, where the line itself says so."""
    if words[:1] in (["echo"], ["printf"]):
        return " ".join(word for word in words[1:] if word not in ("-e", "-n", "%s", "%s\\n")).replace("\\n", "\n")
    return stdin or "" if words == ["cat"] else ""
