"""Some whole games, with a row for each position that was kept."""

import re
from collections.abc import Iterator, Sequence, Sized
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

import knightfast._native as native
from knightfast._errors import needs_extra, refusal, shown
from knightfast._inputs import Encoding
from knightfast._squares import NAMES
from knightfast.batch._boards import BOARD, Boards

_ROW = np.dtype(
    [
        *[("rights", "u8"), ("halfmoves", "u4"), ("fullmove", "u4")],
        *[("eval", "f4"), ("clock", "f4"), ("mate", "i4"), ("ply", "u2"), ("move", "u2")],
    ]
)
"""A kf_row of the C library."""

_TEXT_ROWS = 1 << 16  # made at a time, since an Arrow array holds at most 2 GiB of text
_MOST_TAG_BYTES = 1 << 25  # in so many rows: twice what the 255 bytes that PGN allows come to
_UNQUOTED = re.compile(rb'[^"\r\n]+')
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
    offsets: bytes
    invalid: list[tuple[int, int, str]]

    @property
    def sizes(self) -> NDArray[np.uint32]:
        """For each game, its rows and the bytes of its tags."""
        offsets = np.frombuffer(self.offsets, np.uint32).reshape(-1, 2)
        return offsets[1:] - offsets[:-1]

    @property
    def game_count(self) -> int:
        return len(self.offsets) // 8 - 1


