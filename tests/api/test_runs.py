import pytest

from tests.support.database import unchanged


def test_a_run_past_its_lease_is_idle_and_revives_on_its_next_call(clock, task):
    run = task.agent.start(lease="10m")
    states = []
    for minutes in (10, 1):
        clock.advance(minutes=minutes)
        states += task.agent.runs()

    run.add("note", "Back from lunch.")

    assert [*states, *task.agent.runs()] == ["live", "idle", "live"]


def test_a_read_renews_the_lease_unless_a_person_makes_it(clock, task):
    run = task.agent.start(lease="10m")
    clock.advance(minutes=11)

    task.buyer.in_run(run.run).handover()
    assert task.agent.runs() == ["idle"]
    run.handover()
    assert task.agent.runs() == ["live"]


def test_an_idle_run_gives_way_and_is_then_fenced(clock, task):
    old = task.agent.start()
    clock.advance(minutes=31)

    task.agent.start()

    assert old.post("/records", {"kind": "note", "text": "Late."}).refusal == (409, "run_ended")
    assert task.agent.runs() == ["ended", "live"]
    assert task.agent.get("/handoffs/2")["reason"] == "Run 1 did not sign off."


def test_an_idle_run_is_not_replaced_by_a_start_that_needs_a_review(clock, task):
    old = task.agent.start()
    old.add("decision", "Use the sample.")
    clock.advance(minutes=31)

    assert task.agent.post("/runs").refusal == (409, "needs_review")
    assert old.step().body == {"go": True}


def test_a_live_run_gives_way_only_to_a_takeover(task):
    old = task.agent.start()

    assert task.agent.post("/runs").refusal == (409, "run_live")
    task.agent.start(takeover=True)
    assert (old.step()["reason"], old.end().refusal) == ("run_ended", (409, "run_ended"))


@pytest.mark.parametrize("lease", ["0s", "2001-01-01T00:00:00Z"])
def test_a_lease_must_end_in_the_future(task, lease):
    assert task.agent.post("/runs", {"lease": lease}).invalid == ["lease"]


def test_steps_need_a_run_of_this_task_and_an_agent(cast, task):
    run, other = task.agent.start(), cast.new_task().agent.start()

    with unchanged():
        assert task.agent.step().refusal == (409, "no_run")
        assert task.agent.in_run(other.run).step().refusal == (404, "not_found")
        assert task.admin.in_run(run.run).step().refusal == (403, "forbidden")


def test_a_step_that_is_sent_again_counts_once(cast):
    task = cast.new_task(budget={"steps": 10, "tokens": 100, "cost": 1})
    run = task.agent.start()

    for _ in range(2):
        run.step(2, id="call-1", tokens=30, cost=0.1)
    run.step(2)

    assert task.agent.get()["budget_left"] == {"steps": 7, "tokens": 70, "cost": 0.9}


def test_minutes_are_counted_between_calls_at_most_five_for_a_gap(clock, cast):
    task = cast.new_task(budget={"minutes": 60})
    clock.advance(hours=1)
    run = task.agent.start()

    for minutes in (2, 0.5, 600):
        clock.advance(minutes=minutes)
        run.step()
    run.end()
    clock.advance(minutes=3)
    run.step()

    assert task.agent.get()["budget_left"] == {"minutes": 52.5}


@pytest.mark.parametrize("budget", [{"steps": 2}, {"tokens": 10}, {"cost": 0.2}, {"minutes": 2}])
def test_a_run_that_spends_any_cap_is_told_to_stop_and_can_still_write_its_records(clock, cast, budget):
    run = cast.new_task(budget=budget).agent.start()
    replies = []

    for _ in range(2):
        clock.advance(minutes=1)
        replies.append(run.step(tokens=5, cost=0.1).body)

    notice = "The budget is spent. Write your records, then `handoffs request`."
    assert replies == [{"go": True}, {"go": False, "reason": "budget_spent", "notices": [notice]}]
    assert (run.add("note", "Got this far."), run.request().status) == ("M1", 201)


def test_a_long_step_is_clipped_and_not_refused(task):
    run = task.agent.start()

    assert run.step(input={"command": "cat big"}, output=f"first {'x' * 100_000} middle {'x' * 100_000} last")["go"]
    assert [len(run.get(f"/search?q={word}")["items"]) for word in ("first", "middle", "last", "cat")] == [1, 0, 1, 1]


def test_a_run_is_told_once_what_people_and_the_clock_have_changed(clock, task):
    run = task.agent.start()
    run.add("question", "Credit notes?")
    run.add("observation", "Up.", recheck="1m")
    task.buyer.do("answer", "Q1", text="No.")
    task.lead.add("constraint", "No new dependencies.")
    task.buyer.revise(budget={"steps": 9})
    clock.advance(minutes=1)

    assert run.step()["notices"] == [
        "The requirements are now at revision 2. Read `handoffs handover` before going on.",
        "bea answered Q1: No.",
        "lee proposed the constraint C1: No new dependencies.",
        "O1 is now expired.",
    ]
    assert run.step().body == {"go": True}


def test_many_changes_are_counted_rather_than_listed(task):
    run = task.agent.start()
    task.buyer.post("/records", [{"kind": "note", "text": "Mind this."}] * 10)

    assert run.step()["notices"][2:] == [
        "bea added the note M3: Mind this.",
        "There are 7 more changes. Read `handoffs handover`.",
    ]


def test_a_run_that_reads_the_handover_again_gets_its_own_roles(cast):
    task = cast.new_task(roles=["main", "web"])
    task.agent.add("note", "Only for the web.", roles=["web"])
    started = task.agent.post("/runs", {"role": "web"})

    assert task.agent.in_run(started["run"]).handover() == started["text"] != task.agent.handover()


def test_a_run_that_asks_for_another_roles_handoff_is_ended_too(cast):
    task = cast.new_task(roles=["main", "web"])
    run = task.agent.start()

    run.request(role="web")

    assert task.agent.get(f"/runs/{run.run}")["state"] == "ended"


def test_a_refused_call_renews_the_lease(clock, task):
    run = task.agent.start()
    clock.advance(minutes=20)

    assert run.post("/records/G1/close").refusal == (403, "forbidden")
    clock.advance(minutes=20)

    assert task.agent.get(f"/runs/{run.run}")["state"] == "live"


def test_a_paused_run_is_idle_at_once_leaves_a_handoff_and_costs_no_minutes(clock, cast):
    task = cast.new_task(budget={"minutes": 60})
    run = task.agent.start()
    run.add("decision", "Use the sample.")

    assert run.post(f"/runs/{run.run}/pause", {})["state"] == "idle"
    clock.run_jobs()
    assert (task.agent.runs(), task.agent.handoffs()) == (["idle"], ["started", "pending"])
    assert task.agent.get("/handoffs/2")["reason"] == "The program of run 1 was closed."

    clock.advance(minutes=4)
    assert (run.step()["go"], task.agent.runs(), task.agent.get()["budget_left"]) == (True, ["live"], {"minutes": 60})


def test_the_handoff_of_a_pause_gives_way_to_what_the_run_does_on_coming_back(clock, task):
    run = task.agent.start()
    run.add("decision", "Use the sample.")
    run.post(f"/runs/{run.run}/pause", {})
    clock.run_jobs()
    task.reviewer.approve(task.agent.get("/handoffs/2"))

    run.add("decision", "Use the whole file after all.")
    run.end()
    clock.run_jobs()

    assert task.agent.handoffs() == ["started", "stale", "pending"]
    assert "Use the whole file after all." in task.agent.get("/handoffs/3")["text"]
