"""What a cell looks like. Only for finding one's way in a file: the parsers judge the cells."""

import re
from enum import Enum, auto

from knightfast._files.strings import BLANKS
from knightfast._position.compiled import TARGETS

SQUARE = "[a-hA-H][1-8]"
BOARD = r"(?:[1-8pnbrqkPNBRQK~]+/){7}[1-8pnbrqkPNBRQK~]+"

FEN = re.compile(rf"{BOARD}(?:\S*\])?(?: +[wbWB](?: +[-\w]+ +(?:-|{SQUARE})(?: +\d+){{0,2}})?)?")
"""A FEN's own fields, without whatever an EPD line adds."""


class Kind(Enum):
    """The kinds of cell."""

    BLANK = auto()
    SQUARE = auto()
    TARGET = auto()
    MASK = auto()
    NUMBER = auto()
    FEN = auto()
    OTHER = auto()


_WHOLE_CELL = {
    Kind.BLANK: re.compile(""),
    Kind.SQUARE: re.compile(SQUARE),
    Kind.TARGET: re.compile("|".join(TARGETS), re.IGNORECASE),
    Kind.MASK: re.compile(rf"0[xX][0-9a-fA-F]+|{SQUARE}(?:[ ,]+{SQUARE})+"),
    Kind.NUMBER: re.compile(r"[+-]?[0-9]+"),
}


def kind_of(cell: str) -> Kind:
    """Return what a cell seems to hold."""
    cell = cell.strip(BLANKS)
    if FEN.match(cell):
        return Kind.FEN
    return next((kind for kind, form in _WHOLE_CELL.items() if form.fullmatch(cell)), Kind.OTHER)


def count_questions(cells: list[str]) -> int:
    """Count the squares and FENs in a row."""
    return sum(kind_of(cell) in (Kind.SQUARE, Kind.FEN) for cell in cells)


def recognised_length(cells: list[str]) -> int:
    """Count the characters of a row that are understood, if it holds a question at all."""
    length = 0
    for cell in cells if count_questions(cells) else ():
        cell = cell.strip(BLANKS)
        if fen := FEN.match(cell):
            length += fen.end()
        elif kind_of(cell) in (Kind.SQUARE, Kind.TARGET, Kind.MASK):
            length += sum(map(str.isalnum, cell))  # commas and spaces may yet be separators
    return length
