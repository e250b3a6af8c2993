"""A task's budget: one cap over all its runs."""

from collections.abc import Mapping
from datetime import timedelta

UNITS = ("steps", "minutes", "tokens", "cost")
# A longer silence is a closed laptop or a lunch, not work.
LONGEST_COUNTED_GAP = timedelta(minutes=5)


def counted_minutes(gap: timedelta) -> float:
    return max(timedelta(0), min(gap, LONGEST_COUNTED_GAP)).total_seconds() / 60


def left(budget: Mapping[str, float], spent: Mapping[str, float]) -> dict[str, float]:
    return {unit: max(0, round(budget[unit] - spent.get(unit, 0), 6)) for unit in UNITS if unit in budget}


def exhausted(budget: Mapping[str, float], spent: Mapping[str, float]) -> list[str]:
    return [unit for unit, amount in left(budget, spent).items() if amount <= 0]


def figure(amount: float) -> str:
    return f"{amount:,.{2 if amount >= 1 else 6}f}".rstrip("0").rstrip(".")


def describe(amounts: Mapping[str, float]) -> str:
    return ", ".join(
        f"a cost of {figure(amounts[unit])}"
        if unit == "cost"
        else f"{figure(amounts[unit])} {unit[:-1] if amounts[unit] == 1 else unit}"
        for unit in UNITS
        if unit in amounts
    )
