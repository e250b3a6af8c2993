from tests.support.pages import Visitor, words


def test_a_hit_is_marked_and_leads_to_its_record_or_step(task, rita):
    run = task.agent.start()
    run.do("close", run.add("note", "<b>Job-42</b> failed."))
    run.post("/steps", [{"tool": "Bash", "input": text, "output": "<i>x", "exit_code": 3} for text in ("ls", "job-42")])
    assert f'action="/tasks/{task.id}/search/"' in rita.get(f"/tasks/{task.id}/").text

    page = rita.get(f"/tasks/{task.id}/search/?q=job-42")
    assert "2 matches for “job-42” Note M1 closed <b>Job-42</b> failed." in words(page)
    assert "&lt;b&gt;<mark>Job-42</mark>&lt;/b&gt;" in page.text
    for path in ("records/M1/", "steps/1.2/#:~:text=job%2D42"):
        assert f'href="/tasks/{task.id}/{path}"' in page.text
    step = rita.read(f"/tasks/{task.id}/steps/1.2/")
    assert "Run 1, step 2 exit 3" in step
    assert step.endswith("Input job-42 Output <i>x The step before Bash ls")
    for path in ("search/?q=job", "steps/1.2/"):
        assert Visitor("otto").get(f"/tasks/{task.id}/{path}").status_code == 404


def test_the_page_says_what_to_do_with_no_words_no_match_or_no_more(task, rita):
    task.agent.start().step(30)
    said = {
        "q=+": "Search everything that happened in this task",
        "q=%00%22%3Cb": 'Nothing matches “\\u0000"<b”',
        "q=a.py&page=x": "Matches 1 to 25",
        "q=a.py&page=2": "Matches 26 to 30",
        "q=a.py&page=3": "There are no more matches",
    }
    for query, text in said.items():
        assert text in rita.read(f"/tasks/{task.id}/search/?{query}")


def test_many_hits_take_no_more_queries_than_one(task, rita):
    run = task.agent.start()
    run.step()
    url = f"/tasks/{task.id}/search/?q=a.py"
    one = rita.queries(url)
    # All different, since a stall would give the top bar something to count.
    run.post("/steps", [{"tool": "shell", "input": f"ls {n}", "output": f"{n} a.py"} for n in range(20)])
    assert rita.read(url).count("Run 1, step") == 21
    assert rita.queries(url) == one


def test_a_replaced_record_is_called_what_the_other_pages_call_it(task, rita):
    task.agent.add("note", "Job 43 failed.", supersedes=task.agent.add("note", "Job 42 failed."))

    assert "Note M1 replaced" in rita.read(f"/tasks/{task.id}/search/?q=42")
