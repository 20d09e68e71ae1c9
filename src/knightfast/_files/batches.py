"""The batches of rows that every reader gives, and their columns as text or as JSON."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

LINE, FAULT, ORIGINAL = -3, -2, -1
"""The private columns, which follow the user's and are known by their places, not by names.

They hold where a row begins, why it is invalid whatever it asks, and a line of JSON or a board.
"""

JSON = pa.opaque(pa.string(), "JSON text", "knightfast")
Rows = NDArray[np.intp]
Say = Callable[[str], None]
quote = json.JSONEncoder(ensure_ascii=False).encode


class Source(NamedTuple):
    """An input that is ready to be read, once. The schema has the types for Parquet."""

    format: str
    schema: pa.Schema
    batches: Iterator[pa.RecordBatch]
    unit: str = "line"
    separator: str = ","
    has_header: bool = True
    complaints: Iterable[str] = ()  # about the whole, once it has been read


class Places:
    """How often something was met, and the first few places."""

    def __init__(self) -> None:
        self.count, self._first = 0, list[int]()

    def add(self, lines: NDArray[np.int64]) -> None:
        self.count, self._first = self.count + len(lines), [*self._first, *lines[:5]][:5]

    def describe(self, unit: str) -> str:
        """Return the places as `lines 3, 8, 9, 12, 20 and 7 more`."""
        rest = f" and {self.count - 5:,} more" if self.count > 5 else ""
        return f"{unit}{'s' if self.count > 1 else ''} {', '.join(map(str, self._first))}{rest}"


def batch_of(
    columns: Iterable[pa.Array], lines: Any, faults: Mapping[int, str] = {}, originals: Any = None
) -> pa.RecordBatch:
    """Return some rows, given their faults by row. The names are in the source's schema."""
    nulls = pa.nulls(len(lines), pa.string())
    reasons = pa.array(map(faults.get, range(len(lines))), pa.string()) if faults else nulls
    arrays = [*columns, pa.array(lines), reasons, nulls if originals is None else originals]
    return pa.record_batch(arrays, names=[""] * len(arrays))


def most_rows(width: int) -> int:
    """Return the height of a batch, which has at most a million cells."""
    return (1 << 20) // max(width, 32) or 1


def free_name(name: str, taken: Iterable[str]) -> str:
    """Return a name for a new column. Case does not set names apart, as in SQL and Spark."""
    others = {other.strip().casefold() for other in taken}
    while name.casefold() in others:
        name = "knightfast_" + name
    return name


def suffix_of(name: str) -> str:
    """Return the part of a file's name that tells its format: ".csv" for a.CSV.gz."""
    return PurePath(re.sub(r"\.(gz|bz2|xz|zst)$", "", name.lower())).suffix


def matching(text: pa.Array, pattern: str, initials: bytes = b"", unless: str = "") -> Rows:
    """Return the rows with a pattern. First bytes save time, and allow a pattern to leave out."""
    if initials:
        _, offsets, data = text.buffers()
        starts = np.frombuffer(offsets, np.int32, len(text), 4 * text.offset)
        firsts = np.frombuffer(data or b"\0", np.uint8).take(starts, mode="clip")
        rows = np.flatnonzero(np.isin(np.arange(256), list(initials)).take(firsts))
        rows = np.delete(rows, matching(text.take(rows), unless)) if unless and len(rows) else rows
        return rows[matching(text.take(rows), pattern)] if len(rows) else rows
    return np.flatnonzero(pc.match_substring_regex(text, pattern).fill_null(False))


