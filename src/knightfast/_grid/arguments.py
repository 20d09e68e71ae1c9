"""A grid's sizes, leaps and squares, checked without NumPy."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from knightfast._errors import as_integer, is_array, refusal
from knightfast._squares import integer_in, is_collection

Point: TypeAlias = tuple[int, int]

NO_EDGES = (0, 0)
KNIGHT = (1, 2)
MAX_SIDE = 2**31
MAX_SEARCHED = 2**28


def parse_size(width: object, height: object) -> Point:
    """Return a board's width and height, or NO_EDGES."""
    if width is None and height is None:
        return NO_EDGES
    rule, sides = "an integer from 1 to 2**31", range(1, MAX_SIDE + 1)
    return integer_in(sides, width, "width", rule), integer_in(sides, height, "height", rule)


def check_searchable(size: Point, purpose: str) -> None:
    """Refuse a board that is too large to search."""
    if not 0 < size[0] * size[1] <= MAX_SEARCHED:
        board = "one without" if size == NO_EDGES else f"{size[0]:,} by {size[1]:,}"
        raise ValueError(
            f"{purpose} needs a board with edges, of at most 2**28 squares, got {board}"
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


def parse_point(value: object, argument: str, size: Point) -> Point:
    """Return a square that is on the board."""
    x, y = square = _parse_pair(value, argument, "a square (x, y) of two integers")
    if 0 <= x < size[0] and 0 <= y < size[1]:
        return square
    if size != NO_EDGES:
        rule = f"on the board, from (0, 0) to ({size[0] - 1}, {size[1] - 1})"
        raise ValueError(refusal(argument, rule, square))
    if abs(x) > MAX_SIDE or abs(y) > MAX_SIDE:
        raise ValueError(refusal(argument, "a square with x and y from -2**31 to 2**31", square))
    return square


def no_blockers(size: Point) -> bytearray:
    """Return a bit for each square of a board, row by row."""
    check_searchable(size, "blocked")
    return bytearray((size[0] * size[1] + 7) // 8)


def pack_squares(blocked: Any, size: Point) -> bytes | None:
    """Return the bits of a collection of blocked squares, or None if it is empty."""
    if isinstance(blocked, str | Mapping) or not is_collection(blocked):
        raise TypeError(refusal("blocked", "a collection of squares, or a bool array", blocked))
    packed = None
    for item in blocked:
        packed = packed or no_blockers(size)
        x, y = parse_point(item, "each item of blocked", size)
        packed[(y * size[0] + x) // 8] |= 1 << (y * size[0] + x) % 8
    return None if packed is None else bytes(packed)
