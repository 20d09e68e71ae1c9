"""The questions about squares and masks."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from knightfast._native import look_up, routes
from knightfast._squares import LIGHT_SQUARES, NAMES
from knightfast.batch._forms import COUNT, DISTANCE, MAP, PATH, ROUTE, ColumnLike, Errors, form

_DISTANCE, _COUNT, _PATH = (form(ROUTE, result) for result in (DISTANCE, COUNT, PATH))
_MASK_DISTANCE = form({"starts": "mask", "ends": "mask", "blocked": "blocked"}, DISTANCE)
_MAP = form({"start": "square", "blocked": "blocked"}, MAP)
_FLAG = form({"square": "square"}, np.array(False))
_FLAG_OR_CODE = form({"square": "square"}, DISTANCE.copy())  # a copy is no distance
_NAME = form({"square": "square or negative"}, np.array("", "U2"))

_IS_LIGHT = bytes(LIGHT_SQUARES >> square & 1 for square in range(65))
_NAMES_OR_BLANK = np.array([*NAMES, ""]).tobytes()


def distance(
    start: ColumnLike,
    end: ColumnLike,
    *,
    blocked: ColumnLike = 0,
    open_end: bool = False,
    out: NDArray[Any] | None = None,
    dtype: DTypeLike | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[Any]:
    """Return the fewest moves for each row, as float32; NaN where there is no route.

    Each element is one question, and columns broadcast. A bad element raises, naming its row, or
    with errors="coerce" gives NaN. With `dtype=np.int8`, or an `out` of integers, a negative `Code`
    stands in place of NaN. `workers` is a number of threads, or -1 for every core.
    """
    return routes(_DISTANCE, (start, end, blocked), open_end, out, dtype, errors, workers)


def mask_distance(
    starts: ColumnLike,
    ends: ColumnLike,
    *,
    blocked: ColumnLike = 0,
    open_end: bool = False,
    out: NDArray[Any] | None = None,
    dtype: DTypeLike | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[Any]:
    """Return the fewest moves from any square of one mask to any of another; see `distance`."""
    return routes(_MASK_DISTANCE, (starts, ends, blocked), open_end, out, dtype, errors, workers)


def count_paths(
    start: ColumnLike,
    end: ColumnLike,
    *,
    blocked: ColumnLike = 0,
    open_end: bool = False,
    out: NDArray[np.int64] | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.int64]:
    """Return the number of shortest paths for each row; see `distance`."""
    return routes(_COUNT, (start, end, blocked), open_end, out, None, errors, workers)


def distance_map(
    start: ColumnLike,
    *,
    blocked: ColumnLike = 0,
    open_end: bool = False,
    out: NDArray[Any] | None = None,
    dtype: DTypeLike | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[Any]:
    """Return the distances to all 64 squares, along a new last axis; see `distance`."""
    return routes(_MAP, (start, blocked), open_end, out, dtype, errors, workers)


def path(
    start: ColumnLike,
    end: ColumnLike,
    *,
    blocked: ColumnLike = 0,
    open_end: bool = False,
    out: NDArray[np.int8] | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.int8]:
    """Return each row's path along a new last axis of MAX_PATH, padded with -1; see `distance`."""
    return routes(_PATH, (start, end, blocked), open_end, out, None, errors, workers)


def is_light(
    square: ColumnLike,
    *,
    out: NDArray[Any] | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[Any]:
    """Return whether each square is light: bools, or with errors="coerce" 1, 0 or Code.INVALID."""
    result = _FLAG if errors == "raise" else _FLAG_OR_CODE
    return look_up(_IS_LIGHT, result, (square,), out, errors, workers)


def square_name(
    square: ColumnLike,
    *,
    out: NDArray[np.str_] | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.str_]:
    """Return each square's name: "" for a negative one, and with errors="coerce" for a bad one."""
    return look_up(_NAMES_OR_BLANK, _NAME, (square,), out, errors, workers)
