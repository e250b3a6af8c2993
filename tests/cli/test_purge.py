MISSED = "wombat7xTide"


def test_purge_reads_the_secret_from_a_pipe_and_never_from_its_arguments(shell):
    task = shell.begin()
    task.add("note", f"Sign in with {MISSED}.")
    piped = {"stdin": f"{MISSED}\r\n".encode(), **shell.as_person}

    refused = shell("purge", MISSED, **shell.as_person)
    assert (refused.status, MISSED in refused.err) == (2, False)
    assert shell.ok("purge", "--dry-run", **piped) == "It is in 1 event, 1 record."
    assert shell.ok("purge", **piped).startswith("Erased from 1 event, 1 record.")
    assert task.get("/records/M1")["text"] == "Sign in with [purged]."
