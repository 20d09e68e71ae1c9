"""JSON values, read without loss: as text, and in the Arrow type that holds a whole column."""

import json
from collections import Counter, defaultdict
from itertools import chain
from typing import Any

import pyarrow as pa

from knightfast._errors import shown

MAX_KEYS = 4096
_MAX_SLOTS = 1 << 24  # in Arrow, each record has room for every key that any of them has
_ENOUGH_DIGITS = 40  # to outgrow every type below
_REALS = ((pa.float64(), -(2**53), 2**53),)
_INTEGERS = (
    (pa.int64(), -(2**63), 2**63),
    (pa.uint64(), 0, 2**64),
    (pa.decimal128(38), 1 - 10**38, 10**38),
)


class Integer(str):
    """A JSON integer as it was written."""


class Real(str):
    """Any other JSON number as it was written: 1.10 stays 1.10, and no mask becomes a float."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {shown(key)} appears twice")
    return result


parse = json.JSONDecoder(
    parse_int=Integer, parse_float=Real, parse_constant=Real, object_pairs_hook=_object
).decode
quote = json.JSONEncoder(ensure_ascii=False).encode


def to_json(value: Any) -> str:
    """Return a parsed value as JSON again."""
    if isinstance(value, Integer | Real):
        return value
    if isinstance(value, list):
        return "[" + ", ".join(map(to_json, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{quote(key)}: {to_json(value[key])}" for key in value) + "}"
    return quote(value)


def to_text(value: Any) -> str | None:
    """Return a parsed value as a cell."""
    return value if value is None or isinstance(value, str) else to_json(value)


class Shape:
    """What the values under one key have been, and so the narrowest type that holds them all."""

    def __init__(self, family: list["Shape"]) -> None:
        family.append(self)
        self.family = family  # all the shapes of a file, whose number is limited
        self.kinds: set[type] = set()
        self.least = self.greatest = self.longest = 0
        self.parts: defaultdict[str | None, Shape] = defaultdict(lambda: Shape(family))

    def add(self, values: list[Any]) -> None:
        """Allow for some more values."""
        self.kinds |= set(map(type, values)) - {type(None)}
        self.longest = max(self.longest, len(values))
        if Integer in self.kinds:
            numbers = [int(value[:_ENOUGH_DIGITS]) for value in values if type(value) is Integer]
            self.least, self.greatest = min([self.least, *numbers]), max([self.greatest, *numbers])
        parts: defaultdict[str | None, list[Any]] = defaultdict(list)
        if self.kinds == {list}:
            parts[None] = list(chain.from_iterable(filter(None, values)))
        elif self.kinds == {dict}:
            for key, item in chain.from_iterable(map(dict.items, filter(None, values))):
                parts[key].append(item)
        if len(self.family) + len(parts.keys() - self.parts.keys()) > MAX_KEYS:
            self.kinds |= {str} if parts else set()
            return
        for key, items in parts.items():
            self.parts[key].add(items)

    def arrow_type(self) -> pa.DataType:
        """Return the type; values that share none are kept as text."""
        if self.kinds <= {bool}:
            return pa.bool_() if self.kinds else pa.null()
        if self.kinds == {list}:
            return pa.list_(self.parts[None].arrow_type())
        if self.kinds == {dict} and self.parts and self.longest * len(self.family) < _MAX_SLOTS:
            return pa.struct({key: shape.arrow_type() for key, shape in self.parts.items()})
        if self.kinds <= {Integer, Real}:
            for kind, bottom, top in _REALS if Real in self.kinds else _INTEGERS:
                if bottom <= self.least and self.greatest < top:
                    return kind
        return pa.string()


def to_python(value: Any, kind: pa.DataType) -> Any:
    """Return a parsed value as Arrow takes it for a type that its shape gave."""
    if value is None or pa.types.is_string(kind):
        return to_text(value)
    if isinstance(value, list):
        return [to_python(item, kind.value_type) for item in value]
    if isinstance(value, dict):
        return {key: to_python(item, kind.field(key).type) for key, item in value.items()}
    if isinstance(value, bool):
        return value
    return float(value) if pa.types.is_floating(kind) else int(value)
