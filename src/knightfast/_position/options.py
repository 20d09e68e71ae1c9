"""The arguments of a question about a position, checked and put in the compiled code's terms."""

from typing import Literal, Protocol, TypeAlias

from knightfast._errors import is_bool, parse_choice, parse_count, parse_flag, refusal
from knightfast._position.compiled import (
    AVOID,
    MAX_TEXT,
    NOT_GIVEN,
    SIDES,
    TARGET_SQUARES,
    TARGETS,
)
from knightfast._squares import NUMBERS, parse_ends, parse_square


class HasFen(Protocol):
    """A chess library's board."""

    def fen(self) -> str: ...


Avoid: TypeAlias = Literal["occupied", "pawns", "attacked"]
Side: TypeAlias = Literal["white", "black"] | bool
Rules: TypeAlias = tuple[int, bool, bool, bool]

_AVOID_CHOICES = tuple(AVOID)
_TARGET_RULE = "squares ('a1' to 'h8'), 'check' or 'outpost'"


def parse_fen(value: object, argument: str = "fen") -> str:
    """Return the text of a position; the compiled parser judges it."""
    text = value.fen() if callable(getattr(value, "fen", None)) else value  # type: ignore[attr-defined]
    if not isinstance(text, str):
        raise TypeError(refusal(argument, "text, or an object with a fen() method", value))
    return text


def parse_moves(value: object, argument: str = "moves") -> str:
    """Return the text of some moves; the compiled parser judges it."""
    if value is None:
        return ""
    if not isinstance(value, str):
        raise TypeError(refusal(argument, "UCI moves in one text, such as 'e2e4 e7e5'", value))
    return value


def parse_plies(value: object) -> int:
    """Return how many moves to play at most; no text holds as many as MAX_TEXT."""
    return MAX_TEXT if value is None else min(parse_count(value, "plies"), MAX_TEXT)


def parse_target(value: object, argument: str = "target") -> tuple[int, int]:
    """Return a target's squares and its kind."""
    if not isinstance(value, str) or value in NUMBERS:
        return parse_ends(value, argument), TARGET_SQUARES
    if (kind := TARGETS.get(value.strip().lower())) is not None:
        return 0, kind
    try:
        return parse_ends(value, argument), TARGET_SQUARES
    except ValueError:
        raise ValueError(refusal(argument, _TARGET_RULE, value)) from None


def parse_knight(value: object, argument: str = "knight") -> int:
    """Return a knight's square, or NOT_GIVEN."""
    return NOT_GIVEN if value is None else parse_square(value, argument)


def parse_side(value: object, argument: str = "side") -> int:
    """Return a side, or NOT_GIVEN. True is white, as in python-chess."""
    if value is None:
        return NOT_GIVEN
    if is_bool(value):
        return SIDES["white" if value else "black"]
    if isinstance(value, str) and value.strip().lower() in SIDES:
        return SIDES[value.strip().lower()]
    error = ValueError if isinstance(value, str) else TypeError
    raise error(refusal(argument, "'white', 'black', True or False", value))


def parse_rules(avoid: object, capture: object, safe_end: object, legal: object) -> Rules:
    """Return the four rules."""
    return (
        AVOID[parse_choice(avoid, "avoid", _AVOID_CHOICES)],
        parse_flag(capture, "capture"),
        parse_flag(safe_end, "safe_end"),
        parse_flag(legal, "legal"),
    )
