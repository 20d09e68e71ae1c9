"""A column of positions that have been read once, to be asked many questions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

import knightfast._native as native
from knightfast._errors import as_integer, refusal
from knightfast._position.position import Position, position_of
from knightfast.batch._forms import ColumnLike, Errors, form

BOARD = np.dtype([("masks", np.uint64, 4), ("turn", np.int64)])
"""A kf_board of the C library. Pickles hold it too, little-endian, so it must stay as it is."""

_STORED = BOARD.newbyteorder("<")
_WHOLE = np.dtype((np.void, BOARD.itemsize))  # which NumPy does not copy field by field
_FITS_CACHE = 1 << 18  # boards
_ROW = np.zeros((), BOARD)
_MASKS = ("pawns", "knights", "bishops", "rooks", "queens", "kings", "white", "codes")
_FROM_FENS = form({"fens": "position", "moves": "moves"}, _ROW)
_FROM_MASKS = form({**dict.fromkeys(_MASKS, "mask"), "turn": "turn"}, _ROW)


class Boards:
    """An immutable column of positions, which every `position_` function takes in place of FENs.

    Make one with `batch.boards`, `from_bitboards` or `from_squares`. A row that was bad under
    errors="coerce" stays in it, and a question treats it as a bad FEN.
    """

    __slots__ = ("_rows",)
    _rows: NDArray[np.void]

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("make a Boards with batch.boards, from_bitboards or from_squares")

    @staticmethod
    def _of(rows: NDArray[np.void]) -> Boards:
        if rows.ndim > 1:
            raise ValueError(f"a Boards has one dimension, got the shape {rows.shape}")
        boards = object.__new__(Boards)
        boards._rows = rows.reshape(-1)
        return boards

    @classmethod
    def from_bitboards(
        cls,
        *,
        pawns: ColumnLike,
        knights: ColumnLike,
        bishops: ColumnLike,
        rooks: ColumnLike,
        queens: ColumnLike,
        kings: ColumnLike,
        white: ColumnLike,
        turn: ColumnLike = None,
        errors: Errors = "raise",
    ) -> Boards:
        """Join columns of masks: each kind's pieces of both sides, and all of White's.

        `turn` is a side or a column of sides, which may also hold bools, or 1, 0 and -1 for none.
        """
        values = pawns, knights, bishops, rooks, queens, kings, white, 0, turn
        return cls._of(native.build_boards(_FROM_MASKS, values, errors))

    @classmethod
    def from_squares(
        cls, codes: Any, *, turn: ColumnLike = None, errors: Errors = "raise"
    ) -> Boards:
        """Read integers of shape (n, 64) or (n, 8, 8), a1 first.

        0 is empty, 1 to 6 are PNBRQK, and both 7 to 12 and -1 to -6 are pnbrqk.
        """
        codes = np.ma.asanyarray(codes) if isinstance(codes, list | tuple) else np.asanyarray(codes)
        if codes.shape[1:] not in ((64,), (8, 8)) and codes.shape != (0,):
            raise ValueError(refusal("codes", "of shape (n, 64) or (n, 8, 8)", codes.shape))
        if codes.dtype.kind not in "iu" and codes.size:
            raise TypeError(refusal("codes", "integers", codes.dtype))
        if np.shape(turn) not in ((), (1,), (len(codes),)):
            rule = f"one side, or a column that broadcasts to {codes.shape[:1]}"
            raise ValueError(refusal("turn", rule, np.shape(turn)))
        blocks = np.array_split(codes, 1 + len(codes) // 4096)  # which stay in the cache
        masks = np.concatenate([_masks_of(block) for block in blocks], axis=1)
        return cls._of(native.build_boards(_FROM_MASKS, (*masks, turn), errors))

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Position]:
        return map(self.__getitem__, range(len(self)))

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Position: ...
    @overload
    def __getitem__(self, index: slice | list[Any] | NDArray[Any]) -> Boards: ...
    def __getitem__(self, index: SupportsIndex | slice | list[Any]) -> Position | Boards:
        """Return one row's Position; or the Boards of a slice, of indices or of flags."""
        if isinstance(index, slice):
            return self._of(self._rows[index])
        rows = np.asarray(index)
        if rows.ndim == 1 and (rows.dtype.kind in "iub" or not rows.size):
            return self._of(self._rows[rows if rows.dtype.kind in "iub" else slice(0)])
        if (row := as_integer(index)) is None:
            rule = "an integer, a slice, or a column of integers or bools"
            raise TypeError(refusal("a Boards index", rule, index))
        if not -len(self) <= row < len(self):
            raise IndexError(f"row {row} is out of range for {len(self)} boards")
        return position_of(native.board_at(self._rows, row % len(self)))

    def __repr__(self) -> str:
        return f"<Boards of {len(self):,}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._rows.astype(_STORED, copy=False).tobytes(),)

    @property
    def turn(self) -> NDArray[np.int8]:
        """The side to move: 1 for White, 0 for Black, and -1 for none or a bad row."""
        turns = self._rows["turn"].astype(np.int8)
        return np.maximum(turns, -1, out=turns)

    def fens(self) -> NDArray[np.object_]:
        """Return each board field, with the side to move if there is one; "" for a bad row."""
        return native.fens(self._rows)

    def to_squares(self) -> NDArray[np.int8]:
        """Return the codes that `from_squares` reads, from 0 to 12; a bad row is all 0."""
        codes = np.zeros(64 * len(self), np.uint8)
        for code, letter in enumerate(native.LETTERS, 1):
            ranks = self.pieces(letter).astype("<u8").view(np.uint8)
            codes += code * np.unpackbits(ranks, bitorder="little")
        return codes.view(np.int8).reshape(-1, 64)

    def pieces(self, letters: str) -> NDArray[np.uint64]:
        """Return the masks of the squares that hold any of these FEN letters; 0 for a bad row."""
        if not isinstance(letters, str) or letters.strip(native.LETTERS):
            error = ValueError if isinstance(letters, str) else TypeError
            raise error(refusal("letters", f"some of {native.LETTERS!r}", letters))
        return native.pieces(self._rows, letters)

    def _native_boards(self) -> native.Column:
        return native.ArrayColumn(self._rows.view(_WHOLE))


