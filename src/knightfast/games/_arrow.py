"""A chunk's columns as an Arrow table."""

from collections.abc import Callable, Iterable, Sequence, Sized
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knightfast._errors import refusal, shown
from knightfast.games._chunk import Chunk, move_names
from knightfast.games._tags import RATINGS, Column, Texts

_TEXT = pa.large_string()  # whose offsets are those of a Texts
_MOST_REPEATED = 1 << 30  # bytes of one tag in an array, and so in the rows of one game


def table_of(chunk: Chunk, names: Sequence[str], columns: dict[str, Any]) -> Any:
    """Return `game`, `ply`, `move`, the named columns, and the given ones."""
    arrays = [_column(chunk, name) for name in ("game", "ply", "move", *names)]
    header = ["game", "ply", "move", *names, *columns]
    for name, array in columns.items():
        if isinstance(array, str) or not isinstance(array, Sized) or len(array) != len(chunk):
            raise ValueError(refusal(name, f"a column of {len(chunk):,} rows", array))
        is_float = isinstance(array, np.ndarray) and array.ndim == 1 and array.dtype.kind == "f"
        arrays.append(pa.array(array, from_pandas=True) if is_float else array)
    if twice := [name for name in header if header.count(name) > 1]:
        raise ValueError(f"the table would have two columns named {shown(twice[0])}")
    return pa.table(dict(zip(header, arrays, strict=True)))


def _column(chunk: Chunk, name: str) -> Any:
    """Return one of OWN_COLUMNS, or else a tag."""
    if isinstance(name, str) and name in OWN_COLUMNS:
        return OWN_COLUMNS[name](chunk)
    tag = chunk._tag(name)
    if name.lower() in RATINGS:
        numbers = tag.numbers()
        is_missing = ~(np.abs(numbers) < 2**31) | (numbers != np.round(numbers))
        ratings = np.where(is_missing, 0, numbers).astype(np.int32)
        return array_of(pa.int32(), chunk._for_rows(~is_missing), chunk._for_rows(ratings))
    texts, codes = values_of(tag), chunk._for_rows(tag.codes)
    ends = np.cumsum(pc.binary_length(texts).fill_null(0).to_numpy()[codes])
    cuts = np.flatnonzero(np.diff(ends // _MOST_REPEATED)) + 1
    if len(cuts) and len(set(games := chunk.game[cuts].tolist())) < len(games):
        raise ValueError(f"the tag {shown(name)} of game {games[0]} would fill more than 1 GiB")
    parts = [texts.take(some).cast(pa.string()) for some in np.split(codes, cuts)]
    return pa.chunked_array(parts)


@cache
def _move_names() -> Any:
    return pa.array(move_names(), pa.string())


def _moves(moves: NDArray[np.uint16], is_missing: NDArray[np.bool_]) -> Any:
    return _move_names().take(pa.array(moves, mask=is_missing))


def _pieces(letters: NDArray[np.str_]) -> Any:
    codes = letters.view(np.uint32)
    return pa.array(map(chr, range(128))).take(pa.array(codes, mask=codes == 0))


def _written(parts: Iterable[Texts]) -> Any:
    arrays = (array_of(_TEXT, np.diff(part.offsets) > 0, part.offsets, part.data) for part in parts)
    return pa.chunked_array([array.cast(pa.string()) for array in arrays], pa.string())


def _file(chunk: Chunk) -> Any:
    name = chunk._games.file and chunk._games.file.encode(errors="replace")
    return pa.repeat(pa.scalar(name, pa.string()), len(chunk))


def values_of(tag: Column) -> Any:
    """Return a tag's values as an array of large strings."""
    if isinstance(texts := tag.values, Texts):
        return array_of(_TEXT, np.arange(len(texts)) > 0, texts.offsets, texts.data)
    return pa.array(texts, _TEXT)


def array_of(kind: Any, is_there: NDArray[np.bool_], *data: Any, children: Any = None) -> Any:
    """Wrap buffers, which is far quicker than `pa.array` with a mask."""
    buffers = map(pa.py_buffer, [np.packbits(is_there, bitorder="little"), *data])
    return pa.Array.from_buffers(kind, len(is_there), list(buffers), children=children)


OWN_COLUMNS: dict[str, Callable[[Chunk], Any]] = {
    "game": lambda chunk: pa.array(chunk.game),
    "ply": lambda chunk: pa.array(chunk.ply),
    "move": lambda chunk: _moves(chunk._move, chunk.ply == 0),
    "fen": lambda chunk: _written(chunk._written("fen")),
    "turn": lambda chunk: pa.array(["black", "white"]).take(chunk.turn),
    "move_number": lambda chunk: pa.array(chunk.move_number),
    "time_left": lambda chunk: pa.array(chunk.time_left, from_pandas=True),
    "piece": lambda chunk: _pieces(chunk.piece),
    "san": lambda chunk: _written(chunk._written("san")),
    "eval": lambda chunk: pa.array(chunk.eval, from_pandas=True),
    "mate": lambda chunk: pa.array(chunk.mate, mask=chunk.mate == 0),
    "clock": lambda chunk: pa.array(chunk.clock, from_pandas=True),
    "next_move": lambda chunk: _moves(chunk._next_move, chunk._is_last),
    "next_piece": lambda chunk: _pieces(chunk.next_piece),
    "next_san": lambda chunk: _written(chunk._written("next_san")),
    "score": lambda chunk: pa.array(chunk.number("score"), from_pandas=True),
    "file": _file,
}
"""Besides these, `speed` is made as a tag is."""
