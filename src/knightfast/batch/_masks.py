"""A column's masks themselves, for the file command, which adds --blocked to them."""

import numpy as np
from numpy.typing import NDArray

from knightfast.batch._arguments import argument
from knightfast.batch._pieces import Array
from knightfast.batch._results import Result
from knightfast.batch._roles import MASK
from knightfast.batch._runner import run

_RESULTS = [Result(MASK.dtype, invalid=0), Result(np.dtype(bool), invalid=True)]


def read_masks(column: object) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """Return a column's masks, and the flags of its bad rows, whose masks are 0."""

    def copy(masks: Array, out: Array, bad: Array) -> None:
        out[:], bad[:] = masks, False

    masks, bad = run(copy, [argument("blocked", MASK, column)], _RESULTS, "coerce", 1)
    return masks, bad
