"""The kinds of result, and the codes that stand in them where there is no answer."""

from typing import Any, NamedTuple

import numpy as np

from knightfast._kernels.compiled import MAX_PATH

UNREACHABLE = -1
INVALID = -2


class Result(NamedTuple):
    """What a question gives for each row."""

    dtype: np.dtype[Any]
    invalid: object  # what a bad row gets
    row_shape: tuple[int, ...] = ()


DISTANCE = Result(np.dtype(np.int8), INVALID)
SQUARE = Result(np.dtype(np.int8), -1)
COUNT = Result(np.dtype(np.int64), INVALID)
MAP = Result(np.dtype(np.int8), INVALID, (64,))
PATH = Result(np.dtype(np.int8), [INVALID] + [-1] * (MAX_PATH - 1), (MAX_PATH,))
FLAG = Result(np.dtype(bool), None)  # has no room for a code
FLAG_OR_CODE = Result(np.dtype(np.int8), INVALID)
NAME = Result(np.dtype("U2"), "")
