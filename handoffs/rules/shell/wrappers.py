"""Programs that only run another, and how to find that one among their words."""

from __future__ import annotations

from handoffs.rules.shell.options import leading_options
from handoffs.rules.shell.variables import is_assignment

_NPX = "-p --package -c --call -w --workspace --registry"
_UV = (
    "-p --python -w --with --with-editable --with-requirements --from --project --directory --package --extra --group "
    "--only-group --no-group --env-file --index --index-url"
)
# By name: the options that take a value, and how many other words come before the command.
_WRAPPERS = {
    "builtin": ("", 0),
    "bun x": (_NPX, 0),
    "bundle exec": ("", 0),
    "bunx": (_NPX, 0),
    "caffeinate": ("-t -w", 0),
    "command": ("", 0),
    "conda run": ("-n --name -p --prefix --cwd", 0),
    "direnv exec": ("", 1),
    "doas": ("-u -C", 0),
    "dotenv": ("-e -f -v", 0),
    "env": ("-u --unset -C --chdir -S --split-string -a --argv0", 0),
    "exec": ("-a", 0),
    "flock": ("-w --timeout -E --conflict-exit-code", 1),
    "gtimeout": ("-k --kill-after -s --signal", 1),
    "hatch run": ("", 0),
    "ionice": ("-c --class -n --classdata", 0),
    "nice": ("-n --adjustment", 0),
    "nohup": ("", 0),
    "npm exec": (_NPX, 0),
    "npx": (_NPX, 0),
    "pdm run": ("-p --project", 0),
    "pipenv run": ("", 0),
    "pipx run": ("--spec --python", 0),
    "pnpm dlx": ("--package", 0),
    "pnpm exec": ("", 0),
    "poetry run": ("", 0),
    "setsid": ("", 0),
    "sshpass": ("-p -f -d -P", 0),
    "stdbuf": ("-i -o -e --input --output --error", 0),
    "sudo": ("-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U -r -t", 0),
    "time": ("-f --format -o --output", 0),
    "timeout": ("-k --kill-after -s --signal", 1),
    "uv run": (_UV, 0),
    "uvx": (_UV, 0),
    "xargs": ("-a --arg-file -d --delimiter -E -I -L -n --max-args -P --max-procs -s --max-chars", 0),
    "yarn dlx": ("-p --package", 0),
    "yarn exec": ("", 0),
}
_ONLY_ASKS = {"command": ("-v", "-V"), "sudo": ("-l", "--list", "-e")}
_SCRIPT_OPTIONS = {"env": ("-S", "--split-string"), "npx": ("-c", "--call"), "npm exec": ("-c", "--call")}
_FOLDER_OPTIONS = {"env": ("-C", "--chdir"), "sudo": ("-D", "--chdir"), "uv run": ("--directory",)}


class Unwrapped:
    def __init__(self, words: list[str]) -> None:
        self.folder = ""
        self.keeps_status = True
        self.repeats = False
        self.replaces_shell = False
        self.script = ""  # when the wrapper takes its command as one word
        at = 0
        while at < len(words):
            after = at + 1 if is_assignment(words[at]) else self._past_wrapper(words, at)
            if after == at or after >= len(words):
                break
            at = after
        rest = words[at:]
        self.words = [] if self.script or not rest or is_assignment(rest[0]) else [program_of(rest[0]), *rest[1:]]

    def _past_wrapper(self, words: list[str], at: int) -> int:
        name, start = program_of(words[at]), at + 1
        if name.rstrip("0123456789.") in ("python", "pypy", "py"):
            return _past_python(words, at)
        if name not in _WRAPPERS and start < len(words):
            name, start = f"{name} {words[start]}", start + 1
        if name not in _WRAPPERS:
            return at
        valued, skipped = _WRAPPERS[name]
        options, start = leading_options(words, start, valued.split())
        if any(option in options for option in ("--help", "--version", *_ONLY_ASKS.get(name, ()))):
            return at
        for option in _SCRIPT_OPTIONS.get(name, ()):
            if options.get(option):
                self.script = " ".join([options[option], *words[start:]])
                return len(words)
        for option in _FOLDER_OPTIONS.get(name, ()):
            self.folder = options.get(option, self.folder)
        self.repeats |= name == "xargs"
        self.replaces_shell |= name == "exec" and start < len(words)
        self.keeps_status &= name not in ("xargs", "setsid") and not (name == "sudo" and "-b" in options)
        start += skipped
        return start + 1 if words[start : start + 1] == ["--"] else start


def _past_python(words: list[str], at: int) -> int:
    """To the module of `python -m MODULE`."""
    start = at + 1
    while start < len(words) and words[start].startswith("-") and words[start] not in ("-m", "-c", "-"):
        start += 2 if words[start] in ("-W", "-X") else 1
    return start + 1 if words[start : start + 1] == ["-m"] else at


def program_of(word: str) -> str:
    """Without its folder, or the version in `npx vercel@latest`."""
    name = word.rpartition("/")[2]
    return (name.partition("@")[0] or name).removesuffix(".exe")
