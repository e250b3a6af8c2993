import subprocess
import sys

import pytest

from handoffs.rules.actions import covers
from handoffs.rules.effects import EVERYDAY, effects_of, outcome_of

FORCED, DELETED = "git.push git.force_push", "git.push git.delete_remote"


def one(line):
    [effect] = effects_of("shell", line)
    return effect


@pytest.mark.parametrize(
    ("line", "verbs"),
    [
        ("git add -A && git commit -m 'Fix' && git push -u origin HEAD 2>&1 | tail -3", "git.push"),
        ("sudo env A=1 bash -c 'git -C push -c a.b=c --no-pager push'", "git.push"),
        ("git push -o --dry-run", "git.push"),
        ("git push --dry-run --no-dry-run", "git.push"),
        ("git subtree push --prefix docs origin pages", "git.push"),
        ("git push -uf origin main", FORCED),
        ("git push --force-with-lease=main:abc", FORCED),
        ("git push --force-w", FORCED),
        ("git push origin +main", FORCED),
        ("git push origin :old", DELETED),
        ("git push origin --delete old", DELETED),
        ("git push --mirror", f"{FORCED} git.delete_remote"),
        ("gh pr create --title --help --body 'git push'", "pr.create"),
        ("gh -R a/b pr merge 7 --squash", "pr.merge"),
        ("glab mr note 7 -m done", "pr.comment"),
        ("gh release create v1", "release.create"),
        ("gh api repos/a/b/issues -f title=x", "http.write"),
        ("gh api -X PUT repos/a/b/pulls/7/merge", "http.write pr.merge"),
        ("gh api graphql -f query='mutation { a }'", "http.write"),
        ("npm --workspace a publish", "package.publish"),
        ("python -m twine upload dist/*", "package.publish"),
        ("cargo +nightly publish", "package.publish"),
        ("./gradlew :lib:publish", "package.publish"),
        ("docker buildx build --push .", "image.push"),
        ("kubectl -n shop apply -f a.yaml --dry-run=none", "deploy.kubernetes"),
        ("terraform -chdir=infra apply -auto-approve", "deploy.terraform"),
        ("npx vercel --prod", "deploy.vercel"),
        ("aws --profile a s3 sync site s3://b", "deploy.aws"),
        ("gcloud run deploy shop", "deploy.gcloud"),
        ("rsync -az site/ box:/srv", "deploy.copy"),
        ("make test deploy-prod", "deploy.script"),
        ("npm run deploy --dry-run", "deploy.script"),
        ("bash scripts/deploy.sh", "deploy.script"),
        ("python scripts/deploy.py", "deploy.script"),
        ("curl -sSXPOST https://a.example/b", "http.write"),
        ("curl --json @a.json a.example", "http.write"),
        ("curl -d a https://localhost.a.example https://localhost@b.example", "http.write http.write"),
        ('curl -d a "$URL"', "http.write"),
        ("curl -d a --resolve localhost:80:192.0.2.1 http://localhost", "http.write"),
        ("wget --post-data a=b https://a.example", "http.write"),
        ("http a.example name=b", "http.write"),
        ("echo {} | http a.example", "http.write"),
        ("http DELETE :8000/a", "http.local"),
        ('URL=http://127.0.0.1:8000; curl -X PUT -H "A: b" "$URL/a"', "http.local"),
        ("curl -F a=@b 'http://[::1]:8000/'", "http.local"),
        ("echo hello | mail -s Hi a@b.example", "mail.send"),
        ("/usr/sbin/sendmail -t < a.eml", "mail.send"),
        ("aws ses send-email --to a@b.example", "mail.send"),
        ("$(" * 100, "shell.unread"),
    ],
)
def test_the_verbs_of_a_line(line, verbs):
    assert [effect.verb for effect in effects_of("shell", line)] == verbs.split()


