"""Squares and masks: what is accepted for each, their names and their colours."""

import re
from collections.abc import Callable, Iterable, Set
from itertools import islice
from typing import Any, Literal, SupportsIndex, TypeAlias, overload

from knightfast._errors import as_integer, element_of, is_array, is_bool, refusal

SquareLike: TypeAlias = str | SupportsIndex
"""One square: a name such as "g2", or a number from 0 (a1) to 63 (h8)."""

MaskLike: TypeAlias = str | SupportsIndex | Iterable[Any]
"""Any number of squares: an integer mask, text, a collection of squares or a bitboard object."""

FULL_BOARD = (1 << 64) - 1
LIGHT_SQUARES = 0x55AA55AA55AA55AA
NAMES = tuple(file + rank for rank in "12345678" for file in "abcdefgh")
NUMBERS = {name: number for number, name in enumerate(NAMES)}
BIT = tuple(1 << number for number in range(64))
BITS = dict(zip(NAMES, BIT, strict=True))

MAX_LISTED = 4096
"""The most characters, or items, in one list of squares."""

_SQUARE_RULE = "a square ('a1' to 'h8', or 0 to 63)"
_MASK_RULE = "a mask (an integer, text such as 'd4 e5' or '0x1f', or a collection of squares)"
_MASK_RANGE = "a mask from -2**64 to 2**64 - 1"
_PAIR_ADVICE = "for a file and a rank use square(file=..., rank=...), for several squares a set"
_PLAIN_TYPES = {str, list, tuple, set, frozenset}
_HEX = re.compile(r"-?0[xX][0-9a-fA-F]+")
_DECIMAL = re.compile(r"[+-]?[0-9]+")


def _keeping_mask(operation: Callable[..., int]) -> Callable[..., "Mask"]:
    def method(*operands: object) -> Any:
        bits = operation(*operands)
        return bits if bits is NotImplemented else int.__new__(Mask, bits)

    return method


class Mask(int):
    """An integer that is known to be a mask: bit n is square n. It stays one under | & ^ ~."""

    __slots__ = ()

    def __new__(cls, bits: SupportsIndex = 0) -> "Mask":
        number = int(bits) if is_bitboard(bits) else as_integer(bits)
        if number is None:
            advice = _float_advice(bits) or "mask() takes squares"
            raise TypeError(refusal("bits", "an integer", bits, advice))
        return super().__new__(cls, number)

    __or__ = __ror__ = _keeping_mask(int.__or__)
    __and__ = __rand__ = _keeping_mask(int.__and__)
    __xor__ = __rxor__ = _keeping_mask(int.__xor__)
    __invert__ = _keeping_mask(int.__invert__)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: object, **options: object) -> Any:
        """NumPy takes a subclass of int for int64, which it will not combine with uint64."""
        plain = (int(each) if isinstance(each, Mask) else each for each in inputs)
        return getattr(ufunc, method)(*plain, **options)


def is_null(value: Any) -> bool:
    """Tell None, NaN, pandas' NA and blank text, which all mean that an option is not given."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or type(value).__name__ == "NAType" or (is_float(value) and value != value)


def is_float(value: object) -> bool:
    """Tell Python's and NumPy's floats without importing NumPy."""
    return type(value).__name__.startswith("float")


def is_bitboard(value: object) -> bool:
    """Tell a Mask or a chess library's bitboard. Read it with int(): iterating can empty it."""
    if hasattr(value, "__iter__") and hasattr(value, "__int__"):
        return not (isinstance(value, str) or is_array(value) or hasattr(value, "__array__"))
    return isinstance(value, Mask)


def is_collection(value: object) -> bool:
    """Tell what can be iterated, but for bytes: b"g2" would be the squares 103 and 50."""
    is_bytes = isinstance(value, bytes | bytearray | memoryview)
    return isinstance(value, Iterable) and not is_bytes and getattr(value, "ndim", 1) != 0


def members(mask: int) -> list[int]:
    """Return the numbers of a mask's squares, lowest first."""
    numbers = []
    while mask:
        numbers.append(highest := mask.bit_length() - 1)
        mask ^= BIT[highest]
    return numbers[::-1]


