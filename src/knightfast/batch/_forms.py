"""What the calls take and give. Each result is described by what a bad row gets."""

from enum import IntEnum
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

import knightfast._native as native
from knightfast.batch._columns import adapt

ColumnLike: TypeAlias = Any
"""A NumPy array, list, tuple, or pandas, polars or pyarrow column; or one value for every row."""

Errors: TypeAlias = Literal["raise", "coerce"]


class Code(IntEnum):
    """Why a row has no distance, in a result of integers."""

    UNREACHABLE = native.UNREACHABLE
    INVALID = native.INVALID
    NO_KNIGHT = native.NO_KNIGHT
    NO_TARGET = native.NO_TARGET


DISTANCE = np.array(Code.INVALID, np.int8)
SQUARE = np.array(-1, np.int8)
COUNT = np.array(Code.INVALID, np.int64)
MAP = np.full(64, Code.INVALID, np.int8)
PATH = np.array([Code.INVALID] + [-1] * (native.MAX_PATH - 1), np.int8)

ROUTE = {"start": "square", "end": "square", "blocked": "blocked"}
POSITION = {
    "fens": "position",
    "moves": "moves",
    "target": "target",
    "knight": "square or blank",
    "side": "side",
}


def form(roles: dict[str, str], *results: NDArray[Any] | None) -> native.Form:
    """Return the form of a call with these arguments in this order, and these results."""
    gives_distances = any(result is DISTANCE or result is MAP for result in results)
    return native.Form(list(roles.items()), results, gives_distances, adapt)
