"""The parts of a grid that take arrays. Importing this loads NumPy."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightfast._errors import is_array, refusal
from knightfast._grid.arguments import Point, check_searchable, holds, no_blockers, parse_point
from knightfast._native import GridRoutes, grid_empty_distances

_CHUNK = 1 << 16


def _as_array(value: Any, argument: str) -> NDArray[Any]:
    if np.ma.isMaskedArray(value) and np.ma.is_masked(value):
        raise ValueError(f"{argument} must have no masked values")
    try:
        array = np.asarray(value)
        is_column_of_pairs = array.dtype == object and array.ndim == 1
        return np.array(array.tolist()) if is_column_of_pairs else array
    except ValueError:
        raise ValueError(refusal(argument, "rows of equal length", value)) from None


def _parse_points(value: Any, argument: str, size: Point) -> NDArray[Any]:
    """Return integers whose last axis is (x, y), all on the board."""
    points = _as_array(value, argument)
    if points.shape in ((0,), (0, 2)):
        return np.empty((0, 2), np.int64)
    if points.ndim == 0:
        raise TypeError(refusal(argument, "a square (x, y), or a list or array of them", value))
    if points.shape[-1] != 2:
        raise ValueError(refusal(argument, "squares (x, y), of shape (n, 2)", points.shape))
    each = f"each square of {argument}"
    if points.dtype.kind not in "iu":  # NumPy makes floats or objects of very large integers too
        items = points if is_array(value) else np.asarray(value, object)
        squares = [parse_point(item.tolist(), each, size) for item in items.reshape(-1, 2)]
        return np.array(squares, np.int64).reshape(points.shape)
    x, y = points[..., 0], points[..., 1]
    if x.size and not all(holds(size, int(pick(x)), int(pick(y))) for pick in (np.min, np.max)):
        for row in (x.argmin(), x.argmax(), y.argmin(), y.argmax()):  # slower, but can quote it
            parse_point([x.flat[row], y.flat[row]], each, size)
    return points


def pack_array(blocked: Any, size: Point) -> Any:
    """Return the bits of an array of bools or of squares, or None if it blocks nothing."""
    array = _as_array(blocked, "blocked")
    if array.dtype == bool:
        if array.shape != size[::-1]:
            check_searchable(size, "blocked")
            rule = f"indexed [y, x], so of shape {size[::-1]}"
            raise ValueError(refusal("a bool array for blocked", rule, array.shape))
        if not array.any():
            return None
        check_searchable(size, "blocked")
        return np.ascontiguousarray(np.packbits(array, axis=1, bitorder="little"))
    if array.shape == size[::-1] and size[0] != 2:
        advice = "to block where it is not 0, pass blocked != 0"
        raise TypeError(refusal("a map for blocked", "of bools", array.dtype.name, advice))
    if not array.size:
        return None
    packed = np.frombuffer(no_blockers(size), np.uint8).reshape(size[1], -1)
    x, y = _parse_points(array, "blocked", size).reshape(-1, 2).T
    np.bitwise_or.at(packed, (y, x // 8), np.uint8(1) << (x % 8).astype(np.uint8))
    return packed


def distances(
    starts: Any, ends: Any, size: Point, moves: tuple[Point, ...], tiles: bytes | None
) -> NDArray[np.int64]:
    """Return the distance of each pair of squares."""
    first, last = _parse_points(starts, "starts", size), _parse_points(ends, "ends", size)
    try:
        first, last = np.broadcast_arrays(first, last)
    except ValueError:
        shapes = f"shapes {first.shape} and {last.shape}"
        raise ValueError(f"starts and ends must broadcast together, got {shapes}") from None
    found = np.empty(first.shape[:-1], np.int64)
    first, last, out = first.reshape(-1, 2), last.reshape(-1, 2), found.reshape(-1)
    if tiles is None:
        for row in range(0, len(out), _CHUNK):
            rows = slice(row, row + _CHUNK)
            grid_empty_distances(size, _plain(first[rows]), _plain(last[rows]), out[rows])
        return found

    # One search serves all the rows that share a start or, if that takes fewer, an end.
    by_start, by_end = _groups(first, size), _groups(last, size)
    backwards = len(by_end[1]) < len(by_start[1])
    (order, bounds), hubs, others = (by_end, last, first) if backwards else (by_start, first, last)
    others, answers = _plain(others[order]), np.empty_like(out)
    scratch = np.empty(size[::-1], np.int32)
    for low, high in pairwise(bounds):
        routes = GridRoutes(size, moves, tiles, tuple(hubs[order[low]].tolist()), scratch)
        routes.distances(others[low:high], answers[low:high], backwards)
    out[order] = answers
    return found


def _plain(points: NDArray[Any]) -> NDArray[np.int64]:
    return np.require(points, np.int64, ["C_CONTIGUOUS", "ALIGNED"])


def _groups(points: NDArray[Any], size: Point) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return an order that brings equal squares together, and the bounds of their runs in it."""
    numbers = points[:, 1].astype(np.int32) * size[0] + points[:, 0].astype(np.int32)
    order = np.argsort(numbers)
    return order, np.flatnonzero(np.diff(numbers[order], prepend=-1, append=-2))
