"""A report on many positions, whose length is known only once they have all been read."""

import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_DTYPES = [np.dtype(each) for each in (np.int64, np.int8, np.bool_, *[np.int8] * 4)]
_ENTRY_BYTES = sum(dtype.itemsize for dtype in _DTYPES)
_MOST_SPARE = 1 << 19  # entries, which bounds the memory beyond the result


class PositionReport(NamedTuple):
    """One entry for each knight. `row` is its position's index."""

    row: NDArray[np.int64]
    square: NDArray[np.int8]
    white: NDArray[np.bool_]
    state: NDArray[np.int8]
    mobility: NDArray[np.int8]
    reach: NDArray[np.int8]
    distance: NDArray[np.int8]


class ReportBuilder:
    """Joins the slabs' entries in order, from any thread, in columns that grow in place."""

    def __init__(self) -> None:
        self._columns: list[Any] = [np.empty(0, dtype) for dtype in _DTYPES]
        self._count = self._next_row = 0
        self._waiting: dict[int, tuple[int, bytes]] = {}
        self._lock = threading.Lock()

    def add(self, first_row: int, rows: int, entries: bytes) -> None:
        """Take one slab's entries, which are its columns one after another."""
        with self._lock:
            self._waiting[first_row] = rows, entries
            while self._next_row in self._waiting:
                rows, entries = self._waiting.pop(self._next_row)
                self._append(entries)
                self._next_row += rows

    def _append(self, entries: bytes) -> None:
        count, offset = len(entries) // _ENTRY_BYTES, 0
        if self._count + count > len(self._columns[0]):
            self._resize(self._count + count + min(self._count, _MOST_SPARE))
        for column in self._columns:
            column[self._count : self._count + count] = np.frombuffer(
                entries, column.dtype, count, offset
            )
            offset += count * column.itemsize
        self._count += count

    def _resize(self, count: int) -> None:
        for column in self._columns:
            column.resize(count, refcheck=False)

    def finish(self) -> PositionReport:
        """Return the report."""
        self._resize(self._count)
        return PositionReport(*self._columns)
