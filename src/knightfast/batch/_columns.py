"""Columns as people hold them, each read a piece at a time and never converted whole."""

import array as builtin_array
import sys
from collections.abc import Iterator, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np

from knightfast._errors import is_bool, refusal
from knightfast.batch._arrow import ArrowColumn
from knightfast.batch._pieces import CELL_ROWS, INTEGER_ROWS, Array, Piece, of_array, of_list

Index: TypeAlias = tuple[slice, ...]


class Column(Protocol):
    """What the rest of the package needs to know of a column."""

    shape: tuple[int, ...]
    rows_at_once: int
    foreign_type: str | None  # "float", "bool" or another type that is neither integer nor text

    def piece(self, index: Index) -> Piece:
        """Return the elements within one slice for each axis."""

    def memory(self) -> list[Array]:
        """Return the arrays of integers that the column reads, which `out` might overlap."""


def _foreign_type(dtype: Any) -> str | None:
    if dtype.kind in "iuSUTO":
        return None
    return {"f": "float", "b": "bool"}.get(dtype.kind, str(dtype))


def _is_void(array: Array) -> bool:
    """Tell an array with nothing in it: NumPy and pandas make those of floats."""
    if array.dtype.kind != "f" or not array.size:
        return not array.size
    return bool(np.isnan(np.fmax.reduce(array, axis=None)))


class _ArrayColumn:
    def __init__(self, array: Array) -> None:
        self._array = array
        self.shape = array.shape
        if array.dtype.kind in "iu":
            self.rows_at_once, self.foreign_type = INTEGER_ROWS, None
        else:
            self.rows_at_once = max(1, CELL_ROWS * 64 // max(64, array.itemsize))
            self.foreign_type = None if _is_void(array) else _foreign_type(array.dtype)

    def piece(self, index: Index) -> Piece:
        return of_array(self._array[index])

    def memory(self) -> list[Array]:
        return [self._array]


class _MaskedColumn(_ArrayColumn):
    def __init__(self, array: Any) -> None:
        super().__init__(array)
        self.rows_at_once = min(self.rows_at_once, CELL_ROWS)

    def piece(self, index: Index) -> Piece:
        part: Any = self._array[index]
        return of_array(part.data).with_nulls(np.ma.getmaskarray(part).ravel())


class _ListColumn:
    rows_at_once = CELL_ROWS

    def __init__(self, items: Sequence[Any]) -> None:
        self._items = items
        self.shape: tuple[int, ...] = (len(items),)
        self.foreign_type = None
        if items and is_bool(items[0]) and all(map(is_bool, items)):
            self.foreign_type = "bool"
        elif items and isinstance(items[0], float) and all(isinstance(x, float) for x in items):
            self.foreign_type = "float" if any(x == x for x in items) else None

    def piece(self, index: Index) -> Piece:
        part = self._items[index[0]]
        return of_list(part if type(part) is list else list(part))

    def memory(self) -> list[Array]:
        return []


class _PandasColumn:
    """A pandas extension array: nullable, categorical, or of Python strings."""

    rows_at_once = CELL_ROWS

    def __init__(self, array: Any) -> None:
        self._array = array
        self.shape: tuple[int, ...] = (len(array),)
        self.foreign_type = _foreign_type(getattr(array.dtype, "categories", array).dtype)
        if self.foreign_type and array.isna().all():
            self.foreign_type = None

    def piece(self, index: Index) -> Piece:
        # The nulls are taken out first, or pandas would turn the integers into floats.
        part = self._array[index[0]]
        null = np.asarray(part.isna())
        present = np.asarray(part[~null])
        filled = np.zeros(len(part), present.dtype)
        filled[~null] = present
        return of_array(filled).with_nulls(null)

    def memory(self) -> list[Array]:
        return []


def as_column(value: Any, argument: str) -> Column | None:
    """Return the column that a value is, or None if it stands for every row."""
    if type(value) is np.ndarray:
        return _ArrayColumn(value) if value.ndim else None
    if isinstance(value, str | int | bytes | bytearray | np.generic) or value is None:
        return None
    if isinstance(value, builtin_array.array):
        return _ArrayColumn(np.asarray(value))
    if isinstance(value, Sequence):
        return _of_sequence(value if isinstance(value, list | tuple) else list(value), argument)
    if (column := _of_pandas(value)) is not None:
        return column
    if hasattr(value, "__arrow_c_array__") or hasattr(value, "__arrow_c_stream__"):
        return ArrowColumn(value)
    if isinstance(value, np.ma.MaskedArray):
        return _MaskedColumn(value) if value.ndim else None
    if hasattr(value, "__array__"):
        return as_column(np.asarray(value), argument)
    if isinstance(value, Iterator) and not hasattr(value, "__int__"):
        advice = "make a list of it for a column, or a set for one mask"
        raise TypeError(refusal(argument, "a column or one value", value, advice))
    return None


def _of_sequence(items: Sequence[Any], argument: str) -> Column:
    if not (items and isinstance(items[0], list | tuple | np.ndarray)):
        return _ListColumn(items)
    # As objects, so that Python's ints never pass through float64.
    try:
        nested = np.array(items, dtype=object)
    except ValueError:
        nested = None
    if nested is None or any(isinstance(x, list | tuple | np.ndarray) for x in nested.flat):
        advice = "for several squares in one row, use a set or a text"
        raise ValueError(refusal(argument, "nested lists of equal lengths", items, advice))
    return _ArrayColumn(nested)


def _of_pandas(value: Any) -> Column | None:
    pandas = sys.modules.get("pandas")
    if pandas is None:
        return None
    if isinstance(value, pandas.Series | pandas.Index):
        if isinstance(value.dtype, np.dtype):
            return _ArrayColumn(value.to_numpy())
        value = value.array
    if isinstance(value, pandas.arrays.ArrowExtensionArray):
        return ArrowColumn(value.__arrow_array__())
    if isinstance(value, pandas.api.extensions.ExtensionArray):
        return _PandasColumn(value)
    return None
