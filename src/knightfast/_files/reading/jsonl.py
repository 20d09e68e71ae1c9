"""The reader of JSON Lines.

The text is read twice, because a key may first appear on the last line and still decide the
columns, their types, the roles and the names left for the answers. Python parses it, because
Arrow's parser turns masks from 2**63 up into floats.
"""

import json
from collections.abc import Iterator
from functools import partial
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa

from knightfast._files import json_values, strings
from knightfast._files.block import Block, Table, free_name
from knightfast._files.json_values import MAX_KEYS, Shape
from knightfast._files.reading.columns import roles_by_name
from knightfast._files.reading.source import PIECE, Source
from knightfast._files.reading.text import Lines, read_lines, with_few_cells
from knightfast._files.request import Request
from knightfast._files.summary import Doubts

_MAX_DEPTH = 64


class _Record(NamedTuple):
    line: int
    text: str
    values: dict[str, Any]
    fault: str = ""


def read_jsonl(source: Source, blocks: Iterator[Lines], request: Request) -> Table:
    """Survey every line, and return the table."""
    copy = None if source.can_reread else source.scratch_file()
    shape, first_broken = Shape(), None
    for lines in blocks:
        if copy:
            copy.write(lines.data)
        for record in _records(lines):
            shape.add(record.values)
            if record.fault and not first_broken:
                first_broken = record
        if len(shape.fields) > MAX_KEYS:
            raise ValueError(f"{source.name} has over {MAX_KEYS} different keys; leave some out")
    if first_broken and not shape.fields:
        line, fault = first_broken.line, first_broken.fault
        raise ValueError(f"line {line}: {fault}; JSON Lines has one object on each line")

    roles = roles_by_name(list(shape.fields), request, source.progress.note)
    types = {key: field.arrow_type() for key, field in shape.fields.items()}
    keep_under = free_name("unreadable", types)
    if first_broken:
        types[keep_under] = pa.string()
    schema = pa.schema(types)
    again = read_lines(_reread(copy) if copy else source.pieces(), Doubts())
    again = with_few_cells(again, len(schema))
    return Table(
        schema, roles, (partial(_JsonBlock, b, schema, keep_under) for b in again), "jsonl"
    )


def _reread(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, PIECE), b"")


def _records(lines: Lines) -> Iterator[_Record]:
    for number, line in enumerate(lines.data.splitlines(), lines.first):
        if text := line.decode().strip(strings.BLANKS + "\ufeff"):
            try:
                yield _Record(number, text, _parse(text))
            except json.JSONDecodeError as error:
                reason = f"not JSON ({error.msg.removesuffix(' at')} at character {error.pos + 1})"
                yield _Record(number, text, {}, reason)
            except ValueError as error:
                yield _Record(number, text, {}, str(error))


def _parse(text: str) -> dict[str, Any]:
    try:
        values = json_values.parse(text)
        is_deep = text.count("[") + text.count("{") > _MAX_DEPTH and _depth(values) > _MAX_DEPTH
    except RecursionError:
        is_deep = True
    if is_deep:
        raise ValueError(f"nested more than {_MAX_DEPTH} deep")
    if not isinstance(values, dict):
        raise ValueError("not a JSON object")
    return values


def _depth(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


class _JsonBlock(Block):
    """Builds only the columns that the question and the writer ask for."""

    def __init__(self, lines: Lines, schema: pa.Schema, keep_under: str) -> None:
        self._schema = schema
        self._records = list(_records(lines))
        faults = {row: record.fault for row, record in enumerate(self._records) if record.fault}
        for row in faults:
            record = self._records[row]
            values = {keep_under: record.text}
            self._records[row] = _Record(record.line, json_values.to_json(values), values)
        super().__init__((), np.array([record.line for record in self._records], np.int64), faults)

    def _values(self, index: int) -> list[Any]:
        key = self._schema.field(index).name
        return [record.values.get(key) for record in self._records]

    def column(self, index: int) -> pa.Array:
        return strings.from_list(list(map(json_values.to_text, self._values(index))))

    def typed_column(self, index: int) -> pa.Array:
        kind = self._schema.field(index).type
        if pa.types.is_string(kind):
            return self.column(index)
        return pa.array([json_values.to_python(value, kind) for value in self._values(index)], kind)

    def json_openings(self) -> pa.StringArray:
        return strings.from_list(
            [record.text[:-1].rstrip() + ", " if record.values else "{" for record in self._records]
        )
