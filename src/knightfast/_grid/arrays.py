"""The parts of a grid that take arrays. Importing this loads NumPy."""

import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightfast._errors import is_array, refusal
from knightfast._grid.arguments import (
    Point,
    Terrain,
    check_searchable,
    holds,
    no_blockers,
    parse_point,
)
from knightfast._native import GridRoutes, grid_empty_distances

_BLOCK = 1 << 15
_RESULT_TYPES = (np.float64, np.int32, np.int64)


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
    # Two wide, a map has the shape of a list of squares.
    if array.shape == size[::-1] and (size[0] != 2 or np.isin(array, (0, 1)).all()):
        advice = "to block where it is not 0, pass blocked != 0; or pass squares as tuples"
        raise TypeError(refusal("a map for blocked", "of bools", array.dtype.name, advice))
    if not array.size:
        return None
    packed = np.frombuffer(no_blockers(size), np.uint8).reshape(size[1], -1)
    x, y = _parse_points(array, "blocked", size).reshape(-1, 2).T
    np.bitwise_or.at(packed, (y, x // 8), np.uint8(1) << (x % 8).astype(np.uint8))
    return packed


def _result(shape: tuple[int, ...], out: Any, dtype: Any) -> NDArray[Any]:
    """Return the array to fill."""
    if out is not None and not isinstance(out, np.ndarray):
        raise TypeError(refusal("out", "a NumPy array", out))
    kind = np.dtype(getattr(out, "dtype", np.float64) if dtype is None else dtype)
    if kind not in _RESULT_TYPES:
        argument = "the dtype of out" if dtype is None else "dtype"
        raise TypeError(refusal(argument, "float64, int32 or int64", str(kind)))
    if out is None:
        return np.empty(shape, kind)
    if (out.dtype, out.shape) != (kind, shape):
        raise ValueError(f"out must be {kind} of shape {shape}, got {out.dtype} of {out.shape}")
    return out


def _blocks(shape: tuple[int, ...]) -> Iterator[tuple[slice, ...]]:
    """Cut an array that is not empty into parts that stay in the cache, in order."""
    steps = [max(1, _BLOCK // math.prod(shape[axis + 1 :])) for axis in range(len(shape))]
    cuts = (
        [slice(first, first + step) for first in range(0, length, step)]
        for length, step in zip(shape, steps, strict=True)
    )
    return product(*cuts)


def _given_as(dtype: np.dtype[Any], moves: NDArray[Any]) -> NDArray[Any]:
    """Return distances, of which -1 is none, ready to be stored in a result."""
    if dtype == np.float64:
        return np.where(moves < 0, np.nan, moves)
    if dtype.itemsize < moves.itemsize and moves.max() > np.iinfo(dtype).max:
        raise ValueError(f"a distance of {moves.max():,} does not fit {dtype}: use int64")
    return moves


def distance_map(start: Point, terrain: Terrain, out: Any, dtype: Any) -> NDArray[Any]:
    """Return the distance of every square."""
    size, *_ = terrain
    found = _result(size[::-1], out, dtype)
    is_direct = found.dtype == np.int32 and found.flags.carray
    compact = found if is_direct else np.empty(found.shape, np.int32)
    compact.fill(-1)
    GridRoutes(*terrain, start, compact).cover()
    if not is_direct:
        for block in _blocks(found.shape):
            found[block] = _given_as(found.dtype, compact[block])
    return found


def distances(starts: Any, ends: Any, terrain: Terrain, out: Any, dtype: Any) -> NDArray[Any]:
    """Return the distance of each pair of squares."""
    size, _, tiles = terrain
    first, last = _parse_points(starts, "starts", size), _parse_points(ends, "ends", size)
    try:
        shape = np.broadcast_shapes(first.shape, last.shape)
    except ValueError:
        shapes = f"shapes {first.shape} and {last.shape}"
        raise ValueError(f"starts and ends must broadcast together, got {shapes}") from None
    found = _result(shape[:-1], out, dtype)
    if np.may_share_memory(found, first) or np.may_share_memory(found, last):
        first, last = first.copy(), last.copy()
    if not found.size:
        return found
    # All get the same axes, and one more in front, so that even a single pair can be cut.
    first, last = (each[(None,) * (len(shape) + 1 - each.ndim)] for each in (first, last))
    if tiles is None:
        _by_formula(first, last, size, found[None])
    else:
        _by_search(first, last, terrain, found[None])
    return found


def _by_formula(first: NDArray[Any], last: NDArray[Any], size: Point, found: NDArray[Any]) -> None:
    first, last = np.broadcast_arrays(first, last)
    for block in _blocks(found.shape):
        answers = np.empty(found[block].shape, np.int64)
        grid_empty_distances(size, _plain(first[block]), _plain(last[block]), answers)
        found[block] = _given_as(found.dtype, answers)


def _by_search(
    first: NDArray[Any], last: NDArray[Any], terrain: Terrain, found: NDArray[Any]
) -> None:
    """One search serves all the pairs that share a hub: a start or, if that takes fewer, an end."""
    size, *_ = terrain
    starts, ends = _numbers(first, size), _numbers(last, size)
    backwards = _count_different(ends) < _count_different(starts)
    numbers, hubs, others = (ends, last, first) if backwards else (starts, first, last)
    order = np.argsort(numbers)

    # The axes along which the hubs vary go first. One hub serves the whole of the others.
    own = [0, *(axis for axis in range(found.ndim) if hubs.shape[axis] > 1)]
    front = range(len(own))
    others = np.moveaxis(np.broadcast_to(others, (*found.shape, 2)), own, front)
    found = np.moveaxis(found, own, front)

    scratch, current = np.empty(size[::-1], np.int32), -1
    for rows, *shared in _blocks((len(order), *found.shape[len(own) :])):
        block: Any = (*np.unravel_index(order[rows], found.shape[: len(own)]), *shared)
        squares, sorted_hubs = _plain(others[block]), numbers[order[rows]]
        answers = np.empty(squares.shape[:-1], np.int64)
        for low, high in pairwise(np.flatnonzero(np.diff(sorted_hubs, prepend=-1, append=-2))):
            if sorted_hubs[low] != current:
                current = int(sorted_hubs[low])
                routes = GridRoutes(*terrain, divmod(current, size[0])[::-1], scratch)
            routes.distances(squares[low:high], answers[low:high], backwards)
        found[block] = _given_as(found.dtype, answers)


def _plain(points: NDArray[Any]) -> NDArray[np.int64]:
    return np.require(points, np.int64, ["C_CONTIGUOUS", "ALIGNED"])


def _numbers(points: NDArray[Any], size: Point) -> NDArray[np.int32]:
    return np.ravel(points[..., 1].astype(np.int32) * size[0] + points[..., 0].astype(np.int32))


def _count_different(numbers: NDArray[np.int32]) -> int:
    return 1 + int(np.count_nonzero(np.diff(np.sort(numbers))))
