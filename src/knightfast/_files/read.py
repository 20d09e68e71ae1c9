"""A reader for each format. The content tells which, as a name may be wrong or missing."""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import accumulate, chain, islice
from typing import IO, Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from knightfast._errors import shown
from knightfast._files import batches
from knightfast._files.batches import JSON, Reading, Say, Source, batch_of, most_rows
from knightfast._files.delimited import WHOLE_LINE, read_delimited, read_rows
from knightfast._files.games import read_games
from knightfast._files.roles import plain, sure_names
from knightfast._inputs import BLOCK, Encoding, format_of, inputs
from knightfast.games._parquet import holds_games
from knightfast.games._reading import SUFFIXES

_BATCH_BYTES = 4 << 20
_MOST_KEYS = 4096
_MOST_DEPTH = 64

# Games begin with a tag or a first move, or have a first tag below a title.
_TAG = rb'\[\s*+\w++\s*+"(?:(?!")|"[ \t]*+\])'  # in a cell of CSV, its quotes would be doubled
_FIRST_MOVE = rb"1\.\s*+(?:[a-h][34]|N[acfh]3|N?[a-h][12]-?[a-h][34])[^,;|\t{\r\n]*+(?![,;|\t])"
_REMARKS = rb'\s*+(?:(?:[%;][^\r\n]*+|\{[^}"]*+\})\s*+)*+'
_PGN = rb"%s(?:%s|%s)|(?s:.{0,65536}?)\n(?=\[Event )%s" % (_REMARKS, _TAG, _FIRST_MOVE, _TAG)
_JSON = rb'\s*+(\[\s*+[\[{]|\[[^\]]*+\]\s*+\Z|(?:(?:[#/`][^\r\n]*+|\{\})\s++)*+\[?\s*+\{\s*+")'
_JSON_LINES = rb'(?s)\s*+(?:[#/`][^[{]*+\{|\{[ \t]*+(?=["}]).*?\}[ \t]*+[\r\n]\s*+[^,\]}])'
_RECORDS = rb"\s*+\[\s*+[{\]]"
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_NOT_FOR_MSGSPEC = re.compile(rb"NaN|Infinity|\\ud").search  # Python writes these
_python_reads = json.JSONDecoder(parse_constant=msgspec.Raw, parse_float=msgspec.Raw).decode
_encode = msgspec.json.encode
_texts_in: Any = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[msgspec.Raw]).decode


def read(reading: Reading, progress: bool, needs_types: bool, say: Say, stack: ExitStack) -> Source:
    """Return the rows of the input, or raise with the reason why it holds none."""
    found = inputs(reading.paths, suffixes=SUFFIXES, progress=progress)
    file = next(stack.enter_context(closing(found)))
    name, kind = file.name, format_of(file.head)
    if kind not in (None, "Parquet", "JSON", "NDJSON"):
        raise ValueError(f"{name} is {kind}; unpack an archive, and save anything else as CSV")
    head = file.head[: 1 << 18].decode(Encoding(reading.encoding, file.head).name, "replace")

    is_pgn = kind != "Parquet" and re.match(_PGN, head.removeprefix("\ufeff").encode())
    if is_pgn or (kind == "Parquet" and not reading.columns and holds_games(file)):
        source = read_games(chain([file], found), reading)
    elif reading.games.are_chosen:
        raise ValueError(f"--where, --limit, --at and --keep are for games; {name} holds none")
    elif kind == "Parquet":
        rows = _read_parquet(name, file.seekable())
        source = Source("parquet", next(rows), rows, "row")
    else:
        blocks = file.text(reading.encoding)
        text = b"".join(islice(blocks, 2))
        if re.match(_JSON, text) or (re.search(r"(?i)\.(jsonl|ndjson)\b", name) and b"{" in text):
            copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            unit = _copy_json(name, text, blocks, copy, sure_names(reading), say)
            source = _read_json(name, copy, unit, needs_types)
        else:
            source = read_delimited(name, text, blocks, reading, say)

    def checked_at_the_end() -> Iterator[pa.RecordBatch]:
        yield from filter(len, source.batches)
        if source.format != "pgn" and (other := next(found, None)):
            raise ValueError(f"{name} and {other.name} both match; name one table")
        if file.encoding.name != "utf-8" and not reading.encoding:
            say(f"read {name} as {file.encoding.name}; --encoding names another")

    return source._replace(batches=checked_at_the_end())


