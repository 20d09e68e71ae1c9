"""What a name or a cell seems to be. This only finds the way in a file: the parsers judge cells.

A repeat is bounded or possessive wherever it could backtrack.
"""

import re
from collections.abc import Mapping, Sequence
from enum import Flag, auto
from functools import lru_cache
from typing import NamedTuple

from knightfast._native import TARGETS

SAMPLE_ROWS = 200
BLANKS = " \t\r\n\0\x1a\xa0\ufeff"  # old programs end lines with NUL, and files with Ctrl-Z

PROPER_NAMES = {
    "fen": ("fen",),
    "start": ("start", "from", "knight"),
    "end": ("end", "to", "target"),
    "blocked": ("blocked",),
}
_SYNONYMS = {
    "fen": "fen epd position board start starting initial",
    "start": "start from knight source origin starting initial position square",
    "end": "end to target destination dest goal finish ending final",
    "blocked": "blocked blocker block obstacle wall forbidden occupied occupancy mask",
}
_FILLER = re.compile(r"squares?(?=.)|(?<=..)(?:square|sq|position|pos|cell|fen|mask|list)?s?$")

SQUARE = "[a-hA-H][1-8]"
BOARD = r"(?:[1-8pnbrqkPNBRQK~]{1,16}/){7}[1-8pnbrqkPNBRQK~]{1,16}"
POSITION = rf"(?:position fen )?{BOARD}|(?:position )?startpos(?: moves|$)"
FEN = re.compile(
    rf"(?:{POSITION})(?:\S*\])?(?: ++[wbWB](?: ++[-\w]++ ++(?:-|{SQUARE})(?: ++\d++){{0,2}})?)?"
)
"""A FEN's own fields, without whatever an EPD line adds."""

_MOVE = r"(?:\d++\.++ *+)?(?:[NBRQK]?[a-h]?[1-8]?[-x]?[a-h][1-8]=?[NBRQnbrq]?|[O0](?:-[O0])++)"
_MOVE += r"[+#!?]*+"


class Kind(Flag):
    """The kinds of cell."""

    BLANK = auto()
    FEN = auto()
    SQUARE = auto()
    TARGET = auto()
    MASK = auto()  # in hex, or as several names
    INDEX = auto()  # a number that could be a square's
    NUMBER = auto()
    MOVE = auto()
    MOVES = auto()
    OTHER = auto()


_PATTERNS = {
    Kind.BLANK: r"(?:\[\])?",
    Kind.FEN: rf"(?:{POSITION}).*",
    Kind.SQUARE: SQUARE,
    Kind.TARGET: f"(?i:{'|'.join(TARGETS)})",
    Kind.MASK: rf"""0[xX][0-9a-fA-F]++|{SQUARE}(?:[ ,;|]++{SQUARE})++"""
    rf"""|(?:[\[({{]['"]?)?{SQUARE}(?:[ ,;|'"]++{SQUARE})*+['",]?[\])}}]""",
    Kind.INDEX: r"(?:[1-5]?[0-9]|6[0-3])(?:\.0)?",
    Kind.NUMBER: r"[+-]?[0-9]++|\[[0-9, ]++\]",
    Kind.MOVE: _MOVE,
    Kind.MOVES: rf"""(?:\[\w++ "[^\]]*+\]\s*+)*+[\['"]*+{_MOVE}(?:[\s,'"]|\{{[^}}]*+\}})++{_MOVE}.*""",
    Kind.OTHER: ".*",
}
_KINDS = re.compile("|".join(f"(?P<{k.name}>{form})" for k, form in _PATTERNS.items()), re.DOTALL)


class Choices(NamedTuple):
    """The columns that flags give, each by its name or its number from 1."""

    roles: Mapping[str, str]
    ignored: Sequence[str]

    def sure_names(self) -> set[str]:
        """Return the names that need no confirming: the proper ones, and those that flags give."""
        names = {plain(name) for name in (*self.roles.values(), *self.ignored)}
        return {name for name in names if not name.isdecimal()}.union(*PROPER_NAMES.values())


def plain(name: str) -> str:
    """Return a name without its case and the blanks round it."""
    return name.strip(BLANKS).casefold()


@lru_cache(1024)
def suggested_roles(name: str) -> set[str]:
    """Look a plain name up without its punctuation, a plural, and words such as "square"."""
    tidy = _FILLER.sub("", re.sub(r"[\W_]+", "", name))
    return {role for role, synonyms in _SYNONYMS.items() if tidy in synonyms.split()}


@lru_cache(1024)
def kind_of(cell: str) -> Kind:
    """Return what a cell seems to hold."""
    found = _KINDS.fullmatch(cell.strip(BLANKS))
    return Kind[str(found and found.lastgroup)]
