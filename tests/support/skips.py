"""A pytest plugin: gives each reason for skipping once, and in CI turns every skip into a failure."""

import os
from collections import Counter

import pytest


def _reason(report):
    return report.longrepr[2].removeprefix("Skipped: ")


def _forbid_skip_in_ci(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"In CI nothing may be skipped: {_reason(report)}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _forbid_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _forbid_skip_in_ci((yield))


def pytest_terminal_summary(terminalreporter):
    for reason, count in Counter(map(_reason, terminalreporter.stats.get("skipped", []))).items():
        terminalreporter.write_line(f"Skipped {count}: {reason}", yellow=True)
