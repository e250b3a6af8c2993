"""A pytest plugin: spares CPython needless work in the tests' own process."""

import gc
import sys

import pytest

from handoffs.loading import Loading

# With Django loaded, the default has the collector walk the same few hundred thousand objects again and again.
gc.set_threshold(50_000, 20, 100)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    others = config.pluginmanager.subset_hook_caller("pytest_cmdline_main", [sys.modules[__name__]])
    return others(config=config)


# CPython keeps frames in blocks of 16 kB, which it maps and unmaps as calls cross from one to the next. Under pytest,
# Django's loops sit on such an edge. This frame gets a block of 1 MB, and leaves half of it to the tests.
pytest_cmdline_main.__code__ = pytest_cmdline_main.__code__.replace(co_stacksize=2**16)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    with Loading():
        return (yield)
