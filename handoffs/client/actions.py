"""Asking for leave to act, when the reply that gives it can be lost."""

from __future__ import annotations

from handoffs.client.errors import Problem
from handoffs.client.routes import Routes, new_key, segment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handoffs.client.transport import Json

_MOST_LOST_REPLIES = 3
_NEVER_BEGUN = {"outcome": "failed", "text": "It was never begun: the reply that gave leave to act was lost."}


def action_path(ref: str) -> str:
    return f"/actions/{segment(ref.upper())}"


def attempt_of(issued: Json) -> int:
    return int(issued.get("attempt", 1))


def is_unsettled(action: Json) -> bool:
    return action["status"] in ("issued", "unknown") or (action["status"] == "confirmed" and "problem" in action)


class Asking:
    """Keeps one idempotency key until it is answered, so `ask` may be called again after any problem."""

    def __init__(self, task: Routes, action: dict[str, object]) -> None:
        self._task, self._action, self._key = task, action, new_key()

    def ask(self) -> Json:
        for _ in range(_MOST_LOST_REPLIES):
            reply = self._task.post("/actions", self._action, key=self._key)
            # Only a replay is issued with no `go`, and only we hold the key, so nobody has acted on it.
            lost = reply["status"] == "issued" and not reply["go"]
            if lost:
                self._give_back(reply["ref"], attempt_of(reply))
            self._key = new_key()
            if not lost:
                return reply
        raise Problem("unreachable", "The server's replies keep getting lost, so nothing was done. Ask again later.")

    def _give_back(self, ref: str, attempt: int) -> None:
        try:
            self._task.post(f"{action_path(ref)}/receipts", _NEVER_BEGUN | {"attempt": attempt}, key=self._key)
        except Problem as problem:
            problem.detail = f"{ref} was issued but never begun, and that could not be saved. {problem.detail}"
            raise
