"""What the calls take and give. Each result is described by what a bad row gets."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from knightfast._native import INVALID, MAX_PATH, Form, Reasons
from knightfast.batch._columns import adapt

ColumnLike: TypeAlias = Any
"""A NumPy array, list, tuple, or pandas, polars or pyarrow column; or one value for every row."""

Errors: TypeAlias = Literal["raise", "coerce"] | Reasons

DISTANCE = np.array(INVALID, np.int8)
SQUARE = np.array(-1, np.int8)
COUNT = np.array(INVALID, np.int64)
MAP = np.full(64, INVALID, np.int8)
PATH = np.array([INVALID] + [-1] * (MAX_PATH - 1), np.int8)


def form(*results: NDArray[Any], **roles: str) -> Form:
    """Return the form of a call with these results, and these arguments in this order."""
    return Form(roles, list(results), adapt)
