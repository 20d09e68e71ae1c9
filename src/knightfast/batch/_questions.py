"""The questions about squares and masks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightfast._native import look_up, routes
from knightfast._squares import LIGHT_SQUARES, NAMES
from knightfast.batch._forms import COUNT, DISTANCE, MAP, PATH, ColumnLike, Errors, form

_ROUTE = {"start": "square", "end": "square", "blocked": "mask"}
_DISTANCE, _COUNT, _PATH = (form(result, **_ROUTE) for result in (DISTANCE, COUNT, PATH))
_MASK_DISTANCE = form(DISTANCE, starts="mask", ends="mask", blocked="mask")
_MAP = form(MAP, start="square", blocked="mask")
_FLAG, _FLAG_OR_CODE = form(np.array(False), square="square"), form(DISTANCE, square="square")
_NAME = form(np.array("", "U2"), square="square or negative")

_IS_LIGHT = bytes(LIGHT_SQUARES >> square & 1 for square in range(65))
_NAMES_OR_BLANK = np.array([*NAMES, ""]).tobytes()


def distance(
    start: ColumnLike,
    end: ColumnLike,
    *,
    blocked: ColumnLike = 0,
    open_end: bool = False,
    out: NDArray[np.int8] | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.int8]:
    """Return the fewest moves for each row, or UNREACHABLE.

    Each element is one question, and columns broadcast. A bad element raises, naming its row, or
    with errors="coerce" gives INVALID. `workers` is a number of threads, or -1 for every core.
    """
    return routes("distance", _DISTANCE, (start, end, blocked), open_end, out, errors, workers)


def mask_distance(
    starts: ColumnLike,
    ends: ColumnLike,
    *,
    blocked: ColumnLike = 0,
    open_end: bool = False,
    out: NDArray[np.int8] | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.int8]:
    """Return the fewest moves from any square of one mask to any of another; see `distance`."""
    values = starts, ends, blocked
    return routes("mask_distance", _MASK_DISTANCE, values, open_end, out, errors, workers)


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
    return routes("count_paths", _COUNT, (start, end, blocked), open_end, out, errors, workers)


def distance_map(
    start: ColumnLike,
    *,
    blocked: ColumnLike = 0,
    open_end: bool = False,
    out: NDArray[np.int8] | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.int8]:
    """Return the distances to all 64 squares, along a new last axis; see `distance`."""
    return routes("distance_map", _MAP, (start, blocked), open_end, out, errors, workers)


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
    return routes("path", _PATH, (start, end, blocked), open_end, out, errors, workers)


def is_light(
    square: ColumnLike,
    *,
    out: NDArray[Any] | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[Any]:
    """Return whether each square is light: as bools, or with errors="coerce" as 1, 0 or INVALID."""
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
