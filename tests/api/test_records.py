import pytest

from tests.support.database import unchanged

RULE = {"field": "rows", "op": ">=", "value": 24}
KINDS = [
    ({"kind": "goal"}, "G2", "proposed", "[unconfirmed; agent] Text."),
    ({"kind": "criterion", "rule": RULE}, "R1", "proposed", "[unconfirmed; agent] Text. | Rule: rows >= 24"),
    ({"kind": "constraint", "paths": ["a/**"]}, "C1", "proposed", "[unconfirmed; agent] Text. (paths: a/**)"),
    (
        {"kind": "permission", "verb": "db.*", "effect": "forbid"},
        "P1",
        "proposed",
        "[proposed, grants nothing; agent] Forbidden: db.* | Text.",
    ),
    ({"kind": "decision", "why": "Faster."}, "D1", "current", "[agent] Text. | Why: Faster."),
    (
        {"kind": "observation", "quote": "24", "locator": "line 3"},
        "O1",
        "current",
        "[seen 2027-03-01; agent] Text. | Quote: 24 | At: line 3",
    ),
    ({"kind": "hypothesis"}, "H1", "open", "[hypothesis, open; no evidence; agent] Text."),
    ({"kind": "next_check", "command": "make"}, "N1", "current", "[agent] Text. | Command: make"),
    (
        {
            "kind": "check",
            "command": "make",
            "exit_code": 2,
            "score": 1234567,
            "output": "a\n\x1b[31m1 failed\x1b[0m\n",
        },
        "K1",
        "current",
        "[failed, exit 2, score 1234567; agent] Text. | Command: make | Output ends: 1 failed",
    ),
    (
        {"kind": "question", "recommendation": "No.", "default": "Skip."},
        "Q1",
        "open",
        "[open until 2027-03-04 09:00 UTC; agent] Text. | Recommended: No. | Default: Skip.",
    ),
    ({"kind": "work", "last_step": "Read it."}, "W1", "open", "[open; agent] Text. | Last step: Read it."),
    ({"kind": "work", "waiting_on": "CI"}, "W1", "blocked", "[blocked; agent] Text. | Waiting on: CI"),
    ({"kind": "file", "path": "a.py", "digest": "d1"}, "F1", "current", "[file; agent] Text. | Path: a.py"),
    ({"kind": "note"}, "M1", "current", "[agent] Text."),
]


@pytest.mark.parametrize(("record", "ref", "status", "line"), KINDS)
def test_each_kind_is_saved_read_back_and_handed_over(clock, task, record, ref, status, line):
    reply = task.agent.post("/records", record | {"text": "Text."})

    stored = task.agent.get(f"/records/{ref.lower()}").body
    expected = record | {"ref": ref, "text": "Text.", "status": status, "author": "bot", "at": "2027-03-01T09:00:00Z"}
    assert (reply.status, reply.body) == (201, {"ref": ref, "status": status})
    assert {name: stored[name] for name in expected} == expected
    assert task.agent.line(ref) == f"{ref} {line}"


def test_sections_come_in_a_fixed_order(task):
    task.agent.post("/records", [record | {"text": "Text."} for record, *_ in reversed(KINDS)])
    task.reviewer.add("note", "Mind the credit notes.")
    task.reviewer.do("pin", task.agent.add("decision", "Keep this."))
    task.buyer.revise(add=[{"kind": "permission", "verb": "a", "effect": "allow"}])

    assert list(task.agent.sections().items()) == [
        ("Goal", ["G1"]),
        ("Criteria", ["R1"]),
        ("Constraints", ["C1"]),
        ("Permissions", ["P2"]),
        ("Open questions", ["Q1"]),
        ("Blocked and waiting work", ["W1"]),
        ("Asked for, not in force", ["G2", "P1"]),
        ("Notes from people", ["M2"]),
        ("Pinned", ["D2"]),
        ("Suggested next check", ["N1"]),
        ("Open work", ["W2"]),
        ("Decisions and answered questions", ["D1"]),
        ("Evidence", ["O1", "K1"]),
        ("Not facts: hypotheses, assumptions and defaults", ["H1"]),
        ("Finished work, files and notes", ["F1", "M1"]),
    ]


