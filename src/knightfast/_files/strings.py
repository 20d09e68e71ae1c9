"""Quick looks at Arrow text, so that costly kernels run only on the few cells that need them."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[np.intp]
"""Numbers of rows within a block, ascending."""

Flags: TypeAlias = NDArray[np.bool_]

BLANKS = " \t\r\n\0\x1a\xa0"
"""What an empty cell may hold. Old programs end lines with NUL, and files with Ctrl-Z."""


def _buffers(text: pa.StringArray) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    _, offsets, data = text.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(text) + 1, 4 * text.offset)
    return bounds, np.frombuffer(data or b"\0", np.uint8)


def between(data: Any, bounds: NDArray[Any]) -> pa.StringArray:
    """Return the text between each place in a buffer and the next, without copying it."""
    offsets = pa.py_buffer(np.ascontiguousarray(bounds, np.int32))
    return pa.StringArray.from_buffers(len(bounds) - 1, offsets, pa.py_buffer(data))


def joined(text: pa.StringArray) -> memoryview:
    """Return the bytes of all cells, end to end, without copying them."""
    bounds, data = _buffers(text)
    return data[bounds[0] : bounds[-1]].data


def holds_any(text: pa.StringArray, characters: bytes) -> bool:
    """Return whether any cell holds any of some bytes."""
    data = bytes(joined(text))
    return any(character in data for character in characters)


def holding(text: pa.StringArray, characters: bytes) -> Rows:
    """Return the rows that hold any of some bytes."""
    if not holds_any(text, characters):
        return np.empty(0, np.intp)
    return containing(text, "[" + "".join(rf"\x{code:02x}" for code in characters) + "]")


def lengths(text: pa.StringArray) -> NDArray[np.int32]:
    """Return the length of each cell in bytes."""
    return np.diff(_buffers(text)[0])


def among(codes: NDArray[np.uint8], characters: bytes) -> Flags:
    """Tell the bytes that are one of some."""
    wanted = np.zeros(256, bool)
    wanted[list(characters)] = True
    return wanted.take(codes)


def starting_with(text: pa.StringArray, characters: bytes) -> Rows:
    """Return the rows whose first byte is one of some."""
    if not holds_any(text, characters):  # the common case, and a far quicker look
        return np.empty(0, np.intp)
    bounds, data = _buffers(text)
    rows = np.flatnonzero(among(data.take(bounds[:-1], mode="clip"), characters))
    return rows.compress(bounds[rows] < bounds[rows + 1])  # an empty cell shows the next one's byte


def ending_with(text: pa.StringArray, characters: bytes) -> Rows:
    """Return the rows whose last byte is one of some, and perhaps some empty ones."""
    bounds, data = _buffers(text)
    return np.flatnonzero(among(data.take(bounds[1:] - 1, mode="clip"), characters))


def flags(booleans: pa.BooleanArray) -> Flags:
    """Return Arrow's booleans as NumPy's, with null as false."""
    result: Flags = booleans.fill_null(False).to_numpy(zero_copy_only=False)
    return result


def containing(text: pa.StringArray, pattern: str) -> Rows:
    """Return the rows in which a regular expression is found."""
    return np.flatnonzero(flags(pc.match_substring_regex(text, pattern)))


def matching(text: pa.StringArray, rows: Rows, pattern: str, *, invert: bool = False) -> Rows:
    """Return those of some rows in which a regular expression is found, or else is not."""
    if not len(rows):
        return rows
    return rows.compress(flags(pc.match_substring_regex(text.take(rows), pattern)) != invert)


def are_blank(text: pa.StringArray) -> Flags:
    """Tell the cells that hold nothing to see."""
    blank: Flags = lengths(text) == 0
    rows = starting_with(text, BLANKS.encode())
    if len(rows):
        blank[rows] = lengths(pc.utf8_trim(text.take(rows), BLANKS)) == 0
    return blank


def rewrite(text: pa.StringArray, rows: Rows, change: Callable[[Any], Any]) -> pa.StringArray:
    """Return a column in which some rows have passed, as one array, through a function."""
    if not len(rows):
        return text
    order = np.arange(len(text))
    order[rows] = np.arange(len(text), len(text) + len(rows))
    return pa.concat_arrays([text, change(text.take(rows))]).take(order)


def each(change: Callable[[Any], str | None]) -> Callable[[pa.Array], pa.StringArray]:
    """Turn a function of one Python value into a function of a column. Nulls stay null."""

    def apply(column: pa.Array) -> pa.StringArray:
        values = column.to_pylist()
        return from_list([None if value is None else change(value) for value in values])

    return apply


def from_list(cells: list[str | None]) -> pa.StringArray:
    """Return a column of text. JSON can spell half a surrogate pair, which stays an escape."""
    try:
        return pa.array(cells, pa.string())
    except UnicodeEncodeError:
        encoded = [cell and cell.encode(errors="backslashreplace") for cell in cells]
        return pa.array(encoded, pa.string())


def concatenate(*parts: pa.StringArray | str) -> pa.StringArray:
    """Return columns and constants joined row by row; a null part makes the row null."""
    return pc.binary_join_element_wise(*parts, "")


def join_lists(lists: pa.Array, spell: Callable[[pa.Array], pa.Array], gap: str) -> pa.StringArray:
    """Return each list of a column as one text, given how to spell a column of its items."""
    bounds = np.cumsum(np.append(0, pc.list_value_length(lists).fill_null(0)), dtype=np.int32)
    spelt = pa.ListArray.from_arrays(bounds, spell(lists.flatten()), mask=lists.is_null())
    return pc.binary_join(spelt, gap)
