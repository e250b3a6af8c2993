"""Gemini fires no event when it has compressed a conversation, so its transcript is watched instead."""

from __future__ import annotations

import os

from handoffs.agents.hooks.events import Event
from handoffs.client.conversations import Conversation

_HISTORY_REPLACED = b'"removeIds":'


def notice(event: Event, conversation: Conversation) -> None:
    if event.program != "gemini":
        return
    try:
        with open(event.text("transcript_path"), "rb") as file:
            if not conversation.transcript_read:
                file.seek(0, os.SEEK_END)
            else:
                file.seek(conversation.transcript_read)
            replaced = sum(_HISTORY_REPLACED in row for row in file)
            conversation.transcript_read = file.tell()
    except (OSError, ValueError):
        return
    if replaced and conversation.run:
        conversation.lose_context()