class Chunk:
    """The positions of some whole games, a row each. A column is made when it is asked for."""

    invalid: list[Invalid]
    """(game, line, reason) for each of these games that gave no rows, under errors="coerce"."""

    _first_game: int
    _boards: NDArray[np.void]
    _rows: NDArray[np.void]
    _tags: bytes
    _encoding: Encoding
    _sizes: NDArray[np.uint32]

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("a Chunk comes from games.read or games.replay")

    @classmethod
    def _of(
        cls,
        parts: Sequence[Games],
        first_game: int,
        first_line: int,
        encoding: Encoding | None = None,
    ) -> Self:
        """Join parts that follow one another."""
        games = accumulate((part.game_count for part in parts), initial=0)
        chunk = object.__new__(cls)
        chunk._boards = _joined([part.boards for part in parts]).view(BOARD)
        chunk.invalid = [
            Invalid(first_game + before + game, first_line + line, reason)
            for part, before in zip(parts, games, strict=False)
            for game, line, reason in part.invalid
        ]
        chunk._first_game = first_game
        chunk._rows = _joined([part.rows for part in parts]).view(_ROW)
        chunk._tags = b"".join(part.tags for part in parts)
        chunk._encoding = encoding or Encoding()
        if chunk._encoding.waits_for(chunk._tags):
            chunk._encoding.learn(chunk._tags.replace(b"]", b"]\n"))  # a line for each tag
        chunk._sizes = _joined([part.sizes for part in parts])
        return chunk

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_encoding": self._encoding.name}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _encoding=Encoding(state.get("_encoding", "utf-8")))
        if "_encoding" not in state:  # in a pickle of 0.2, each tag is UTF-8 or else Windows-1252
            ends = pairwise(accumulate(self._sizes[:, 1].tolist(), initial=0))
            tags = [_UNQUOTED.sub(_as_utf8, self._tags[start:stop]) for start, stop in ends]
            self._tags, self._sizes = b"".join(tags), self._sizes.copy()
            self._sizes[:, 1] = [len(each) for each in tags]

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        first, last = self._first_game, self._first_game + len(self._sizes) - 1
        games = f"games {first:,} to {last:,}" if first <= last else "no games"
        return f"<Chunk of {len(self):,} positions, from {games}>"

    @property
    def boards(self) -> Boards:
        """The positions, for `batch.position_distance` and its like."""
        return Boards._of(self._boards)

    @cached_property
    def game(self) -> NDArray[np.int64]:
        """The game's number, from 1. Invalid games are counted."""
        return self._for_rows(np.arange(len(self._sizes), dtype=np.int64) + self._first_game)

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
        return self._rows["mate"].astype(np.int16)

    @cached_property
    def clock(self) -> NDArray[np.float32]:
        """The `%clk` after that move, in seconds; NaN if there is none."""
        return self._rows["clock"].copy()

    def moves(self) -> NDArray[np.object_]:
        """Return the move that led here in UCI: "" at ply 0, and "0000" for a null move."""
        moves: NDArray[np.object_] = _move_names()[self._rows["move"]]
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
        return self._for_rows(np.array([value or "" for value in self._tag_values(name)], object))

    def to_arrow(self, /, *names: str, **columns: Any) -> Any:
        """Return a pyarrow table of `game`, `ply`, `move`, the names, and the given columns.

        The names `fen`, `eval`, `mate` and `clock` are the chunk's own; any other is a tag. What is
        missing is null.
        """
        with needs_extra("files", "to_arrow"):
            import pyarrow as pa

        moves = _arrow_move_names().take(pa.array(self._rows["move"].copy(), mask=self.ply == 0))
        arrays: list[Any] = [
            self.game,
            self.ply,
            moves,
            *map(self._arrow_column, names),
            *map(_nan_as_null, columns.values()),
        ]
        header = ["game", "ply", "move", *names, *columns]
        for name, array in zip(header, arrays, strict=True):
            if header.count(name) > 1:
                raise ValueError(f"the table would have two columns named {shown(name)}")
            if isinstance(array, str) or not isinstance(array, Sized) or len(array) != len(self):
                raise ValueError(refusal(name, f"a column of {len(self):,} rows", array))
        arrays = [
            pa.array(array, from_pandas=True) if isinstance(array, np.ndarray | list) else array
            for array in arrays  # from_pandas turns NaN into null
        ]
        return pa.table(dict(zip(header, arrays, strict=True)))

    def _for_rows(self, of_games: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(of_games, self._sizes[:, 0].astype(np.intp))

    def _squares(self, shift: int) -> NDArray[np.int8]:
        moves = self._rows["move"]
        squares: NDArray[np.int8] = (moves >> shift & 63).astype(np.int8)
        squares[moves == 0] = -1
        return squares

    def _slices(self) -> Iterator[slice]:
        return (slice(first, first + _TEXT_ROWS) for first in range(0, len(self), _TEXT_ROWS))

    def _fen_buffers(self) -> Iterator[tuple[NDArray[np.int32], bytes]]:
        for rows in self._slices():
            yield native.game_fens(self._boards[rows], self._rows[rows])

    def _tag_values(self, name: object) -> list[str | None]:
        """Return each game's tag."""
        if not isinstance(name, str):
            raise TypeError(refusal("a tag's name", "text", name))
        ends = np.zeros(len(self._sizes) + 1, np.int64)
        np.cumsum(self._sizes[:, 1], out=ends[1:])
        found = native.tag_values(self._tags, ends, name.encode(errors="replace"))
        encoding = self._encoding.name
        return [None if value is None else _tag_text(value, encoding) for value in found]

    def _arrow_column(self, name: str) -> Any:
        import pyarrow as pa
        import pyarrow.compute as pc

        if name in ("eval", "clock", "mate"):
            values = getattr(self, name)
            return pa.array(values, mask=values == 0 if name == "mate" else np.isnan(values))
        if name == "fen":
            arrays = [
                pa.StringArray.from_buffers(len(ends) - 1, pa.py_buffer(ends), pa.py_buffer(text))
                for ends, text in self._fen_buffers()
            ]
            return pa.chunked_array(arrays, pa.string())
        tags = pa.array(self._tag_values(name), pa.large_string())
        lengths = pc.binary_length(tags).fill_null(0).to_numpy()
        games = self._for_rows(np.arange(len(tags)))
        owners = [games[rows] for rows in self._slices()]
        if any(lengths[some].sum() > _MOST_TAG_BYTES for some in owners):
            raise ValueError(f"the tag {shown(name)} is too long to repeat in every row")
        return pa.chunked_array([tags.take(some).cast(pa.string()) for some in owners], pa.string())


def _nan_as_null(column: Any) -> Any:
    import pyarrow as pa

    is_float = isinstance(column, np.ndarray) and column.ndim == 1 and column.dtype.kind == "f"
    return pa.array(column, from_pandas=True) if is_float else column


def _tag_text(value: bytes, encoding: str) -> str:
    text = value.decode(encoding, "replace")
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def _as_utf8(text: re.Match[bytes]) -> bytes:
    try:
        return text[0].decode().encode()
    except UnicodeDecodeError:
        return text[0].decode("cp1252", "replace").encode()


def _joined(arrays: list[NDArray[Any]]) -> NDArray[Any]:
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
