"""Columns of any Arrow type, as the text of cells and as JSON."""

import math
import re
import struct
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knightfast._files import strings
from knightfast._files.json_values import quote

_ESCAPED = bytes(range(32)) + b'"\\'
_CALENDAR = np.array(["0001-01-01", "10000-01-01"], "datetime64[D]")


def plain(column: pa.Array) -> pa.Array:
    """Return a column without its dictionary, and with text in Arrow's ordinary layout."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if isinstance(column, pa.ExtensionArray) and not isinstance(column, pa.UuidArray):
        column = column.storage.cast(pa.bool_()) if column.type == pa.bool8() else column.storage
    if column.type in (pa.large_string(), pa.string_view()):
        column = column.cast(pa.string())
    return column


def is_list(column: pa.Array) -> bool:
    """Tell lists of every layout."""
    return pa.types.is_nested(column.type) and hasattr(column.type, "value_type")


def as_text(column: pa.Array) -> pa.StringArray:
    """Return a column as cells; nulls stay null."""
    column = plain(column)
    if pa.types.is_string(column.type):
        return column
    if pa.types.is_nested(column.type):
        return _nested(column)
    if _is_number(column.type):
        return column.cast(pa.string())
    if pa.types.is_temporal(column.type) and not pa.types.is_duration(column.type):
        return _times(column, lambda times: times.cast(pa.string()))
    return strings.each(_text)(column)  # a duration too, of which Arrow would drop the unit


def as_json(column: pa.Array) -> pa.StringArray:
    """Return each value of a column in JSON."""
    column = plain(column)
    text = as_text(column)
    if pa.types.is_floating(column.type):
        text = strings.each(_json_float)(text)
    elif not (_is_number(column.type) or pa.types.is_nested(column.type)):
        escape = strings.each(lambda cell: quote(cell)[1:-1])
        text = strings.rewrite(text, strings.holding(text, _ESCAPED), escape)
        text = strings.concatenate('"', text, '"')
    return text.fill_null("null")


def interval_text(column: pa.Array) -> pa.StringArray:
    """Return Parquet's intervals, which reach Arrow as bare bytes, as SQL writes them."""
    return strings.each(_interval)(column)


def _is_number(kind: pa.DataType) -> bool:
    is_primitive = pa.types.is_primitive(kind) and not pa.types.is_temporal(kind)
    return bool(is_primitive or pa.types.is_decimal(kind))


def _nested(column: pa.Array) -> pa.StringArray:
    if pa.types.is_map(column.type):
        pairs = column.cast(pa.list_(column.type.field(0)))
        return strings.concatenate("[", strings.join_lists(pairs, _pairs, ", "), "]")
    if is_list(column):
        return strings.concatenate("[", strings.join_lists(column, _inner, ", "), "]")
    parts = [pc.if_else(column.is_valid(), "{", None)]
    for field, values in zip(column.type, column.flatten(), strict=True):
        parts += [", " * (len(parts) > 1) + f"{quote(field.name)}: ", _inner(values)]
    return strings.concatenate(*parts, "}")


def _pairs(entries: pa.StructArray) -> pa.StringArray:
    keys, values = map(_inner, entries.flatten())
    return strings.concatenate("[", keys, ", ", values, "]")


def _inner(column: pa.Array) -> pa.StringArray:
    """Inside a list or a record, times are written as Python writes them."""
    return as_json(
        _times(column, strings.each(str)) if pa.types.is_temporal(column.type) else column
    )


def _times(column: pa.Array, spell: Callable[[pa.Array], pa.Array]) -> pa.StringArray:
    """Spell apart the times beyond the calendar, which Arrow garbles and Python refuses."""
    kind = column.type
    if not (pa.types.is_date32(kind) or (pa.types.is_timestamp(kind) and kind.unit != "ns")):
        return spell(column)
    counts = column.view(f"int{kind.bit_width}").fill_null(0).to_numpy()
    times = counts.astype(f"datetime64[{getattr(kind, 'unit', 'D')}]")
    is_far = (times < _CALENDAR[0]) | (times >= _CALENDAR[1])
    zone = "Z" if getattr(kind, "tz", None) else ""
    endless = {(end := np.iinfo(counts.dtype).max): "infinity", -end: "-infinity"}  # as in DuckDB
    far = [
        endless.get(int(count)) or re.sub(r"^-(?=...-)", "-0", f"{time!s}{zone}").replace("T", " ")
        for count, time in zip(counts[is_far], times[is_far], strict=True)
    ]
    near = spell(pc.if_else(is_far, None, column))
    return strings.rewrite(near, np.flatnonzero(is_far), lambda _: pa.array(far))


def _interval(packed: bytes) -> str:
    months, days, milliseconds = struct.unpack("<3I", packed)
    counts = {"year": months // 12, "month": months % 12, "day": days}
    parts = [f"{count} {unit}{'s' * (count > 1)}" for unit, count in counts.items() if count]
    if milliseconds or not parts:
        minutes, rest = divmod(milliseconds, 60_000)
        clock = f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
        parts.append(clock.rstrip("0").rstrip("."))
    return " ".join(parts)


def _text(value: Any) -> str:
    if not isinstance(value, bytes):
        return str(value)
    text = value.decode(errors="replace")
    return text if "\0" not in text and text.encode() == value else "0x" + value.hex()


def _json_float(text: str) -> str:
    number = float(text)
    return quote(number) if math.isfinite(number) else quote(quote(number))  # JSON has no NaN
