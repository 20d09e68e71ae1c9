"""The batches of rows that every reader gives, and their columns as text or as JSON."""

import json
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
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
UNCUT = pa.dictionary(pa.int32(), pa.string())  # places among all cells, which spares a copy
Rows = NDArray[np.intp]
Say = Callable[[str], None]
quote = json.JSONEncoder(ensure_ascii=False).encode


class Games(NamedTuple):
    """What the command line says about an input of games."""

    options: Any  # as `games.read` has them
    keep: list[str]
    are_chosen: bool  # whether any flag needs games
    for_tables: list[str]  # the flags that were given, and need a table


class Reading(NamedTuple):
    """What the command line says about the input."""

    paths: list[str]
    encoding: str | None
    columns: dict[str, str]  # the name or the number that a flag gives for a role
    ignored: list[str]
    for_positions: list[str]  # the flags that were given, and need positions
    lacks_target: bool
    games: Games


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
        self.count = 0
        self._first: list[int] = []

    def add(self, lines: NDArray[np.int64]) -> None:
        self.count += len(lines)
        self._first = [*self._first, *lines[:5]][:5]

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


def free_names(names: Iterable[str], taken: Iterable[str]) -> Iterator[str]:
    """Yield names for new columns. Case does not set names apart, as in SQL and Spark."""
    others = {other.strip().casefold() for other in taken}
    for name in names:
        while name.casefold() in others:
            name = "knightfast_" + name
        yield name


def suffix_of(name: str) -> str:
    """Return the part of a file's name that tells its format: ".csv" for a.CSV.gz."""
    return os.path.splitext(re.sub(r"\.(gz|bz2|xz|zst)$", "", name.lower()))[1]


def matching(text: pa.Array, pattern: str) -> Rows:
    """Return the rows that hold a pattern."""
    return np.flatnonzero(pc.match_substring_regex(text, pattern).fill_null(False))


def beginning(text: pa.Array, initials: bytes, pattern: str = "", unless: str = "") -> Rows:
    """As `matching`, but quick: only rows that begin with one of some bytes are searched."""
    _, offsets, data = text.buffers()
    starts = np.frombuffer(offsets, np.int32, len(text), 4 * text.offset)
    firsts = np.frombuffer(data or b"\0", np.uint8).take(starts, mode="clip")
    rows = np.flatnonzero((np.bincount(list(initials), minlength=256) > 0).take(firsts))
    if unless and len(rows):
        rows = np.delete(rows, matching(text.take(rows), unless))
    return rows[matching(text.take(rows), pattern)] if len(rows) else rows


def replaced(text: pa.Array, rows: Rows, cells: pa.Array) -> pa.Array:
    """Return a column in which some rows, in rising order, have other cells."""
    if not len(rows):
        return text
    return pc.replace_with_mask(text, np.bincount(rows, minlength=len(text)) > 0, cells)


def each(change: Callable[[Any], str | None], column: pa.Array) -> pa.Array:
    """Return the text for each value, by way of Python."""
    return pa.array([None if v is None else change(v) for v in column.to_pylist()], pa.string())


def concatenated(*parts: pa.Array | str) -> pa.Array:
    """Return columns and constants joined row by row; a null part makes the row null."""
    return pc.binary_join_element_wise(*parts, "")


def parsed(column: pa.Array) -> list[Any]:
    """Return the Python values of a column of JSON text."""
    return list(json.loads(f"[{','.join(column.storage.to_pylist())}]"))


def as_text(column: pa.Array) -> pa.Array:
    """Return a column as cells; nulls stay null."""
    column = _unwrapped(column)
    kind = column.type
    if kind == JSON:
        text = pc.if_else(pc.equal(column.storage, "null"), None, column.storage)
        escaped = matching(text, r'^".*\\')
        return replaced(pc.ascii_trim(text, '"'), escaped, each(json.loads, text.take(escaped)))
    if pa.types.is_nested(kind):
        return _nested(column)
    if pa.types.is_date32(kind) or (pa.types.is_timestamp(kind) and kind.unit != "ns"):
        return _times(column)
    if "binary" in str(kind) or kind == pa.uuid() or pa.types.is_duration(kind):
        return each(_spelt, column)  # Arrow would refuse bytes, and drop a duration's unit
    return column if kind == pa.string() else column.cast(pa.string())


def as_json(column: pa.Array) -> pa.Array:
    """Return each value of a column in JSON, which has no NaN."""
    column = _unwrapped(column)
    kind = column.type
    text = column.storage if kind == JSON else as_text(column)
    bare = (pa.types.is_integer, pa.types.is_boolean, pa.types.is_decimal, pa.types.is_nested)
    if pa.types.is_floating(kind):
        text = each(lambda x: quote(x if math.isfinite(x) else quote(x)), text.cast(pa.float64()))
    elif kind != JSON and not any(is_kind(kind) for is_kind in bare):
        rows = matching(text, r'[\x00-\x1f"\\]')
        text = replaced(concatenated('"', text, '"'), rows, each(quote, text.take(rows)))
    return text.fill_null("null")


def _unwrapped(column: pa.Array) -> pa.Array:
    """Return the plain values under an extension type or a dictionary."""
    if isinstance(column, pa.ExtensionArray) and column.type not in (JSON, pa.uuid()):
        return column.storage.cast(pa.bool_()) if column.type == pa.bool8() else column.storage
    return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column


def _nested(column: pa.Array) -> pa.Array:
    """Return records, maps and lists as JSON."""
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
    zone = "Z" if getattr(column.type, "tz", None) else ""
    endless = {np.iinfo(counts.dtype).max: "infinity", -np.iinfo(counts.dtype).max: "-infinity"}
    far = [endless.get(counts[row], f"{times[row]!s}{zone}") for row in np.flatnonzero(is_far)]
    near = pc.if_else(is_far, None, column).cast(pa.string())
    return replaced(near, np.flatnonzero(is_far), pa.array(far))


def _spelt(value: Any) -> str:
    """Bytes that are no text become hex."""
    if not isinstance(value, bytes):
        return str(value)
    text = value.decode(errors="replace")
    return text if "\0" not in text and text.encode() == value else "0x" + value.hex()
