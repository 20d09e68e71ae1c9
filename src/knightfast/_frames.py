"""What polars and DuckDB need of `batch`: nulls for nulls, and errors without a row number."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from knightfast.batch import position_distance

Codes: TypeAlias = NDArray[np.int8]
Question: TypeAlias = Callable[..., Codes]
"""A function of `batch` that gives one array."""

NULL = np.iinfo(np.int8).min
"""The code of a row that holds a null. Like the others, it is negative."""

_OPTIONAL = ("moves", "knight", "side")  # in these, a null means "not given"


def position_moves(**arguments: Any) -> Codes:
    """Return `position_distance` without the knights."""
    return position_distance(**arguments).distance


def answer(question: Question, columns: Mapping[str, Any], values: Mapping[str, Any]) -> Codes:
    """Ask about columns of polars or Arrow, which are of one length, and about single values."""
    nulls = [
        each.is_null()
        for name, each in columns.items()
        if name not in _OPTIONAL and _has_nulls(each)
    ]
    if not nulls:
        return _ask(question, **columns, **values)
    known = ~np.logical_or.reduce([np.asarray(each) for each in nulls])
    found = _ask(question, **{name: each.filter(known) for name, each in columns.items()}, **values)
    codes = np.full((len(known), *found.shape[1:]), NULL, np.int8)
    codes[known] = found
    return codes


def _has_nulls(column: Any) -> bool:
    count = column.null_count
    return bool(count() if callable(count) else count)


def _ask(question: Question, **arguments: Any) -> Codes:
    try:
        return question(**arguments)
    except (TypeError, ValueError) as error:
        # These engines call with a chunk at a time, so the number is not that of the user's row.
        error.args = (re.sub(r"^row \d+: ", "", str(error)),)
        raise