def test_an_agents_text_is_cut_visibly_and_a_persons_text_and_a_command_are_not(task):
    long = "word " * 100
    cut = f"{long[:400]}... [cut: handoffs show N1]"
    task.agent.add("next_check", long, command=long, paths=[long])
    task.buyer.add("decision", long)

    assert task.agent.line("N1") == f"N1 [agent] {cut} | Command: {long} (paths: {cut})"
    assert task.agent.line("D1") == f"D1 [by bea] {long}"
    assert task.agent.get("/records/N1")["text"] == long


def test_closed_and_done_work_is_never_offered_as_open(task):
    shelved, finished, remaining = (task.agent.add("work", text) for text in ("Rewrite.", "Reproduce.", "Fix."))
    task.agent.do("close", shelved)
    task.agent.do("done", finished)
    task.agent.do("done", task.agent.add("next_check", "Try 2.5."))
    task.agent.do("close", task.agent.add("next_check", "Try 2.4."))

    assert task.agent.sections() == {
        "Goal": ["G1"],
        "Open work": [remaining],
        "Finished work, files and notes": ["N1", finished],
    }
    assert task.agent.line("N1") == "N1 [done; agent] Try 2.5."
    assert {task.agent.do("progress", ref).refusal for ref in (shelved, finished)} == {(409, "wrong_state")}


def test_progress_blocks_and_unblocks_work_and_keeps_the_last_step(task):
    task.agent.add("work", "Fix.", last_step="Read it.")

    assert task.agent.do("progress", "W1", waiting_on="CI").body == {"ref": "W1", "status": "blocked"}
    assert task.agent.do("progress", "W1").body == {"ref": "W1", "status": "open"}
    assert task.agent.line("W1") == "W1 [open; agent] Fix. | Last step: Read it."


@pytest.mark.parametrize(
    ("verb", "label"),
    [("refute", "refuted; against: K1"), ("confirm", "confirmed; for: K1")],
    ids=["refute", "confirm"],
)
def test_an_agent_judges_a_hypothesis_only_by_evidence(task, verb, label):
    task.agent.add("hypothesis", "The upgrade.")

    assert task.agent.do(verb, "H1").invalid == ["evidence"]
    assert task.agent.do(verb, "H1", reason="Obvious.").invalid == ["reason"]
    task.agent.do(verb, "H1", evidence=[task.agent.check(0)])
    assert task.agent.line("H1") == f"H1 [hypothesis, {label}; agent] The upgrade."
    assert task.agent.do(verb, "H1", evidence=["K1"]).refusal == (409, "wrong_state")


def test_a_person_may_refute_with_a_reason(task):
    task.reviewer.do("refute", task.agent.add("hypothesis", "The upgrade."), reason="It failed before.")

    assert (
        task.agent.line("H1")
        == 'H1 [hypothesis, refuted by rita: "It failed before."; no evidence; agent] The upgrade.'
    )


@pytest.mark.parametrize("ref", ["H2", "N1", "G1", "Q1", "O1", "O9"])
def test_a_guess_a_plan_a_wish_a_question_and_a_closed_or_missing_record_are_no_evidence(task, ref):
    for kind in ("hypothesis", "hypothesis", "next_check", "question", "observation"):
        task.agent.add(kind, "Text.")
    task.agent.do("close", "O1")

    with unchanged():
        assert task.agent.do("confirm", "H1", evidence=[ref]).invalid == ["evidence"]


def test_only_a_buyer_answers_and_a_late_answer_replaces_the_default(clock, task):
    task.agent.add("question", "Credit notes?", default="Skip.", deadline="1h")
    clock.advance(hours=2)

    assert task.reviewer.do("answer", "Q1", text="Yes.").refusal == (403, "forbidden")
    assert task.buyer.do("answer", "Q1", text="Yes.").body == {"ref": "Q1", "status": "answered"}
    assert task.agent.line("Q1") == 'Q1 [answered by bea: "Yes."; agent] Credit notes?'
    assert task.buyer.do("answer", "Q1", text="No.").refusal == (409, "wrong_state")


