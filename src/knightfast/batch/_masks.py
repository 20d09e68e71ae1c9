"""A column's squares or masks themselves, for callers that ask several questions of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightfast._native import Reasons, look_up
from knightfast.batch._forms import Errors, form


def read_column(column: object, name: str, role: str, errors: Errors) -> NDArray[Any]:
    """Return the values of a column whose role is "square" or "mask"; 0 in a bad row."""
    zero = np.zeros((), np.uint64 if role == "mask" else np.uint8)
    return look_up(None, form(zero, **{name: role}), (column,), None, errors, 1)


def read_masks(column: object) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """Return a column's masks, and the flags of its bad rows."""
    reasons = Reasons()
    masks = read_column(column, "blocked", "mask", reasons)
    is_bad = np.zeros(masks.shape, bool)
    is_bad.flat[np.frombuffer(reasons.rows, np.int64)] = True
    return masks, is_bad
