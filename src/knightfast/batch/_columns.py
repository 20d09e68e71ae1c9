"""Which of a call's values are columns, and of what kind. The extension then reads them."""

import sys
from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np

from knightfast._errors import as_integer, is_bool, refusal
from knightfast._native import ArrayColumn, ArrowColumn, Column, ObjectColumn
from knightfast._squares import NUMBERS, is_bare_number, is_null

_FEW_CATEGORIES = 1 << 15  # so many are turned into objects once, rather than slab by slab
_FLOAT_ADVICE = (
    ": a float keeps only 53 of a mask's 64 bits. Integers turn into floats when NumPy mixes "
    "large and small Python ints, and in pandas after one null, iterrows() or the pyarrow CSV "
    "engine; build or read the column as uint64, 'UInt64' or text"
)
_SQUARES_ADVICE = (
    "it could mean either. To block these squares in every row, write kf.mask([...]). For a mask "
    "in each row, write each as kf.Mask(28), '0x1c' or a set of squares, or use an array of uint64"
)
_BYTES_ADVICE = (
    "they may be squares, such as 28 for e4. For squares write np.uint64(1) << column.astype("
    "np.uint64), and for masks, such as kf.Mask(28), column.astype(np.uint64)"
)
_PAIR_ADVICE = "for a file and a rank use kf.square(file=..., rank=...), and for two rows a list"


def adapt(name: str, role: str, value: Any) -> Any:
    """Return a Column for a value that is one; any other stands for every row."""
    if value is None or isinstance(value, str | int | bytes | bytearray | np.generic | Column):
        return value
    if role == "position" and hasattr(type(value), "_native_boards"):  # a Boards
        return value._native_boards()
    if isinstance(value, np.ndarray):
        return _of_array(name, role, value) if value.ndim else value[()]
    if isinstance(value, Sequence) and not isinstance(value, memoryview | array):
        return _of_sequence(name, role, value if isinstance(value, list | tuple) else list(value))
    if (column := _of_pandas(name, role, value)) is not None:
        return column
    # Arrow is flat and labelled arrays may not be, but xarray offers both.
    is_arrow = hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")
    if is_arrow and not hasattr(type(value), "dims"):
        return _of_arrow(name, role, value)
    if hasattr(value, "__array__") or isinstance(value, memoryview | array):
        return adapt(name, role, np.asarray(value))
    if isinstance(value, Iterator) and not hasattr(value, "__int__"):
        advice = "make a list of it for a column, or a set for one mask"
        raise TypeError(refusal(name, "a column or one value", value, advice))
    return value


def _check(name: str, role: str, holds: str | None) -> None:
    """Refuse a column that holds what is of no use in a role. None is for what always may be."""
    if holds == "8-bit" and role == "blocked":
        raise ValueError(f"{name} must not hold 8-bit integers: {_BYTES_ADVICE}")
    if holds not in (None, "8-bit") and not (holds == "bool" and role in ("side", "turn")):
        is_inexact = holds == "float" and role in ("mask", "blocked", "target mask")
        advice = _FLOAT_ADVICE if is_inexact else ""
        raise TypeError(f"{name} must be a column of integers or text, got {holds}{advice}")


def _held_by(dtype: Any) -> str | None:
    if dtype.kind in "iu":
        return "8-bit" if dtype.itemsize == 1 else None
    return None if dtype.kind in "SUTO" else {"f": "float", "b": "bool"}.get(dtype.kind, str(dtype))


def _of_arrow(name: str, role: str, value: Any) -> Column:
    column = ArrowColumn(value)
    if role == "moves" and column.holds == "a list in each row":
        for method in ("to_pylist", "to_list"):  # pyarrow's and polars'
            if hasattr(value, method):
                return ObjectColumn(value, methodcaller(method))
    _check(name, role, column.holds)
    return column


