import pytest

from tests.support.database import unchanged

NO_MAIN = {"kind": "constraint", "text": "Never commit to main.", "paths": ["src/**"]}
UTC = {"kind": "decision", "text": "Times are in UTC.", "why": "Two offices.", "paths": ["export/**"]}


@pytest.fixture
def project(cast):
    defaults = {"allow": ["git.push"], "forbid": ["mail.*"], "budget": {"steps": 100, "cost": 5}}
    assert cast.admin.call("PATCH", "/project", defaults).status == 200
    assert [cast.admin.post("/project/rules", rule).status for rule in (NO_MAIN, UTC, UTC)] == [201, 201, 200]
    return cast


def test_a_task_inherits_the_rules_in_force_whoever_creates_it(project):
    imported = {"name": "HANDOFF.md", "records": [{"kind": "goal", "text": "Export."}]}
    keys = [speaker.post("/tasks", {"goal": "Export."})["id"] for speaker in (project.buyer, project.agent)]

    for key in [*keys, project.agent.post("/imports", imported)["task"]]:
        agent = project.agent.on(key)
        assert agent.handover().splitlines()[3:-2] == [
            "Constraints",
            "C1 Never commit to main. (paths: src/**)",
            "Permissions",
            "P1 Allowed: git.push",
            "P2 Forbidden: mail.*",
            "Any other action outside the workspace needs a person's approval.",
            "Budget: 100 steps, a cost of 5 for the whole task.",
            "Decisions and answered questions",
            "D1 [standing rule; by ada] Times are in UTC. | Why: Two offices. (paths: export/**)",
        ]
        assert [agent.do("close", ref).status for ref in ("C1", "P2", "D1")] == [403] * 3


def test_a_buyer_may_allow_less_and_forbid_more(project):
    task = project.new_task(allow=[], forbid=["mail.*", "db.write"], budget={"steps": 10, "cost": None})

    verbs = [(p["effect"], p["verb"]) for p in task.agent.get("/records?kind=permission")["items"]]
    assert (verbs, task.agent.get()["budget"]) == ([("forbid", "mail.*"), ("forbid", "db.write")], {"steps": 10})


def test_a_new_rule_reaches_active_tasks_only_when_asked_and_by_a_revision(cast):
    active, stopped = cast.new_task(), cast.new_task()
    stopped.buyer.post("/stop")
    active.agent.result()
    assert cast.admin.post("/project/rules", NO_MAIN)["applied_to"] == 0

    applied = [cast.admin.post("/project/rules", rule | {"apply_to_active": True}) for rule in (NO_MAIN, NO_MAIN, UTC)]

    assert [reply["applied_to"] for reply in applied] == [1, 0, 1]
    assert [task.agent.get()["revision"] for task in (active, stopped)] == [2, 1]
    assert (active.agent.statuses("result"), active.agent.statuses("decision")) == ({"X1": "stale"}, {"D1": "current"})


def test_a_removed_rule_stays_with_the_tasks_that_have_it(project):
    before = project.new_task()
    rule = project.lead.get("/project/rules")["items"][0]["id"]
    with unchanged():
        assert project.outsider.call("DELETE", f"/project/rules/{rule}").status == 404
        for speaker in (project.agent, project.buyer, project.lead):
            assert speaker.call("DELETE", f"/project/rules/{rule}").status == 403
            assert speaker.post("/project/rules", NO_MAIN).status == 403
            assert speaker.call("PATCH", "/project", {"allow": ["*"]}).status == 403

    project.admin.call("DELETE", f"/project/rules/{rule}")

    assert [task.agent.statuses("constraint") for task in (before, project.new_task())] == [{"C1": "current"}, {}]
