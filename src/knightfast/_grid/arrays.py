"""The parts of a grid that take arrays. Importing this loads NumPy."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightfast._errors import is_array, refusal
from knightfast._grid.arguments import MAX_SIDE, Point, check_searchable, no_blockers, parse_point
from knightfast._native import GridRoutes

_CACHED_PAIRS = 1 << 16


def _as_array(value: Any, argument: str) -> NDArray[Any]:
    if np.ma.isMaskedArray(value) and np.ma.is_masked(value):
        raise ValueError(f"{argument} must have no masked values")
    array = np.asarray(value)
    is_column_of_pairs = array.dtype == object and array.ndim == 1
    return np.array(array.tolist()) if is_column_of_pairs else array


def _parse_points(value: Any, argument: str, size: Point) -> NDArray[Any]:
    """Return integers whose last axis is (x, y)."""
    points = _as_array(value, argument)
    if points.shape in ((0,), (0, 2)):
        return np.empty((0, 2), np.int64)
    if points.shape[-1:] != (2,):
        error = ValueError if points.ndim else TypeError
        raise error(refusal(argument, "a square (x, y), or a list or array of them", value))
    kind = points.dtype.kind
    if kind == "i" or (kind == "u" and points.max(initial=0) <= MAX_SIDE):
        return points
    # NumPy makes floats or objects of very large integers, and uint64 would wrap round.
    items = (points if is_array(value) else np.asarray(value, object)).reshape(-1, 2)
    squares = [parse_point(item.tolist(), f"each square of {argument}", size) for item in items]
    return np.array(squares, np.int64).reshape(points.shape)


def _checked(points: NDArray[Any], argument: str, size: Point) -> NDArray[np.int64]:
    """Return squares that are on the board, as the search reads them."""
    points = np.require(points, np.int64, ["C_CONTIGUOUS", "ALIGNED"])
    if outside := GridRoutes(size).first_outside(points):
        parse_point(outside, f"each square of {argument}", size)  # raises
    return points


def pack_array(blocked: Any, size: Point) -> bytes | None:
    """Return the bits of an array of bools or of squares, or None if it blocks nothing."""
    array = _as_array(blocked, "blocked")
    if array.dtype == bool:
        if array.shape == size[::-1] and not array.any():
            return None
        check_searchable(size, "blocked")
        if array.shape != size[::-1]:
            rule = f"indexed [y, x], so of shape {size[::-1]}"
            raise ValueError(refusal("a bool array for blocked", rule, array.shape))
        return np.packbits(array, bitorder="little").tobytes()
    # Two wide, a map has the shape of a list of squares.
    if array.shape == size[::-1] and (size[0] != 2 or np.isin(array, (0, 1)).all()):
        advice = "to block where it is not 0, pass blocked != 0; or pass squares as tuples"
        raise TypeError(refusal("a map for blocked", "of bools", array.dtype.name, advice))
    if not array.size:
        return None
    packed = np.frombuffer(no_blockers(size), np.uint8)
    numbers = _checked(_parse_points(array, "blocked", size), "blocked", size) @ (1, size[0])
    np.bitwise_or.at(packed, numbers >> 3, np.uint8(1) << (numbers & 7).astype(np.uint8))
    return packed.tobytes()


def blocked_in(tiles: bytes, size: Point) -> NDArray[np.bool_]:
    """Return the map of blockers. A row of tiles is half a tile wider than the board."""
    ranks = np.frombuffer(tiles, np.uint8).reshape(-1, (size[0] + 11) // 8, 8).swapaxes(1, 2)
    rows = ranks.reshape(-1, ranks.shape[2])[: size[1]]
    return np.unpackbits(~rows, axis=1, count=size[0], bitorder="little").view(bool)


def result_array(shape: tuple[int, ...], out: Any, dtype: Any) -> NDArray[Any]:
    """Return the array to fill."""
    kind = np.dtype(getattr(out, "dtype", np.float64) if dtype is None else dtype)
    if kind not in (np.float64, np.int32, np.int64):
        raise TypeError(refusal("the result's dtype", "float64, int32 or int64", str(kind)))
    if out is None:
        return np.empty(shape, kind)
    if isinstance(out, np.ndarray) and (out.dtype, out.shape) == (kind, shape) and out.flags["CA"]:
        return out
    rule = f"a NumPy array of {kind} and of shape {shape}, contiguous and writeable"
    raise (ValueError if isinstance(out, np.ndarray) else TypeError)(refusal("out", rule, out))


def distances(
    routes: GridRoutes, size: Point, starts: Any, ends: Any, out: Any, dtype: Any
) -> NDArray[Any]:
    """Return the distance of each pair of squares."""
    first, last = _parse_points(starts, "starts", size), _parse_points(ends, "ends", size)
    found = result_array(np.broadcast(first, last).shape[:-1], out, dtype)
    if routes.tiles or out is not None:  # so that neither another thread nor `out` changes them
        first, last = first.copy(), last.copy()
    table = np.atleast_1d(np.asarray(found))
    # A search needs all its pairs at once. The formula takes as many as stay in the cache.
    step = 1 + (len(table) if routes.tiles else _CACHED_PAIRS * len(table) // (found.size + 1))
    for row in range(0, len(table) if found.size else 0, step):
        rows = slice(row, row + step)
        a, b = (p[rows] if p.ndim > table.ndim and len(p) > 1 else p for p in (first, last))
        _fill(table[rows], routes, _checked(a, "starts", size), _checked(b, "ends", size), size[0])
    return found


def _fill(found: Any, routes: GridRoutes, first: Any, last: Any, width: int) -> None:
    """One search serves all the pairs that share a hub: a start or, if that takes fewer, an end."""
    order, backwards = None, last.ndim > first.ndim
    if routes.tiles:
        numbers = [np.ravel(p[..., 1] * width + p[..., 0]).astype(np.int32) for p in (first, last)]
        starts, ends = (np.count_nonzero(np.diff(np.sort(each))) for each in numbers)
        backwards = bool(ends < starts)
        order = np.argsort(numbers[backwards])
    hubs, others = (last, first) if backwards else (first, last)

    # The axes along which the hubs vary become a table's rows, and the rest its columns.
    lengths = (1,) * (found.ndim + 1 - hubs.ndim) + hubs.shape[:-1]
    axes = sorted(range(found.ndim), key=lambda axis: lengths[axis] == 1)
    moved = found.transpose(axes)
    table = moved.reshape(math.prod(lengths), -1)
    others = np.broadcast_to(others, (*found.shape, 2)).transpose(*axes, found.ndim)
    routes.distances(hubs, order, others.reshape(*table.shape, 2), table, backwards)
    moved[...] = table.reshape(moved.shape)  # in case the table is a copy
