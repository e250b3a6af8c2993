import pytest

from handoffs.client import Problem
from handoffs.client.effects import project_table
from handoffs.rules.effects import effects_of, outcome_of

TABLE = """
[[effects]]
command = "uv run ./bin/reportctl submit"
verb = "report.submit"
check = "reportctl status"
success = "Batch accepted"

[[effects]]
command = "git push * release-*"
verb = "deploy.site"

[[effects]]
tool = "postgres.execute_*"
verb = "db.write"
"""


def table(folder, text):
    (folder / ".handoffs.toml").write_text(text)
    return project_table(str(folder))


def test_a_project_needs_no_table(tmp_path):
    assert project_table(str(tmp_path)) == ()


@pytest.mark.parametrize(
    ("tool", "given", "verbs"),
    [
        ("shell", "cd a && sudo reportctl --batch 7 submit", ["report.submit"]),
        ("shell", "reportctl status; reportctl submit --help; echo reportctl submit", []),
        ("shell", "git push origin release-2", ["deploy.site", "git.push"]),
        ("mcp__postgres__execute_sql", {}, ["db.write"]),
        ("mcp_postgres_execute_sql", {}, ["db.write"]),
    ],
)
def test_its_entries_add_to_the_built_in_ones(tmp_path, tool, given, verbs):
    assert [effect.verb for effect in effects_of(tool, given, table(tmp_path, TABLE))] == verbs


def test_an_entry_gives_its_check_and_its_proof(tmp_path):
    [effect] = effects_of("shell", "reportctl submit | tail", table(tmp_path, TABLE))
    assert (effect.check, effect.harmless_twice) == ("reportctl status", False)
    assert [outcome_of(effect, 0, said) for said in ("Batch accepted: 7", "Sending")] == ["confirmed", "unknown"]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[[effects]\n", "at line 1"),
        ("[[effect]]", "`effect` is not an entry"),
        ("[effects]", "Begin each with [[effects]]"),
        (f"{TABLE}[[effects]]\ncommand = 'a'", "entry 4 needs a `verb`"),
        ("[[effects]]\ncommand = 'a'\nverb = 'b.*'", "entry 1 needs a `verb`"),
        ("[[effects]]\nverb = 'a'", "either `command` or `tool`"),
        ("[[effects]]\nverb = 'a'\ncommand = 'b && c'", "one command"),
        ("[[effects]]\nverb = 'a'\ncommand = ['b']", "a text of 1 to 1,000 characters for `command`"),
        ("[[effects]]\nverb = 'a'\ntool = 'mcp__b__c'", "SERVER.TOOL"),
        ("[[effects]]\nverb = 'a'\ncommand = 'b'\nignore = true", "unknown key `ignore`"),
        pytest.param("#" * 100_001, "over 100,000 bytes", id="large"),
    ],
)
def test_a_fault_is_named(tmp_path, text, fault):
    with pytest.raises(Problem) as raised:
        table(tmp_path, text)
    assert ".handoffs.toml cannot be used" in raised.value.detail
    assert fault in raised.value.detail
