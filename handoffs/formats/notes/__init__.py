"""The reader of handoff notes."""

from handoffs.formats.notes.reader import MAX_NOTE_BYTES, Note, read_note

__all__ = ["MAX_NOTE_BYTES", "Note", "read_note"]
