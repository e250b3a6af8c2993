"""Compares two states of a git workspace: each a commit, and a digest of the uncommitted changes."""

from collections.abc import Mapping
from typing import Any


def state_of(workspace: Mapping[str, Any] | None) -> str:
    """Empty when nothing is known, and an unknown state matches no other."""
    if not workspace or not (workspace.get("commit") or workspace.get("digest")):
        return ""
    return f"{workspace.get('commit') or ''}:{workspace.get('digest') or ''}"


def difference(saved: Mapping[str, Any], present: Mapping[str, Any]) -> str:
    if not state_of(saved) or state_of(saved) == state_of(present):
        return ""
    was, now = saved.get("commit") or "", present.get("commit") or ""
    if not state_of(present):
        return "this folder is not a git repository"
    if was != now:
        return f"it was at commit {was[:12] or 'none'} and is now at {now[:12] or 'none'}"
    return "the uncommitted changes are not the same"