def names_of(mask: int) -> list[str]:
    """Return the names of a mask's squares, lowest first."""
    return [NAMES[number] for number in members(mask)]


def integer_in(allowed: range, value: object, argument: str, rule: str) -> int:
    """Return an integer of a range. A bitboard is none."""
    number = None if type(value) is not int and is_bitboard(value) else as_integer(value)
    if number is None:
        raise TypeError(refusal(argument, rule, value))
    if number not in allowed:
        raise ValueError(refusal(argument, rule, number))
    return number


def mask_integer(value: object, argument: str, rule: str = "an integer mask") -> int:
    """Return a mask that is given as a number; a negative one is two's complement."""
    number = as_integer(value)
    if number is None:
        raise TypeError(refusal(argument, rule, value, _float_advice(value)))
    if not ~FULL_BOARD <= number <= FULL_BOARD:
        raise ValueError(refusal(argument, _MASK_RANGE, number))
    return number & FULL_BOARD


def _float_advice(value: object) -> str:
    return "a float keeps only 53 of a mask's 64 bits" if is_float(value) else ""


def parse_square(value: object, argument: str) -> int:
    """Return the number of one square."""
    if not isinstance(value, str):
        return integer_in(range(64), value, argument, _SQUARE_RULE)
    number = NUMBERS.get(value.strip().lower())
    if number is None:
        raise ValueError(refusal(argument, "a square from 'a1' to 'h8'", value))
    return number


def parse_mask(value: Any, argument: str) -> int:
    """Return a mask from an integer, text, a collection of squares or a bitboard object."""
    if type(value) is int and 0 <= value <= FULL_BOARD:
        return value
    if named := _plain_names(value):
        return named
    if is_bitboard(value):
        return mask_integer(int(value), argument)
    text = value.strip() if isinstance(value, str) and len(value) <= MAX_LISTED else ""
    if _HEX.fullmatch(text):
        return mask_integer(int(text, 16), argument)
    if _DECIMAL.fullmatch(text):
        if len(text.lstrip("+-")) > 20:
            advice = "decimal text has at most 20 digits, and zeros and ones are not read"
            raise ValueError(refusal(argument, _MASK_RANGE, text, advice))
        return mask_integer(int(text), argument)
    if is_collection(value) and as_integer(value) is None:
        return _union(value, argument)
    return mask_integer(value, argument, _MASK_RULE)


def parse_blocked(value: Any, argument: str = "blocked") -> int:
    """Return the mask of the squares in the way: `parse_mask`, less the numbers in doubt."""
    if type(value) is not int and is_null(value):
        return 0
    bits = parse_mask(value, argument)
    if 0 < bits < 64 and is_bare_number(value):
        refuse_square_number(int(value), argument)
    return bits


def is_bare_number(value: Any) -> bool:
    """Tell decimal text, and an integer whose type does not make it a mask."""
    if isinstance(value, str):
        return _DECIMAL.fullmatch(value.strip()) is not None
    has_64_bits = getattr(getattr(value, "dtype", None), "itemsize", None) == 8
    return not (has_64_bits or is_bitboard(value)) and as_integer(value) is not None


def refuse_square_number(number: int, argument: str) -> None:
    """Raise if a bare number that is given as blockers may be a square, such as chess.E4."""
    if 0 < number < 64:
        advice = (
            f"write {NAMES[number]!r} for that square, "
            f"or '{number:#x}' or Mask({number}) for the mask of {' '.join(names_of(number))}"
        )
        rule = "squares or a mask, not a number that may be either"
        raise ValueError(refusal(argument, rule, number, advice))


def parse_ends(value: Any, argument: str) -> int:
    """Return the mask of a route's starts or ends; here a bare integer is a square."""
    if named := _plain_names(value):
        return named
    if is_bitboard(value):
        return mask_integer(int(value), argument)
    if type(value) is int or not is_collection(value):
        return BIT[parse_square(value, argument)]
    items = items_of(value, argument)
    if isinstance(value, str) and len(items) < 2:
        return BIT[parse_square(value, argument)]
    if not isinstance(value, Set) and any(as_integer(item) is not None for item in items):
        rule = "a square, a set of squares or a sequence of names"
        raise TypeError(refusal(argument, rule, value, _PAIR_ADVICE))
    return _union(items, argument)


