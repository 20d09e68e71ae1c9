"""Picks the reader by what the input holds, as its name may be wrong or missing. Reads Parquet."""

import os
import re
import tempfile
from argparse import Namespace
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from knightfast._files import pgn, records
from knightfast._files.delimited import read_delimited
from knightfast._files.source import Notes, Source, batch_of, most_rows, suffix_of
from knightfast._inputs import Encoding, Input, format_of, inputs

_ADVICE = {
    "xlsx|xls|ods": "a workbook; save the sheet as CSV",
    "zip|7z|rar|tar": "a {} archive; unpack it first, or pipe its content to `knightfast batch -`",
    "gzip|bzip2|xz|zstd|lz4": "still compressed with {}; unpack it first",
    "binary": "neither text nor Parquet; export the table as CSV",
    "(?!Parquet|.*JSON).*": "{}, which is not read; export the table as CSV or Parquet",
}
_BATCH_BYTES, _LONGEST_ROW, _CAUTIOUS_ROWS = 4 << 20, 16 << 20, 512
# Left to itself, Arrow holds whole row groups, and those can be gigabytes.
_OPTIONS = {"pre_buffer": False, "buffer_size": 1 << 14, "page_checksum_verification": True}


def read(flags: Namespace, notes: Notes, stack: ExitStack) -> Source:
    """Return the rows of the input, or raise with the reason why it holds none."""
    if os.path.isdir(flags.input):
        raise ValueError(f"{flags.input} is a directory; name one file, or run the command on each")
    found = inputs(flags.input, suffixes=(".pgn",), progress=notes.has_bar)
    file = next(stack.enter_context(closing(found)))
    kind, name, encoding = format_of(file.head), file.name, Encoding(flags.encoding, file.head)
    for kinds, advice in _ADVICE.items():
        if kind and re.fullmatch(kinds, kind):
            raise ValueError(f"{name} is {advice.format(kind)}")
    opening = file.head.decode(encoding.name, "replace").encode() if encoding.is_wide else file.head
    opening = opening.removeprefix(BOM_UTF8)

    if kind != "Parquet" and pgn.OPENING.match(opening):
        source = pgn.read_games(name, chain([file], found), flags, notes)
    elif flags.at or flags.keep:
        raise ValueError(f"--at and --keep are for games, and {name} is not PGN")
    elif kind == "Parquet":
        source = _read_parquet(file)
    else:
        blocks = file.text(flags.encoding)
        if not (head := b"".join(islice(blocks, 2))):
            raise ValueError(f"{name} is empty")
        is_named_json = suffix_of(name) in (".jsonl", ".ndjson") and b"{" in head
        if is_named_json or records.OPENING.match(head):
            copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            source = records.read_records(name, head, blocks, flags.choices, notes, copy)
        else:
            source = read_delimited(name, head, blocks, flags.choices, notes)

    def batches() -> Iterator[pa.RecordBatch]:
        yield from filter(len, source.batches)
        if other := next(found, None):
            raise ValueError(f"{name} and {other.name} both match; name one table")
        if file.encoding != "utf-8" and not flags.encoding:
            notes.say(f"read {name} as {file.encoding}; --encoding names another")

    return source._replace(batches=batches())


def _read_parquet(source: Input) -> Source:
    opened = partial(pq.ParquetFile, source.seekable(), **_OPTIONS)

    def batches() -> Iterator[pa.RecordBatch]:
        first = 1
        with _reporting_damage(source.name):
            for batch in file.iter_batches(height, use_threads=False):
                yield batch_of(batch.columns, np.arange(first, first := first + len(batch)))

    with _reporting_damage(source.name):
        file = opened()
        height = _parquet_height(file, opened, source.name)
        # As nanoseconds, Spark's INT96 timestamps silently wrap round outside 1677 to 2262.
        if old := [leaf.path for leaf in file.schema if leaf.physical_type == "INT96"]:
            coarse = opened(coerce_int96_timestamp_unit="us")
            read_times = partial(pq.ParquetFile.iter_batches, columns=old, use_threads=False)
            pairs = zip(read_times(file), read_times(coarse), strict=True)
            if any(fine.cast(times.schema, safe=False) != times for fine, times in pairs):
                file = coarse
    return Source("parquet", file.schema_arrow, batches(), "row")


def _parquet_height(file: pq.ParquetFile, opened: partial[pq.ParquetFile], name: str) -> int:
    """Allow for the worst row group, with each value as long as the longest of its dictionary."""
    texts = {leaf.path for leaf in file.schema if leaf.physical_type == "BYTE_ARRAY"}
    encoded, height = opened(read_dictionary=texts), most_rows(len(file.schema) or 1)
    for index, group in enumerate(map(file.metadata.row_group, range(file.num_row_groups))):
        size = 1
        for chunk, leaf in zip(
            map(group.column, range(group.num_columns)), file.schema, strict=True
        ):
            stored, count, longest = chunk.total_uncompressed_size, chunk.num_values, leaf.length
            if leaf.path in texts and chunk.has_dictionary_page:
                longest = stored
                if (
                    stored * count * len(texts) > _BATCH_BYTES
                    and count < _LONGEST_ROW * group.num_rows
                ):
                    some = encoded.iter_batches(64, [index], [leaf.path], use_threads=False)
                    longest = next(filter(None, (_longest(batch[0]) for batch in some)), 0)
            size += (decoded := stored + count * max(longest, 8))
            uneven = decoded if leaf.max_repetition_level else stored if leaf.path in texts else 0
            if uneven > 32 * _BATCH_BYTES or "DELTA_BYTE_ARRAY" in chunk.encodings:
                height = min(height, _CAUTIOUS_ROWS)  # the long values may all stand together
        if size > _LONGEST_ROW * (group.num_rows or size):
            raise ValueError(f"{name} has rows of over 16 MiB, the limit; drop the long column")
        height = min(height, max(_BATCH_BYTES * (group.num_rows or size) // size, 1))
    return height


def _longest(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type):
        return int(pc.max(pc.binary_length(column.dictionary)).as_py() or 0)
    if pa.types.is_struct(column.type):
        return max(map(_longest, column.flatten()))
    return _longest(column.values) if pa.types.is_nested(column.type) else 0


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, pa.ArrowException) as error:
        is_whole = isinstance(error, pa.ArrowNotImplementedError)
        advice = "save that column as text" if is_whole else "if it is damaged, fetch it again"
        raise ValueError(f"{name} cannot be read as Parquet ({error}); {advice}") from None
