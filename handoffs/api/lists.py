"""Lists as `{items, next}`, paged by a key that only grows, so that a page never skips or repeats a row."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from pydantic import BaseModel, Field

M = TypeVar("M", bound=Model)


class Page(BaseModel):
    limit: int = Field(100, ge=1, le=1000)
    after: int = Field(0, ge=0, le=10**15, description="The `next` of the page before.")


def listing(
    rows: QuerySet[M],
    page: Page,
    show: Callable[[list[M]], Iterable[dict[str, Any]]],
    *,
    key: str = "pk",
    keep: Callable[[M], object] | None = None,
) -> dict[str, Any]:
    later = rows.filter(**{f"{key}__gt": page.after}).order_by(key)
    found = list(islice(filter(keep, later), page.limit + 1) if keep else later[: page.limit + 1])
    shown = found[: page.limit]
    return {"items": list(show(shown)), "next": str(getattr(shown[-1], key)) if len(found) > page.limit else None}
