"""A record in the making, and the headings that it stands under."""

from dataclasses import dataclass

from handoffs.formats.notes.families import Family
from handoffs.formats.notes.headings import split_key


@dataclass(eq=False, slots=True)
class Crumb:
    """One heading of a record's context."""

    text: str
    family: Family | None = None
    shown: bool = False
    short: str | None = None  # An entry's date, which is enough once its whole heading has been shown.
    is_latest_entry: bool = False

    def show(self) -> "Crumb":
        """The form in which the next record shows this heading."""
        was_shown, self.shown = self.shown, True
        return Crumb(self.short, self.family) if was_shown and self.short else self


@dataclass(eq=False, slots=True)
class Draft:
    kind: str
    body: str
    context: tuple[Crumb, ...] = ()
    family: Family | None = None
    done: bool = False
    why: str | None = None
    path: str | None = None
    waiting_on: str | None = None

    def demote(self, label: str) -> None:
        """Keeps the words as a note, with a label that says what they were."""
        self.kind, self.waiting_on = "note", None
        self.context = (*(crumb for crumb in self.context if crumb.text != label), Crumb(label))

    def text(self) -> str:
        if not self.context:
            return self.body
        joint = ":\n" if self.body.startswith(("```", "~~~")) else " › " if split_key(self.body) else ": "
        return " › ".join(crumb.text for crumb in self.context) + joint + self.body
