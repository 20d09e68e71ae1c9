"""Columns of any Arrow type, as the text of cells and as JSON."""

import math
from decimal import Decimal
from typing import Any

import pyarrow as pa

from knightfast._files import strings
from knightfast._files.json_values import quote

_CONTROL = bytes(range(32))


def plain(column: pa.Array) -> pa.Array:
    """Return a column without its dictionary, and with text in Arrow's ordinary layout."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if column.type in (pa.large_string(), pa.string_view()):
        column = column.cast(pa.string())
    return column


def as_text(column: pa.Array) -> pa.StringArray:
    """Return a column as cells; nulls stay null."""
    column = plain(column)
    if _arrow_can_spell(column.type):
        return column.cast(pa.string())
    return strings.each(_text)(column)


def as_json(column: pa.Array) -> pa.StringArray:
    """Return each value of a column in JSON."""
    column = plain(column)
    kind = column.type
    if pa.types.is_string(kind) or pa.types.is_temporal(kind):
        text = _quoted(as_text(column))
    elif pa.types.is_floating(kind):
        text = strings.each(lambda cell: _json(float(cell)))(as_text(column))
    elif _arrow_can_spell(kind):
        text = as_text(column)
    else:
        text = strings.each(_json)(column)
    return text.fill_null("null")


def _arrow_can_spell(kind: pa.DataType) -> bool:
    is_bare_count = pa.types.is_duration(kind)  # Arrow would leave out the unit
    is_simple = pa.types.is_primitive(kind) or pa.types.is_decimal(kind) or kind == pa.string()
    return bool(is_simple and not is_bare_count)


def _quoted(text: pa.StringArray) -> pa.StringArray:
    quoted = strings.concatenate('"', text, '"')
    if not strings.holds_any(text, _CONTROL + b'"\\'):
        return quoted
    rows = strings.containing(text, r'[\x00-\x1f"\\]')
    return strings.rewrite(quoted, rows, strings.each(lambda cell: quote(cell[1:-1])))


def _text(value: Any) -> str:
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return "0x" + value.hex()
    return _json(value) if isinstance(value, list | tuple | dict) else str(value)


def _json(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_json, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{quote(key)}: {_json(value[key])}" for key in value) + "}"
    if isinstance(value, float) and not math.isfinite(value):
        return quote(quote(value))  # JSON has no such numbers
    if isinstance(value, Decimal):
        return str(value)
    return quote(value if value is None or isinstance(value, int | float) else _text(value))
