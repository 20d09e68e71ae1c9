"""The questions about squares and masks."""

from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from knightfast._errors import parse_flag, refusal
from knightfast._kernels.choice import chosen
from knightfast._squares import NAMES, NUMBERS
from knightfast._squares import is_light as square_is_light
from knightfast.batch import _results, _roles
from knightfast.batch._arguments import Argument, Constant, argument
from knightfast.batch._pieces import Array
from knightfast.batch._runner import Errors, parse_options, run
from knightfast.batch._short_cut import few_plain_rows

ColumnLike: TypeAlias = Any
"""A NumPy array, list, tuple, or pandas, polars or pyarrow column; or one value for every row."""

_ROUTE_RESULTS = {
    "distance": _results.DISTANCE,
    "count_paths": _results.COUNT,
    "path": _results.PATH,
}
_IS_LIGHT = np.array([square_is_light(square) for square in range(64)])
_NAMES_OR_BLANK = np.array([*NAMES, ""])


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
    return _routes("distance", start, end, blocked, open_end, out, errors, workers)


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
    compute = partial(chosen().mask_distance, parse_flag(open_end, "open_end"))
    arguments = [
        argument("starts", _roles.MASK, starts),
        argument("ends", _roles.MASK, ends),
        _blockers(blocked),
    ]
    return run(compute, arguments, [_results.DISTANCE], errors, workers, out)[0]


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
    return _routes("count_paths", start, end, blocked, open_end, out, errors, workers)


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
    compute = partial(chosen().distance_map, parse_flag(open_end, "open_end"))
    arguments = [argument("start", _roles.SQUARE, start), _blockers(blocked)]
    return run(compute, arguments, [_results.MAP], errors, workers, out)[0]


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
    return _routes("path", start, end, blocked, open_end, out, errors, workers)


def is_light(
    square: ColumnLike, *, out: Array | None = None, errors: Errors = "raise", workers: int = 1
) -> NDArray[Any]:
    """Return whether each square is light: as bools, or with errors="coerce" as 1, 0 or INVALID."""
    result = _results.FLAG_OR_CODE if errors == "coerce" else _results.FLAG
    compute = partial(_look_up, _IS_LIGHT.astype(result.dtype))
    return run(
        compute, [argument("square", _roles.SQUARE, square)], [result], errors, workers, out
    )[0]


def square_name(
    square: ColumnLike,
    *,
    out: NDArray[np.str_] | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.str_]:
    """Return each square's name: "" for a negative one, and with errors="coerce" for a bad one."""
    arguments = [argument("square", _roles.SQUARE_OR_NEGATIVE, square)]
    compute = partial(_look_up, _NAMES_OR_BLANK)
    return run(compute, arguments, [_results.NAME], errors, workers, out)[0]


def _look_up(table: Array, squares: Array, out: Array) -> None:
    table.take(squares, out=out, mode="clip")


def _routes(
    question: str,
    start: ColumnLike,
    end: ColumnLike,
    blocked: ColumnLike,
    open_end: object,
    out: object,
    errors: object,
    workers: object,
) -> Array:
    """Answer a question about routes between two squares by the kernel's method of that name."""
    kernel, result = chosen(), _ROUTE_RESULTS[question]
    compute = partial(getattr(kernel, question), parse_flag(open_end, "open_end"))
    if out is None and (columns := few_plain_rows(start, end, blocked)) is not None:
        parse_options(errors, workers)
        answers = np.empty(columns[0].shape + result.row_shape, result.dtype)
        compute(*columns, answers)
        return answers

    arguments = [argument("start", _roles.SQUARE, start), argument("end", _roles.SQUARE, end)]
    blockers = _blockers(blocked)
    if question == "distance" and isinstance(blockers, Constant) and blockers.value == 0:
        return run(kernel.empty_distance, arguments, [result], errors, workers, out)[0]
    return run(compute, [*arguments, blockers], [result], errors, workers, out)[0]


def _blockers(blocked: ColumnLike) -> Argument:
    if isinstance(blocked, list | tuple) and _holds_only_single_names(blocked):
        advice = (
            "it could mean either, so write kf.mask([...]) to block these squares in every row, "
            "or give each row a set of its own"
        )
        raise ValueError(refusal("blocked", "a column of masks or one mask", blocked, advice))
    return argument("blocked", _roles.MASK, blocked)


def _holds_only_single_names(value: object) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(map(_holds_only_single_names, value))
    return isinstance(value, str) and value.strip().lower() in NUMBERS
