"""Every test runs before the job has indexed anything, and after. Both must give the same hits."""

from urllib.parse import urlencode

import pytest
from django.db import connection

from handoffs.models import Record, SearchEntry, Task, search, search_triggers
from handoffs.rules.search.query import Query
from handoffs.writes import indexing

NOTES = [
    "Started job-42 on the queue.",
    "Started job-421 and job 42.",
    "The fault is in src/export/reader_v2.py, a KeyError.",
    "請求書の出力が失敗した。猫は無関係。",
    "Ｒésumé of the Straße in Łódź, ﾃﾞｰﾀ",
    'It\'s 100% "done" OR NOT (a|b) * c:\\tmp',
    "Fixed in 4f1c9be02277.",
    "한국어 로그 \x00 🎉",
]
HITS = {
    "job-42": "M1",
    "JOB 42": "M2 M1",
    "job-4": "",
    "src/export/reader_v2.py": "M3",
    "export/read": "M3",
    "export/writer": "",
    "error": "M3",
    "請求書": "M4",
    "出力 失敗": "M4",
    "猫": "M4",
    "犬": "",
    "出力か": "",
    "resume STRASSE lodz": "M5",
    "re\u0301sume\u0301": "M5",
    "データ": "M5",
    "%": "M6",
    "1_0": "",
    '"done" OR NOT (a|b) * it\'s c:\\': "M6",
    "started OR fault": "",
    "4f1c9be0": "M7",
    "로그 \x00 🎉": "M8",
    "하": "",
}


def refs(speaker, words, **query):
    return [hit["ref"] for hit in speaker.get(f"/search?{urlencode({'q': words, **query})}")["items"]]


def found(speaker, *searches):
    waiting = {words: " ".join(refs(speaker, words)) for words in searches}
    indexing.catch_up()
    assert not SearchEntry.objects.filter(indexed=False).exists()
    assert {words: " ".join(refs(speaker, words)) for words in searches} == waiting
    return waiting


def looked_at(task, words):
    return search.candidates(Task.objects.get(key=task.id).pk, Query(words).terms)


def test_ids_paths_scripts_and_signs_are_found_as_plain_text(task):
    task.agent.post("/records", [{"kind": "note", "text": text} for text in NOTES])
    assert found(task.agent, *HITS) == HITS


def test_fields_receipts_documents_and_steps_are_searched(cast):
    run = cast.new_task(allow=["mail.send"]).agent.start()
    run.add("decision", "Read the sample.", why="The service flaps.", paths=["billing/**"])
    run.post("/actions", {"key": "k", "verb": "mail.send", "text": "Ask.", "target": "sales@example.com"})
    run.post("/actions/A1/receipts", {"outcome": "confirmed", "text": "Queued as msg-77."})
    run.upload("offer.txt", b"The warranty is 24 months.")
    run.step(tool="mcp__tracker__open_ticket", output="\x1b[31mno\x1b[0mspace left")
    step = "run 1, step 1"
    expected = {"flaps billing/": "D1", "sales@ msg-77": "A1", "warranty": "S1", "open_ticket": step, "nospace": step}
    assert found(run, *expected) == expected


def test_what_ended_runs_did_is_found_by_a_later_one(cast):
    task = cast.new_task(review="never")
    for command in ("qsub job-42", "cat src/export/請求書.py"):
        run = task.agent.start()
        run.step(input=command)
        run.request()
    expected = {"job-42": "run 1, step 1", "src/export": "run 2, step 1", "請求書": "run 2, step 1"}
    assert found(task.agent.start(), *expected) == expected


def test_the_index_follows_a_change(task):
    task.agent.add("work", "Export.", last_step="Read the manual.")
    assert found(task.agent, "manual", "parser") == {"manual": "W1", "parser": ""}
    task.agent.do("progress", "W1", last_step="Wrote the parser.")
    assert found(task.agent, "manual", "parser") == {"manual": "", "parser": "W1"}


