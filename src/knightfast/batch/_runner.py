"""The course of every batch call: broadcast, allocate, answer slab by slab, mark or raise."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, Literal, NoReturn, TypeAlias

import numpy as np

from knightfast._errors import parse_choice, refusal
from knightfast.batch._arguments import Argument
from knightfast.batch._columns import Index
from knightfast.batch._pieces import Array
from knightfast.batch._results import Result
from knightfast.batch._slabs import Slabs
from knightfast.batch._workers import parse_workers, share

Errors: TypeAlias = Literal["raise", "coerce"]

_SLAB_BYTES = 1 << 21  # of a result; `out` may need a scratch copy of this size


def parse_options(errors: object, workers: object) -> tuple[bool, int]:
    """Return whether bad rows are marked rather than refused, and the number of threads."""
    return parse_choice(errors, "errors", ("raise", "coerce")) == "coerce", parse_workers(workers)


def run(
    compute: Callable[..., Array | None],
    arguments: Sequence[Argument],
    results: Sequence[Result],
    errors: object,
    workers: object,
    out: Any = None,
    explain: Callable[..., object] | None = None,
) -> list[Array]:
    """Return one array for each of `results`; a given `out` is the first.

    `compute` takes a slab's arguments, then its results, flat and contiguous. If it finds bad rows
    itself it returns their flags, and `explain` must raise when given such a row's parsed values.
    """
    coerce, threads = parse_options(errors, workers)
    shape = _broadcast(arguments)
    if out is not None:
        _check_out(out, shape, results[0])
    # Writing over an argument could change rows that have yet to be read.
    in_place = out is not None and not any(argument.overlaps(out) for argument in arguments)
    arrays = [out] if in_place else [np.empty(shape + r.row_shape, r.dtype) for r in results]

    row_bytes = results[0].dtype.itemsize * prod(results[0].row_shape)
    most_rows = min(_SLAB_BYTES // row_bytes, *[argument.rows_at_once for argument in arguments])
    slabs = Slabs(shape or (1,), most_rows)
    views = [np.asarray(array) if shape else array[np.newaxis] for array in arrays]
    direct = not in_place or views[0].flags.carray

    def answer(number: int) -> None:
        slab, slab_shape = slabs.at(number)
        inputs = [argument.read(slab, slab_shape) for argument in arguments]
        places = [view[slab] if direct else view[slab].copy() for view in views]
        outputs = places if len(slab) == 1 else [_flat(place, len(slab)) for place in places]

        bad = compute(*[rows.values for rows in inputs], *outputs)
        for rows in inputs:
            if rows.bad is not None:
                bad = rows.bad if bad is None else bad | rows.bad
        if bad is not None and bad.any():
            if not coerce:
                _refuse(_index_of(int(bad.argmax()), slab, slab_shape), arguments, explain)
            for output, result in zip(outputs, results, strict=True):
                output[bad] = result.invalid
        if not direct:
            views[0][slab] = places[0]

    share(answer, slabs.count, threads)
    if out is None or in_place:
        return arrays
    out[...] = arrays[0]
    return [out]


def _broadcast(arguments: Sequence[Argument]) -> tuple[int, ...]:
    shapes = {argument.shape for argument in arguments if argument.shape}
    if len(shapes) < 2:
        return shapes.pop() if shapes else ()
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        found = ", ".join(f"{each.name} {each.shape}" for each in arguments if each.shape)
        raise ValueError(f"the columns must broadcast to one shape, got {found}") from None


def _check_out(out: object, shape: tuple[int, ...], result: Result) -> None:
    if not isinstance(out, np.ndarray) or out.dtype != result.dtype:
        found = out.dtype if isinstance(out, np.ndarray) else out
        raise TypeError(refusal("out", f"a NumPy array of {result.dtype}", found))
    if out.shape != shape + result.row_shape:
        raise ValueError(refusal("out", f"of shape {shape + result.row_shape}", out.shape))
    if not out.flags.writeable:
        raise ValueError("out must be writable, got a read-only array")


def _flat(place: Array, axes: int) -> Array:
    return place.reshape(-1, *place.shape[axes:])


def _index_of(row: int, slab: Index, shape: tuple[int, ...]) -> tuple[int, ...]:
    offsets = np.unravel_index(row, shape)
    return tuple(axis.start + int(offset) for axis, offset in zip(slab, offsets, strict=True))


def _refuse(
    index: tuple[int, ...], arguments: Sequence[Argument], explain: Callable[..., object] | None
) -> NoReturn:
    """Ask the bad row again through the parsers for one question, and add its place to theirs."""
    row = index[0] if len(index) == 1 else index
    try:
        values = [argument.parsed_at(index) for argument in arguments]
        if explain is not None:
            explain(*values)
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"row {row}: {error}") from None
    raise RuntimeError(f"row {row} changed while it was being read")
