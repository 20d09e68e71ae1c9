"""What a cell looks like. Only for finding one's way in a file: the parsers judge the cells.

Here and throughout `reading`, a repeat is bounded or possessive wherever it could backtrack.
"""

import re
from enum import Flag, auto
from functools import lru_cache

from knightfast._files.strings import BLANKS
from knightfast._native import TARGETS

SAMPLE_ROWS = 200

SQUARE = "[a-hA-H][1-8]"
BOARD = r"(?:[1-8pnbrqkPNBRQK~]{1,16}/){7}[1-8pnbrqkPNBRQK~]{1,16}"
POSITION = rf"(?:position fen )?{BOARD}|(?:position )?startpos(?: moves|$)"

FEN = re.compile(
    rf"(?:{POSITION})(?:\S*\])?(?: ++[wbWB](?: ++[-\w]++ ++(?:-|{SQUARE})(?: ++\d++){{0,2}})?)?"
)
"""A FEN's own fields, without whatever an EPD line adds."""

_SQUARES = re.compile(rf"0[xX][0-9a-fA-F]++|{SQUARE}(?:[ ,]++{SQUARE})*+")


class Kind(Flag):
    """The kinds of cell."""

    BLANK = auto()
    SQUARE = auto()
    TARGET = auto()
    MASK = auto()
    INDEX = auto()  # a number that could be a square's
    NUMBER = auto()
    FEN = auto()
    OTHER = auto()


_WHOLE_CELL = {
    Kind.BLANK: re.compile(r"(?:\[\])?"),
    Kind.SQUARE: re.compile(SQUARE),
    Kind.TARGET: re.compile("|".join(TARGETS), re.IGNORECASE),
    Kind.MASK: re.compile(
        rf"""0[xX][0-9a-fA-F]++|(?:[\[({{]['"]?)?{SQUARE}(?:[ ,;|'"]++{SQUARE})*+['",]?[\])}}]"""
        rf"|{SQUARE}(?:[ ,;|]++{SQUARE})++"
    ),
    Kind.INDEX: re.compile(r"(?:[1-5]?[0-9]|6[0-3])(?:\.0)?"),
    Kind.NUMBER: re.compile(r"[+-]?[0-9]++|\[[0-9, ]++\]"),
}


@lru_cache(1024)
def kind_of(cell: str) -> Kind:
    """Return what a cell seems to hold."""
    cell = cell.strip(BLANKS)
    if FEN.match(cell):
        return Kind.FEN
    return next((kind for kind, form in _WHOLE_CELL.items() if form.fullmatch(cell)), Kind.OTHER)


def understood(cell: str) -> int:
    """Count the characters of a cell that are part of a question."""
    if fen := FEN.match(cell := cell.strip(BLANKS)):
        return fen.end()
    is_known = _SQUARES.fullmatch(cell) or kind_of(cell) is Kind.TARGET
    return sum(map(str.isalnum, cell)) if is_known else 0  # commas and spaces may be separators