def test_an_entry_that_changes_while_it_is_indexed_gets_none_of_its_old_terms(task):
    task.agent.add("work", "Export.", last_step="Read the manual.")
    read_before = SearchEntry.objects.latest("pk")
    task.agent.do("progress", "W1", last_step="Wrote the parser.")
    search.store({read_before: {"man"}})
    assert found(task.agent, "parser") == {"parser": "W1"}
    assert not looked_at(task, "man")


def test_a_search_reads_only_rows_that_may_match_and_none_of_another_task(cast):
    task, other = cast.new_task(), cast.new_task()
    for speaker in (task.agent, other.agent):
        speaker.post("/records", [{"kind": "note", "text": text} for text in NOTES])
    indexing.catch_up()
    assert looked_at(task, "猫") == {(False, Record.objects.get(task__key=task.id, ref="M4").pk)}


def test_a_huge_word_or_a_text_of_too_many_terms_is_written_and_found(task):
    varied = "".join(chr(0x4E00 + (at * at // 7) % 20_000) for at in range(190_000)) + "終点"
    task.agent.check(1, "one", output="x" * 199_000 + "needle")
    task.agent.check(1, "two", output=varied)
    expected = {"xxneedle": "K1", varied[-5:]: "K2", "absent": ""}
    assert found(task.agent, *expected) == expected
    assert len(task.agent.get("/search?q=needle")["items"][0]["excerpt"]) < 200


def test_hits_come_in_pages(task):
    run = task.agent.start()
    run.step(120, input="make lint")
    assert run.get("/search?q=lint&limit=60")["next"] == "60"
    assert refs(run, "lint", after=118) == ["run 1, step 2", "run 1, step 1"]


@pytest.mark.parametrize("words", ["", "+", "%CC%81", "a" * 1001])
def test_a_search_for_nothing_or_for_too_much_is_refused(task, words):
    assert task.agent.get(f"/search?q={words}").invalid == ["q"]


def test_a_step_opens_by_its_ref_in_its_own_task_only(cast, clock):
    task, other = cast.new_task(), cast.new_task()
    task.agent.start().step(exit_code=2)
    whole = {"ref": "run 1, step 1", "kind": "step", "tool": "shell", "input": "ls", "output": "a.py", "exit_code": 2}
    for ref in ("run 1, step 1", "1.1"):
        assert task.agent.get(f"/steps/{ref}").body == whole | {"at": "2027-03-01T09:00:00Z"}
    for speaker, ref in ((other.agent, "1.1"), (task.agent, "1.2"), (task.agent, "K1"), (task.agent, "1." + "9" * 30)):
        assert speaker.get(f"/steps/{ref}").refusal == (404, "not_found")


def stored_terms():
    """All that the database keeps of the index, as bytes."""
    table = f"block FROM {search.TERMS}_data" if connection.vendor == "sqlite" else f"terms::text FROM {search.TERMS}"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {table}")
        return b"".join(part.encode() if isinstance(part, str) else part for (part,) in cursor.fetchall())


def test_compacting_leaves_no_trace_of_erased_text(task):
    task.agent.add("work", "Export.", last_step="Use ж.")
    indexing.catch_up()
    task.agent.do("progress", "W1", last_step="Use the vault.")
    assert "ж".encode() in stored_terms()
    search.compact(connection)
    assert found(task.agent, "ж", "vault", "holds") == {"ж": "", "vault": "W1", "holds": "G1"}
    assert "ж".encode() not in stored_terms()


def test_what_was_written_during_a_migration_is_found_after_it(task):
    indexing.catch_up()
    search_triggers.remove(connection)
    task.agent.start().step(input="make unseen")
    assert not search_triggers.installed(connection)
    search_triggers.install(connection)
    task.agent.add("note", "Also unseen.")
    assert found(task.agent, "unseen", "holds") == {"unseen": "M1 run 1, step 1", "holds": "G1"}
