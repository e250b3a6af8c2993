"""What `connect` does to settings that are already there."""

import json
import subprocess
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handoffs.agents.connect import changes
from handoffs.agents.connect.jsonc import Document, loads
from handoffs.agents.connect.launcher import hook_command
from handoffs.agents.connect.programs import PROGRAMS
from handoffs.client import Problem

THEIR_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh"}]}
THEIRS = {"zeta": "é", "hooks": {"SessionStart": [THEIR_HOOK]}, "permissions": {"allow": ["Bash(ls)"]}, "alpha": 1.50}
COMMENTED = """\
// Shared with the team.
{
    "url": "http://example.com/*", /* not a comment in there */
    "hooks": {
        // None yet.
    },
    "mcpServers": {"other": {"command": "x"}},
    "theme": "dark" // the last
}
"""
TOML = '# Ours.\nmodel = "m"  # why\n\n[mcp_servers.other]\ncommand = "x"\n\n[tui]\n# The end.'


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("HANDOFFS_HOME", str(tmp_path / "data"))
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


def write(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_bytes(text.encode(errors="surrogateescape"))
    return root / name


def tree(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def connect(root, name, executable="handoffs", **options):
    changes.apply(changes.plan(PROGRAMS[name], str(root), executable, **options), str(root))
    return tree(root)


def kept_in_order(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


@pytest.mark.parametrize(
    ("name", "path", "text"),
    [
        ("claude", "README", ""),
        ("codex", "README", ""),
        ("gemini", "README", ""),
        ("claude", ".claude/settings.json", json.dumps(THEIRS)),
        ("claude", ".claude/settings.json", json.dumps(THEIRS, indent="\t").replace("\n", "\r\n")),
        ("claude", ".claude/settings.json", '{"hooks": {"Stop": [ ]}, "permissions": {"allow": ["mcp__handoffs"]}}'),
        ("claude", ".mcp.json", "\ufeff{\n}\n"),
        ("codex", ".codex/hooks.json", ""),
        ("codex", ".codex/config.toml", TOML),
        ("codex", ".codex/config.toml", f"{TOML}\n".replace("\n", "\r\n")),
        ("gemini", ".gemini/settings.json", COMMENTED),
    ],
)
def test_it_only_adds_is_repeatable_and_is_undone_to_the_byte(root, name, path, text):
    file = write(root, path, text)
    before = tree(root)
    connected = connect(root, name)

    assert kept_in_order(before[file], connected[file])
    assert connected[file].count(b"\r\n") == (connected[file].count(b"\n") if "\r" in text else 0)
    hooks = changes.hooks_of(PROGRAMS[name], root / PROGRAMS[name].hooks_file)
    assert sorted(hook.event for hook in hooks) == sorted(PROGRAMS[name].events)
    assert connect(root, name) == connected
    assert connect(root, name, remove=True) == before


def test_what_was_added_since_outlives_a_removal(root):
    gemini, codex = write(root, ".gemini/settings.json", COMMENTED), write(root, ".codex/config.toml", TOML)
    connect(root, "gemini"), connect(root, "codex")
    assert '\n    "theme": "dark" // the last\n' in gemini.read_text()
    assert '\n        // None yet.\n        "SessionStart": [\n            {\n' in gemini.read_text()
    gemini.write_text(gemini.read_text().replace("dark", "light"))
    codex.write_text(codex.read_text() + "[later]\n")

    connect(root, "gemini", remove=True), connect(root, "codex", remove=True)

    assert gemini.read_text() == COMMENTED.replace("dark", "light")
    assert codex.read_text() == f"{TOML}\n[later]\n"


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_command_that_has_moved_is_replaced_everywhere(root, name):
    fresh = connect(root, name)
    assert b"/opt/my tools/handoffs" in connect(root, name, "/opt/my tools/handoffs")[root / PROGRAMS[name].hooks_file]
    assert connect(root, name) == fresh


def test_a_persons_own_hook_server_and_skill_stay(root):
    own = {"hooks": [{"type": "command", "command": "uv run handoffs hook claude"}]}
    settings = write(root, ".claude/settings.json", json.dumps({"hooks": {"Stop": [own]}}))
    server = write(root, ".mcp.json", '{"mcpServers": {"handoffs": {"command": "uv", "args": ["run", "handoffs"]}}}')
    skill = write(root, ".claude/skills/handoffs/SKILL.md", "My own.")
    before = tree(root)
    connect(root, "claude")
    assert json.loads(settings.read_text())["hooks"]["Stop"] == [own]
    after = connect(root, "claude", remove=True)
    assert (after[server], after[skill]) == (before[server], before[skill])


def test_a_link_and_a_mode_are_kept(root):
    target = write(root.parent, "dotfiles/mcp.json", "{}")
    target.chmod(0o600)
    (root / ".mcp.json").symlink_to(target)
    connect(root, "claude")
    assert json.loads(target.read_text()) == {"mcpServers": {"handoffs": {"command": "handoffs", "args": ["mcp"]}}}
    connect(root, "claude", remove=True)
    assert ((root / ".mcp.json").readlink(), target.stat().st_mode & 0o777, target.read_text()) == (target, 0o600, "{}")


@pytest.mark.parametrize(
    ("name", "path", "text", "cause"),
    [
        ("claude", ".mcp.json", '{\n"a": 1,\n}', "not valid JSON .* on line [23]"),
        ("claude", ".mcp.json", "// No comments here.\n{}", "not valid JSON"),
        ("claude", ".mcp.json", "\udcff", "can't decode"),
        ("claude", ".mcp.json/inside", "", "it is not a file"),
        ("claude", ".claude/settings.json", '{"hooks": {"Stop": {}}}', "`hooks.Stop` should be a list"),
        ("gemini", ".gemini/settings.json", "[]", "the whole should be an object"),
        ("gemini", ".gemini/settings.json", "[" * 5000, "recursion"),
        ("codex", ".codex/config.toml", "model = ", "Invalid value"),
        ("codex", ".codex/config.toml", "mcp_servers = {}", "inline table"),
        ("codex", ".codex/skills", "A file in the way.", "cannot be written"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_used_is_named_and_nothing_changes(root, name, path, text, cause):
    write(root, path, text)
    before = tree(root)
    with pytest.raises(Problem, match=f"^{root}.*{cause}"):
        connect(root, name)
    assert tree(root) == before


def test_no_command_that_runs_another_goes_without_asking(root):
    connect(root, "claude"), connect(root, "codex"), connect(root, "gemini")
    allowed = json.loads((root / ".claude/settings.json").read_text())["permissions"]["allow"]
    rules = (root / ".codex/rules/handoffs.rules").read_text()
    for command, listed in {"add": True, "check": False, "act": False, "start": False, "reconcile": False}.items():
        assert (f"Bash(handoffs {command}:*)" in allowed, f'"{command}"' in rules) == (listed, listed)
    # Gemini would refuse every command that was not in the list.
    assert "tools" not in json.loads((root / ".gemini/settings.json").read_text())
    assert tomllib.loads((root / ".gemini/commands/handoffs.toml").read_text())["prompt"][:19] == "handoffs: {{args}}\n"


def test_the_hook_runs_the_command_or_else_does_nothing(root):
    program = write(root, "it's here/handoffs", '#!/bin/sh\necho "$@"')
    program.chmod(0o700)
    for executable, printed in ((str(program), "hook gemini\n"), ("handoffs", "")):
        done = subprocess.run(hook_command(executable, "gemini"), shell=True, env={"PATH": root}, capture_output=True)
        assert (done.returncode, done.stdout.decode(), done.stderr) == (0, printed, b"")


KEYS = st.sampled_from(["a", "b", '"', "//", "é"])
VALUES = st.recursive(KEYS | st.integers(), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=4)


@settings(max_examples=150)
@given(st.dictionaries(KEYS, VALUES, min_size=1), st.sampled_from([None, 0, 2]), st.sampled_from(["\n", " // ,}\n"]))
def test_any_member_can_be_added_or_deleted(value, indent, line_end):
    text = json.dumps(value, indent=indent).replace("\n", line_end)
    document = Document(text, comments=True)
    document.append(("new", "list"), value)
    assert loads(document.text, comments=True) == value | {"new": {"list": [value]}}
    document.delete(("new", "list", 0))
    assert document.text == text
    for key in list(value):
        document.delete((key,))
        del value[key]
        assert loads(document.text, comments=True) == value
