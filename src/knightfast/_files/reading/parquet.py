"""The reader of Parquet."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from knightfast._files.block import Block, Table
from knightfast._files.reading.columns import roles_by_name
from knightfast._files.reading.source import PIECE, Source
from knightfast._files.request import Request
from knightfast._files.values import plain

_TRIAL_ROWS = 64
_MAX_ROWS = 1 << 15


def is_parquet(head: bytes) -> bool:
    """Tell Parquet by its first bytes: the magic, then a page header or the footer."""
    return head.startswith(b"PAR1") and head[4:5] < b" "


def read_parquet(source: Source, pieces: Iterator[bytes], request: Request) -> Table:
    """Read the footer, and return the table."""
    content = source.seekable(pieces)
    with _reporting_damage(source):
        file = _open(content)
    schema = file.schema_arrow
    roles = roles_by_name(schema.names, request, source.progress.note)
    return Table(schema, roles, _blocks(source, file), "parquet", unit="row")


def _open(content: IO[bytes]) -> pq.ParquetFile:
    """Open a file so that Spark's INT96 timestamps keep their values.

    Arrow reads them as nanoseconds, in which dates outside 1677 to 2262 silently wrap round.
    """
    # Left to itself, Arrow holds whole row groups, and those can be gigabytes.
    opened = partial(pq.ParquetFile, content, pre_buffer=False, buffer_size=PIECE // 4)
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


def _blocks(source: Source, file: pq.ParquetFile) -> Iterator[Callable[[], Block]]:
    source.progress.restart(file.metadata.num_rows, " rows")
    first = 1
    with _reporting_damage(source):
        for batch in file.iter_batches(_rows_per_block(file), use_threads=False):
            yield partial(Block, batch.columns, np.arange(first, first + batch.num_rows))
            first += batch.num_rows
            source.progress.advance(batch.num_rows)


def _rows_per_block(file: pq.ParquetFile) -> int:
    """Measure some rows, since the sizes in the footer are those of encoded values."""
    trial = next(file.iter_batches(_TRIAL_ROWS, use_threads=False), None)
    if trial is None:
        return _MAX_ROWS
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    encoded = max(group.total_byte_size / max(group.num_rows, 1) for group in groups)
    decoded = sum(plain(column).nbytes for column in trial.columns) / max(trial.num_rows, 1)
    row_size = max(encoded, decoded, 1)
    return int(np.clip(2 * PIECE / row_size, _TRIAL_ROWS, _MAX_ROWS))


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
