"""A plugin for a Python that lacks some libraries: only the tests that use one are skipped."""

import sys
from importlib.util import find_spec
from types import ModuleType

import pytest

OPTIONAL = ("dask", "duckdb", "matplotlib", "nanoarrow", "numba", "playwright", "polars", "xarray")
MISSING = [name for name in OPTIONAL if find_spec(name) is None]


def reason(name):
    return f"needs {name}, which is not installed for this Python"


class StandIn(ModuleType):
    def __getattr__(self, attribute):
        if attribute.startswith("__") and attribute != "__path__":
            raise AttributeError(attribute)
        pytest.skip(reason(self.__name__), allow_module_level=True)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Let the test files import them. The product must still find them missing."""
    sys.modules.update({name: StandIn(name) for name in MISSING})
    try:
        return (yield)
    finally:
        for name in MISSING:
            del sys.modules[name]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """An import inside a test, an example or another process shows only in what is printed."""
    report = yield
    printed = report.longreprtext + report.capstdout if report.failed else ""
    for name in MISSING:
        if f"No module named '{name}'" in printed or f"({name} is not installed)" in printed:
            report.outcome, report.longrepr = "skipped", (str(item.path), 0, reason(name))
    return report
