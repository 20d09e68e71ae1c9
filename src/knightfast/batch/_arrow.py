"""Arrow columns (pyarrow, polars, and pandas' Arrow types), read straight from their buffers."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any

import numpy as np

from knightfast.batch import _cells
from knightfast.batch._arrow_stream import Chunk, chunks_of
from knightfast.batch._cells import CELL
from knightfast.batch._pieces import CELL_ROWS, INTEGER_ROWS, Array, Piece

# Arrow's format strings.
_INTEGERS = dict(zip("cCsSiIlL", ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"), strict=True))
_OFFSETS = {"u": "i4", "z": "i4", "U": "i8", "Z": "i8"}
_VIEWS = ("vu", "vz")
_WIDE = re.compile(r"_pl[iu]128|d:\d+,0(,128)?")  # polars' 128-bit integers; Spark's decimal(20,0)
_FOREIGN = {"e": "float", "f": "float", "g": "float", "b": "bool", "+s": "a table or struct"}


class ArrowColumn:
    """Any object that exports Arrow arrays."""

    def __init__(self, column: object) -> None:
        self._chunks = [chunk for chunk in chunks_of(column) if chunk.length]
        self._firsts = [0, *accumulate(chunk.length for chunk in self._chunks)]
        self.shape: tuple[int, ...] = (self._firsts[-1],)
        self.foreign_type = _foreign_type(self._chunks[0]) if self._chunks else None
        plain = all(_is_plain(chunk) for chunk in self._chunks)
        self.rows_at_once = INTEGER_ROWS if plain else CELL_ROWS

    def piece(self, index: tuple[slice, ...]) -> Piece:
        """Return a range of rows, which may span chunks."""
        row, stop = index[0].start, index[0].stop
        parts = []
        too_wide: dict[int, int] = {}
        number = bisect_right(self._firsts, row) - 1
        while row < stop:
            first, upto = self._firsts[number], min(stop, self._firsts[number + 1])
            part = _read(self._chunks[number], slice(row - first, upto - first))
            too_wide |= {row - index[0].start + at: x for at, x in (part.source or {}).items()}
            parts.append(part)
            row, number = upto, number + 1
        if len(parts) == 1:
            return parts[0]
        alike = all(part.data.dtype == parts[0].data.dtype for part in parts)
        return Piece(np.concatenate([p.data if alike else p.cells() for p in parts]), too_wide)

    def memory(self) -> list[Array]:
        """Return the integer buffers, which Arrow may have borrowed from a NumPy array."""
        return [
            _items(chunk, _INTEGERS[chunk.format], chunk.offset, chunk.offset + chunk.length)
            for chunk in self._chunks
            if chunk.format in _INTEGERS
        ]


def _is_plain(chunk: Chunk) -> bool:
    return chunk.format in _INTEGERS and chunk.dictionary is None and not chunk.has_nulls


def _foreign_type(chunk: Chunk) -> str | None:
    form = (chunk.dictionary or chunk).format
    if form in (*_INTEGERS, *_OFFSETS, *_VIEWS, "n") or _WIDE.fullmatch(form):
        return None
    return _FOREIGN.get(form, f"the Arrow type {form!r}")


def _read(chunk: Chunk, rows: slice) -> Piece:
    """Return some rows of one chunk. Its source maps rows to integers that fit no cell."""
    first, last = chunk.offset + rows.start, chunk.offset + rows.stop
    if chunk.format == "n":
        return Piece(np.zeros(last - first, np.uint8)).with_nulls(np.ones(last - first, bool))
    piece = _values(chunk, first, last)
    null = ~_bits(chunk, 0, first, last) if chunk.has_nulls else None
    if chunk.dictionary is not None:
        return _look_up(chunk.dictionary, piece.data, null)
    return piece if null is None else piece.with_nulls(null)


def _values(chunk: Chunk, first: int, last: int) -> Piece:
    form = chunk.format
    if form in _INTEGERS:
        return Piece(_items(chunk, _INTEGERS[form], first, last))
    if form in _OFFSETS:
        offsets = _items(chunk, _OFFSETS[form], first, last + 1)
        return Piece(_cells.of_offsets(offsets, chunk.addresses[2]))
    if form in _VIEWS:
        buffers = np.array(chunk.addresses[2:-1], np.uint64)
        return Piece(_cells.of_views(chunk.addresses[1] + 16 * first, last - first, buffers))
    if form == "b":
        return Piece(_bits(chunk, 1, first, last))
    return _wide_integers(_items(chunk, CELL, first, last), signed=form != "_plu128")


def _items(chunk: Chunk, dtype: Any, first: int, last: int) -> Array:
    size = np.dtype(dtype).itemsize
    items = np.frombuffer(chunk.buffer(1, first * size, last * size), dtype)
    return items if items.flags.aligned else items.copy()


def _bits(chunk: Chunk, buffer: int, first: int, last: int) -> Array:
    packed = np.frombuffer(chunk.buffer(buffer, first // 8, (last + 7) // 8), np.uint8)
    return np.unpackbits(packed, bitorder="little")[first % 8 :][: last - first].view(bool)


def _wide_integers(halves: Array, *, signed: bool) -> Piece:
    """A little-endian 128-bit integer is laid out as a cell is, with its high half as the tag."""
    low, high = halves["bits"], halves["tag"]
    cells = halves.copy()
    cells["tag"] = np.select(
        [high == 0, (high == -1) & signed],
        [_cells.INTEGER_TAG, _cells.NEGATIVE_TAG],
        _cells.OTHER_TAG,
    )
    rows = np.flatnonzero(cells["tag"] == _cells.OTHER_TAG).tolist()
    highs = high if signed else high.view(np.uint64)
    return Piece(cells, {row: int(highs[row]) << 64 | int(low[row]) for row in rows})


def _look_up(dictionary: Chunk, codes: Array, null: Array | None) -> Piece:
    """Return the entries that `codes` name, reading the dictionary too a piece at a time."""
    cells = np.zeros(len(codes), CELL)
    cells["tag"] = _cells.MISSING_TAG
    too_wide: dict[int, int] = {}
    pages = codes.astype(np.int64) // CELL_ROWS
    if null is not None:
        pages[null] = -1
    for page in np.flatnonzero(np.bincount(pages + 1)[1:]).tolist():
        first = page * CELL_ROWS
        entries = _read(dictionary, slice(first, min(first + CELL_ROWS, dictionary.length)))
        rows = np.flatnonzero(pages == page)
        cells[rows] = entries.cells()[codes[rows].astype(np.int64) - first]
        for entry, number in (entries.source or {}).items():
            too_wide |= dict.fromkeys(rows[codes[rows] == first + entry].tolist(), number)
    return Piece(cells, too_wide)
