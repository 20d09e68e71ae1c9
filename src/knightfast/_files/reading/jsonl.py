"""The reader of JSON Lines.

The text is read twice, because a key may first appear on the last line and still decide the
columns, their types, the roles and the names left for the answers. msgspec cuts each line into
the texts of its values, so no number is respelt. Python's parser judges the lines that it refuses.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, compress, islice
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knightfast._files import strings
from knightfast._files.block import Block, Faults, Table, free_name
from knightfast._files.json_values import MAX_KEYS, Shape, parse, quote, to_json, to_python, to_text
from knightfast._files.reading.columns import find_roles
from knightfast._files.reading.content import SAMPLE_ROWS
from knightfast._files.reading.source import Source
from knightfast._files.reading.text import Lines, line_ends, read_lines, with_few_cells
from knightfast._files.request import Request
from knightfast._files.summary import Doubts
from knightfast._files.writing.formats import named_format
from knightfast._streams import narrowed, read_blocks

Path = tuple[str, ...]
"""A key, and any keys inside its value."""

_MAX_DEPTH = 64
_NULL = msgspec.Raw(b"null")


def read_jsonl(source: Source, blocks: Iterator[Lines], request: Request, unit: str) -> Table:
    """Survey every line, and return the table."""
    copy = None if source.can_reread and unit == "line" else source.scratch_file()
    keys, first, fault = tuple[str, ...](), list[Any](), ""
    shapes: defaultdict[str, Shape] = defaultdict(partial(Shape, []))
    for whole in blocks:
        if copy:
            copy.write(whole.data)
        # Python reads the lines that bring new keys, so the first blocks are small.
        for lines in with_few_cells([whole], len(keys) or MAX_KEYS):
            block = _JsonBlock(lines, keys)
            keys = tuple(dict.fromkeys(chain(keys, *block.odd.values())))
            if len(keys) > MAX_KEYS:
                raise ValueError(f"{source.name} has over {MAX_KEYS} different keys; drop some")
            first += islice(filter(None, block.odd.values()), SAMPLE_ROWS - len(first))
            if not fault and len(block.faults.rows):
                fault = f"{unit} {block.lines[block.faults.rows[0]]}: {block.faults.reasons[0]}; "
            for key in keys if named_format(request) == "parquet" else ():
                shapes[key].add(block.values(key))
    if not keys:
        raise ValueError(f"{fault}JSON Lines has one object, with some keys, on each line")

    types = {key: shapes[key].arrow_type() for key in keys}
    if fault:
        types[free_name("unreadable", keys)] = pa.string()
    inner = dict.fromkeys(path for row in first for path in _paths(row) if len(path) > 1)
    paths = [*((key,) for key in types), *islice(inner, MAX_KEYS)]
    sample = [[_dug(row, path) or "" for row in first] for path in paths]
    roles = find_roles([".".join(path) for path in paths], sample, request, source.progress.note)

    if copy:
        copy.seek(0)
    again = read_lines(read_blocks(copy) if copy else narrowed(source.pieces()), Doubts())
    schema = pa.schema(types)
    calls = (partial(_JsonBlock, b, keys, paths, schema) for b in with_few_cells(again, len(types)))
    return Table(schema, roles, calls, "jsonl", unit=unit)


def _paths(value: Any, *above: str) -> list[Path]:
    if not isinstance(value, dict):
        return [above]
    return [path for key, item in value.items() for path in _paths(item, *above, key)]


def _dug(value: Any, path: Sequence[str]) -> str | None:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return to_text(value)


@lru_cache(1)
def _decoder(keys: tuple[str, ...]) -> Callable[[bytes], Any]:
    """Return what cuts an object that has only these keys into the texts of its values."""
    # msgspec takes no name that JSON would escape, so rows with such a key are left to Python.
    names = {f"at{i}": key if "\\" not in quote(key) else f"\x7f{i}" for i, key in enumerate(keys)}
    fields = [(name, msgspec.Raw, _NULL) for name in names]
    record = msgspec.defstruct(
        "Record", fields, rename=names, forbid_unknown_fields=True, omit_defaults=True, gc=False
    )
    return msgspec.json.Decoder(record).decode


def _judged(text: str) -> dict[str, Any] | str:
    """Return the object on a line, or the reason why there is none."""
    try:
        values = parse(text)
        is_deep = text.count("[") + text.count("{") > _MAX_DEPTH and _depth(values) > _MAX_DEPTH
    except json.JSONDecodeError as error:
        return f"not JSON ({error.msg.removesuffix(' at')} at character {error.pos + 1})"
    except ValueError as error:
        return str(error)
    except RecursionError:
        is_deep = True
    if is_deep:
        return f"nested more than {_MAX_DEPTH} deep"
    return values if isinstance(values, dict) else "not a JSON object"


def _depth(value: Any) -> int:
    items = value.values() if isinstance(value, dict) else value
    return 1 + max(map(_depth, items), default=0) if isinstance(value, dict | list) else 0


def _per_line(data: bytes, characters: bytes) -> strings.Rows:
    """Count some characters in each line."""
    codes, ends = np.frombuffer(data, np.uint8), np.append(0, line_ends(data))
    return np.diff(sum(np.searchsorted(np.flatnonzero(codes == code), ends) for code in characters))


def _value(text: Any) -> Any:
    try:
        return parse(text := str(text, "utf-8"))
    except ValueError:  # it holds a key twice
        return text


class _JsonBlock(Block):
    """Builds only the columns that the question and the writer ask for."""

    def __init__(
        self, lines: Lines, keys: tuple[str, ...], paths: Sequence[Path] = (), schema: Any = None
    ) -> None:
        data, decode = lines.data, _decoder(keys)
        self._keys, self._paths, self._schema = keys, paths, schema
        texts = strings.between(data, np.append(0, line_ends(data)))
        texts = pc.utf8_trim(texts, strings.BLANKS + "\ufeff")
        is_filled = strings.lengths(texts) > 0
        self._texts, self._records = texts.filter(is_filled), list[Any]()
        is_odd, nothing = np.zeros(len(self._texts), bool), decode(b"{}")
        decoded = map(decode, compress(data.splitlines(), is_filled.tolist()))
        while len(self._records) < len(is_odd):
            try:
                self._records += decoded  # as far as the next line that is refused
            except (msgspec.DecodeError, RecursionError):
                is_odd[len(self._records)] = True
                self._records.append(nothing)
        if schema is None or len(schema) > len(keys):  # else the survey has found no bad line
            # Of a key that comes twice msgspec keeps one, and so some quotes go missing.
            again = msgspec.json.Encoder().encode_lines(self._records)
            is_odd |= _per_line(again, b'"') != _per_line(data, b'"')[is_filled]
            is_odd |= _per_line(data, b"[{")[is_filled] > _MAX_DEPTH
        odd = np.flatnonzero(is_odd)
        self.odd: dict[int, dict[str, Any]] = {}  # the rows that Python has read
        faults: dict[int, str | None] = {}
        for row, text in zip(odd.tolist(), self._texts.take(odd).to_pylist(), strict=True):
            if isinstance(values := _judged(text), str):
                faults[row], values = values, {p[0]: text for p in paths[len(keys) :][:1]}
            self._records[row], self.odd[row] = nothing, values
        reasons = Faults(np.fromiter(faults, np.intp), strings.from_list([*faults.values()]))
        super().__init__((), lines.first + np.flatnonzero(is_filled), reasons)

    def _texts_of(self, key: str) -> list[Any]:
        texts: list[Any] = [_NULL] * len(self._records)
        if key in self._keys:
            texts = list(map(attrgetter(f"at{self._keys.index(key)}"), self._records))
        for row, values in self.odd.items():
            if key in values:
                texts[row] = to_json(values[key]).encode(errors="backslashreplace")
        return texts

    def values(self, key: str) -> list[Any]:
        """Return the parsed values of a key."""
        texts = self._texts_of(key)
        values = _value(b"[" + b",".join(texts) + b"]")
        return values if isinstance(values, list) else list(map(_value, texts))

    def column(self, index: int) -> pa.Array:
        key, *inner = self._paths[index]
        if inner:
            return strings.from_list([_dug(value, inner) for value in self.values(key)])
        data = b"\n".join([*self._texts_of(key), b""])
        texts = strings.between(data, np.append(0, line_ends(data)))
        cells = pc.if_else(pc.equal(texts, "null\n"), None, pc.ascii_trim(texts, '"\n'))
        escaped = strings.matching(texts, strings.holding(texts, b"\\"), '^"')
        return strings.rewrite(cells, escaped, lambda _: strings.each(parse)(texts.take(escaped)))

    def typed_column(self, index: int) -> pa.Array:
        key, kind = self._paths[index][0], self._schema.types[index]
        if pa.types.is_string(kind):
            return self.column(index)
        return pa.array([to_python(value, kind) for value in self.values(key)], kind)

    def json_openings(self) -> pa.StringArray:
        kept = strings.each(quote)(self._texts.take(self.faults.rows))
        kept = strings.concatenate(f"{{{quote(self._schema.names[-1])}: ", kept, "}")
        objects = strings.rewrite(self._texts, self.faults.rows, lambda _: kept)
        unclosed = pc.binary_slice(objects.view(pa.binary()), 0, -1).view(pa.string())
        unclosed = pc.ascii_rtrim_whitespace(unclosed)
        return pc.if_else(pc.equal(unclosed, "{"), "{", strings.concatenate(unclosed, ", "))
