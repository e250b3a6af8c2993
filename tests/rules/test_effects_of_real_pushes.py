"""What git prints here, for pushes to a bare repository in a scratch folder."""

import os
import shutil
import subprocess

import pytest

from handoffs.rules.effects import effects_of, outcome_of
from tests.cli.shell import GIT_IDENTITY

COMMIT = "git commit -q --allow-empty -m"
SET_UP = f"""
git init -q --bare -b main remote.git && git init -q -b main work && cd work && git remote add origin ../remote.git
{COMMIT} one && git push -qu origin main main:old && git branch -u origin/main && {COMMIT} two
"""
BEHIND = f"git push -q && git reset -q --hard HEAD~ && {COMMIT} other"
REFUSING = "printf '#!/bin/sh\\nexit 1' > ../remote.git/hooks/pre-receive && chmod +x ../remote.git/hooks/pre-receive"


def run(line, folder):
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), **GIT_IDENTITY}
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(["bash", "-c", line], cwd=folder, env=env, text=True, timeout=60, **merged)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pushes")
    run(SET_UP, folder).check_returncode()
    return folder


@pytest.fixture
def work(template, tmp_path):
    return shutil.copytree(template, tmp_path / "copy") / "work"


@pytest.mark.parametrize(
    ("before", "line", "outcome"),
    [
        ("", "git push", "confirmed"),
        ("", "git push 2>&1 | tail -3", "confirmed"),
        ("", "git push 2>&1 | tail -1", "confirmed"),
        ("", "git push --porcelain; echo over", "confirmed"),
        ("", "git push -u origin HEAD:topic 2>&1 | tail -3", "confirmed"),
        ("git tag v1", "git push && git push --tags; git status", "confirmed"),
        ("git push -q", "git push | cat", "confirmed"),
        ("", "git push origin :old | cat", "confirmed"),
        (BEHIND, "git push -f | cat", "confirmed"),
        ("git switch -qc topic", "git push || git push -u origin topic", "confirmed"),
        ("git switch -qc topic", "git push", "failed"),
        (BEHIND, "git push", "failed"),
        (BEHIND, "git push --porcelain", "failed"),
        (BEHIND, "git push 2>&1 | tail -20", "failed"),
        (REFUSING, "git push", "failed"),
        ("", "git push origin nothing", "failed"),
        ("", "git push nowhere", "failed"),
        ("git remote remove origin", "git push", "failed"),
        ("", "PATH=/nowhere git push", "failed"),
        ("", "git push -q | cat", "unknown"),
        (BEHIND, "git push origin main main:topic", "unknown"),
        (BEHIND, "git push origin main:topic 2>/dev/null; git push", "unknown"),
        ("git push -q ../remote.git main:topic", "git fetch; git push nowhere 2>/dev/null; true", "unknown"),
    ],
)
def test_the_outcome_of_a_push(work, before, line, outcome):
    run(before, work).check_returncode()
    done = run(line, work)
    for effect in effects_of("shell", line):
        assert outcome_of(effect, done.returncode, done.stdout) == outcome, done.stdout
        assert outcome_of(effect, None, done.stdout) == outcome, done.stdout


@pytest.mark.parametrize(
    ("before", "line", "outcome"),
    [
        ("", "git add -A && git commit -m nothing && git push", "failed"),
        ("", "sh -c 'echo 1 failed; exit 2' && git push -q 2>&1", "failed"),
        (REFUSING.replace("../remote.git/hooks/pre-receive", ".git/hooks/pre-push"), "git push", "failed"),
        ("touch .git/index.lock a", "git add -A && git commit -m a && git push", "failed"),
        ("", "git push -q && sh -c 'echo 1 failed; exit 1'", "unknown"),
        ("", "git status && git push -q | false", "unknown"),
        (BEHIND, "git status && git push origin main main:topic 2>/dev/null", "unknown"),
        (BEHIND, "git status && git push origin main main:topic >log 2>&1", "unknown"),
    ],
)
def test_a_line_that_fails_before_its_push_goes_out(work, before, line, outcome):
    run(before, work).check_returncode()
    refs = run("git ls-remote", work).stdout
    done = run(line, work)
    [effect] = effects_of("shell", line)
    assert outcome_of(effect, done.returncode, done.stdout) == outcome, done.stdout
    assert (run("git ls-remote", work).stdout == refs) == (outcome == "failed")
    assert outcome_of(effect, None, done.stdout) == "unknown"


def test_the_check_shows_whether_the_commit_is_there(work):
    line = "cd work && git push origin main"
    [effect] = effects_of("shell", line)
    commit = run("git rev-parse HEAD", work).stdout.strip()
    assert f"{commit}\trefs/heads/main" not in run(effect.check, work.parent).stdout
    run(line, work.parent)
    assert run(effect.check, work.parent).stdout.count(commit) == 2