def test_a_recheck_makes_an_observation_current_for_another_period(clock, task):
    task.agent.add("observation", "Up.", recheck="1d")
    clock.advance(days=1)
    task.agent.do("recheck", "O1")

    assert task.agent.line("O1") == "O1 [rechecked 2027-03-02 by agent; agent] Up."
    clock.advance(days=1)
    assert task.agent.statuses("observation") == {"O1": "expired"}


def test_a_file_is_flagged_while_it_differs(task):
    task.agent.add("file", "The reader.", path="a.py", digest="d1")

    statuses = [task.agent.do("recheck", "F1", digest=digest)["status"] for digest in ("d2", "d1", None)]

    assert statuses == ["changed", "current", "changed"]
    assert task.agent.do("recheck", "F1").invalid == ["digest"]


def test_a_pin_can_be_taken_off_and_survives_refiling(task):
    task.reviewer.do("pin", task.agent.add("note", "Keep this."))
    task.reviewer.do("reclassify", "M1", kind="decision")
    assert task.agent.sections()["Pinned"] == ["D1"]

    task.reviewer.do("unpin", "D1")

    assert task.agent.sections() == {"Goal": ["G1"], "Decisions and answered questions": ["D1"]}


@pytest.mark.parametrize("verb", ["done", "progress", "recheck", "refute", "confirm", "answer"])
def test_a_verb_is_refused_for_a_kind_that_it_does_not_fit(task, verb):
    task.agent.add("decision", "Text.")

    with unchanged():
        assert task.admin.do(verb, "D1", **{"text": "Yes."} if verb == "answer" else {}).refusal == (409, "wrong_state")


def test_links_are_read_back_and_shown_and_may_point_within_one_list(task):
    refs = task.agent.post(
        "/records",
        [
            {"kind": "observation", "text": "Seen."},
            {"kind": "hypothesis", "text": "A.", "supported_by": ["O1", "o1"]},
            {"kind": "hypothesis", "text": "B.", "contradicted_by": ["O1"]},
            {"kind": "next_check", "text": "Look.", "separates": ["H1", "H2"], "depends_on": ["O1"]},
            {"kind": "work", "text": "Fix.", "needs": ["N1"]},
        ],
    )["refs"]

    assert refs == ["O1", "H1", "H2", "N1", "W1"]
    assert task.agent.get("/records/H1")["supported_by"] == ["O1"]
    assert [task.agent.line(ref) for ref in refs[1:]] == [
        "H1 [hypothesis, open; for: O1; agent] A.",
        "H2 [hypothesis, open; against: O1; agent] B.",
        "N1 [separates H1, H2; rests on O1; agent] Look.",
        "W1 [open; needs N1; agent] Fix.",
    ]
    assert task.agent.post("/records", {"kind": "next_check", "text": "x", "separates": ["O1"]}).invalid == [
        "separates"
    ]


def test_a_link_to_a_closed_record_says_so(task):
    task.agent.add("decision", "Skip it.", depends_on=[task.agent.add("observation", "Seen.")])
    task.agent.do("close", "O1")

    assert task.agent.line("D1") == "D1 [rests on O1 (closed); agent] Skip it."


def test_a_superseded_record_keeps_its_text_and_leaves_the_handover(task):
    task.agent.add("decision", "Use 2.5.")
    task.agent.add("decision", "Use 2.6.", supersedes="D1")

    old = task.agent.get("/records/D1")
    assert (old["text"], old["status"], old["superseded_by"]) == ("Use 2.5.", "superseded", "D2")
    assert task.agent.line("D1") is None
    again = task.agent.post("/records", {"kind": "decision", "text": "Use 2.7.", "supersedes": "D1"})
    assert again.refusal == (409, "wrong_state")


def test_a_later_check_of_a_command_supersedes_the_earlier_which_can_still_be_cited(task):
    task.agent.check(1)
    task.agent.check(0, "ruff")
    task.agent.check(0, " pytest ")
    assert task.agent.statuses("check") == {"K1": "superseded", "K2": "current", "K3": "current"}

    task.agent.do("refute", task.agent.add("hypothesis", "A."), evidence=["K1"])

    assert task.agent.line("K1") == "K1 [earlier attempt; failed, exit 1; agent] pytest"


