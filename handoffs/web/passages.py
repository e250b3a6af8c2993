"""A quote inside its document, and beside it the same passage of a newer version."""

from collections.abc import Sequence
from dataclasses import dataclass

from handoffs.models import Record
from handoffs.reads import sources
from handoffs.reads.sources import Excerpt
from handoffs.rules.changes import Mark, word_marks


@dataclass(frozen=True)
class Passages:
    cited: Excerpt | None
    newer: Excerpt | None
    latest: Record
    replaced: bool  # the document has a later version than the one cited
    differs: bool  # that version no longer says what the claim does, so nobody can confirm it

    @property
    def marks(self) -> list[tuple[Mark, str]]:
        """Line breaks fall differently in each version, and are no change."""
        old, new = (" ".join(excerpt.quote.split()) if excerpt else "" for excerpt in (self.cited, self.newer))
        return word_marks(old, new) if old and new else []

    @property
    def unchanged(self) -> bool:
        return bool(self.newer and self.newer.exact and self.cited)


def passages_of(claim: Record, versions: Sequence[Record] = ()) -> Passages | None:
    """A page with many claims passes each one's `versions`, newest first, to spare the queries."""
    if not claim.fields.get("source"):
        return None
    versions = versions or list(sources.versions_of(claim.task, claim.fields["source"]))
    cited, newer = sources.cited_excerpt(claim, versions), sources.newer_excerpt(claim, versions)
    latest = versions[0]
    replaced = latest.fields["version"] != claim.fields["version"]
    checkable = replaced and bool(claim.fields.get("quote")) and not latest.fields.get("scanned")
    return Passages(cited, newer, latest, replaced, differs=checkable and not sources.still_says(claim, newer))
