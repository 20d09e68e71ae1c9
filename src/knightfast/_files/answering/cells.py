"""Columns as files spell them become columns as `knightfast.batch` takes them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knightfast._files import strings
from knightfast._files.block import Faults
from knightfast._files.values import as_text, is_list
from knightfast._squares import NAMES

_SQUARE_NUMBERS = [str(number) for number in range(64)]
_ZERO_FRACTION = r"^(0)E-[0-9]+$|\.0*$"  # Arrow spells a decimal zero in the first way
_SPREADSHEET_DIGITS = 15
_ROUNDED = rf"^ *[+-]?[1-9][0-9]{{{_SPREADSHEET_DIGITS - 1}}}0+ *$"

# A list as JSON, Python, NumPy or SQL writes it. A pair such as (3, 4) may be a file and a rank.
_LIST = r"^\s*(\[[^][{}]*\]|\{[^][{}]*\}|(set)?\([^][{}]*\))\s*$"
_PAIR = r"^\s*\(\s*[0-9]+\s*,\s*[0-9]+\s*\)"
_LIST_MARKS = r"""^\s*(set)?.|.\s*$|np\.\w+\(|[,)'"]"""
_BOARD_OF_FLAGS = r"^([ab]1,){64}$"

_FLOAT = r"^ *[+-]?[0-9]{1,40}(\.[0-9]{0,40}|([.,][0-9]{0,40})?[eE][+-]?[0-9]{1,4}) *$"
_FLOAT_ADVICE = "a float keeps only 53 of a mask's 64 bits, so export masks as 0x hex or integers"
_MISSING = r"(?i)^ *(na|#?n/a|nan|null|none|\\n) *$"  # may stand for a mask that was lost
_MISSING_ADVICE = "for no blockers leave the cell empty (in R, write with na='')"
_LOST_MASKS = (
    (_FLOAT, "a whole number, written out", _FLOAT_ADVICE),
    (_MISSING, "a mask", _MISSING_ADVICE),
)


def prepared(column: Any, role: str, has_positions: bool) -> Any:
    """Return the column of a role, ready for `batch`."""
    if role == "fen":
        return as_text(column) if isinstance(column, pa.Array) else column
    if role == "blocked":
        return _masks(column)
    if role == "moves":
        return _words(column)
    if pa.types.is_integer(column.type):
        return column
    return _names(_words(column) if role == "end" and has_positions else column)


def explained(
    columns: Mapping[str, Any], faults: list[Faults], has_positions: bool
) -> Iterator[Faults]:
    """Yield a better reason for those bad rows that are bad in a way peculiar to files."""
    if not faults:
        return
    is_bad = np.bincount(np.concatenate([each.rows for each in faults]))
    bad = np.flatnonzero(is_bad)
    for role in ("fen" if has_positions else "start", "end"):
        if role in columns:
            rows = bad[strings.are_blank(as_text(columns[role].take(bad)))]
            yield Faults(rows, pa.repeat(f"{role} is empty", len(rows)))
    if "blocked" in columns and pa.types.is_string(columns["blocked"].type):
        for pattern, rule, advice in _LOST_MASKS:
            rows = strings.matching(columns["blocked"], bad, pattern)
            parts = f"blocked must be {rule}, got '", columns["blocked"].take(rows), f"'; {advice}"
            yield Faults(rows, strings.concatenate(*parts))


def _names(column: pa.Array) -> pa.StringArray:
    """Text has no integers, so there "6" is g1, and so is "6.0"."""

    def named(text: pa.StringArray) -> pa.StringArray:
        numbers = pc.index_in(_whole(pc.ascii_trim_whitespace(text)), pa.array(_SQUARE_NUMBERS))
        return pc.coalesce(pa.array(NAMES).take(numbers), text)

    text = as_text(column)
    return strings.rewrite(text, strings.starting_with(text, b" 0123456789"), named)


def _whole(numbers: pa.StringArray) -> pa.StringArray:
    has_fractions = strings.holds_any(numbers, b".E")
    return pc.replace_substring_regex(numbers, _ZERO_FRACTION, r"\1") if has_fractions else numbers


def _masks(column: pa.Array) -> pa.Array:
    """Return a column of masks, in which an empty cell is no blockers."""
    if pa.types.is_integer(column.type):
        return column.fill_null(0)
    if pa.types.is_floating(column.type):  # as pandas saves a column that is wholly empty
        if not strings.flags(pc.is_null(column, nan_is_null=True)).all():
            raise ValueError(f"the blocked column holds floats; {_FLOAT_ADVICE}")
        column = pa.nulls(len(column))
    if pa.types.is_decimal(column.type):  # Spark's default scale is 18
        column = _whole(as_text(column))
    return _unlisted(column, _listed_masks).fill_null("")


def _listed_masks(lists: pa.Array) -> pa.StringArray:
    # With a comma after it, the 99 of [99] is a bad square, and not a mask.
    names = strings.join_lists(lists, lambda items: _names(items).fill_null("null"), ",")
    names = strings.concatenate(names, ",")
    flags = strings.containing(names, _BOARD_OF_FLAGS)
    return strings.rewrite(names, flags, lambda _: as_text(lists.take(flags)))


def _words(column: pa.Array) -> pa.StringArray:
    """Return a column of moves or names, with each list's items joined by spaces."""
    return _unlisted(
        column, lambda lists: strings.join_lists(lists, lambda x: as_text(x).fill_null("null"), " ")
    )


def _unlisted(column: pa.Array, join: Callable[[pa.Array], pa.StringArray]) -> pa.StringArray:
    """Return a column as text, in which lists, whether Arrow's or written out, are joined."""
    if is_list(column):
        return join(column)

    def split(lists: pa.StringArray) -> pa.ListArray:
        bare = pc.ascii_trim_whitespace(pc.replace_substring_regex(lists, _LIST_MARKS, " "))
        return pc.ascii_split_whitespace(bare)

    text = as_text(column)
    rows = strings.matching(text, strings.starting_with(text, b" [{(s"), _LIST)
    rows = strings.matching(text, rows, _PAIR, invert=True)
    return strings.rewrite(text, rows, lambda lists: join(split(lists)))


def rounded_masks(column: pa.Array) -> strings.Rows:
    """Return the rows of a column of masks that look as if a spreadsheet had been at them."""
    text = column if pa.types.is_string(column.type) else pa.array([], pa.string())
    rows = strings.ending_with(text, b"0 ")
    significant = strings.lengths(pc.ascii_trim(text.take(rows), " +-0"))  # spares the pattern
    return strings.matching(text, rows[significant <= _SPREADSHEET_DIGITS], _ROUNDED)
