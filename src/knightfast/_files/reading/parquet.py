"""The reader of Parquet."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from knightfast._files.block import Block, Table
from knightfast._files.reading.columns import find_roles
from knightfast._files.reading.content import SAMPLE_ROWS
from knightfast._files.reading.source import Source
from knightfast._files.request import Request
from knightfast._files.values import as_text, interval_text

_MAX_ROWS, _CAUTIOUS_ROWS = 1 << 15, 512
_BLOCK_BYTES, _MAX_ROW_BYTES = 4 << 20, 16 << 20
# Left to itself, Arrow holds whole row groups, and those can be gigabytes.
_OPTIONS = {"pre_buffer": False, "buffer_size": 1 << 14, "page_checksum_verification": True}


def is_parquet(head: bytes) -> bool:
    """Tell Parquet by its first bytes: the magic, then a page header or the footer."""
    return head.startswith(b"PAR1") and head[4:5] < b" "


def read_parquet(source: Source, pieces: Iterator[bytes], request: Request) -> Table:
    """Read the footer and the first rows, and return the table."""
    content = source.seekable(pieces)
    with _reporting_damage(source):
        file = _open(content)
        rows = _rows_per_block(content, file, source.name)
        first = next(file.iter_batches(min(rows, SAMPLE_ROWS), use_threads=False), None)
        schema = file.schema_arrow
        sample = list(map(_cells, first.columns)) if first else [[]] * len(schema)
    roles = find_roles(schema.names, sample, request, source.progress.note)
    return Table(schema, roles, _blocks(source, file, rows), "parquet", unit="row")


def _cells(column: pa.Array) -> list[str]:
    try:
        return list(as_text(column).fill_null("").to_pylist())
    except (ValueError, ArithmeticError, pa.ArrowException):  # it can still be copied to Parquet
        return ["?"]


def _open(content: IO[bytes]) -> pq.ParquetFile:
    """Open a file so that Spark's INT96 timestamps keep their values.

    Arrow reads them as nanoseconds, in which dates outside 1677 to 2262 silently wrap round.
    """
    opened = partial(pq.ParquetFile, content, **_OPTIONS)
    fine = opened()
    if all(column.physical_type != "INT96" for column in fine.schema):
        return fine
    coarse = opened(coerce_int96_timestamp_unit="us")
    pairs = zip(fine.schema_arrow, coarse.schema_arrow, strict=True)
    times = pa.schema([ours for ours, theirs in pairs if ours != theirs])
    for batch in coarse.iter_batches(_MAX_ROWS, columns=times.names, use_threads=False):
        try:
            batch.cast(times)
        except pa.ArrowInvalid:
            return coarse
    return fine


def _blocks(source: Source, file: pq.ParquetFile, rows: int) -> Iterator[Callable[[], Block]]:
    source.progress.restart(file.metadata.num_rows, " rows")
    intervals = {column.path for column in file.schema if column.converted_type == "INTERVAL"}
    first = 1
    with _reporting_damage(source):
        for batch in file.iter_batches(rows, use_threads=False):
            source.check_unchanged()
            yield partial(_ParquetBlock, batch, first, intervals)
            first += batch.num_rows
            source.progress.advance(batch.num_rows)


class _ParquetBlock(Block):
    """Spells intervals, which reach Arrow as bare bytes."""

    def __init__(self, batch: pa.RecordBatch, first: int, intervals: set[str]) -> None:
        super().__init__(batch.columns, np.arange(first, first + batch.num_rows))
        self._are_intervals = [name in intervals for name in batch.schema.names]

    def column(self, index: int) -> pa.Array:
        column = self.columns[index]
        return interval_text(column) if self._are_intervals[index] else column


def _rows_per_block(content: IO[bytes], file: pq.ParquetFile, name: str) -> int:
    """Allow for the worst row group, with each value as long as the longest of its dictionary."""
    rows, leaves = _MAX_ROWS, list(file.schema)
    texts = {leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"}
    encoded = pq.ParquetFile(content, metadata=file.metadata, read_dictionary=texts, **_OPTIONS)
    for index, group in enumerate(map(file.metadata.row_group, range(file.num_row_groups))):
        size, height = 1, max(group.num_rows, 1)
        for chunk, leaf in zip(map(group.column, range(len(leaves))), leaves, strict=True):
            stored, count, longest = chunk.total_uncompressed_size, chunk.num_values, leaf.length
            if leaf.path in texts and chunk.has_dictionary_page:
                longest = stored
                if stored * count * len(texts) > _BLOCK_BYTES and count < _MAX_ROW_BYTES * height:
                    batches = encoded.iter_batches(64, [index], [leaf.path], use_threads=False)
                    longest = next(filter(None, (_longest(batch[0]) for batch in batches)), 0)
            size += (decoded := stored + count * max(longest, 8))
            uneven = decoded if leaf.max_repetition_level else stored * (leaf.path in texts)
            if uneven > 32 * _BLOCK_BYTES or "DELTA_BYTE_ARRAY" in chunk.encodings:
                rows = min(rows, _CAUTIOUS_ROWS)  # the long values may all stand together
        if size > _MAX_ROW_BYTES * height:
            raise ValueError(f"{name} has rows of over 16 MiB, the limit; drop the long column")
        rows = min(rows, max(_BLOCK_BYTES * height // size, 1)) if group.num_rows else rows
    return rows


def _longest(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type):
        return int(pc.max(pc.binary_length(column.dictionary)).as_py() or 0)
    if pa.types.is_struct(column.type):
        return max(map(_longest, column.flatten()))
    return _longest(column.values) if pa.types.is_nested(column.type) else 0


@contextmanager
def _reporting_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except pa.ArrowNotImplementedError as error:
        raise ValueError(
            f"{source.name} holds something that is not supported ({error}); "
            "save that column as text, or masks as unsigned 64-bit integers"
        ) from None
    except (OSError, pa.ArrowException) as error:
        raise ValueError(
            f"{source.name} cannot be read as Parquet ({error}); "
            "if it is cut short or damaged, fetch it again"
        ) from None
