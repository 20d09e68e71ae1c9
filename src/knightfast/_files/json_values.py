"""JSON values, read without loss: as text, and in the Arrow type that holds a whole column."""

import json
from typing import Any

import pyarrow as pa

from knightfast._errors import shown


class Integer(str):
    """A JSON integer as it was written."""


class Real(str):
    """Any other JSON number as it was written: 1.10 stays 1.10, and no mask becomes a float."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"the key {shown(max(result, key=keys.count))} appears twice")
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

    def __init__(self) -> None:
        self.kinds: set[type] = set()
        self.least = self.greatest = 0
        self.fields: dict[str, Shape] = {}
        self.items: Shape | None = None

    def add(self, value: Any) -> None:
        """Take in one more value."""
        kind = type(value)
        self.kinds.add(kind)
        if kind is Integer:
            number = int(value[:_ENOUGH_DIGITS])
            if not self.least <= number <= self.greatest:
                self.least, self.greatest = min(self.least, number), max(self.greatest, number)
        elif kind is list:
            self.items = self.items or Shape()
            for item in value:
                self.items.add(item)
        elif kind is dict and len(self.fields) <= MAX_KEYS:
            for key, item in value.items():
                if key not in self.fields:
                    self.fields[key] = Shape()
                self.fields[key].add(item)

    def arrow_type(self) -> pa.DataType:
        """Return the type; values that share none are kept as text."""
        kinds = self.kinds - {type(None)}
        if not kinds:
            return pa.null()
        if kinds == {bool}:
            return pa.bool_()
        if kinds == {list} and self.items:
            return pa.list_(self.items.arrow_type())
        if kinds == {dict} and 0 < len(self.fields) <= MAX_KEYS:
            return pa.struct({key: shape.arrow_type() for key, shape in self.fields.items()})
        if kinds <= {Integer, Real}:
            for kind, bottom, top in _REALS if Real in kinds else _INTEGERS:
                if bottom <= self.least and self.greatest < top:
                    return kind
        return pa.string()


MAX_KEYS = 4096
_ENOUGH_DIGITS = 40  # to outgrow every type below
_REALS = ((pa.float64(), -(2**53), 2**53),)
_INTEGERS = (
    (pa.int64(), -(2**63), 2**63),
    (pa.uint64(), 0, 2**64),
    (pa.decimal128(38), 1 - 10**38, 10**38),
)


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
