from handoffs.config import demo
from handoffs.reads.verify import verify_all
from handoffs.writes import people


def test_the_demo_is_a_stalled_task_whose_next_check_repeats_a_failure(cast):
    owner = people.ensure_owner("owner")
    demo.create_once(owner)
    demo.create_once(owner)

    (listed,) = cast.lead.get("/tasks")["items"]
    (handoff,) = cast.lead.on(listed["id"]).get("/handoffs?latest=true")["items"]
    assert listed["stall"]["signal"] == "plateau"
    assert (handoff["number"], handoff["status"]) == (3, "pending")
    assert [(f["code"], f["ref"]) for f in handoff["findings"]] == [("repeats_failed_attempt", "N2"), ("stalled", None)]
    assert [verdict.problems for verdict in verify_all()] == [[]]
