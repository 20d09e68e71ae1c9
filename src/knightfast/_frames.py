"""What polars and DuckDB need of `batch`: nulls for nulls, and errors without a row number."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import knightfast.batch as batch

Codes: TypeAlias = NDArray[np.int8]
Question: TypeAlias = Callable[..., Any]
"""A function of `batch` that gives one array of int8."""

NULL = np.iinfo(np.int8).min
"""The code of a row that holds a null. Like the others, it is negative."""

_OPTIONAL = ("blocked", "moves", "knight", "side")  # in these, a null means "not given"

moves = partial(batch.distance, dtype=np.int8)


def position_moves(**arguments: Any) -> Any:
    return batch.position_distance(**arguments, dtype=np.int8).distance


def answer(question: Question, columns: Mapping[str, Any], values: Mapping[str, Any]) -> Codes:
    """Ask about columns of polars or Arrow, which are of one length, and about single values."""
    needed = (each for name, each in columns.items() if name not in _OPTIONAL)
    nulls = [np.asarray(each.is_null()) for each in needed if _has_nulls(each)]
    known = ~np.logical_or.reduce(nulls)
    asked = {name: each.filter(known) for name, each in columns.items()} if nulls else columns
    try:
        found: Codes = question(**asked, **values)
    except (batch.RowError, batch.RowTypeError) as error:
        # These engines call with a chunk at a time, so the number is not that of the user's row.
        raise type(error)(error.reason, None, error.argument) from None
    if not nulls:
        return found
    codes = np.full((len(known), *found.shape[1:]), NULL, np.int8)
    codes[known] = found
    return codes


def _has_nulls(column: Any) -> bool:
    count = column.null_count
    return bool(count() if callable(count) else count)
