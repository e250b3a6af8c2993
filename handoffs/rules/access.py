"""Who may do what. Pages, routes and jobs all ask here."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    AGENT = "agent"
    REVIEWER = "reviewer"
    BUYER = "buyer"
    LEAD = "lead"
    ADMIN = "admin"


PEOPLE = (Role.REVIEWER, Role.BUYER, Role.LEAD, Role.ADMIN)


def in_words(roles: Collection[str], joined_by: str = "and") -> str:
    *first, last = (role.value for role in Role if role in roles)
    return f"{', '.join(first)} {joined_by} {last}" if first else last


@dataclass(frozen=True)
class Right:
    deed: str
    roles: tuple[Role, ...]

    def held_by(self, roles: Collection[str]) -> bool:
        return any(role in roles for role in self.roles)

    def denial(self, *, to_token: bool = False) -> str:
        if self.roles == PEOPLE:
            return f"Only a person can {self.deed}. Ask one to do it on the task's page."
        otherwise = ", or use a token that does" if to_token else ""
        return f"Only the {in_words(self.roles, 'or')} role can {self.deed}. Ask someone who holds it{otherwise}."


WRITE = Right("write to this task", (Role.AGENT, *PEOPLE))
RUN = Right("start and end runs", (Role.AGENT,))
CREATE = Right("create a task", (Role.AGENT, Role.BUYER, Role.ADMIN))
FINISH = Right("finish a task", (Role.AGENT, Role.BUYER, Role.ADMIN))
STOP = Right("stop a task", PEOPLE)
RENAME = Right("rename a task", PEOPLE)
PIN = Right("pin a record", PEOPLE)
CORRECT = Right("reword or reclassify a record", PEOPLE)
RESUME = Right("resume a task", (Role.BUYER, Role.ADMIN))
ANSWER = Right("answer a question", (Role.BUYER, Role.ADMIN))
REVISE = Right("change requirements, permissions or the budget", (Role.BUYER, Role.ADMIN))
CONSTRAIN = Right("add a constraint or confirm a proposal", (Role.REVIEWER, Role.BUYER, Role.ADMIN))
REVIEW = Right("approve or send back a handoff", (Role.REVIEWER, Role.ADMIN))
FORCE = Right("end another's run with a handoff", (Role.LEAD, Role.ADMIN))
SET_POLICY = Right("set the review policy or the handover's size", (Role.LEAD, Role.ADMIN))
SET_STALL_RULES = Right("set a project's stall thresholds and policy", (Role.LEAD, Role.ADMIN))
ASSIGN = Right("name a task's owner or reviewer", (Role.BUYER, Role.LEAD, Role.ADMIN))
EXPORT = Right("export a task or a list", (Role.LEAD, Role.ADMIN))
RUN_TRIALS = Right("run a trial", (Role.LEAD, Role.ADMIN))
DISMISS = Right("dismiss a stall", PEOPLE)
MESSAGE = Right("send a message to a task", PEOPLE)
VOUCH = Right("confirm a claim", PEOPLE)
ATTEST = Right("correct or attest a cell of the comparison", (Role.BUYER, Role.ADMIN))
ACCEPT = Right("accept a result", (Role.BUYER, Role.ADMIN))
SET_STANDING_RULES = Right("set a project's standing rules", (Role.ADMIN,))
ACT = Right("ask to act", (Role.AGENT,))
ALLOW = Right("approve or decline an action", (Role.BUYER, Role.ADMIN))
SETTLE = Right("say how an action came out", (Role.REVIEWER, Role.ADMIN))
DELEGATE = Right("delegate work", (Role.AGENT,))
TAKE = Right("take delegated work", (Role.AGENT,))
COMPLETE = Right("complete delegated work", (Role.AGENT, Role.BUYER, Role.ADMIN))
TAKE_SNAPSHOT = Right("store a snapshot", (Role.AGENT,))
DEFINE_TYPES = Right("define a record type", (Role.ADMIN,))
SET_RETENTION = Right("set how long steps are kept", (Role.ADMIN,))
PURGE = Right("purge a secret", (Role.ADMIN,))
HOLD_TOKENS = Right("create a token", PEOPLE)
MANAGE_TOKENS = Right("create or revoke a token that is not their own", (Role.ADMIN,))
MANAGE_MEMBERS = Right("invite, change or remove a member", (Role.ADMIN,))
SEE_SETTING_CHANGES = Right("see who changed the project's settings", (Role.ADMIN,))
CREATE_PROJECT = Right("create a project", (Role.ADMIN,))
REGISTER_ENDPOINTS = Right("register an endpoint", (Role.ADMIN,))
SET_NOTIFICATIONS = Right("change or test a project's notifications", (Role.ADMIN,))
