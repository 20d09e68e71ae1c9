"""A report on many positions, whose length is known only once they have all been read."""

import threading
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightfast._native import widened

_DTYPES = (np.int64, np.int8, np.bool_, np.int8, np.int8, np.int8, np.int8)


class PositionReport(NamedTuple):
    """One entry for each knight. `row` is its position's index."""

    row: NDArray[np.int64]
    square: NDArray[np.int8]
    white: NDArray[np.bool_]
    state: NDArray[np.int8]
    mobility: NDArray[np.int8]
    reach: NDArray[np.int8]
    distance: NDArray[Any]


class Joiner:
    """Joins the slabs' parts in order, from any thread, in columns that grow in place."""

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self._dtype, self._columns = dtype, [bytearray() for _ in _DTYPES]
        self._next_row, self._lock = 0, threading.Lock()
        self._waiting: dict[int, tuple[int, list[bytes]]] = {}

    def add(self, first_row: int, rows: int, parts: list[bytes]) -> None:
        with self._lock:
            self._waiting[first_row] = rows, parts
            while self._next_row in self._waiting:
                rows, parts = self._waiting.pop(self._next_row)
                for column, part in zip(self._columns, parts, strict=True):
                    column.extend(part)
                self._next_row += rows

    def report(self) -> PositionReport:
        report = PositionReport._make(map(np.frombuffer, self._columns, _DTYPES))
        distance = widened(report.distance) if self._dtype.kind == "f" else report.distance
        return report._replace(distance=distance.astype(self._dtype, copy=False))
