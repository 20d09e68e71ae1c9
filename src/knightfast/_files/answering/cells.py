"""Columns as files spell them become columns as `knightfast.batch` takes them."""

import json
import re
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc

from knightfast._errors import refusal
from knightfast._files import strings
from knightfast._files.values import as_text
from knightfast._squares import NAMES, parse_mask

_SQUARE_NUMBERS = [str(number) for number in range(64)]
_SPREADSHEET_DIGITS = 15
_ROUNDED = rf"^ *[+-]?[1-9][0-9]{{{_SPREADSHEET_DIGITS - 1}}}0+ *$"
_FLOAT = re.compile(r"\s*[+-]?[0-9]+(\.[0-9]*|([.,][0-9]*)?[eE][+-]?[0-9]+)\s*")
_FLOAT_ADVICE = "a float keeps only 53 of a mask's 64 bits, so export masks as 0x hex or integers"
_MISSING = ("na", "n/a", "#n/a", "nan", "null", "none", r"\n")  # may stand for a mask that was lost
_MISSING_ADVICE = "for no blockers leave the cell empty (in R, write with na='')"


def squares(column: pa.Array) -> pa.Array:
    """Return a column of squares. Text has no integers, so there "6" is g1."""
    if pa.types.is_integer(column.type):
        return column
    text = as_text(column)
    return strings.rewrite(text, strings.starting_with(text, b" 0123456789"), _named)


def _named(text: pa.StringArray) -> pa.StringArray:
    numbers = pc.index_in(pc.ascii_trim_whitespace(text), pa.array(_SQUARE_NUMBERS))
    return pc.coalesce(pa.array(NAMES).take(numbers), text)


def masks(column: pa.Array) -> pa.Array:
    """Return a column of masks, in which an empty cell is no blockers."""
    if pa.types.is_integer(column.type):
        return column.fill_null(0)
    if pa.types.is_floating(column.type):  # as pandas saves a column that is wholly empty
        if not strings.flags(pc.is_null(column, nan_is_null=True)).all():
            raise ValueError(f"the blocked column holds floats; {_FLOAT_ADVICE}")
        column = pa.nulls(len(column))
    if pa.types.is_decimal(column.type) and column.type.scale:  # Spark's default scale is 18
        column = strings.each(_without_zero_fraction)(column)
    text = as_text(column).fill_null("")
    return strings.rewrite(text, strings.starting_with(text, b"["), strings.each(_listed_mask))


def _without_zero_fraction(number: Decimal) -> str:
    return str(int(number) if int(number) == number else number)


def targets(column: pa.Array) -> pa.Array:
    """Return a column of targets, of which a row may list several."""
    return column if pa.types.is_integer(column.type) else squares(words(column))


def words(column: pa.Array) -> pa.StringArray:
    """Return a column of moves or names, with each list's items joined by spaces."""
    text = as_text(column)
    return strings.rewrite(text, strings.starting_with(text, b"["), strings.each(_listed_words))


def _items(cell: str) -> list[object]:
    """Read a list as JSON or Python writes it, which is also how list columns arrive."""
    return list(json.loads(cell.replace("'", '"')))


def _listed_mask(cell: str) -> str:
    try:
        return hex(parse_mask(_items(cell), "blocked"))
    except (ValueError, TypeError, RecursionError):
        return cell  # to be refused like any other text


def _listed_words(cell: str) -> str:
    try:
        return " ".join(map(str, _items(cell)))
    except (ValueError, RecursionError):
        return cell


def rounded_masks(column: pa.Array) -> strings.Rows:
    """Return the rows of a column of masks that look as if a spreadsheet had been at them."""
    text = column if pa.types.is_string(column.type) else pa.array([], pa.string())
    rows = strings.ending_with(text, b"0 ")
    significant = strings.lengths(pc.ascii_trim(text.take(rows), " +-0"))
    return strings.matching(text, rows[significant <= _SPREADSHEET_DIGITS], _ROUNDED)


def check_mask(cell: object) -> None:
    """Raise with the reason why a cell is no mask."""
    if isinstance(cell, str) and _FLOAT.fullmatch(cell):
        raise ValueError(refusal("blocked", "a whole number, written out", cell, _FLOAT_ADVICE))
    if isinstance(cell, str) and cell.strip().casefold() in _MISSING:
        raise ValueError(refusal("blocked", "a mask", cell, _MISSING_ADVICE))
    parse_mask(cell, "blocked")