def _read_parquet(name: str, content: IO[bytes]) -> Iterator[Any]:
    """Yield the schema, and then the batches."""
    # Left to itself, Arrow holds whole row groups, and those can be gigabytes.
    options = {"pre_buffer": False, "buffer_size": 1 << 14, "page_checksum_verification": True}
    opened = partial(pq.ParquetFile, content, **options)
    try:
        file = opened()
        height = _parquet_height(file, opened, name)
        # As nanoseconds, Spark's INT96 timestamps silently wrap round outside 1677 to 2262.
        if old := [leaf.path for leaf in file.schema if leaf.physical_type == "INT96"]:
            coarse = opened(coerce_int96_timestamp_unit="us")
            pairs = zip(*(f.iter_batches(columns=old) for f in (file, coarse)), strict=True)
            file = file if all(a.cast(b.schema, safe=False) == b for a, b in pairs) else coarse
        yield file.schema_arrow
        first = 1
        for batch in file.iter_batches(height, use_threads=False):
            yield batch_of(batch.columns, first + np.arange(len(batch)))
            first += len(batch)
    except (OSError, pa.ArrowException) as error:
        advice = "if it is damaged, fetch it again; if a type is unknown, save that column as text"
        raise ValueError(f"{name} cannot be read as Parquet ({error}); {advice}") from None


def _parquet_height(file: pq.ParquetFile, opened: partial[pq.ParquetFile], name: str) -> int:
    """Allow for the worst row group, with each value as long as the longest of its dictionary."""
    texts = {leaf.path for leaf in file.schema if leaf.physical_type == "BYTE_ARRAY"}
    encoded = opened(read_dictionary=texts)
    height = most_rows(len(file.schema))
    for index, group in enumerate(map(file.metadata.row_group, range(file.num_row_groups))):
        size, rows = 1, max(group.num_rows, 1)
        for place, leaf in enumerate(file.schema):
            chunk, longest = group.column(place), leaf.length
            stored, count = chunk.total_uncompressed_size, chunk.num_values
            if leaf.path in texts and chunk.has_dictionary_page and count < _BATCH_BYTES * rows:
                some = encoded.iter_batches(64, [index], [leaf.path], use_threads=False)
                longest = next(filter(None, (_longest(batch[0]) for batch in some)), 0)
            decoded = stored + count * max(longest, 8)
            size += decoded
            is_huge = (decoded if leaf.max_repetition_level else stored) > 32 * _BATCH_BYTES
            if is_huge or "DELTA_BYTE_ARRAY" in chunk.encodings:
                height = min(height, 512)  # the long values may all stand together
        if size > (16 << 20) * rows:
            raise ValueError(f"{name} has rows of over 16 MiB, the limit; drop the long column")
        height = min(height, _BATCH_BYTES * rows // size or 1)
    return height


def _longest(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type):
        return int(pc.max(pc.binary_length(column.dictionary)).as_py() or 0)
    if pa.types.is_struct(column.type):
        return max(map(_longest, column.flatten()))
    return _longest(column.values) if pa.types.is_nested(column.type) else 0


def _copy_json(name: str, text: bytes, rest: Any, copy: IO[bytes], sure: set[str], say: Say) -> str:
    """Write a record on each line of a file, and return the word for a record's place."""
    if re.match(_JSON_LINES, text):
        copy.writelines(chain([text], rest))
        return "line"
    what = f"{name} is one JSON document, not JSON Lines, and"
    advice = "write one object on each line, as `jq -c '.[]'` does"
    for block in chain(rest, [b""]):
        text += block
        if len(text) > 32 << 20 or text.count(b",") > 2_000_000:
            raise ValueError(f"{what} is past the limit of 32 MiB or 2,000,000 values; {advice}")
    try:
        whole = _texts_in(text)
        if isinstance(whole, dict):
            values = {key: bytes(value) for key, value in whole.items()}
            arrays = [key for key in values if re.match(rb"\[\s*+\{", values[key])]
            # A row has a simple value; a table that is kept by column has none under its names.
            simple = {plain(key) for key in values if values[key][0] not in b"[{"}
            if len(arrays) == 1 and not simple & sure:
                say(f"reading the array {shown(arrays[0])}, and nothing beside it")
                text = values[arrays[0]]
            elif len(text.strip().splitlines()) == 1 and (simple or not values.keys() & sure):
                copy.write(text)
                return "line"
        if not re.match(_RECORDS, text):
            raise ValueError(f"{what} holds no single array of records; {advice}")
        for record in _texts_in(text):
            copy.write(msgspec.json.format(bytes(record), indent=0) + b"\n")
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"{what} cannot be read ({error}); {advice}") from None
    return "row"


