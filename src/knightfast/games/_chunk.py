"""Positions of games, a row each, and what can be asked about each row."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

import knightfast._native as native
import knightfast.games._pickles as pickles
from knightfast._errors import needs_extra, parse_count, refusal
from knightfast._squares import NAMES
from knightfast.batch._boards import BOARD, Boards, BoardsOfGames
from knightfast.games._games import Games, Invalid, Rows, objects
from knightfast.games._journeys import Journeys, find_journeys
from knightfast.games._tags import Column, Texts

_CASTLES = 6 << 12  # and the sort of move after it
_PROMOTES = 2 << 12  # and the three after it
_TEXT_ROWS = 1 << 16  # written at a time, since an Arrow array holds at most 2 GiB of text


class Chunk:
    """Positions of some games, a row each. A column is made when it is asked for."""

    _games: Games
    _some_rows: Rows | None
    """None if every position of the games is a row."""

    __iter__ = None  # or Python would iterate through __getitem__

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("a Chunk comes from games.read or games.replay")

    @classmethod
    def _of(cls, games: Games, rows: Rows | None, boards: Boards | None = None) -> Self:
        chunk = object.__new__(cls)
        chunk._games, chunk._some_rows = games, rows
        if rows is not None:  # it would be slow to play up to them for every question
            chunk.boards = boards or Boards._of(native.Walk(games, rows).boards().view(BOARD))
        return chunk

    def __getstate__(self) -> dict[str, Any]:
        return pickles.state_of(self._games, self._some_rows, self.invalid)

    def __setstate__(self, state: dict[str, Any]) -> None:
        games, rows, invalid = pickles.restored(state)
        vars(self).update(vars(self._of(games, rows)), invalid=invalid)

    def __len__(self) -> int:
        return len(self.boards)

    def __repr__(self) -> str:
        numbers = self._games.numbers
        games = f"games {numbers.min():,} to {numbers.max():,}" if len(numbers) else "no games"
        return f"<Chunk of {len(self):,} positions, from {games}>"

    def __getitem__(self, rows: Any) -> "Chunk":
        """Return a chunk of some rows, chosen by flags, by their places or by a slice."""
        some = rows if isinstance(rows, slice) else np.asarray(rows)
        if isinstance(some, np.ndarray):
            if some.ndim != 1 or (some.size and some.dtype.kind not in "biu"):
                rule = "a column of flags or of integers, without nulls, or a slice"
                raise TypeError(refusal("the rows of a chunk", rule, rows))
            some = some if some.size else some.astype(np.intp)
        places = np.arange(len(self))[some]
        kept = Rows(self._rows.owners[places], self._rows.plies[places])
        chunk = self._of(self._games, kept, Boards._of(self.boards._rows.take(places)))
        chunk.invalid = []
        return chunk

    @cached_property
    def invalid(self) -> list[Invalid]:
        """(game, line, reason) for each of these games that gave no rows, under errors="coerce"."""
        return self._games.invalid()

    # The position

    @cached_property
    def boards(self) -> Boards:
        """The positions, for `batch.position_distance` and its like."""
        games, is_valid = self._games, self._games.sizes > 0  # the rest would slow a broadcast
        return BoardsOfGames(native.Walk(games if is_valid.all() else games[is_valid], None))

    @cached_property
    def game(self) -> NDArray[np.int64]:
        """The game's number, from 1. Invalid games are counted, and so are skipped ones."""
        return self._for_rows(self._games.numbers)

    @cached_property
    def ply(self) -> NDArray[np.int32]:
        """The plies played since the game's first position."""
        lone_plies = self._games.lone_plies
        return self._rows.plies.copy() if lone_plies is None else self._for_rows(lone_plies)

    @cached_property
    def turn(self) -> NDArray[np.int8]:
        """1 if White is to move, and 0 if Black is."""
        return self.boards.turn

    @cached_property
    def move_number(self) -> NDArray[np.int32]:
        """The number of the move that is to be played, as in a FEN."""
        fields = (start.split() for start in self._games.starts)
        halves = np.array([2 * int(f[5]) + (f[1] == "b") if f else 2 for f in fields], np.int64)
        return np.asarray((self._for_rows(halves) + self._rows.plies) // 2, np.int32)

    def fens(self) -> NDArray[np.object_]:
        """Return FENs of six fields. An en passant square is named only if the capture is legal."""
        return _texts(self._written("fen"))

    @cached_property
    def time_left(self) -> NDArray[np.float32]:
        """The clock of the side to move, after its last move; NaN if there is none."""
        clocks = self._whole_games.notes["clock"][self._places - 1]
        return np.where(self._rows.plies > 0, clocks, np.float32("nan"))

    # The move that led here

    @cached_property
    def from_square(self) -> NDArray[np.int8]:
        """Where the move that led here began; -1 at ply 0 and for a null move."""
        return _squares(self._move, 0)

    @cached_property
    def to_square(self) -> NDArray[np.int8]:
        """Where that move ended, which for castling in Chess960 is the rook's square."""
        return _squares(self._move, 6)

    @cached_property
    def piece(self) -> NDArray[np.str_]:
        """The piece that made that move, one of PNBRQK; "" at ply 0 and for a null move."""
        moves = self._whole_games.moves[self._places]
        pieces = self._pieces_on(self.to_square)
        pieces[moves >= _PROMOTES] = "P"
        pieces[moves >= _CASTLES] = "K"
        return pieces

    def moves(self) -> NDArray[np.object_]:
        """Return that move in UCI: "" at ply 0, and "0000" for a null move."""
        return np.where(self.ply == 0, "", move_names()[self._move])

    def san(self) -> NDArray[np.object_]:
        """Return that move in standard SAN: "" at ply 0, and "--" for a null move."""
        return _texts(self._written("san"))

    @cached_property
    def eval(self) -> NDArray[np.float32]:
        """The evaluation after that move, in pawns for White; NaN if there is none, or a mate."""
        return self._games.notes["eval"][self._places]

    @cached_property
    def mate(self) -> NDArray[np.int16]:
        """The moves to mate that its evaluation gives, negative if Black mates; else 0."""
        return self._games.notes["mate"][self._places].astype(np.int16)

    @cached_property
    def clock(self) -> NDArray[np.float32]:
        """The `%clk` after that move, in seconds; NaN if there is none."""
        return self._games.notes["clock"][self._places]

    # The move that was played from here

    @cached_property
    def next_from_square(self) -> NDArray[np.int8]:
        """Where the move that was played from here began; -1 if there is none."""
        return _squares(self._next_move, 0)

    @cached_property
    def next_to_square(self) -> NDArray[np.int8]:
        """Where that move ended."""
        return _squares(self._next_move, 6)

    @cached_property
    def next_piece(self) -> NDArray[np.str_]:
        """The piece that made that move, one of PNBRQK; "" if there is none."""
        return self._pieces_on(self.next_from_square)

    def next_san(self) -> NDArray[np.object_]:
        """Return that move in standard SAN; "" in a game's last position."""
        return _texts(self._written("next_san"))

    # The game

    def tag(self, name: str) -> NDArray[np.object_]:
        """Return the game's tag of this name, in any case; "" if it has none."""
        return self._for_rows(self._tag(name).mapped(lambda text: text or "", object))

    def number(self, name: str) -> NDArray[np.float32]:
        """Return the game's tag as a number; NaN if it is none."""
        with np.errstate(over="ignore"):
            return self._for_rows(self._tag(name).numbers().astype(np.float32))

    def journeys(self, pause: int = 2) -> Journeys:
        """Return the runs of moves by one knight, in the order of their first moves.

        Between two of them its side makes at most `pause` other moves. A capture ends a run.
        """
        pause = parse_count(pause, "pause")
        if self._some_rows is not None:
            raise ValueError("journeys need every position; use a whole chunk, made without `at`")
        return find_journeys(self, pause)

    def to_arrow(self, /, *names: str, **columns: Any) -> Any:
        """Return a pyarrow table of `game`, `ply`, `move`, the names, and the given columns.

        A name is a tag, or one of the chunk's own: fen, turn, move_number, time_left, piece, san,
        eval, mate, clock, next_move, next_piece, next_san, score, speed, file. What is missing is
        null.
        """
        with needs_extra("files", "to_arrow"):
            from knightfast.games._arrow import table_of
        return table_of(self, names, columns)

    @cached_property
    def _rows(self) -> Rows:
        return self._games.rows(None) if self._some_rows is None else self._some_rows

    @cached_property
    def _places(self) -> NDArray[np.int64]:
        return np.asarray(self._for_rows(self._games.firsts) + self._rows.plies)

    @cached_property
    def _move(self) -> NDArray[np.uint16]:
        return self._games.moves[self._places]

    @cached_property
    def _is_last(self) -> NDArray[np.bool_]:
        return self._rows.plies >= self._for_rows(self._whole_games.sizes - 1)

    @cached_property
    def _next_move(self) -> NDArray[np.uint16]:
        return np.where(self._is_last, 0, self._games.moves.take(self._places + 1, mode="clip"))

    @property
    def _whole_games(self) -> Games:
        if self._games.lone_plies is not None:
            raise ValueError("version 0.2 pickled this chunk without its games; read them again")
        return self._games

    def _for_rows(self, of_games: NDArray[Any]) -> NDArray[Any]:
        if self._some_rows is None:
            return np.repeat(of_games, self._games.sizes)
        return of_games[self._some_rows.owners]

    def _tag(self, name: object) -> Column:
        if not isinstance(name, str):
            raise TypeError(refusal("a tag's name", "text", name))
        return self._games.tags[name]

    def _pieces_on(self, squares: NDArray[np.int8]) -> NDArray[np.str_]:
        masks = self.boards._rows.view(np.uint64).reshape(-1, BOARD.itemsize // 8)
        shifts = squares.astype(np.uint8) % 64
        kinds = sum((masks[:, bit] >> shifts & 1).astype(np.uint8) << bit for bit in range(3))
        return np.array(["", *"PNBRQK"])[np.where(squares < 0, 0, kinds)]

    def _written(self, what: Literal["fen", "san", "next_san"]) -> Iterator[Texts]:
        games, (owners, plies) = self._games if what == "fen" else self._whole_games, self._rows
        for first in range(0, len(self), _TEXT_ROWS):
            part = slice(first, first + _TEXT_ROWS)
            rows = Rows(owners[part], plies[part] - 1 if what == "san" else plies[part])
            yield Texts(*native.Walk(games, rows).write(what != "fen"))


def _squares(moves: NDArray[np.uint16], shift: int) -> NDArray[np.int8]:
    squares: NDArray[np.int8] = (moves >> shift & 63).astype(np.int8)
    squares[moves == 0] = -1
    return squares


def _texts(parts: Iterator[Texts]) -> NDArray[np.object_]:
    return objects([text for part in parts for text in native.split(part.offsets, part.data)])


@cache
def move_names() -> NDArray[np.object_]:
    """Return the UCI of each kf_move."""
    plain = [start + end for end in NAMES for start in NAMES]
    names = [move + promotion for promotion in ("", "", *"nbrq", "", "") for move in plain]
    return np.array(["0000", *names[1:]], object)