@pytest.mark.parametrize(
    "line",
    [
        'echo "git push"',
        "git commit -m 'then git push && npm publish' # git push",
        "cat > notes.md <<END\ngit push\nEND",
        "grep -rn 'git push' . | head",
        "git merge main && git stash push -m a && git log --grep push && git help push",
        "git push --help; git push -nf; git push --dry-run origin main",
        "gh pr view 7; gh pr create --help; gh run list; gh api repos/a/b -X GET -f a=b",
        "gh api graphql -f query='query { viewer { login } }'",
        "npm publish --dry-run; npm install publish; npm run build; npm run deploy -- --dry-run",
        "kubectl get deploy; kubectl apply -f a --dry-run=client; kubectl rollout status a; terraform plan",
        "aws s3 cp s3://a/b .; aws ec2 describe-instances; gcloud config set project a; az group list",
        "make -n deploy; make deploy-check; make -C deploy test; cat deploy.sh; vercel ls",
        "scp box:a .; rsync -a a/ b/; docker build .",
        "curl -fsSL https://a.example -o -d; curl -G -d q=a https://a.example; wget https://a.example",
        "http a.example q==b Accept:a=b; http --offline POST a.example",
        "mail; sendmail -bp",
    ],
)
def test_a_line_with_no_outside_effect(line):
    assert effects_of("shell", line) == []


def test_the_everyday_verbs_do_not_cover_a_forced_push():
    verbs = [effect.verb for effect in effects_of("shell", "git push --mirror")]
    assert [verb for verb in verbs if any(covers(allowed, verb) for allowed in EVERYDAY)] == ["git.push"]


@pytest.mark.parametrize(
    ("line", "targets"),
    [
        ("git push; git push origin main", [None]),
        ("gh pr merge 7; gh pr merge 8; gh pr merge 7", ["#7", "#8"]),
        ("gh pr merge 7; gh pr merge my-branch", [None]),
        ("curl -d a https://me:pw@A.example/v1?key=b; curl -d a https://a.example/v2", ["a.example"]),
        ("curl -d a localhost:8000/a/; curl -d a http://127.0.0.1:8000/a?b", ["localhost:8000/a"]),
        ("curl -d a https://$HOST/a", [None]),
    ],
)
def test_there_is_a_target_only_where_it_tells_deeds_apart(line, targets):
    assert [effect.target for effect in effects_of("shell", line)] == targets


@pytest.mark.parametrize(
    ("line", "check"),
    [
        ("cd 'a b' && gh pr merge 7 -R 'x;y'", "cd 'a b' && gh pr view 7 --repo 'x;y'"),
        ("git push https://me:pw@a.example/b main", "git log -1 '--format=%H %D' && git ls-remote"),
        ("git push -- --upload-pack=a", "git log -1 '--format=%H %D' && git ls-remote"),
        ('git push origin "$(git branch --show-current)"', "git log -1 '--format=%H %D' && git ls-remote origin"),
        ('cd "$THERE" && git push', None),
        ("ssh box git push", None),
    ],
)
def test_a_check_looks_where_the_command_acted_and_runs_nothing_else(line, check):
    assert one(line).check == check


def test_only_what_handoffs_act_runs_is_wrapped():
    assert one("handoffs act git.push --key a -- git push").wrapped
    assert one("git push; handoffs act git.push --key a -- git push").wrapped
    assert not one('handoffs act a.b --key "$(git push)" -- true').wrapped
    assert not one("handoffs check -- git push").wrapped


def test_a_push_is_harmless_twice_and_mail_is_not():
    assert [effect.harmless_twice for effect in effects_of("shell", "git push -f; mail a")] == [True, False, False]


@pytest.mark.parametrize(
    ("tool", "verbs"),
    [
        ("mcp__github__merge_pull_request", ["mcp.github.merge_pull_request"]),
        ("mcp_github_merge_pull_request", ["mcp.github.merge_pull_request"]),
        ("mcp__team_chat__slack_post_message", ["mcp.team_chat.slack_post_message"]),
        ("mcp__jira__createJiraIssue", ["mcp.jira.createJiraIssue"]),
        ("mcp__trello__create_list", ["mcp.trello.create_list"]),
        ("mcp__blog__get_post", []),
        ("mcp__gitlab__merge_request_list", []),
        ("mcp__postgres__settings", []),
        ("mcp__handoffs__add", []),
        ("mcp_handoffs_add", []),
        ("Write", []),
    ],
)
def test_an_mcp_tool_is_judged_by_its_name(tool, verbs):
    assert [effect.verb for effect in effects_of(tool, {"command": "git push"})] == verbs