def _read_json(name: str, copy: IO[bytes], unit: str, needs_types: bool) -> Source:
    """Read the lines more than once, since the last may bring a new key, or a wider type."""

    def lines(width: int) -> Iterator[tuple[Any, list[bytes]]]:
        copy.seek(0)
        for rows in read_rows(iter(partial(copy.read, BLOCK), b""), WHOLE_LINE, width):
            texts = pc.utf8_trim(rows.texts.filter(rows.is_filled), " \t\r\n\ufeff")
            yield rows.lines[rows.is_filled], texts.cast(pa.binary()).to_pylist()

    keys: dict[str, Any] = {}
    fault = ""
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
    names = [*keys, *batches.free_names(["unreadable"], keys)] if fault else list(keys)

    def rows() -> Iterator[pa.RecordBatch]:
        for numbers, texts in lines(len(names)):
            records: list[Any] = list(map(_record, texts))
            faults = {row: why for row, why in enumerate(records) if isinstance(why, str)}
            for row in faults:
                records[row] = {names[-1]: texts[row].decode()}
                texts[row] = _encode(records[row])
            cells = ([_encode(record.get(key)) for record in records] for key in names)
            columns = (JSON.wrap_array(pa.array(column, pa.string())) for column in cells)
            yield batch_of(columns, numbers, faults, pa.array(texts, pa.string()))

    kinds, narrower = [pa.null()] * len(names), None
    while needs_types and kinds != narrower:  # the last round only checks
        narrower = kinds
        for batch in rows():
            kinds = list(map(_widened, kinds, batch.columns))
    return Source("jsonl", pa.schema(zip(names, kinds, strict=True)), rows(), unit)


def _record(line: bytes) -> dict[str, Any] | str:
    """Return the texts of the values on a line, or the reason why it is no object."""
    if line.count(b"[") + line.count(b"{") > _MOST_DEPTH:
        brackets = re.findall(r"[][{}]", re.sub(_STRING, "", line.decode()))
        if max(accumulate((1 if b in "[{" else -1 for b in brackets), initial=0)) > _MOST_DEPTH:
            return f"nested more than {_MOST_DEPTH} deep"
    try:
        record = _python_reads(line.decode()) if _NOT_FOR_MSGSPEC(line) else _texts_in(line)
        if _encode(record).count(b'"') < line.count(b'"'):  # only one of the two was kept
            return "a key appears twice"
    except (ValueError, msgspec.DecodeError) as error:
        return f"not a JSON object ({error})"
    return record if isinstance(record, dict) else "not a JSON object"


def _widened(kind: pa.DataType, column: pa.Array) -> pa.DataType:
    """Return the type that Arrow finds for one more column of JSON, or text if it loses a value."""
    integers = [pa.int64(), pa.uint64(), pa.decimal128(38)]
    options = []
    with suppress(ValueError, pa.ArrowException):
        values = batches.parsed(column)
        own = pa.infer_type(values)
        if own == pa.int64() and kind in (pa.null(), *integers):
            options = integers[integers.index(kind) :] if kind in integers else integers
        else:
            both = [pa.schema({"": each}) for each in (kind, own)]
            options = pa.unify_schemas(both, promote_options="permissive").types
    for option in options:
        with suppress(ValueError, OverflowError, pa.ArrowException):
            # Parquet has no record without keys, and among floats Arrow takes true for 1.
            if str(option).count(":") <= _MOST_KEYS and "struct<>" not in str(option):
                before, after = str(values), str(pa.array(values, option).to_pylist())
                if all(before.count(word) == after.count(word) for word in ("True", "False")):
                    return option
    return pa.string()
