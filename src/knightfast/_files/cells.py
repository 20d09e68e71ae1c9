"""Columns as files spell them become columns as `knightfast.batch` takes them."""

import re
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from knightfast._errors import refusal
from knightfast._files import values
from knightfast._files.roles import Column
from knightfast._squares import NAMES

_NUMBERS = [str(number) for number in range(64)]
_SMALL_NUMBER = r"^\s*([1-9]|[1-5][0-9]|6[0-3])\s*$"
_ZERO_FRACTION = r"^(0)E-[0-9]+$|\.0*$"  # Arrow spells a decimal zero in the first way

# A list as JSON, Python, NumPy or SQL writes it. A pair such as (3, 4) may be a file and a rank.
_LIST = r"^\s*(\[[^][{}]*\]|\{[^][{}]*\}|(set)?\([^][{}]*\))\s*$"
_NO_LIST = r"^\s*\(\s*[0-9]+\s*,\s*[0-9]+\s*\)|^\W*([01]\.?0?\W+){64}$"  # nor is a board of flags
_LIST_MARKS = r"""^\s*(set)?.|.\s*$|np\.\w+\(|[,)'"]"""

_FLOAT_ADVICE = "a float keeps only 53 of a mask's 64 bits, so export masks as 0x hex or integers"
_LOST_MASKS = {
    r"[+-]?\d++(\.\d*+|([.,]\d*+)?e[+-]?\d++)": _FLOAT_ADVICE,
    r"na|#?n/a|nan|null|none|\\n": "for no blockers leave the cell empty (in R, write with na='')",
}


def prepared(batch: pa.RecordBatch, roles: Mapping[str, Column]) -> dict[str, pa.Array]:
    """Return the column of each role."""
    columns = {}
    for role, found in roles.items():
        column = found.of(batch)
        if pa.types.is_floating(column.type):  # pandas' way to save a column with gaps
            column = pc.if_else(pc.is_nan(column), None, column)
        if role == "blocked":
            columns[role] = _masks(column, found.has_large_numbers)
        elif role in ("start", "end"):
            takes_lists = role == "end" and roles.keys() & {"fen", "moves"}
            columns[role] = _names(_unlisted(column) if takes_lists else column)
        else:
            columns[role] = values.as_text(column)
    return columns


def reason(columns: Mapping[str, pa.Array], row: int, argument: str, given: str) -> str:
    """Return a better reason for a row that is bad in a way peculiar to files."""
    role = {"fens": "fen", "target": "end", "knight": "start"}.get(argument, argument)
    if role not in columns or not isinstance(columns[role], pa.Array):
        return given
    cell = str(columns[role][row].as_py() or "").strip()
    for pattern, advice in _LOST_MASKS.items():
        if role == "blocked" and re.fullmatch(pattern, cell, re.IGNORECASE):
            return refusal(role, "a mask", cell, advice)
    return given if cell else f"{role} is empty"


def _names(column: pa.Array) -> pa.Array:
    """Text has no integers, so there "6" is g1, and so is "6.0"."""
    text = values.as_text(column)
    return values.rewritten(text, values.beginning_with(text, b" 0123456789"), _named)


def _named(text: pa.Array) -> pa.Array:
    numbers = pc.index_in(_whole(pc.ascii_trim_whitespace(text)), pa.array(_NUMBERS))
    return pc.coalesce(pa.array(NAMES).take(numbers), text)


def _whole(numbers: pa.Array) -> pa.Array:
    has_fractions = pc.any(pc.invert(pc.ascii_is_decimal(numbers))).as_py()
    return pc.replace_substring_regex(numbers, _ZERO_FRACTION, r"\1") if has_fractions else numbers


def _masks(column: pa.Array, has_large_numbers: bool) -> pa.Array:
    if pa.types.is_floating(column.type) and column.null_count < len(column):
        raise ValueError(f"the blocked column holds floats; {_FLOAT_ADVICE}")
    if column.type in (pa.int64(), pa.uint64()):
        return column
    if pa.types.is_decimal(column.type):  # Spark's default scale is 18
        column = _whole(values.as_text(column))
    text = _unlisted(column)
    # Only among larger numbers is 28 surely a mask. With a comma after it, it is a bad square.
    return text if has_large_numbers else pc.replace_substring_regex(text, _SMALL_NUMBER, r"\1,")


def _unlisted(column: pa.Array) -> pa.Array:
    """Return a column as text, in which each list has become the names of its squares."""

    def named(lists: pa.Array) -> pa.Array:
        bare = pc.ascii_trim_whitespace(pc.replace_substring_regex(lists, _LIST_MARKS, " "))
        names = values.joined(pc.ascii_split_whitespace(bare), _names, " ")
        # With a comma after it, the 99 of [99] is a bad square, and not a mask.
        return pc.replace_substring_regex(names, r"^([-+\d]\S*)$", r"\1,")

    text = values.as_text(column)
    lists = values.matching(text, _LIST, values.beginning_with(text, b" [{(s"), unless=_NO_LIST)
    return values.rewritten(text, lists, named)
