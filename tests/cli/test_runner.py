import json

from tests.cli.shell import approve, runs_of

SAVE_STDIN = ("--", "sh", "-c", 'cat > "../$HANDOFFS_TASK"; exit 4')
FAILED = ("ended", "sh exited with status 4.")


def test_each_approval_starts_one_run_and_a_run_that_did_nothing_is_not_repeated(shell):
    tasks = [shell.begin(goal) for goal in ("First.", "Second.", "Third.")]
    for task in tasks:
        task.request_handoff()
    runner = shell.spawn("runner", *SAVE_STDIN).until("Waiting")

    texts = [approve(task, 1)["text"] for task in tasks[:2]]
    runner.until("is over", times=2)
    # Had it looped on the first two, it would do so again before it reached the third.
    texts.append(approve(tasks[2], 1)["text"])
    runner.until("is over", times=3)

    assert runner.interrupt().status == 0
    assert [(shell.scratch / task.id).read_text() for task in tasks] == texts
    assert [runs_of(task) for task in tasks] == [[FAILED]] * 3
    assert shell("runner", "--once", *SAVE_STDIN) == (0, "", "No task is ready.\n")


def test_once_runs_each_ready_role(shell):
    task = shell.begin(roles=["api", "web"], review="never")
    shell.begin("Not this one.")
    done = shell("runner", "--once", "--json", "--task", task.id, "--", "true")
    runs = list(task.items("/runs"))
    assert [run["role"] for run in runs] == ["api", "web"]
    results = [{"task": task.id, "run": run["run"], "number": run["handoff"], "exit_code": 0} for run in runs]
    assert (done.status, list(map(json.loads, done.out.splitlines()))) == (0, results)


def test_a_task_that_another_did_meanwhile_is_not_done_again(shell):
    first, second = shell.begin("First."), shell.begin("Second.")
    shell.ok("runner", "--once", "--", "handoffs", "start", "--task", second.id, "--", "true")
    assert (len(runs_of(first)), runs_of(second)) == (1, [("ended", "true exited with status 0.")])


def test_runners_that_race_start_one_run_of_each_task(shell):
    tasks = [shell.begin(f"Task {number}.") for number in range(3)]
    runners = [shell.spawn("runner", "--once", "--", "sh", "-c", "sleep 1; exit 4") for _ in range(3)]
    assert [runner.wait().status for runner in runners] == [0, 0, 0]
    assert [runs_of(task) for task in tasks] == [[FAILED]] * 3


def test_ctrl_c_ends_the_run_and_the_runner(shell):
    task = shell.begin()
    runner = shell.spawn("runner", "--", "sh", "-c", "echo working; exec sleep 600").until("working")
    assert (runner.interrupt().status, runs_of(task)) == (0, [("ended", "sh was interrupted by SIGINT.")])


def test_it_refuses_at_once_what_could_never_work(shell):
    shell.begin()
    assert shell("runner", "--", "no-such-agent").status == 127
    assert shell("runner", "--", "true", **shell.as_person).status == 3
    assert shell("runner", "--task", "nothing", "--", "true").status == 1


def test_runners_and_waiting_starts_outlast_a_restart(own_server):
    server, shell = own_server
    under_way, for_runner, for_start = (shell.begin(goal) for goal in ("Under way.", "For the runner.", "For start."))
    for task in (for_runner, for_start):
        task.request_handoff()
    until_told = "echo working; while [ ! -e go ]; do sleep 0.05; done; exit 4"
    busy = shell.spawn("runner", "--task", under_way.id, "--", "sh", "-c", until_told).until("working")
    idle = shell.spawn("runner", "--task", for_runner.id, *SAVE_STDIN).until("Waiting")
    waiting = shell.spawn("start", "--wait", "--", "cat").until("handoff 1")

    server.kill("serve")
    shell.write("go", "")
    for command in (busy, idle, waiting):
        command.until("does not answer")
    server.serve()
    approve(for_runner, 1)
    text = approve(for_start, 1)["text"]

    done = waiting.wait()
    assert (done.status, done.out, done.err.count("review handoff 1")) == (0, text, 1)
    assert [runner.until("is over").interrupt().status for runner in (busy, idle)] == [0, 0]
    assert [runs_of(under_way), runs_of(for_runner)] == [[FAILED], [FAILED]]


def test_a_task_made_in_another_repository_is_passed_over(shell):
    foreign = shell.begin("Delete the old files.", repository="0" * 40)
    shell.commit(readme="A first commit.")
    own = shell.ok("new", "Mend the export.").strip()

    done = shell("runner", "--once", "--", "true")
    assert f"Passed over {foreign.id}: it was made in another repository." in done.err
    assert (f"Starting {own}" in done.err, runs_of(foreign)) == (True, [])

    shell.ok("runner", "--once", "--anywhere", "--", "true")
    assert runs_of(foreign) == [("ended", "true exited with status 0.")]