def _plain_names(value: Any) -> int:
    """Return the mask of a text, list, set or tuple of names in lower case, else 0: a short cut."""
    if type(value) not in _PLAIN_TYPES or len(value) > MAX_LISTED:
        return 0
    found = 0
    try:
        for name in value.replace(",", " ").split() if type(value) is str else value:
            found |= BITS[name]
    except (KeyError, TypeError):
        return 0
    return found


def parse_sequence(value: Any, argument: str) -> list[int]:
    """Return the squares of a text or a collection, in the order given."""
    if is_bitboard(value):
        return members(mask_integer(int(value), argument))
    if not is_collection(value):
        raise TypeError(refusal(argument, "text or a collection of squares", value))
    items = items_of(value, argument)
    # By these two, people mean something other than a list of square numbers.
    if isinstance(value, tuple) and len(items) == 2 and None not in map(as_integer, items):
        raise TypeError(refusal(argument, "squares, not a pair of integers", value, _PAIR_ADVICE))
    if len(items) == 64 and all(is_bool(item) or as_integer(item) in (0, 1) for item in items):
        advice = "list the squares that are set, as numpy.flatnonzero does"
        raise ValueError(refusal(argument, "squares, not 64 zeros and ones", value, advice))
    return [parse_square(item, f"each item of {argument}") for item in items]


def items_of(value: Iterable[Any], argument: str) -> list[Any]:
    """Return the words of a text, or the items of a collection."""
    items = list(islice(value, MAX_LISTED + 1))
    if len(items) > MAX_LISTED:
        unit = "characters" if isinstance(value, str) else "items"
        raise ValueError(refusal(argument, f"at most {MAX_LISTED} {unit} long", value))
    if isinstance(value, str):
        return value.replace(",", " ").split()
    # NumPy yields its elements, but other libraries yield arrays without axes.
    return list(map(element_of, items)) if items and is_array(items[0]) else items


def _union(value: object, argument: str) -> int:
    return sum(BIT[number] for number in set(parse_sequence(value, argument)))


@overload
def square(name: SquareLike) -> int: ...
@overload
def square(*, file: SupportsIndex, rank: SupportsIndex) -> int: ...
def square(
    name: SquareLike | None = None,
    *,
    file: SupportsIndex | None = None,
    rank: SupportsIndex | None = None,
) -> int:
    """Return the number of a square, from its name or from its file and rank (both from 0)."""
    if file is None and rank is None:
        return parse_square(name, "name")
    if name is not None:
        raise TypeError("square() takes a name, or file= and rank=, but not both")
    lines, rule = range(8), "an integer from 0 to 7"
    return integer_in(lines, file, "file", rule) + 8 * integer_in(lines, rank, "rank", rule)


def square_name(square: SquareLike) -> str:
    """Return the name of a square, such as "g2"."""
    return NAMES[parse_square(square, "square")]


def is_light(square: SquareLike) -> bool:
    """Return whether a square is light; a1 is dark."""
    return bool(LIGHT_SQUARES >> parse_square(square, "square") & 1)


def colour(square: SquareLike) -> Literal["light", "dark"]:
    """Return the colour of a square; a1 is dark."""
    return "light" if is_light(square) else "dark"


def mask(squares: str | Iterable[Any] | Mask) -> Mask:
    """Return the mask of some squares. A bare integer is refused: is it a square or a mask?"""
    if is_bare_number(squares) or (as_integer(squares) is not None and not is_bitboard(squares)):
        advice = "a bare integer could be a square or a mask, so put it in a list or in Mask()"
        raise TypeError(refusal("squares", "text or a collection of squares", squares, advice))
    return int.__new__(Mask, parse_mask(squares, "squares"))


def squares(mask: MaskLike) -> list[str]:
    """Return the names of a mask's squares, in square-number order."""
    return names_of(parse_mask(mask, "mask"))
