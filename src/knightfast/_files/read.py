"""A reader for each format. The content tells which, as a name may be wrong or missing."""

import json
import os
import re
import tempfile
from argparse import Namespace
from codecs import BOM_UTF8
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
from knightfast._files.batches import JSON, Say, Source, batch_of, free_name, most_rows, parsed
from knightfast._files.delimited import WHOLE_LINE, read_delimited, read_rows
from knightfast._files.games import read_games
from knightfast._files.roles import plain, sure_names
from knightfast._inputs import BLOCK, Encoding, format_of, inputs

_NOT_READ = {
    "xlsx|xls|ods": "a workbook; save the sheet as CSV",
    "zip|7z|rar|tar|gzip|bzip2|xz|zstd|lz4": "a {} archive; unpack it first",
    "binary": "neither text nor Parquet; export the table as CSV",
    "Arrow|SQLite|PDF|RTF|HTML|XML": "{}; export the table as CSV or Parquet",
}
_BATCH_BYTES, _LONGEST_PARQUET_ROW = 4 << 20, 16 << 20
_MOST_KEYS, _MOST_DEPTH, _DOCUMENT_BYTES, _DOCUMENT_VALUES = 4096, 64, 32 << 20, 2_000_000

# Games begin with a tag or a first move, or have a first tag below a title.
_TAG = rb'\[\s*+\w++\s*+"(?:(?!")|"[ \t]*+\])'  # in a cell of CSV, its quotes would be doubled
_FIRST_MOVE = rb"1\.\s*+(?:[a-h][34]|N[acfh]3|N?[a-h][12]-?[a-h][34])[^,;|\t{\r\n]*+(?![,;|\t])"
_REMARKS = rb'\s*+(?:(?:[%;][^\r\n]*+|\{[^}"]*+\})\s*+)*+'
_PGN = rb"%s(?:%s|%s)|(?s:.{0,65536}?)\n(?=\[Event )%s" % (_REMARKS, _TAG, _FIRST_MOVE, _TAG)
_JSON = rb'\s*+(\[\s*+[\[{]|\[[^\]]*+\]\s*+\Z|(?:(?:[#/`][^\r\n]*+|\{\})\s++)*+\[?\s*+\{\s*+")'
_JSON_LINES = rb'(?s)\s*+(?:[#/`][^[{]*+\{|\{[ \t]*+(?=["}]).*?\}[ \t]*+[\r\n]\s*+[^,\]}])'
_RECORDS, _STRING = rb"\s*+\[\s*+[{\]]", r'"(?:[^"\\]|\\.)*+"?'
_KEY = re.compile(rf"\s*+[{{,]\s*+({_STRING})\s*+:\s*+")
Batches = Iterator[pa.RecordBatch]
_texts_in: Any = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[msgspec.Raw]).decode


def read(flags: Namespace, say: Say, stack: ExitStack) -> Source:
    """Return the rows of the input, or raise with the reason why it holds none."""
    if os.path.isdir(flags.input):
        raise ValueError(f"{flags.input} is a directory; name one file, or run the command on each")
    found = inputs(flags.input, suffixes=(".pgn",), progress=flags.progress)
    file = next(stack.enter_context(closing(found)))
    kind, name, encoding = format_of(file.head), file.name, Encoding(flags.encoding, file.head)
    for kinds, advice in _NOT_READ.items():
        if kind in kinds.split("|"):
            raise ValueError(f"{name} is {advice.format(kind)}")
    head = file.head.decode(encoding.name, "replace").encode() if encoding.is_wide else file.head

    if kind != "Parquet" and re.match(_PGN, head.removeprefix(BOM_UTF8)):
        source = read_games(chain([file], found), flags)
    elif flags.at or flags.keep:
        raise ValueError(f"--at and --keep are for games, and {name} is not PGN")
    elif kind == "Parquet":
        source = _read_parquet(name, file.seekable())
    elif not (head := b"".join(islice(blocks := file.text(flags.encoding), 2))):
        raise ValueError(f"{name} is empty")
    elif re.match(_JSON, head) or (re.search(r"(?i)\.(jsonl|ndjson)\b", name) and b"{" in head):
        copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        source = _read_json(name, chain([head], blocks), copy, flags, say)
    else:
        source = read_delimited(name, chain([head], blocks), flags, say)

    def batches() -> Batches:
        yield from filter(len, source.batches)
        if other := next(found, None):
            raise ValueError(f"{name} and {other.name} both match; name one table")
        if file.encoding != "utf-8" and not flags.encoding:
            say(f"read {name} as {file.encoding}; --encoding names another")

    return source._replace(batches=batches())


