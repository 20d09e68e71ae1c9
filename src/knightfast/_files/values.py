"""Columns of any Arrow type as the text of cells or as JSON, and quick searches in such text."""

import json
import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[np.intp]
"""Numbers of rows within a batch, ascending."""

JSON = pa.json_()
quote = json.JSONEncoder(ensure_ascii=False).encode

_CALENDAR = np.array(["-9999-01-01", "10000-01-01"], "datetime64[D]")


def beginning_with(text: pa.Array, initials: bytes) -> Rows:
    """Return the rows whose first byte is one of some. This spares the others a slow pattern."""
    _, offsets, data = text.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(text) + 1, 4 * text.offset)
    is_wanted = np.zeros(256, bool)
    is_wanted[list(initials)] = True
    firsts = np.frombuffer(data or b"\0", np.uint8).take(bounds[:-1], mode="clip")
    rows = np.flatnonzero(is_wanted.take(firsts))
    return rows[bounds[rows] < bounds[rows + 1]]  # an empty cell shows the next one's byte


def matching(text: pa.Array, pattern: str, rows: Rows | None = None, unless: str = "") -> Rows:
    """Return the rows, of some or of all, in which one pattern is found and another is not."""
    rows = np.arange(len(text)) if rows is None else rows
    if len(rows):
        found = pc.match_substring_regex(text.take(rows), pattern).fill_null(False)
        rows = rows[found.to_numpy(zero_copy_only=False)]
    return np.setdiff1d(rows, matching(text, unless, rows), True) if unless else rows


def rewritten(text: pa.Array, rows: Rows, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Return a column in which some rows have passed, as one array, through a function."""
    if not len(rows):
        return text
    order = np.arange(len(text))
    order[rows] = len(text) + np.arange(len(rows))
    return pa.concat_arrays([text, change(text.take(rows))]).take(order)


def each(change: Callable[[Any], str | None]) -> Callable[[pa.Array], pa.Array]:
    """Turn a function of one Python value into a function of a column. Nulls stay null."""

    def apply(column: pa.Array) -> pa.Array:
        cells = (None if value is None else change(value) for value in column.to_pylist())
        # JSON can spell half a surrogate pair, which stays an escape.
        return pa.array([c and c.encode(errors="backslashreplace") for c in cells], pa.string())

    return apply


def concatenated(*parts: pa.Array | str) -> pa.Array:
    """Return columns and constants joined row by row; a null part makes the row null."""
    return pc.binary_join_element_wise(*parts, "")


def is_list(column: pa.Array) -> bool:
    """Tell lists of every layout."""
    return pa.types.is_nested(column.type) and hasattr(column.type, "value_type")


def joined(lists: pa.Array, spell: Callable[[pa.Array], pa.Array], gap: str) -> pa.Array:
    """Return each list of a column as one text, given how to spell a column of its items."""
    bounds = np.cumsum(np.append(0, pc.list_value_length(lists).fill_null(0)), dtype=np.int32)
    spelt = pa.ListArray.from_arrays(bounds, spell(lists.flatten()), mask=lists.is_null())
    return pc.binary_join(spelt, gap)


def as_text(column: pa.Array) -> pa.Array:
    """Return a column as cells; nulls stay null."""
    column = _unwrapped(column)
    kind = column.type
    if kind == JSON:
        text = pc.if_else(pc.equal(column.storage, "null"), None, column.storage)
        escaped = matching(text, r'^".*\\')
        unescaped = each(json.loads)(text.take(escaped))
        return rewritten(pc.ascii_trim(text, '"'), escaped, lambda _: unescaped)
    if pa.types.is_nested(kind):
        return _nested(column)
    if pa.types.is_date32(kind) or (pa.types.is_timestamp(kind) and kind.unit != "ns"):
        return _times(column)
    is_text = kind in (pa.string(), pa.large_string(), pa.string_view())
    if is_text or _is_literal(kind) or pa.types.is_timestamp(kind) or pa.types.is_time(kind):
        return column if kind == pa.string() else column.cast(pa.string())
    return each(_spelt)(column)  # a duration too, of which Arrow would drop the unit


def as_json(column: pa.Array) -> pa.Array:
    """Return each value of a column in JSON."""
    column = _unwrapped(column)
    text = as_text(column.storage if column.type == JSON else column)
    if pa.types.is_floating(column.type):
        text = each(_json_float)(text)
    elif not (_is_literal(column.type) or pa.types.is_nested(column.type)):
        escape = each(lambda cell: quote(cell)[1:-1])
        text = concatenated('"', rewritten(text, matching(text, r'[\x00-\x1f"\\]'), escape), '"')
    return text.fill_null("null")


def parsed(column: pa.Array) -> list[Any]:
    """Return the Python values of a column of JSON text."""
    return list(json.loads(f"[{','.join(column.storage.to_pylist())}]"))


def _unwrapped(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        return column.dictionary_decode()
    if isinstance(column, pa.ExtensionArray) and column.type not in (JSON, pa.uuid()):
        return column.storage.cast(pa.bool_()) if column.type == pa.bool8() else column.storage
    return column


def _is_literal(kind: pa.DataType) -> bool:
    """Tell numbers and booleans."""
    is_primitive = pa.types.is_primitive(kind) and not pa.types.is_temporal(kind)
    return bool(is_primitive or pa.types.is_decimal(kind))


def _nested(column: pa.Array) -> pa.Array:
    def pairs(entries: pa.Array) -> pa.Array:
        keys, values = map(as_json, entries.flatten())
        return concatenated("[", keys, ", ", values, "]")

    if pa.types.is_map(column.type):
        entries = column.cast(pa.list_(column.type.field(0)))
        return concatenated("[", joined(entries, pairs, ", "), "]")
    if is_list(column):
        return concatenated("[", joined(column, as_json, ", "), "]")
    fields = zip(column.type, column.flatten(), strict=True)
    members = [concatenated(f"{quote(field.name)}: ", as_json(cells)) for field, cells in fields]
    opening = pc.if_else(column.is_valid(), "{", None)
    return concatenated(opening, pc.binary_join_element_wise(*members, ", "), "}")


def _times(column: pa.Array) -> pa.Array:
    """Arrow garbles the times beyond the calendar, so NumPy spells those."""
    counts = column.view(f"int{column.type.bit_width}").fill_null(0).to_numpy()
    times = counts.astype(f"datetime64[{getattr(column.type, 'unit', 'D')}]")
    is_far = (times < _CALENDAR[0]) | (times >= _CALENDAR[1])
    far = np.datetime_as_string(
        times[is_far], timezone="UTC" if getattr(column.type, "tz", None) else "naive"
    )
    endless = np.iinfo(counts.dtype).max  # as DuckDB stores it
    far[counts[is_far] == endless], far[counts[is_far] == -endless] = "infinity", "-infinity"
    near = pc.if_else(is_far, None, column).cast(pa.string())
    return rewritten(near, np.flatnonzero(is_far), lambda _: pa.array(far.tolist()))


def _spelt(value: Any) -> str:
    if not isinstance(value, bytes):
        return str(value)
    text = value.decode(errors="replace")
    return text if "\0" not in text and text.encode() == value else "0x" + value.hex()


def _json_float(text: str) -> str:
    number = float(text)
    return quote(number) if math.isfinite(number) else quote(quote(number))  # JSON has no NaN
