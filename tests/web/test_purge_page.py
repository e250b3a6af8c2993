from tests.support.database import ledger_problems, unchanged
from tests.support.pages import Visitor, words
from tests.support.secrets import tables_holding

MISSED = "wombat7x<Tide>"


def test_an_admin_sees_where_it_is_and_then_confirms(task):
    task.agent.start().step(output=f"Signed in with {MISSED}.")
    ada, url = Visitor("ada"), f"/tasks/{task.id}/purge/"

    with unchanged():
        assert "It is in 1 event 1 step" in words(ada.post(url, {"text": MISSED}))
        assert "Nothing that can be erased holds this text." in words(ada.post(url, {"text": "in no text at all"}))
        assert "Give at least 8 characters" in words(ada.post(url, {"text": "pin"}))
    ada.post(url, {"text": MISSED, "confirmed": "1"})

    assert "Signed in with [purged]." in ada.read(f"/tasks/{task.id}/steps/1.1/")
    assert (tables_holding("wombat"), ledger_problems()) == (set(), [])


def test_nobody_else_is_offered_it_or_may_use_it(task, rita):
    history, url = f"/tasks/{task.id}/?tab=history", f"/tasks/{task.id}/purge/"

    assert [url in visitor.get(history).text for visitor in (Visitor("ada"), rita)] == [True, False]
    assert rita.post(url, {"text": MISSED, "confirmed": "1"}).status_code == 403


def test_the_ledger_leads_an_admin_there_and_nobody_else(task):
    link = f'href="/tasks/{task.id}/purge/"'

    assert [link in Visitor(name).get(f"/tasks/{task.id}/ledger/").text for name in ("ada", "lee")] == [True, False]


def test_someone_without_the_role_is_told_so_and_led_back_to_the_task(task):
    page = Visitor("lee").get(f"/tasks/{task.id}/purge/")

    assert "This page needs another role Only the admin role can purge a secret. Ask someone who holds it." in words(
        page
    )
    assert f'<a href="/tasks/{task.id}/">Go to the task</a>' in page.text