def _read_parquet(name: str, content: IO[bytes]) -> Source:
    # Left to itself, Arrow holds whole row groups, and those can be gigabytes.
    options = {"pre_buffer": False, "buffer_size": 1 << 14, "page_checksum_verification": True}
    opened = partial(pq.ParquetFile, content, **options)

    def schema_and_batches() -> Iterator[Any]:
        try:
            file, first = opened(), 1
            height = _parquet_height(file, opened, name)
            # As nanoseconds, Spark's INT96 timestamps silently wrap round outside 1677 to 2262.
            if old := [leaf.path for leaf in file.schema if leaf.physical_type == "INT96"]:
                coarse = opened(coerce_int96_timestamp_unit="us")
                pairs = zip(*(f.iter_batches(columns=old) for f in (file, coarse)), strict=True)
                file = file if all(a.cast(b.schema, safe=False) == b for a, b in pairs) else coarse
            yield file.schema_arrow
            for batch in file.iter_batches(height, use_threads=False):
                yield batch_of(batch.columns, np.arange(first, first := first + len(batch)))
        except (OSError, pa.ArrowException) as error:
            is_whole = isinstance(error, pa.ArrowNotImplementedError)
            advice = "save that column as text" if is_whole else "if it is damaged, fetch it again"
            raise ValueError(f"{name} cannot be read as Parquet ({error}); {advice}") from None

    batches = schema_and_batches()
    return Source("parquet", next(batches), batches, "row")