PULL_REQUEST = "https://github.com/a/b/pull/7\n"
POST = "curl -i -d a https://a.example"


@pytest.mark.parametrize(
    ("line", "exit_code", "output", "outcome"),
    [
        ("npm publish", 0, "", "confirmed"),
        ("npm publish", None, "", "unknown"),
        ("npm publish", 1, "npm error network socket hang up", "unknown"),
        ("npm publish || true", 0, "", "unknown"),
        ("npm publish | tail -1", 0, "\x1b[32m+ a@1.2.3\x1b[0m", "confirmed"),
        ("npm publish", 1, "npm error code ENEEDAUTH", "failed"),
        ("npm publish", 127, "bash: line 1: npm: command not found", "failed"),
        ("npm publish", 127, "sh: 1: tsc: not found", "unknown"),
        ("gh pr create --fill", None, PULL_REQUEST, "confirmed"),
        ("gh pr create --fill; gh pr view", 0, PULL_REQUEST, "unknown"),
        ("gh pr create", 1, f'a pull request for branch "a" into branch "b" already exists:\n{PULL_REQUEST}', "failed"),
        ("for a in b c; do gh pr create; done", 0, PULL_REQUEST, "unknown"),
        (POST, 6, "curl: (6) Could not resolve host: a.example", "failed"),
        (f"{POST} -s", 7, "", "failed"),
        (f"{POST} -s && other", 7, "", "unknown"),
        (POST, 28, "curl: (28) Operation timed out", "unknown"),
        (f"{POST} && curl https://b.example", 6, "curl: (6) Could not resolve host: b.example", "unknown"),
        (f"{POST} -L", 6, "curl: (6) Could not resolve host: b.example", "unknown"),
        (f"{POST} | head", 0, "HTTP/2 201\r\n", "confirmed"),
        (POST, 0, "HTTP/1.1 422 Unprocessable Content\r\n", "failed"),
        (POST, 0, "HTTP/1.1 504 Gateway Timeout\r\n", "unknown"),
        ("git push -q && git fetch b", 128, "ssh: Could not resolve hostname b", "unknown"),
        ("git push", 128, "fatal: unable to access 'https://a.example/': Could not resolve host: a.example", "failed"),
        ("git push", 1, "To a.example:b\n ! [remote failure] main -> main (remote failed to report status)", "unknown"),
        ("git push", 128, "fatal: the remote end hung up unexpectedly\nEverything up-to-date", "unknown"),
    ],
)
def test_an_outcome_needs_proof(line, exit_code, output, outcome):
    assert outcome_of(one(line), exit_code, output) == outcome


@pytest.mark.parametrize("exit_code", [-9, 124, 130, 137, 143])
@pytest.mark.parametrize("output", ["Everything up-to-date", "fatal: No configured push destination."])
def test_a_signal_is_unknown_whatever_was_printed(exit_code, output):
    assert outcome_of(one("git push"), exit_code, output) == "unknown"


def test_an_mcp_tools_error_does_not_prove_that_nothing_was_sent():
    [effect] = effects_of("mcp__mail__send", {})
    said = [(0, "Sent."), (1, "Timed out."), (None, "Sent."), (1, "MCP error -32602: Invalid arguments")]
    assert [outcome_of(effect, *each) for each in said] == ["confirmed", "unknown", "unknown", "failed"]


def test_an_ordinary_line_loads_nothing_costly():
    code = (
        "import json, sys; before = set(sys.modules); from handoffs.rules.effects import effects_of;"
        "effects_of('shell', 'cd a && git status | head'); print(*set(sys.modules) - before)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {name for name in loaded if not name.startswith("handoffs")} <= {"__future__"}
