"""The kinds of argument (square, mask, FEN, ...), and how a piece of each is read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from knightfast._errors import as_integer
from knightfast._position import options
from knightfast._position.compiled import TARGET_SQUARES
from knightfast._squares import is_bitboard, parse_mask, parse_square
from knightfast.batch import _readers
from knightfast.batch._cells import CELL
from knightfast.batch._pieces import CELL_ROWS, INTEGER_ROWS, Array

_UNSIGNED = {size: np.dtype(f"u{size}") for size in (1, 2, 4, 8)}
_BYTE = _UNSIGNED[1]
_TARGET = np.dtype([("squares", np.uint64), ("kind", np.int64)])


@dataclass(frozen=True)
class Role:
    """How the elements of one kind of argument become what compiled code takes."""

    dtype: np.dtype[Any]
    parse: Callable[[Any, str], Any]
    """The rule itself: reads one Python value, or words the error."""
    read_cells: Callable[[Array, Array, Array], int]
    """The compiled reader of its plain spellings; see _readers.pyx."""
    read_integers: Callable[[Array], Array | None] = lambda _: None
    """A still shorter way for an integer array; gives None to decline."""
    rows_at_once: int = CELL_ROWS
    takes_bools: bool = False


def _integer_squares(numbers: Array) -> Array | None:
    # Read as unsigned, a negative number is off the board too.
    unsigned = numbers.view(_UNSIGNED[numbers.itemsize])
    if numbers.itemsize == 1:
        return unsigned if _readers.all_on_board(unsigned) else None
    squares = np.empty(len(numbers), np.uint8)
    return squares if _readers.narrow(unsigned, squares) else None


def _integer_masks(numbers: Array) -> Array:
    return numbers.view(np.uint64) if numbers.itemsize == 8 else numbers.astype(np.uint64)


def _parse_square_or_negative(value: object, argument: str) -> int:
    is_negative = not is_bitboard(value) and (as_integer(value) or 0) < 0
    return _readers.NAMELESS if is_negative else parse_square(value, argument)


def _or_blank(parse: Callable[[object, str], int]) -> Callable[[object, str], int]:
    """In a table, blank text means "not given" just as null does."""
    return lambda value, name: parse(
        None if isinstance(value, str) and not value.strip() else value, name
    )


def _parse_target_mask(value: object, argument: str) -> tuple[int, int]:
    return parse_mask(value, argument), TARGET_SQUARES


SQUARE = Role(_BYTE, parse_square, _readers.squares, _integer_squares, INTEGER_ROWS)
SQUARE_OR_NEGATIVE = Role(
    _BYTE, _parse_square_or_negative, _readers.squares_or_negatives, _integer_squares
)
MASK = Role(np.dtype(np.uint64), parse_mask, _readers.masks, _integer_masks, INTEGER_ROWS)
FEN = Role(CELL, options.parse_fen, _readers.texts)
MOVES = Role(CELL, options.parse_moves, _readers.optional_texts)
TARGET = Role(_TARGET, options.parse_target, _readers.targets)
TARGET_MASK = Role(_TARGET, _parse_target_mask, _readers.target_masks)
KNIGHT = Role(_BYTE, _or_blank(options.parse_knight), _readers.knights, _integer_squares)
SIDE = Role(_BYTE, _or_blank(options.parse_side), _readers.sides, takes_bools=True)
