"""The reader of JSON Lines and of JSON arrays. A value stays JSON text, so nothing is respelt."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate, chain
from typing import IO, Any

import msgspec
import pyarrow as pa
from msgspec import Raw

from knightfast._errors import shown
from knightfast._files.clues import Choices, plain
from knightfast._files.rows import WHOLE_LINE, read_rows
from knightfast._files.source import Notes, Source, batch_of, free_name, most_rows
from knightfast._files.values import JSON, parsed, quote

_MOST_KEYS, _MOST_DEPTH = 4096, 64
_MOST_BYTES, _MOST_VALUES = 32 << 20, 2_000_000  # of a document

OPENING = re.compile(
    rb'\s*+(?:\[\s*+[\[{]|\[[^\]]*+\]\s*+\Z|(?:(?:[#/`][^\r\n]*+|\{\s*+\})\s++)*+\[?\s*+\{\s*+")'
)
_SEVERAL_LINES = re.compile(
    rb'(?s)\s*+(?:[#/`][^[{]*+\{|\{[ \t]*+(?=["}]).*?\}[ \t]*+[\r\n]\s*+[^,\]}])'
)
_RECORDS = re.compile(rb"\s*+\[\s*+[{\]]")
_STRING = rb'"(?:[^"\\]|\\.)*+"?'
_KEY = re.compile(rf"\s*+[{{,]\s*+({_STRING.decode()})\s*+:\s*+")
_decode = msgspec.json.Decoder(dict[str, Raw] | list[Raw]).decode


def read_records(
    name: str, head: bytes, rest: Iterable[bytes], choices: Choices, notes: Notes, copy: IO[bytes]
) -> Source:
    """Copy the text to a file and read that twice, since the last line may bring a new key."""
    blocks, unit = chain([head], rest), "line"
    if _SEVERAL_LINES.match(head):
        copy.writelines(blocks)
    else:
        unit = _copy_document(name, blocks, choices, notes, copy)

    def lines(width: int) -> Iterator[tuple[Any, list[bytes]]]:
        copy.seek(0)
        for rows in read_rows(iter(partial(copy.read, 1 << 20), b""), WHOLE_LINE, most_rows(width)):
            texts = rows.texts.filter(rows.is_filled).cast(pa.binary()).to_pylist()
            yield (
                rows.lines[rows.is_filled],
                [t.removeprefix(b"\xef\xbb\xbf").strip() for t in texts],
            )

    keys, fault = dict[str, Raw](), ""
    for numbers, texts in lines(1):
        for number, record in zip(numbers, map(_record, texts), strict=True):
            if isinstance(record, str):
                fault = fault or f"{unit} {number}: {record}; "
            else:
                keys |= record
            if len(keys) > _MOST_KEYS:
                raise ValueError(f"{name} has over {_MOST_KEYS:,} different keys; drop some")
    if not keys:
        raise ValueError(f"{fault}JSON Lines has one object, with some keys, on each line")
    names = [*keys, free_name("unreadable", keys)] if fault else list(keys)

    def batches() -> Iterator[pa.RecordBatch]:
        return (_batch(texts, numbers, names) for numbers, texts in lines(len(names)) if texts)

    schema = pa.schema((key, JSON) for key in names)
    return Source("jsonl", schema, batches(), unit, find_types=partial(_types, batches, len(names)))


def _record(line: bytes) -> dict[str, Any] | str:
    """Return the texts of the values on a line, or the reason why it is no object."""
    if line.count(b"[") + line.count(b"{") > _MOST_DEPTH:
        brackets = re.findall(rb"[][{}]", re.sub(_STRING, b"", line))
        if max(accumulate((1 if b in b"[{" else -1 for b in brackets), initial=0)) > _MOST_DEPTH:
            return f"nested more than {_MOST_DEPTH} deep"
    with suppress(msgspec.DecodeError):
        record = _decode(line)
        # Of a key that comes twice msgspec keeps one, and so some quotes go missing.
        if isinstance(record, dict) and msgspec.json.encode(record).count(b'"') == line.count(b'"'):
            return record
    try:  # Python takes more than msgspec does: NaN, and half a surrogate pair
        if not isinstance(json.loads(text := line.decode()), dict):
            return "not a JSON object"
    except ValueError as error:
        return f"not JSON ({str(error).partition(': ')[0]})"
    texts, end = dict[str, bytes](), 0
    while found := _KEY.match(text, end):
        key, (_, end) = json.loads(found[1]), json.JSONDecoder().raw_decode(text, found.end())
        if key in texts:
            return f"the key {shown(key)} appears twice"
        texts[key.encode(errors="backslashreplace").decode()] = text[found.end() : end].encode()
    return texts


def _batch(lines: list[bytes], numbers: Any, names: list[str]) -> pa.RecordBatch:
    records: list[Any] = list(map(_record, lines))
    faults = {row: record for row, record in enumerate(records) if isinstance(record, str)}
    for row in faults:
        lines[row] = quote({names[-1]: lines[row].decode()}).encode()
        records[row] = _record(lines[row])
    texts = ([bytes(record.get(key, b"null")) for record in records] for key in names)
    columns = [JSON.wrap_array(pa.array(column, pa.string())) for column in texts]
    return batch_of(columns, numbers, faults, pa.array(lines, pa.string()))


def _copy_document(
    name: str, blocks: Iterable[bytes], choices: Choices, notes: Notes, copy: IO[bytes]
) -> str:
    """Write a record on each line, and return what a row is called."""

    def refusal(why: str) -> ValueError:
        return ValueError(
            f"{name} is one JSON document, not JSON Lines, and {why}; write one object on each "
            "line, as `jq -c '.[]'` and pandas' to_json(orient='records', lines=True) do"
        )

    text = b""
    for block in blocks:
        if len(text := text + block) > _MOST_BYTES or text.count(b",") > _MOST_VALUES:
            raise refusal(f"is past the limit of 32 MiB or {_MOST_VALUES:,} values")
    try:
        whole: Any = _decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        if text.lstrip().startswith(b"{") and len(text.strip().splitlines()) == 1:
            copy.write(text)
            return "line"
        raise refusal(f"cannot be read ({error})") from None
    if isinstance(whole, dict):
        if len(text.strip().splitlines()) == 1 and _is_one_row(whole, choices.sure_names()):
            copy.write(text)
            return "line"
        arrays = [key for key, value in whole.items() if bytes(value).startswith(b"[")]
        text = bytes(whole[arrays[0]]) if len(arrays) == 1 else b""
        if _RECORDS.match(text):
            notes.say(f"reading the array {shown(arrays[0])}, and nothing beside it")
            whole = _decode(text)
    if not _RECORDS.match(text):
        raise refusal("holds no single array of records")
    for record in whole:
        # A line break stands only between values, never inside a string.
        line = re.sub(rb"(?<=[\[{])[\r\n]\s*+|[\r\n]\s*+(?=[\]}])", b"", bytes(record))
        copy.write(re.sub(rb"[\r\n]\s*+", b" ", line) + b"\n")
    return "row"


def _is_one_row(record: dict[str, Raw], sure_names: set[str]) -> bool:
    """Tell a lone line of JSON Lines from a wrapper round the rows, or a table kept by column."""
    texts = {plain(key): bytes(text) for key, text in record.items()}
    simple = {key for key, text in texts.items() if text[0] not in b"[{"}
    if any(_RECORDS.match(text) and len(text) > 2 for text in texts.values()):
        return bool(simple & sure_names)
    has_arrays = any(text.startswith(b"[") for text in texts.values())
    return bool(simple) or not (has_arrays or texts.keys() & {"0", *sure_names})


def _types(batches: Callable[[], Iterator[pa.RecordBatch]], width: int) -> list[pa.DataType]:
    """Return for each key the type that Arrow infers, if that holds every value, and else text."""
    inferred = [pa.null()] * width
    for batch in batches():
        inferred = list(map(_widened, inferred, batch.columns))
    integers = [pa.int64(), pa.uint64(), pa.decimal128(38)]
    options = [integers if kind == pa.int64() else [kind] for kind in inferred]
    for batch in batches():
        options = [[k for k in kinds if _holds(k, batch[i])] for i, kinds in enumerate(options)]
    return [kinds[0] if kinds else pa.string() for kinds in options]


def _widened(kind: pa.DataType, column: pa.Array) -> pa.DataType:
    with suppress(ValueError, pa.ArrowException):
        both = [pa.schema({"": each}) for each in (kind, pa.infer_type(parsed(column)))]
        kind = pa.unify_schemas(both, promote_options="permissive").types[0]
        if str(kind).count(":") <= _MOST_KEYS:
            return kind
    return pa.string()


def _holds(kind: pa.DataType, column: pa.Array) -> bool:
    """Parquet has no record without keys, and among floats Arrow takes true for 1."""
    with suppress(ValueError, OverflowError, pa.ArrowException):
        values = parsed(column)
        before, after = (str(each) for each in (values, pa.array(values, kind).to_pylist()))
        has_same_booleans = all(before.count(b) == after.count(b) for b in ("True", "False"))
        return has_same_booleans and "struct<>" not in str(kind)
    return False
