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
_FOREIGN |= dict.fromkeys(("+l", "+L"), "a list in each row")


class ArrowColumn:
    """Any object that exports Arrow arrays."""

    def __init__(self, column: object) -> None:
        self._chunks = [chunk for chunk in chunks_of(column) if chunk.length]
        self._firsts = [0, *accumulate(chunk.length for chunk in self._chunks)]
        self.shape: tuple[int, ...] = (self._firsts[-1],)
        self.foreign_type = next((_foreign_type(c) for c in self._chunks if not c.all_null), None)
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
        return [_items(c, _INTEGERS[c.format]) for c in self._chunks if c.format in _INTEGERS]


def _is_plain(chunk: Chunk) -> bool:
    return chunk.format in _INTEGERS and chunk.dictionary is None and not chunk.has_nulls


def _foreign_type(chunk: Chunk) -> str | None:
    form = (chunk.dictionary or chunk).format
    if form in (*_INTEGERS, *_OFFSETS, *_VIEWS, "n") or _WIDE.fullmatch(form):
        return None
    return _FOREIGN.get(form, f"the Arrow type {form!r}")


def _read(chunk: Chunk, rows: slice | Array) -> Piece:
    """Return some rows of one chunk. Its source maps rows to integers that fit no cell."""
    if chunk.all_null:
        nothing = np.zeros(len(_places(chunk, rows)), np.uint8)
        return Piece(nothing).with_nulls(nothing == 0)
    piece = _values(chunk, rows)
    null = ~_bits(chunk, 0, rows) if chunk.has_nulls else None
    if chunk.dictionary is not None:
        codes = piece.data if null is None else np.where(null, 0, piece.data)
        piece = _read(chunk.dictionary, codes.astype(np.int64))
    return piece if null is None else piece.with_nulls(null)


def _values(chunk: Chunk, rows: slice | Array) -> Piece:
    form = chunk.format
    if form in _INTEGERS:
        return Piece(_aligned(_items(chunk, _INTEGERS[form])[rows]))
    if form in _OFFSETS:
        offsets = _items(chunk, _OFFSETS[form], extra=1)
        firsts, lasts = _aligned(offsets[:-1][rows]), _aligned(offsets[1:][rows])
        return Piece(_cells.of_offsets(firsts, lasts, chunk.addresses[2]))
    if form in _VIEWS:
        buffers = np.array(chunk.addresses[2:-1], np.uint64)
        return Piece(_cells.of_views(chunk.addresses[1], _places(chunk, rows), buffers))
    if form == "b":
        return Piece(_bits(chunk, 1, rows))
    return _wide_integers(_items(chunk, CELL)[rows], signed=form != "_plu128")


def _items(chunk: Chunk, dtype: Any, extra: int = 0) -> Array:
    """Return a view of a chunk's values or offsets."""
    size = np.dtype(dtype).itemsize * (chunk.offset + chunk.length + extra)
    return np.frombuffer(chunk.buffer(1, size), dtype)[chunk.offset :]


def _aligned(items: Array) -> Array:
    return items if items.flags.aligned else items.copy()


def _places(chunk: Chunk, rows: slice | Array) -> Array:
    numbers = np.arange(rows.start, rows.stop, dtype=np.int64) if isinstance(rows, slice) else rows
    return numbers + chunk.offset


def _bits(chunk: Chunk, buffer: int, rows: slice | Array) -> Array:
    packed = np.frombuffer(chunk.buffer(buffer, (chunk.offset + chunk.length + 7) // 8), np.uint8)
    if isinstance(rows, slice):
        first, last = chunk.offset + rows.start, chunk.offset + rows.stop
        bits = np.unpackbits(packed[first // 8 : (last + 7) // 8], bitorder="little")
        return bits[first % 8 :][: last - first].view(bool)
    places = _places(chunk, rows)
    return np.asarray(packed[places >> 3] >> (places & 7) & 1, bool)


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
