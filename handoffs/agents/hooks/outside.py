"""Commands with outside effects: recorded as actions before they run, with a receipt only where there is proof."""

from __future__ import annotations

from contextlib import suppress
from hashlib import sha256

from handoffs.agents.hooks import unanswered
from handoffs.agents.hooks.events import Blocked, Event
from handoffs.agents.hooks.line import Down, Line
from handoffs.agents.hooks.results import Result
from handoffs.agents.hooks.steps import fitted
from handoffs.client import Problem
from handoffs.client.actions import action_path, attempt_of
from handoffs.rules.effects import Effect, outcome_of
from handoffs.rules.secrets import mask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from handoffs.client.transport import Json

# The program may ask the person for leave of its own before the command starts.
_TIMEOUT = "30m"
_RECEIPT_OUTPUT = 300
_NEVER_BEGUN = Result("", None, never_ran=True)


def ask_leave(event: Event, line: Line, effects: list[Effect]) -> list[Json]:
    """The actions that were issued. Raises `Blocked` unless every one may go."""
    unanswered.settle(line, only_proved=True)
    issued: list[Json] = []
    refusals = []
    for effect in effects:
        try:
            issued += _leave_for(effect, event, line)
        except Blocked as blocked:
            refusals.append(str(blocked))
        except Down as down:
            advice = "Other work can go on. Try this again later, or ask the person to run `handoffs doctor`."
            refusals.append(f"{down} {effect.verb} has outside effects and must be recorded first. {advice}")
            break
        except Problem as problem:
            refusals.append(_explained(problem, effect))
        if refusals and "approval" not in refusals[-1]:
            break
    if refusals:
        give_receipts(line, issued, _NEVER_BEGUN)
        raise Blocked(" ".join(["Handoffs blocked this, and none of it ran.", *refusals]))
    return issued


def _leave_for(effect: Effect, event: Event, line: Line) -> list[Json]:
    if effect.wrapped:
        _require_not_forbidden(effect, line)
        return []
    deed = fitted(mask(event.command.strip() or f"{event.tool} {event.shown_input}"))
    # An approval belongs to the key, so it covers this very command and no other.
    whole = f"{effect.verb}\n{effect.target}\n{mask(event.shown_input.strip())}"
    key = f"hook-{sha256(whole.encode(errors='replace')).hexdigest()[:12]}"
    known = line.conversation.known_deeds
    fields = {"target": effect.target, "command": deed, "check": effect.check, "timeout": _TIMEOUT}
    again = effect.harmless_twice or key in known
    reply = line.ask(lambda task: task.request_action(effect.verb, key, deed, again=again, **fields))
    if reply["status"] == "awaiting_approval":
        page = line.ask(lambda task: task.page(reply["ref"]))
        raise Blocked(
            f"{effect.verb} needs a person's approval, as {reply['ref']}: {page} Tell the person. "
            "Once it is approved, run exactly this again."
        )
    known += [] if key in known else [key]
    if not reply["go"]:
        raise Blocked(
            f"{reply['ref']} has already done exactly this. Its receipt: {reply['receipt']['text']} "
            "Run it again only if it is meant to happen twice."
        )
    return [{"ref": reply["ref"], "attempt": attempt_of(reply), "effect": vars(effect)}]


def _require_not_forbidden(effect: Effect, line: Line) -> None:
    """`handoffs act` records it under a verb of the agent's choosing, which must not undo a ban."""
    from handoffs.rules.actions import covers

    for permission in line.ask(lambda task: list(task.items("/records", kind="permission", status="current"))):
        if permission["effect"] == "forbid" and covers(permission["verb"], effect.verb):
            raise Blocked(f"{effect.verb} is forbidden by {permission['ref']}, under any name.")


def _explained(problem: Problem, effect: Effect) -> str:
    if problem.code == "outcome_unknown" and "task" not in problem.extra:
        return f"{effect.verb}: {problem.detail} `handoffs reconcile {problem.extra['ref']}` says how."
    return f"{effect.verb}: {problem.detail}"


def give_receipts(line: Line, actions: list[Json], result: Result) -> None:
    for action in actions:
        effect = Effect(action["effect"]["verb"])
        vars(effect).update(action["effect"])
        outcome, path = _outcome(effect, result), action_path(action["ref"])
        seen = {"text": _seen(result), "attempt": action["attempt"]}
        if outcome != "unknown" and _is_taken(line, f"{path}/receipts", seen | {"outcome": outcome}):
            continue
        line.write(f"{path}/unknown", seen)
        line.conversation.untold.append(
            f"Nothing proves how {action['ref']} ({effect.verb}) came out, so it blocks a repeat. "
            f"`handoffs reconcile {action['ref']}` says how to settle it."
        )


def _is_taken(line: Line, path: str, receipt: Json) -> bool:
    """Past its time-out, the server wants a fresh check before it believes a failure."""
    with suppress(Problem):
        line.write(path, receipt, raising=True)
        return True
    return False


def _outcome(effect: Effect, result: Result) -> str:
    if result.never_ran:
        return "failed"
    return "unknown" if result.cut_short else outcome_of(effect, result.exit_code, result.output)


def _seen(result: Result) -> str:
    if result.never_ran:
        return "It was never begun."
    status = "" if result.exit_code is None else f"Exit status {result.exit_code}. "
    output = mask(result.output.strip()[-20 * _RECEIPT_OUTPUT :])[-_RECEIPT_OUTPUT:]
    return f"{status}{output}".strip() or "No exit status and no output."