class BoardsOfGames(Boards):
    """Every position of some games. The first question plays their moves as it goes."""

    def __init__(self, walk: native.Walk) -> None:
        self._walk, self._was_asked = walk, False

    def __len__(self) -> int:
        return self._walk.shape[0]

    @cached_property
    def _rows(self) -> NDArray[np.void]:  # type: ignore[override]
        return self._walk.boards().view(BOARD)

    def _native_boards(self) -> native.Column:
        is_worth_keeping, self._was_asked = self._was_asked and len(self) < _FITS_CACHE, True
        return super()._native_boards() if is_worth_keeping else self._walk


def boards(
    fens: ColumnLike,
    *,
    moves: ColumnLike = None,
    plies: int | None = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> Boards:
    """Read a column of FENs, Positions or board objects, after at most `plies` of the `moves`."""
    return Boards._of(native.boards(_FROM_FENS, (fens, moves), plies, errors, workers))


def _masks_of(codes: Any) -> NDArray[np.uint64]:
    """Return the masks of each kind, of White, and of the codes that are masked or no piece."""
    codes = np.ma.filled(codes, 13).ravel()
    is_unknown, codes = (codes < -6) | (codes > 12), codes.astype(np.int8)
    kinds = np.abs(codes) - (codes > 6) * np.int8(6)
    flags = [*(kinds == kind for kind in range(1, 7)), (codes > 0) & (codes < 7), is_unknown]
    return np.packbits(flags, axis=1, bitorder="little").view("<u8")


def _restore(stored: bytes) -> Boards:
    return Boards._of(np.frombuffer(stored, _STORED).astype(BOARD, copy=False))
