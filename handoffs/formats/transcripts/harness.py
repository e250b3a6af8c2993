"""Benchmark harnesses wrap the task in pages of their own instructions."""

_WRAPPINGS = (
    ("\nTask Description:\n", "\nCurrent terminal state:"),
    ("\nISSUE:\n", "\nINSTRUCTIONS:\n"),
    ("<pr_description>\n", "\n</pr_description>"),
)


def task_in(text: str) -> str:
    for opening, closing in _WRAPPINGS:
        if task := text.partition(opening)[2].rpartition(closing)[0].strip():
            return task
    return text
