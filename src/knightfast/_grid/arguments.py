"""A grid's sizes, leaps and squares, checked without NumPy."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from knightfast._errors import as_integer, is_array, refusal
from knightfast._squares import is_collection

Point: TypeAlias = tuple[int, int]
Terrain: TypeAlias = tuple[Point, tuple[Point, ...], bytes | None]
"""A size, the moves, and the tiles to search; without tiles, a formula takes the search's place."""

NO_EDGES = (0, 0)
KNIGHT = (1, 2)
MAX_SIDE = 2**31
MAX_SEARCHED = 2**28


def parse_size(width: object, height: object) -> Point:
    """Return a board's width and height, or NO_EDGES."""
    if width is None and height is None:
        return NO_EDGES
    return _parse_side(width, "width"), _parse_side(height, "height")


def _parse_side(value: object, argument: str) -> int:
    side = as_integer(value)
    if side is None or not 1 <= side <= MAX_SIDE:
        error = TypeError if side is None else ValueError
        raise error(refusal(argument, "an integer from 1 to 2**31", value))
    return side


def check_searchable(size: Point, purpose: str) -> None:
    """Refuse a board that is too large to search."""
    if size == NO_EDGES:
        raise ValueError(f"{purpose} needs a board with edges: give a width and a height")
    if size[0] * size[1] > MAX_SEARCHED:
        raise ValueError(
            f"{purpose} needs a board of at most 2**28 ({MAX_SEARCHED:,}) squares, "
            f"got {size[0]:,} by {size[1]:,}"
        )


def _parse_pair(value: Any, argument: str, rule: str) -> Point:
    if type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is int:
        return value
    is_ordered = isinstance(value, Sequence) or is_array(value)
    if is_ordered and is_collection(value) and len(value) == 2:
        first, second = map(as_integer, value)
        if first is not None and second is not None:
            return first, second
    raise TypeError(refusal(argument, rule, value))


def parse_leap(value: object) -> Point:
    """Return a leap, its shorter leg first."""
    short, long = sorted(_parse_pair(value, "leap", "two integers, such as (1, 2)"))
    if short < 0 or not 0 < long <= MAX_SIDE:
        raise ValueError(refusal("leap", "two integers from 0 to 2**31, not both 0", value))
    return short, long


def moves_of(leap: Point) -> tuple[Point, ...]:
    """Return a leaper's moves, in the order of the numbers of the squares on which they land."""
    moves = {(x, y) for a, b in (leap, leap[::-1]) for x in (-a, a) for y in (-b, b)}
    return tuple(sorted(moves, key=lambda move: move[::-1]))


def holds(size: Point, x: int, y: int) -> bool:
    """Return whether a square is on the board."""
    if size == NO_EDGES:
        return abs(x) <= MAX_SIDE and abs(y) <= MAX_SIDE
    return 0 <= x < size[0] and 0 <= y < size[1]


def parse_point(value: object, argument: str, size: Point) -> Point:
    """Return a square that is on the board."""
    x, y = square = _parse_pair(value, argument, "a square (x, y) of two integers")
    if holds(size, x, y):
        return square
    if size == NO_EDGES:
        raise ValueError(refusal(argument, "a square with x and y from -2**31 to 2**31", square))
    rule = f"on the board, from (0, 0) to ({size[0] - 1}, {size[1] - 1})"
    raise ValueError(refusal(argument, rule, square))


def no_blockers(size: Point) -> bytearray:
    """Return a bit for each square of a board, row by row, with each row padded to whole bytes."""
    check_searchable(size, "blocked")
    return bytearray((size[0] + 7) // 8 * size[1])


def pack_squares(blocked: Any, size: Point) -> bytearray | None:
    """Return the bits of a collection of blocked squares, or None if it is empty."""
    if isinstance(blocked, str | Mapping) or not is_collection(blocked):
        raise TypeError(refusal("blocked", "a collection of squares, or a bool array", blocked))
    packed, row_bytes = None, (size[0] + 7) // 8
    for item in blocked:
        packed = packed or no_blockers(size)
        x, y = parse_point(item, "each item of blocked", size)
        packed[y * row_bytes + x // 8] |= 1 << x % 8
    return packed
