"""Which of a call's values are columns, and of what kind. The extension then reads them."""

import array as builtin_array
import sys
from collections.abc import Iterator, Sequence
from operator import methodcaller
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from knightfast._errors import as_integer, is_bool, refusal
from knightfast._native import ArrayColumn, ArrowColumn, Column, ObjectColumn
from knightfast._squares import NUMBERS, is_bare_number, is_null, parse_mask

Array: TypeAlias = NDArray[Any]

_FEW_CATEGORIES = 1 << 15  # so many are turned into objects once, rather than slab by slab
_FLOAT_ADVICE = (
    ": a float keeps only 53 of a mask's 64 bits. Integers turn into floats when NumPy mixes "
    "large and small Python ints, and in pandas after one null, iterrows() or the pyarrow CSV "
    "engine; build or read the column as uint64, 'UInt64' or text"
)
_SQUARES_ADVICE = (
    "it could mean either, so write kf.mask([...]) to block these squares in every row; for a mask "
    "in each row, write each as kf.Mask(28), '0x1c' or a set of squares, or use an array of uint64"
)
_BYTES_ADVICE = (
    "they may be squares, such as 28 for e4. For squares write np.uint64(1) << column.astype("
    "np.uint64), and for masks, such as kf.Mask(28), column.astype(np.uint64)"
)
_PAIR_ADVICE = "for a file and a rank use kf.square(file=..., rank=...), and for two rows a list"


def adapt(name: str, role: str, value: Any) -> Any:
    """Return a Column for a value that is one; any other stands for every row."""
    return _Argument(name, role).adapt(value)


class _Argument:
    def __init__(self, name: str, role: str) -> None:
        self._name, self._role = name, role

    def adapt(self, value: Any) -> Any:
        if value is None or isinstance(value, str | int | bytes | bytearray | np.generic | Column):
            return value
        if isinstance(value, np.ndarray):
            return self._of_array(value) if value.ndim else value[()]
        if isinstance(value, builtin_array.array | memoryview):
            return self.adapt(np.asarray(value))
        if isinstance(value, Sequence):
            return self._of_sequence(value if isinstance(value, list | tuple) else list(value))
        if (column := self._of_pandas(value)) is not None:
            return column
        # Arrow is flat and labelled arrays may not be, but xarray offers both.
        is_labelled = hasattr(type(value), "dims") and hasattr(value, "__array__")
        if _exports_arrow(value) and not is_labelled:
            return self._of_arrow(value)
        if hasattr(value, "__array__"):
            return self.adapt(np.asarray(value))
        if isinstance(value, Iterator) and not hasattr(value, "__int__"):
            advice = "make a list of it for a column, or a set for one mask"
            raise TypeError(refusal(self._name, "a column or one value", value, advice))
        return value

    def _check(self, foreign_type: str | None) -> None:
        """Refuse a column that holds neither integers nor text."""
        if foreign_type and not (foreign_type == "bool" and self._role in ("side", "turn")):
            holds_masks = self._role in ("mask", "blocked", "target mask")
            advice = _FLOAT_ADVICE if foreign_type == "float" and holds_masks else ""
            raise TypeError(
                f"{self._name} must be a column of integers or text, got {foreign_type}{advice}"
            )

    def _check_width(self, holds_bytes: bool) -> None:
        if holds_bytes and self._role == "blocked":
            raise ValueError(f"{self._name} must not hold 8-bit integers: {_BYTES_ADVICE}")

    def _of_arrow(self, value: Any) -> Column:
        column = ArrowColumn(value)
        if self._role == "moves" and column.foreign_type == "a list in each row":
            for method in ("to_pylist", "to_list"):  # pyarrow's and polars'
                if hasattr(value, method):
                    return ObjectColumn(value, methodcaller(method))
        self._check(column.foreign_type)
        self._check_width(column.holds_bytes)
        return column

    def _of_array(self, array: Array, nulls: Array | None = None) -> Column:
        if isinstance(array, np.ma.MaskedArray):
            mask = np.ma.getmask(array)
            return self._of_array(array.data, mask if isinstance(mask, np.ndarray) else None)
        if array.dtype.kind not in "iuO" and _is_void(array, nulls):
            return ArrayColumn(np.broadcast_to(np.array(None), array.shape))
        self._check(_foreign_type(array.dtype))
        self._check_width(_is_byte(array.dtype))
        if not array.itemsize:  # NumPy's iterator takes no text without a width
            return ArrayColumn(np.broadcast_to("", array.shape), nulls)
        if array.dtype.kind != "T":
            return ArrayColumn(array, nulls)
        if array.ndim > 1 or nulls is not None:  # only NumPy itself can read a StringDType
            return ArrayColumn(array.astype(object), nulls)
        return ObjectColumn(array, np.ndarray.tolist)

    def _of_sequence(self, items: Sequence[Any]) -> Column:
        if self._role == "blocked" and _may_be_squares(items):
            rule = "a column of masks or one mask"
            raise ValueError(refusal(self._name, rule, items, _SQUARES_ADVICE))
        holds_squares = self._role.startswith("square") or self._role == "target"
        if holds_squares and items and (_is_pair(items) or all(map(_is_pair, items))):
            raise TypeError(refusal(self._name, "squares, not pairs", items, _PAIR_ADVICE))
        if items and _is_nested(items[0]):
            return self._of_nested(items)
        if items and is_bool(items[0]) and all(map(is_bool, items)):
            self._check("bool")
        elif items and isinstance(items[0], float) and all(isinstance(x, float) for x in items):
            self._check("float" if any(x == x for x in items) else None)
        return ObjectColumn(items)

    def _of_nested(self, items: Sequence[Any]) -> Column:
        # As objects, so that Python's ints never pass through float64.
        try:
            nested = np.array(self._listed(items), dtype=object)
        except ValueError:
            nested = None
        if nested is None or any(map(_is_nested, nested.flat)):
            advice = "for several squares in one row, use a set or a text"
            raise ValueError(refusal(self._name, "nested lists of equal lengths", items, advice))
        return ArrayColumn(nested)

    def _listed(self, item: Any) -> Any:
        """Return nested lists, with None for what a masked array masks."""
        if isinstance(item, list | tuple):
            return [self._listed(each) for each in item] if item and _is_nested(item[0]) else item
        return np.asanyarray(item).tolist() if _is_nested(item) else item

    def _of_pandas(self, value: Any) -> Column | None:
        pandas = sys.modules.get("pandas")
        if pandas is None:
            return None
        if isinstance(value, pandas.Series | pandas.Index):
            if isinstance(value.dtype, np.dtype):
                return self._of_array(np.asarray(value.values))
            value = value.array
        if isinstance(value, pandas.arrays.ArrowExtensionArray):
            return self._of_arrow(value.__arrow_array__())
        if not isinstance(value, pandas.api.extensions.ExtensionArray):
            return None
        if hasattr(value, "_data") and hasattr(value, "_mask"):  # nullable; it has no public name
            return self._of_array(value._data, value._mask)
        if isinstance(value, pandas.arrays.NumpyExtensionArray):  # which holds Python strings too
            return self._of_array(np.asarray(value))
        dtype = getattr(value.dtype, "categories", value).dtype
        foreign_type = _foreign_type(dtype)
        self._check_width(_is_byte(dtype))
        self._check(None if foreign_type and value.isna().all() else foreign_type)
        codes = value.codes if isinstance(value, pandas.Categorical) else None
        if codes is None or len(value.categories) > _FEW_CATEGORIES:
            return ObjectColumn(value, _objects_of, codes)
        categories = np.fromiter([*value.categories, None], object)
        return ObjectColumn(codes, lambda part: categories[part].tolist(), codes)


