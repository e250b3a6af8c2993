"""The four calls of A2A 1.0 that a delegation needs."""

import json
from enum import StrEnum
from typing import Annotated, Any, TypeVar

from pydantic import Field, ValidationError

from handoffs.models import Endpoint
from handoffs.outbound import parts, rpc
from handoffs.outbound.failures import CallFailed
from handoffs.outbound.parts import Part, Wire
from handoffs.rules.secrets import mask, mask_within

# An agent that answers with a message, not a task, does all its work inside this call.
SEND_SECONDS = 60.0
CALL_SECONDS = 15.0
W = TypeVar("W", bound=Wire)
Id = Annotated[str, Field(max_length=1000)]


class State(StrEnum):
    """Any other state means that the work goes on."""

    COMPLETED = "TASK_STATE_COMPLETED"
    FAILED = "TASK_STATE_FAILED"
    REJECTED = "TASK_STATE_REJECTED"
    CANCELED = "TASK_STATE_CANCELED"
    INPUT_REQUIRED = "TASK_STATE_INPUT_REQUIRED"
    AUTH_REQUIRED = "TASK_STATE_AUTH_REQUIRED"


FINAL = frozenset({State.COMPLETED, State.FAILED, State.REJECTED, State.CANCELED})


class Content(Wire):
    """A message or an artifact."""

    message_id: Id = ""
    role: str = ""
    parts: list[Part] | None = None


class TaskStatus(Wire):
    state: str = ""
    message: Content | None = None
    timestamp: Id | None = None


class RemoteTask(Wire):
    id: Annotated[Id, Field(min_length=1)]
    context_id: Id = ""
    status: TaskStatus
    artifacts: list[Content] | None = None
    history: list[Content] | None = None

    @property
    def said(self) -> list[Part]:
        return (self.status.message.parts or []) if self.status.message else []

    @property
    def words(self) -> str:
        """What the agent says of its state: a question, or why it failed."""
        data = [json.dumps(mask_within(part.data), ensure_ascii=False) for part in self.said if part.data is not None]
        return "\n".join([mask(parts.text_of(self.said)), *data]).strip()

    @property
    def result(self) -> dict[str, Any]:
        return parts.result_of([artifact.parts or [] for artifact in self.artifacts or []] or [self.said])


class _Sent(Wire):
    task: RemoteTask | None = None
    message: Content | None = None


class _Listed(Wire):
    tasks: list[RemoteTask] | None = None


def send(endpoint: Endpoint, message: dict[str, Any]) -> RemoteTask | Content:
    params = {
        "message": {"role": "ROLE_USER", **message},
        "configuration": {"returnImmediately": True, "historyLength": 0},
    }
    sent = _read(_Sent, rpc.call(endpoint, "SendMessage", params, SEND_SECONDS))
    if reply := sent.task or sent.message:
        return reply
    raise CallFailed("Its reply holds neither a task nor a message.")


def find(endpoint: Endpoint, context_id: str, message_id: str) -> str:
    """The id of the task that this message began, or nothing, which proves nothing."""
    listed = _read(_Listed, rpc.call(endpoint, "ListTasks", {"contextId": context_id}, CALL_SECONDS)).tasks or []
    for task in listed:
        if any(message.message_id == message_id for message in task.history or []):
            return task.id
    # A server need keep no history, and no other message was given this context.
    ours = [task for task in listed if task.context_id == context_id]
    if len(ours) == 1 and not any(message.role == "ROLE_USER" for message in ours[0].history or []):
        return ours[0].id
    return ""


def get(endpoint: Endpoint, remote_id: str) -> RemoteTask:
    return _about(endpoint, "GetTask", {"id": remote_id, "historyLength": 0})


def cancel(endpoint: Endpoint, remote_id: str) -> RemoteTask:
    return _about(endpoint, "CancelTask", {"id": remote_id})


def _about(endpoint: Endpoint, method: str, params: dict[str, Any]) -> RemoteTask:
    task = _read(RemoteTask, rpc.call(endpoint, method, params, CALL_SECONDS))
    if task.id != params["id"]:
        raise CallFailed("Its reply is about another task.")
    return task


def _read(shape: type[W], result: Any) -> W:
    try:
        return shape.model_validate(result)
    except ValidationError:
        raise CallFailed("Its reply does not follow A2A 1.0.") from None
