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
    """A library, and all that a test file makes from it. To use one in a test skips the test."""

    is_collecting = True

    def __call__(self, *arguments, **keywords):
        if not StandIn.is_collecting:
            pytest.skip(reason(self.__name__))
        return self

    __getitem__ = __or__ = __ror__ = __sub__ = __call__
    __iter__ = None

    def __getattr__(self, attribute):
        if attribute == "__path__":  # a submodule is being imported
            pytest.skip(reason(self.__name__), allow_module_level=True)
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        return self()

    def __repr__(self):
        return f"({self.__name__} is not installed)"


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Let the test files import them. The product must still find them missing."""
    sys.modules.update({name: StandIn(name) for name in MISSING})
    try:
        return (yield)
    finally:
        StandIn.is_collecting = False
        for name in MISSING:
            del sys.modules[name]
            sys.modules.pop(f"knightfast.{name}", None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """A stand-in as a parameter, or an import in a test or another process, shows as a failure."""
    report = yield
    printed = report.longreprtext + report.capstdout if report.failed else ""
    for name in MISSING:
        if f"No module named '{name}'" in printed or f"({name} is not installed)" in printed:
            report.outcome, report.longrepr = "skipped", (str(item.path), 0, reason(name))
    return report
