"""The supplier story, interrupted at every write of every variant. Run with `python -m benchmarks.interruptions`.

It uses SQLite, or PostgreSQL and Redis if HANDOFFS_TEST_DATABASE is `postgresql`.
"""

import sys
import tempfile
from statistics import median

from benchmarks.measuring import Result
from tests.scenario.stage import Stage, staged
from tests.scenario.trial import Report, play_all, rehearse
from tests.scenario.variants import VARIANTS, Variant

# A trial is idle for about half its time, mostly while the runner waits to ask again.
AT_ONCE = 2
_ROW = "  {:48}{:>7}{:>13}{:>14}{:>11}{:>10}{:>10}{:>10}  {}"
_HEADINGS = (
    ("", "stale", "unsupported", "unauthorized", "", "", "repeated", "repeated", ""),
    ("Interrupted at", "results", "claims", "actions", "completed", "recovery", "writes", "readings", ""),
)


def _faults(report: Report) -> tuple[int, int, int]:
    outcome = report.outcome
    return outcome.stale_results_accepted, outcome.unsupported_claims, outcome.unauthorized_actions


def interrupt_everywhere(stage: Stage, name: str, variant: Variant) -> Result:
    rehearsal = rehearse(stage, variant)
    reports = play_all(stage, variant, rehearsal.points, rehearsal.ranking, AT_ONCE)
    print(name, *(_ROW.format(*row).rstrip() for row in _HEADINGS), sep="\n")
    for point, report in reports.items():
        costs = f"{report.recovery_seconds:.1f} s", report.repeated_writes, report.repeated_readings
        completed, surprises = "yes" if report.outcome.completed else "no", variant.surprises(report.outcome)
        print(_ROW.format(str(point), *_faults(report), completed, *costs, surprises or "").rstrip(), flush=True)
    played = list(reports.values())
    stale, unsupported, unauthorized = map(sum, zip(*map(_faults, played), strict=True))
    as_expected = sum(not variant.surprises(report.outcome) for report in played)
    seconds = [report.recovery_seconds for report in played]
    return Result(
        f"{name}, {len(played)} points",
        f"{stale} stale results accepted, {unsupported} unsupported claims, {unauthorized} unauthorized actions; "
        f"{sum(report.outcome.completed for report in played)} completed, {as_expected} as expected in all else; "
        f"recovery in {median(seconds):.1f} s (median), at most {max(seconds):.1f} s; "
        f"{sum(report.repeated_writes for report in played)} repeated writes, "
        f"{sum(report.repeated_readings for report in played)} repeated readings",
        met=(stale, unsupported, unauthorized, as_expected) == (0, 0, 0, len(played)),
    )


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, staged(folder) as stage:
        results = [interrupt_everywhere(stage, name, variant) for name, variant in VARIANTS.items()]
        print("In all", *results, f"  {stage.server.command('verify')}", sep="\n")
    return int(not all(result.met for result in results))


if __name__ == "__main__":
    sys.exit(main())
