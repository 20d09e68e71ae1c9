"""Which of a call's values are columns, and of what kind. The extension then reads them."""

import array as builtin_array
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from knightfast._errors import as_integer, is_bool, refusal
from knightfast._native import ArrayColumn, ArrowColumn, Column, LazyColumn, ListColumn
from knightfast._squares import NUMBERS

Array: TypeAlias = NDArray[Any]

_FEW_CATEGORIES = 1 << 15  # so many are turned into objects once, rather than slab by slab
_FLOAT_ADVICE = (
    ": a float keeps only 53 of a mask's 64 bits. Integers turn into floats when NumPy mixes "
    "large and small Python ints, and in pandas after one null, iterrows() or the pyarrow CSV "
    "engine; build or read the column as uint64, 'UInt64' or text"
)
_NAMES_ADVICE = (
    "it could mean either, so write kf.mask([...]) to block these squares in every row, "
    "or give each row a set of its own"
)


def adapt(roles: Mapping[str, str], values: Sequence[Any]) -> list[Any]:
    """Return a Column for each value that is one; any other stands for every row."""
    arguments = [
        (name, role, value) for (name, role), value in zip(roles.items(), values, strict=True)
    ]
    for name, role, value in arguments:
        if role.startswith(("square", "target")) and "mask" not in role and _is_coordinates(value):
            warnings.warn(
                f"{name}={value} is read as two rows, the squares {value[0]} and {value[1]}: write "
                f"a list for that, or kf.square(file={value[0]}, rank={value[1]}) for one square",
                stacklevel=3,
            )
            break
    return [_Argument(name, role).adapt(value) for name, role, value in arguments]


def _is_coordinates(value: object) -> bool:
    is_pair = isinstance(value, tuple) and len(value) == 2
    return is_pair and all(as_integer(each) in range(9) for each in value)  # type: ignore[attr-defined]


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
            advice = _FLOAT_ADVICE if foreign_type == "float" and "mask" in self._role else ""
            raise TypeError(
                f"{self._name} must be a column of integers or text, got {foreign_type}{advice}"
            )

    def _of_arrow(self, value: object) -> Column:
        column = ArrowColumn(value)
        self._check(column.foreign_type)
        return column

    def _of_array(self, array: Array, nulls: Array | None = None) -> Column:
        if isinstance(array, np.ma.MaskedArray):
            mask = np.ma.getmask(array)
            return self._of_array(array.data, mask if isinstance(mask, np.ndarray) else None)
        if array.dtype.kind not in "iuO" and _is_void(array, nulls):
            return ArrayColumn(np.broadcast_to(np.array(None), array.shape))
        self._check(_foreign_type(array.dtype))
        if array.dtype.kind != "T":
            return ArrayColumn(array, nulls)
        if array.ndim > 1 or nulls is not None:  # only NumPy itself can read a StringDType
            return ArrayColumn(array.astype(object), nulls)
        return LazyColumn(len(array), lambda rows: ListColumn(array[rows].tolist()))

    def _of_sequence(self, items: Sequence[Any]) -> Column:
        if self._name == "blocked" and _holds_only_single_names(items):
            rule = "a column of masks or one mask"
            raise ValueError(refusal(self._name, rule, items, _NAMES_ADVICE))
        if items and _is_nested(items[0]):
            return self._of_nested(items)
        if items and is_bool(items[0]) and all(map(is_bool, items)):
            self._check("bool")
        elif items and isinstance(items[0], float) and all(isinstance(x, float) for x in items):
            self._check("float" if any(x == x for x in items) else None)
        return ListColumn(items)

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
        if hasattr(value, "_data") and hasattr(
            value, "_mask"
        ):  # nullable; no public name has these
            return self._of_array(value._data, value._mask)
        if isinstance(value, pandas.arrays.NumpyExtensionArray):  # which holds Python strings too
            return self._of_array(np.asarray(value))
        foreign_type = _foreign_type(getattr(value.dtype, "categories", value).dtype)
        self._check(None if foreign_type and value.isna().all() else foreign_type)
        codes = value.codes if isinstance(value, pandas.Categorical) else None
        if codes is None or len(value.categories) > _FEW_CATEGORIES:
            return LazyColumn(len(value), lambda rows: _of_extension(value[rows]), codes)
        categories = np.fromiter([*value.categories, None], object)
        return LazyColumn(len(value), lambda rows: ArrayColumn(categories[codes[rows]]), codes)


def _of_extension(part: Any) -> Column:
    """The nulls are taken out first, or pandas would turn the integers into floats."""
    nulls = np.asarray(part.isna())
    present = np.asarray(part[~nulls])
    filled = np.zeros(len(part), present.dtype if present.dtype.kind in "iub" else object)
    filled[~nulls] = present
    return ArrayColumn(filled, nulls)


def _exports_arrow(value: object) -> bool:
    return hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")


def _is_nested(item: object) -> bool:
    """Tell a row of a grid from one row's squares, which a frame's column may hold."""
    is_array = hasattr(item, "__array__") and getattr(item, "ndim", 0) > 0
    return isinstance(item, list | tuple) or (is_array and "pandas" not in type(item).__module__)


def _foreign_type(dtype: Any) -> str | None:
    return (
        None if dtype.kind in "iuSUTO" else {"f": "float", "b": "bool"}.get(dtype.kind, str(dtype))
    )


def _is_void(array: Array, nulls: Array | None) -> bool:
    """Tell an array with nothing in it: NumPy and pandas make those of floats."""
    if not array.size or (nulls is not None and nulls.all()):
        return True
    return array.dtype.kind == "f" and bool(np.isnan(np.fmax.reduce(array, axis=None)))


def _holds_only_single_names(value: object) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(map(_holds_only_single_names, value))
    return isinstance(value, str) and value.strip().lower() in NUMBERS