def rewritten(text: pa.Array, rows: Rows, cells: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Return a column in which some rows have passed, as one array, through a function."""
    if not len(rows):
        return text
    is_new = pa.array(np.bincount(rows, minlength=len(text)) > 0)
    return pc.replace_with_mask(text, is_new, cells(text.take(rows)))


def each(change: Callable[[Any], str | None], column: pa.Array) -> pa.Array:
    """Return the text for each value. JSON can spell half a surrogate pair, which stays escaped."""
    cells = (None if value is None else change(value) for value in column.to_pylist())
    return pa.array([c and c.encode(errors="backslashreplace") for c in cells], pa.string())


def concatenated(*parts: pa.Array | str) -> pa.Array:
    """Return columns and constants joined row by row; a null part makes the row null."""
    return pc.binary_join_element_wise(*parts, "")


def parsed(column: pa.Array) -> list[Any]:
    """Return the Python values of a column of JSON text."""
    return list(json.loads(f"[{','.join(column.storage.to_pylist())}]"))


def as_text(column: pa.Array) -> pa.Array:
    """Return a column as cells; nulls stay null."""
    kind = (column := _unwrapped(column)).type
    if kind == JSON:
        text = pc.if_else(pc.equal(column.storage, "null"), None, column.storage)
        bare, escaped = pc.ascii_trim(text, '"'), matching(text, r'^".*\\')
        return rewritten(bare, escaped, lambda _: each(json.loads, text.take(escaped)))
    if pa.types.is_nested(kind):
        return _nested(column)
    if pa.types.is_date32(kind) or (pa.types.is_timestamp(kind) and kind.unit != "ns"):
        return _times(column)
    if "binary" in str(kind) or kind == pa.uuid() or pa.types.is_duration(kind):
        return each(_spelt, column)  # Arrow would refuse bytes, and drop a duration's unit
    return column if kind == pa.string() else column.cast(pa.string())


def as_json(column: pa.Array) -> pa.Array:
    """Return each value of a column in JSON, which has no NaN."""
    kind = (column := _unwrapped(column)).type
    text = column.storage if kind == JSON else as_text(column)
    bare = (pa.types.is_integer, pa.types.is_boolean, pa.types.is_decimal, pa.types.is_nested)
    if pa.types.is_floating(kind):
        text = each(lambda x: quote(x if math.isfinite(x) else quote(x)), text.cast(pa.float64()))
    elif kind != JSON and not any(is_kind(kind) for is_kind in bare):
        rows = matching(text, r'[\x00-\x1f"\\]')
        text = rewritten(concatenated('"', text, '"'), rows, lambda _: each(quote, text.take(rows)))
    return text.fill_null("null")


def _unwrapped(column: pa.Array) -> pa.Array:
    if isinstance(column, pa.ExtensionArray) and column.type not in (JSON, pa.uuid()):
        return column.storage.cast(pa.bool_()) if column.type == pa.bool8() else column.storage
    return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def _nested(column: pa.Array) -> pa.Array:
    if pa.types.is_struct(column.type):
        fields = zip(column.type, column.flatten(), strict=True)
        members = [concatenated(f"{quote(key.name)}: ", as_json(cells)) for key, cells in fields]
        opening = pc.if_else(column.is_valid(), "{", None)
        return concatenated(opening, pc.binary_join_element_wise(*members, ", "), "}")
    if pa.types.is_map(column.type):
        column = column.cast(pa.list_(column.type.field(0)))
        keys, values = map(as_json, column.flatten().flatten())
        items = concatenated("[", keys, ", ", values, "]")
    else:
        items = as_json(column.flatten())
    bounds = np.cumsum(np.append(0, pc.list_value_length(column).fill_null(0)), dtype=np.int32)
    lists = pa.ListArray.from_arrays(bounds, items, mask=column.is_null())
    return concatenated("[", pc.binary_join(lists, ", "), "]")


def _times(column: pa.Array) -> pa.Array:
    """Arrow garbles times beyond the calendar, so NumPy spells those. DuckDB has endless ones."""
    counts = column.view(f"int{column.type.bit_width}").fill_null(0).to_numpy()
    times = counts.astype(f"datetime64[{getattr(column.type, 'unit', 'D')}]")
    is_far = (times < np.datetime64("-9999-01-01")) | (times >= np.datetime64("10000-01-01"))
    zone, end = "Z" if getattr(column.type, "tz", None) else "", np.iinfo(counts.dtype).max
    endless = {end: "infinity", -end: "-infinity"}
    far = [endless.get(counts[row], f"{times[row]!s}{zone}") for row in np.flatnonzero(is_far)]
    near = pc.if_else(is_far, None, column).cast(pa.string())
    return rewritten(near, np.flatnonzero(is_far), lambda _: pa.array(far))


def _spelt(value: Any) -> str:
    if not isinstance(value, bytes):
        return str(value)
    text = value.decode(errors="replace")
    return text if "\0" not in text and text.encode() == value else "0x" + value.hex()