def _objects_of(part: Any) -> list[Any]:
    """The nulls are taken out first, or pandas would turn the integers into floats."""
    objects, is_present = np.full(len(part), None), ~np.asarray(part.isna())
    objects[is_present] = np.asarray(part[is_present])
    return list(objects)


def _exports_arrow(value: object) -> bool:
    return hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")


def _is_nested(item: object) -> bool:
    """Tell a row of a grid from one row's squares, which a frame's column may hold."""
    is_array = hasattr(item, "__array__") and getattr(item, "ndim", 0) > 0
    return isinstance(item, list | tuple) or (is_array and "pandas" not in type(item).__module__)


def _foreign_type(dtype: Any) -> str | None:
    names = {"f": "float", "b": "bool"}
    return None if dtype.kind in "iuSUTO" else names.get(dtype.kind, str(dtype))


def _is_void(array: Array, nulls: Array | None) -> bool:
    """Tell an array with nothing in it: NumPy and pandas make those of floats."""
    if not array.size or (nulls is not None and nulls.all()):
        return True
    return array.dtype.kind == "f" and bool(np.isnan(np.fmax.reduce(array, axis=None)))


def _is_byte(dtype: Any) -> bool:
    return dtype.kind in "iu" and getattr(dtype, "subtype", dtype).itemsize == 1


def _is_pair(value: object) -> bool:
    """Tell a tuple that may be a file and a rank, counted from 0 or from 1."""
    if not isinstance(value, tuple) or len(value) != 2:
        return False
    return all(as_integer(each) in range(9) for each in value)


def _may_be_squares(items: Sequence[Any]) -> bool:
    """Tell lists that hold only single names, or only bare numbers below 64 and not just zeros."""
    found = False
    for item in _leaves(items):
        if isinstance(item, str) and item.strip().lower() in NUMBERS:
            found = True
        elif not is_null(item):
            try:
                if not is_bare_number(item) or (number := parse_mask(item, "blocked")) >= 64:
                    return False
            except ValueError:
                return False
            found |= number > 0
    return found


def _leaves(items: Sequence[Any]) -> Iterator[Any]:
    for item in items:
        if isinstance(item, list | tuple):
            yield from _leaves(item)
        elif type(item) is not int or item:
            yield item