def _parquet_height(file: pq.ParquetFile, opened: partial[pq.ParquetFile], name: str) -> int:
    """Allow for the worst row group, with each value as long as the longest of its dictionary."""
    texts = {leaf.path for leaf in file.schema if leaf.physical_type == "BYTE_ARRAY"}
    encoded, height = opened(read_dictionary=texts), most_rows(len(file.schema))
    for index, group in enumerate(map(file.metadata.row_group, range(file.num_row_groups))):
        size, rows = 1, max(group.num_rows, 1)
        for place, leaf in enumerate(file.schema):
            chunk, longest = group.column(place), leaf.length
            stored, count = chunk.total_uncompressed_size, chunk.num_values
            if leaf.path in texts and chunk.has_dictionary_page and count < _BATCH_BYTES * rows:
                some = encoded.iter_batches(64, [index], [leaf.path], use_threads=False)
                longest = next(filter(None, (_longest(batch[0]) for batch in some)), 0)
            size += (decoded := stored + count * max(longest, 8))
            uneven = decoded if leaf.max_repetition_level else stored if leaf.path in texts else 0
            if uneven > 32 * _BATCH_BYTES or "DELTA_BYTE_ARRAY" in chunk.encodings:
                height = min(height, 512)  # the long values may all stand together
        if size > _LONGEST_PARQUET_ROW * rows:
            raise ValueError(f"{name} has rows of over 16 MiB, the limit; drop the long column")
        height = min(height, _BATCH_BYTES * rows // size or 1)
    return height


def _longest(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type):
        return int(pc.max(pc.binary_length(column.dictionary)).as_py() or 0)
    if pa.types.is_struct(column.type):
        return max(map(_longest, column.flatten()))
    return _longest(column.values) if pa.types.is_nested(column.type) else 0


def _read_json(name: str, blocks: Any, copy: IO[bytes], flags: Namespace, say: Say) -> Source:
    """Copy the lines to a file and read that twice, since the last may bring a new key."""
    head, unit = next(blocks), "line"
    if re.match(_JSON_LINES, head):
        copy.writelines(chain([head], blocks))
    else:
        while len(head) <= _DOCUMENT_BYTES and (block := next(blocks, b"")):
            head += block
        records = _records_in(head, name, sure_names(flags), say)
        copy.writelines([head] if records is None else records)
        unit = "line" if records is None else "row"

    def lines(width: int) -> Iterator[tuple[Any, list[bytes]]]:
        copy.seek(0)
        for rows in read_rows(iter(partial(copy.read, BLOCK), b""), WHOLE_LINE, width):
            texts = pc.utf8_trim(rows.texts.filter(rows.is_filled), " \t\r\n\ufeff")
            yield rows.lines[rows.is_filled], texts.cast(pa.binary()).to_pylist()

    keys, fault = dict[str, Any](), ""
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

    def batches() -> Batches:
        for numbers, texts in lines(len(names)):
            records: list[Any] = list(map(_record, texts))
            faults = {row: why for row, why in enumerate(records) if isinstance(why, str)}
            for row in faults:
                texts[row] = json.dumps({names[-1]: texts[row].decode()}).encode()
                records[row] = _record(texts[row])
            cells = ([bytes(record.get(key, b"null")) for record in records] for key in names)
            columns = (JSON.wrap_array(pa.array(column, pa.string())) for column in cells)
            yield batch_of(columns, numbers, faults, pa.array(texts, pa.string()))

    kinds, narrower = [pa.null()] * len(names), None
    while flags.output_format == "parquet" and kinds != narrower:  # the last round only checks
        narrower = kinds
        for batch in batches():
            kinds = list(map(_widened, kinds, batch.columns))
    return Source("jsonl", pa.schema(zip(names, kinds, strict=True)), batches(), unit)


def _record(line: bytes) -> dict[str, Any] | str:
    """Return the texts of the values on a line, or the reason why it is no object."""
    if line.count(b"[") + line.count(b"{") > _MOST_DEPTH:
        brackets = re.findall(r"[][{}]", re.sub(_STRING, "", line.decode()))
        if max(accumulate((1 if b in "[{" else -1 for b in brackets), initial=0)) > _MOST_DEPTH:
            return f"nested more than {_MOST_DEPTH} deep"
    with suppress(msgspec.DecodeError):
        # Of a key that comes twice msgspec keeps one, and so some quotes go missing.
        is_whole = msgspec.json.encode(record := _texts_in(line)).count(b'"') == line.count(b'"')
        if is_whole and isinstance(record, dict):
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


def _records_in(text: bytes, name: str, sure: set[str], say: Say) -> Iterator[bytes] | None:
    """Return a line for each record of a JSON document, or None if it is one line of JSON Lines."""
    what = f"{name} is one JSON document, not JSON Lines, and"
    advice = "write one object on each line, as `jq -c '.[]'` does"
    if len(text) > _DOCUMENT_BYTES or text.count(b",") > _DOCUMENT_VALUES:
        raise ValueError(f"{what} is past the limit of 32 MiB or 2,000,000 values; {advice}")
    is_line = re.fullmatch(rb"\s*+\{[^\r\n]*+\s*+", text)
    try:
        if isinstance(whole := _texts_in(text), dict):
            # A row has a simple value; a wrapper has one array; a table kept by column has neither.
            simple = {plain(key) for key, value in whole.items() if bytes(value)[0] not in b"[{"}
            arrays = {key: bytes(value) for key, value in whole.items() if bytes(value)[:1] == b"["}
            has_records = any(re.match(rb"\[\s*+\{", array) for array in arrays.values())
            is_nested = not (arrays or {*map(plain, whole)} & {"0", *sure})
            if is_line and (simple & sure if has_records else simple or is_nested):
                return None
            key, text = arrays.popitem() if len(arrays) == 1 else ("", b"")
            if re.match(_RECORDS, text):
                say(f"reading the array {shown(key)}, and nothing beside it")
        if not re.match(_RECORDS, text):
            raise ValueError(f"{what} holds no single array of records; {advice}")
        return (msgspec.json.format(bytes(record), indent=0) + b"\n" for record in _texts_in(text))
    except (msgspec.DecodeError, RecursionError) as error:
        if is_line:
            return None
        raise ValueError(f"{what} cannot be read ({error}); {advice}") from None


def _widened(kind: pa.DataType, column: pa.Array) -> pa.DataType:
    """Return the type that Arrow finds for one more column of JSON, or text if it loses a value."""
    integers, options = [pa.int64(), pa.uint64(), pa.decimal128(38)], []
    with suppress(ValueError, pa.ArrowException):
        own = pa.infer_type(values := parsed(column))
        if own == pa.int64() and kind in (pa.null(), *integers):
            options = integers[integers.index(kind) if kind in integers else 0 :]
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
