from collections.abc import Mapping

_ONE = {"memories": "later memory", "replies": "stored reply", "tasks": "task's settings", "files": "uploaded file"}
_MANY = {
    "memories": "later memories",
    "replies": "stored replies",
    "tasks": "tasks' settings",
    "files": "uploaded files",
}


def tally(erased: Mapping[str, int]) -> str:
    """What a purge reached, in words."""
    return ", ".join(
        f"1 {_ONE.get(name, name.removesuffix('s'))}" if count == 1 else f"{count:,} {_MANY.get(name, name)}"
        for name, count in erased.items()
    )