def _of_array(name: str, role: str, values: Any) -> Column:
    has_nulls = type(values) is not np.ndarray and np.ma.is_masked(values)
    values, kind = values if has_nulls else np.asarray(values), values.dtype.kind
    if kind not in "iuO":  # NumPy and pandas make a column of floats if there is nothing in it
        is_void = not values.size or (has_nulls and values.mask.all())
        if is_void or (kind == "f" and np.isnan(np.fmax.reduce(np.asarray(values), None))):
            return ArrayColumn(np.broadcast_to(np.array(None), values.shape))
    _check(name, role, _held_by(values.dtype))
    if not values.itemsize:  # NumPy's iterator takes no text without a width
        return ArrayColumn(np.broadcast_to("", values.shape))
    if not has_nulls and kind != "T":
        return ArrayColumn(values.view(np.uint8) if kind == "b" else values)
    values = values.astype(str) if kind == "S" else values
    if values.ndim == 1:  # only NumPy itself can read these
        return ObjectColumn(values, methodcaller("tolist"))
    return ArrayColumn(np.array(values.tolist(), object))


def _of_pandas(name: str, role: str, value: Any) -> Column | None:
    if (pandas := sys.modules.get("pandas")) is None:
        return None
    if isinstance(value, pandas.Series | pandas.Index):
        value = value.values if isinstance(value.dtype, np.dtype) else value.array
    elif not isinstance(value, pandas.api.extensions.ExtensionArray):
        return None
    if isinstance(value, pandas.arrays.ArrowExtensionArray):
        return _of_arrow(name, role, value.__arrow_array__())
    if hasattr(value, "_data") and hasattr(value, "_mask"):  # nullable; it has no public name
        values = np.ma.array(value._data, mask=value._mask) if value._mask.any() else value._data
        return _of_array(name, role, values)
    if not isinstance(value, pandas.Categorical):
        return _of_array(name, role, np.asarray(value))
    _check(name, role, _held_by(value.categories.dtype) if len(value.categories) else None)
    categories = value.categories
    if len(categories) <= _FEW_CATEGORIES:
        categories = np.fromiter([*categories, None], object)  # so that there is a last one
    return ObjectColumn(value.codes, partial(_categories_at, categories))


def _categories_at(categories: Any, codes: Any) -> Any:
    objects = np.array(categories.take(codes), object)
    objects[codes < 0] = None
    return objects.tolist()


def _of_sequence(name: str, role: str, items: Sequence[Any]) -> Column:
    if role == "blocked" and _may_be_squares(items):
        raise ValueError(refusal(name, "a column of masks or one mask", items, _SQUARES_ADVICE))
    holds_squares = role.startswith("square") or role == "target"
    if holds_squares and items and (_is_pair(items) or all(map(_is_pair, items))):
        raise TypeError(refusal(name, "squares, not pairs", items, _PAIR_ADVICE))
    if items and _is_nested(items[0]):
        nested = np.array(_listed(items), dtype=object)  # so that no int passes through a float
        if any(map(_is_nested, nested.flat)):
            advice = "for several squares in one row, use a set or a text"
            raise ValueError(refusal(name, "nested lists of equal lengths", items, advice))
        return ArrayColumn(nested)
    if items and all(map(is_bool, items)):
        _check(name, role, "bool")
    elif all(isinstance(item, float) for item in items) and not all(map(is_null, items)):
        _check(name, role, "float")
    return ObjectColumn(items)


def _listed(item: Any) -> Any:
    """Return nested lists, with None for what a masked array masks."""
    if isinstance(item, list | tuple):
        return [_listed(each) for each in item] if item and _is_nested(item[0]) else item
    return np.asanyarray(item).tolist() if _is_nested(item) else item


def _is_nested(item: object) -> bool:
    """Tell a row of a grid from one row's squares, which a frame's column may hold."""
    is_array = hasattr(item, "__array__") and getattr(item, "ndim", 0) > 0
    return isinstance(item, list | tuple) or (is_array and "pandas" not in type(item).__module__)


def _is_pair(value: Any) -> bool:
    """Tell a tuple that may be a file and a rank, counted from 0 or from 1."""
    is_two = isinstance(value, tuple) and len(value) == 2
    return is_two and all(as_integer(each) in range(9) for each in value)


def _may_be_squares(items: Sequence[Any]) -> bool | None:
    """Tell lists of only single names and bare numbers below 64; None if all is zeros and nulls."""
    found = None
    for item in items:
        if isinstance(item, list | tuple):
            is_square = _may_be_squares(item)
        elif type(item) is int:
            is_square = 0 < item < 64 if item else None
        elif is_bare_number(item):  # float() takes text of any length
            is_square = 0 < float(item) < 64 if float(item) else None
        else:
            is_square = None if is_null(item) else str(item).strip().lower() in NUMBERS
        if is_square is False:
            return False
        found = found or is_square
    return found
