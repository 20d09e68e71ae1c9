"""Some whole games, with a row for each position that was kept."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

import knightfast._native as native
from knightfast._errors import needs_extra, refusal, shown
from knightfast._squares import NAMES
from knightfast._streams import decoded
from knightfast.batch._boards import BOARD, Boards

_ROW = np.dtype(
    [
        *[("eval", "f4"), ("clock", "f4"), ("rights", "u8"), ("counters", "u4", 2)],
        *[("game", "u2"), ("ply", "u2"), ("move", "u2"), ("mate", "i2")],
    ]
)
"""A kf_row of the C library."""

_TEXT_ROWS = 1 << 16  # made at a time, since an Arrow array holds at most 2 GiB of text
_MOST_TAG_BYTES = 1 << 25  # in so many rows: twice what the 255 bytes that PGN allows come to
_ESCAPE = re.compile(r'\\(["\\])')


class Invalid(NamedTuple):
    """A game that gave no rows: its number, the line of the fault, both from 1, and why."""

    game: int
    line: int
    reason: str


class Games(NamedTuple):
    """What a GameReader has read. It counts games and lines from its own first byte."""

    boards: NDArray[np.uint8]
    rows: NDArray[np.uint8]
    tags: bytes
    tag_ends: bytes
    invalid: list[tuple[int, int, str]]

    @property
    def game_count(self) -> int:
        return len(self.tag_ends) // 4 - 1


class Chunk:
    """The positions of some whole games, a row each. A column is made when it is first asked for."""

    boards: Boards
    """The positions, for `batch.position_distance` and its like."""
    invalid: list[Invalid]
    """(game, line, reason) for each of these games that gave no rows, under errors="coerce"."""

    _first_game: int
    _rows: NDArray[np.void]
    _owners: NDArray[Any]  # each row's game, from 0
    _tags: bytes
    _tag_ends: NDArray[np.int64]

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("a Chunk comes from games.read or games.replay")

    @classmethod
    def _of(cls, parts: Sequence[Games], first_game: int, first_line: int) -> Self:
        """Join parts that follow one another."""
        games = [*accumulate((part.game_count for part in parts), initial=0)]
        tags = accumulate((len(part.tags) for part in parts), initial=0)
        chunk = object.__new__(cls)
        chunk.boards = Boards._of(_joined([part.boards for part in parts]).view(BOARD))
        chunk.invalid = [
            Invalid(first_game + before + game, first_line + line, reason)
            for part, before in zip(parts, games, strict=False)
            for game, line, reason in part.invalid
        ]
        chunk._first_game = first_game
        chunk._rows = _joined([part.rows for part in parts]).view(_ROW)
        chunk._owners = chunk._rows["game"]
        if len(parts) > 1:
            lengths = [len(part.rows) // _ROW.itemsize for part in parts]
            chunk._owners = chunk._owners + np.repeat(games[:-1], lengths)
        chunk._tags = b"".join(part.tags for part in parts)
        ends = [np.frombuffer(part.tag_ends, np.uint32)[1:].astype(np.int64) for part in parts]
        chunk._tag_ends = np.concatenate([[0], *map(np.add, ends, tags)])
        return chunk

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        first, last = self._first_game, self._first_game + len(self._tag_ends) - 2
        games = f"games {first:,} to {last:,}" if first <= last else "no games"
        return f"<Chunk of {len(self):,} positions, from {games}>"

    @cached_property
    def game(self) -> NDArray[np.int64]:
        """The game's number, from 1. Invalid games are counted."""
        return np.add(self._owners, self._first_game, dtype=np.int64)

    @cached_property
    def ply(self) -> NDArray[np.int32]:
        """The plies played since the game's first position."""
        return self._rows["ply"].astype(np.int32)

    @cached_property
    def from_square(self) -> NDArray[np.int8]:
        """Where the move that led here began; -1 at ply 0 and for a null move."""
        return self._squares(0)

    @cached_property
    def to_square(self) -> NDArray[np.int8]:
        """Where that move ended, which for castling in Chess960 is the rook's square."""
        return self._squares(6)

    @cached_property
    def eval(self) -> NDArray[np.float32]:
        """The `%eval` after that move, in pawns for White; NaN if there is none, or a mate."""
        return self._rows["eval"].copy()

    @cached_property
    def mate(self) -> NDArray[np.int16]:
        """The moves to mate that its `%eval` gives, negative if Black mates; else 0."""
        return self._rows["mate"].copy()

    @cached_property
    def clock(self) -> NDArray[np.float32]:
        """The `%clk` after that move, in seconds; NaN if there is none."""
        return self._rows["clock"].copy()

    def moves(self) -> NDArray[np.object_]:
        """Return the move that led here in UCI: "" at ply 0, and "0000" for a null move."""
        moves = _move_names()[self._rows["move"]]
        moves[self._rows["ply"] == 0] = ""
        return moves

    def fens(self) -> NDArray[np.object_]:
        """Return FENs of six fields. An en passant square is named only if the capture is legal."""
        fens: list[str] = []
        for offsets, data in self._fen_buffers():
            text = data.decode()
            fens += [text[start:stop] for start, stop in pairwise(offsets.tolist())]
        return np.array(fens, object)

    def tag(self, name: str) -> NDArray[np.object_]:
        """Return the game's tag of this name, in any case; "" if it has none."""
        return np.array([value or "" for value in self._tag_values(name)], object)[self._owners]

    def to_arrow(self, /, *names: str, **columns: Any) -> Any:
        """Return a pyarrow table of `game`, `ply`, `move`, the names, and the given columns.

        The names `fen`, `eval`, `mate` and `clock` are the chunk's own; any other is a tag. What is
        missing is null.
        """
        with needs_extra("files", "to_arrow"):
            import pyarrow as pa

        ply = self._rows["ply"].astype(np.int32)
        moves = _arrow_move_names().take(pa.array(self._rows["move"].copy(), mask=ply == 0))
        arrays = [self.game, ply, moves, *map(self._arrow_column, names), *columns.values()]
        header = ["game", "ply", "move", *names, *columns]
        for name, array in zip(header, arrays, strict=True):
            if header.count(name) > 1:
                raise ValueError(f"the table would have two columns named {shown(name)}")
            if np.isscalar(array) or len(array) != len(self):
                raise ValueError(refusal(name, f"a column of {len(self):,} rows", array))
        return pa.table(dict(zip(header, arrays, strict=True)))

    def _squares(self, shift: int) -> NDArray[np.int8]:
        moves = self._rows["move"]
        squares = (moves >> shift & 63).astype(np.int8)
        squares[moves == 0] = -1
        return squares

    def _slices(self) -> Iterator[slice]:
        return (slice(first, first + _TEXT_ROWS) for first in range(0, len(self), _TEXT_ROWS))

    def _fen_buffers(self) -> Iterator[tuple[NDArray[np.int32], bytes]]:
        for rows in self._slices():
            yield native.game_fens(self.boards._rows[rows], self._rows[rows])

    def _tag_values(self, name: object) -> list[str | None]:
        """Return each game's tag."""
        if not isinstance(name, str):
            raise TypeError(refusal("a tag's name", "text", name))
        found = native.tag_values(self._tags, self._tag_ends, name.encode(errors="replace"))
        texts = {value: _ESCAPE.sub(r"\1", decoded(value)) for value in set(found) if value}
        return list(map({None: None, b"": "", **texts}.__getitem__, found))

    def _arrow_column(self, name: str) -> Any:
        import pyarrow as pa
        import pyarrow.compute as pc

        if name in ("eval", "clock", "mate"):
            values = self._rows[name].copy()
            return pa.array(values, mask=values == 0 if name == "mate" else np.isnan(values))
        if name == "fen":
            arrays = [
                pa.StringArray.from_buffers(len(ends) - 1, pa.py_buffer(ends), pa.py_buffer(text))
                for ends, text in self._fen_buffers()
            ]
            return pa.chunked_array(arrays, pa.string())
        tags = pa.array(self._tag_values(name), pa.large_string())
        lengths = pc.binary_length(tags).fill_null(0).to_numpy()
        owners = [self._owners[rows].astype(np.int64) for rows in self._slices()]
        if any(lengths[some].sum() > _MOST_TAG_BYTES for some in owners):
            raise ValueError(f"the tag {shown(name)} is too long to repeat in every row")
        return pa.chunked_array([tags.take(some).cast(pa.string()) for some in owners], pa.string())


def _joined(arrays: list[NDArray[np.uint8]]) -> NDArray[np.uint8]:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


@cache
def _move_names() -> NDArray[np.object_]:
    """Return the UCI of each kf_move."""
    plain = [start + end for end in NAMES for start in NAMES]
    names = [move + promotion for promotion in ("", "", *"nbrq") for move in plain]
    return np.array(["0000", *names[1:]], object)


@cache
def _arrow_move_names() -> Any:
    import pyarrow as pa

    return pa.array(_move_names(), pa.string())