def test_a_check_bears_on_the_hypothesis_that_it_tried(task):
    task.agent.add("hypothesis", "A.")
    task.agent.check(1, hypothesis="H1")
    task.agent.check(0, "ruff", hypothesis="H1")

    assert task.agent.line("H1") == "H1 [hypothesis, open; for: K2; against: K1; agent] A."


def test_a_next_check_supersedes_the_last_but_an_agents_stands_beside_a_persons(task):
    for speaker in (task.agent, task.reviewer, task.agent, task.agent):
        speaker.add("next_check", "Look.")

    assert task.agent.statuses("next_check") == {
        "N1": "superseded",
        "N2": "current",
        "N3": "superseded",
        "N4": "current",
    }


def test_rewording_keeps_the_status_the_evidence_and_what_cites_it(task):
    task.agent.add("hypothesis", "Teh key.", supported_by=[task.agent.check(0)])
    task.agent.add("next_check", "Look.", separates=["H1"])

    assert task.reviewer.do("reword", "H1", text="The key.").body == {"ref": "H2", "status": "open"}
    assert task.agent.line("H2") == "H2 [hypothesis, open; for: K1; by rita] The key."
    assert task.agent.line("N1") == "N1 [separates H2; agent] Look."
    assert task.reviewer.do("reword", "K1", text="It failed.").refusal == (409, "wrong_state")


def test_a_note_refiled_as_a_constraint_is_still_to_be_confirmed(task):
    task.agent.add("note", "No new dependencies.")

    assert task.reviewer.do("reclassify", "M1", kind="constraint").body == {"ref": "C1", "status": "proposed"}


def test_a_role_reads_its_own_records_the_shared_ones_and_every_requirement(cast):
    task = cast.new_task(roles=["api", "ui"], constraints=["Keep the columns."])
    for roles in (["api"], ["ui"], []):
        task.agent.add("decision", f"For {roles}.", roles=roles)
    for roles in (["api"], ["ui"], ["ui"]):
        task.agent.add("next_check", "Look.", roles=roles)

    def refs(role):
        words = task.agent.get(f"/handover?role={role}")["text"].split()
        return [word for word in words if len(word) == 2 and word[1].isdigit()]

    assert (refs("api"), refs("ui")) == (["G1", "C1", "N1", "D1", "D3"], ["G1", "C1", "N3", "D2", "D3"])
    assert task.agent.get("/handover?role=ops").invalid == ["role"]
    assert task.agent.post("/records", {"kind": "note", "text": "x", "roles": ["ops"]}).invalid == ["roles"]
    assert task.agent.post("/records", {"kind": "constraint", "text": "x", "roles": ["ui"]}).invalid == ["roles"]


def test_over_budget_records_on_the_roles_paths_or_tied_to_open_work_stay(cast):
    task = cast.new_task(roles=[{"name": "main", "paths": ["export/**"]}], handover_tokens=300)
    paths = {7: "export/reader.py", 21: "billing/tax.py"}
    seen = [{"kind": "observation", "text": f"Seen {n}.", "paths": [paths.get(n, "exports/a")]} for n in range(1, 200)]
    task.agent.post("/records", seen)
    task.agent.add("work", "Fix.", needs=["O150"], paths=["billing/*.py"])

    assert {"O7", "O21", "O150"} <= set(task.agent.sections()["Evidence"])
    assert task.agent.get("/handover")["omitted"] > 180


def test_a_hypothesis_cites_its_latest_attempts_however_many_there_were(task):
    task.agent.add("hypothesis", "The library broke it.")
    attempt = {"kind": "check", "command": "pytest", "exit_code": 1, "hypothesis": "H1"}

    task.agent.post("/records", [attempt] * 30)
    task.agent.post("/records", attempt)

    assert task.agent.get("/records/H1")["contradicted_by"] == [f"K{number}" for number in range(21, 32)]
    assert task.agent.get("/records/K1")["hypothesis"] == "H1"


def test_a_field_that_was_not_given_reads_as_null_and_null_is_taken_as_not_given(task):
    task.agent.add("question", "Which year?", default=None, deadline=None)

    question = task.agent.get("/records/Q1")

    assert (question["default"], question["recommendation"], question["depends_on"]) == (None, None, [])
    assert task.agent.post("/handoffs", {"reason": None, "role": None})["status"] == "pending"
