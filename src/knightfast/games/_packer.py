"""Writes games as Parquet, with their moves checked once and for all."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from knightfast._outputs import Sink, replacing
from knightfast.games._arrow import values_of
from knightfast.games._games import Games
from knightfast.games._packed import NO_NOTE, SCHEMA, USUAL_TAGS, metadata_of
from knightfast.games._reading import Reading
from knightfast.games._tags import RATINGS

_GROUP_BYTES = 12 << 20  # about a million plies of Lichess
_LEAVES = [  # Parquet's names of the columns
    *(field.name for field in SCHEMA if not pa.types.is_nested(field.type)),
    *(f"other_tags.key_value.{part}" for part in ("key", "value")),
    *(f"{name}.list.element" for name in NO_NOTE),
]


def write_packed(reading: Reading, path: str) -> tuple[int, int, int]:
    """Return the games that were written, those of them that are invalid, and their plies."""
    written = invalid = plies = 0
    with (
        replacing(path) as file,
        pq.ParquetWriter(
            Sink(file, path),
            SCHEMA,
            # Moves hardly shrink, and unpacking them would cost as much as playing them.
            compression={path: "none" if path == "moves" else "zstd" for path in _LEAVES},
            use_dictionary=[path for path in _LEAVES if path not in ("game", "moves", "Site")],
            column_encoding={"game": "DELTA_BINARY_PACKED"},
            write_statistics=["game", "WhiteElo", "BlackElo", "Date", "UTCDate"],
            write_page_checksum=True,
            store_schema=False,
        ) as writer,
    ):
        for table in _groups(_batch_of(chunk._games) for chunk in reading.chunks()):
            writer.write_table(table, len(table))
            written, invalid = written + len(table), invalid + table["plies"].null_count
            plies += int(table["plies"].fill_null(0).to_numpy().sum())
        writer.add_key_value_metadata(metadata_of(reading.count, written, plies))
    return written, invalid, plies


def _groups(batches: Iterable[Any]) -> Iterator[Any]:
    held, size = [], 0
    for batch in batches:
        held.append(batch)
        size += batch.nbytes
        if size >= _GROUP_BYTES:
            yield pa.Table.from_batches(held)
            held, size = [], 0
    if held:
        yield pa.Table.from_batches(held)


def _batch_of(games: Games) -> Any:
    is_invalid, ends = games.sizes == 0, np.append(0, np.cumsum(games.sizes)).astype(np.int32)
    places = games.places()
    moves = [None, pa.py_buffer(2 * ends), pa.py_buffer(games.moves[places].astype("<u2"))]
    lines, reasons = zip(*(fault or (None, None) for fault in games.faults), strict=True)
    columns = {
        "game": games.numbers,
        **_tag_columns(games),
        "start": pa.array(games.starts, pa.string(), mask=games.starts == ""),
        "plies": pa.array(games.sizes - 1, pa.int32(), mask=is_invalid),
        "moves": pa.Array.from_buffers(pa.binary(), len(games), moves),
        **{name: _lists(games.notes[name][places], ends) for name in NO_NOTE},
        "invalid": reasons,
        "line": lines,
    }
    return pa.RecordBatch.from_pydict(columns, SCHEMA)


def _lists(notes: NDArray[Any], ends: NDArray[np.int32]) -> Any:
    """Return a list for each game that has any such note."""
    is_missing, sizes = np.isnan(notes) if notes.dtype.kind == "f" else notes == 0, np.diff(ends)
    has_any = sizes > 0
    has_any[has_any] = ~np.logical_and.reduceat(is_missing, ends[:-1][has_any])
    kept, kept_ends = np.repeat(has_any, sizes), np.append(0, np.cumsum(sizes * has_any))
    items = pa.array(notes[kept], mask=is_missing[kept])
    return pa.ListArray.from_arrays(kept_ends.astype(np.int32), items, mask=pa.array(~has_any))


def _tag_columns(games: Games) -> dict[str, Any]:
    """A rating that an integer would not give back as it was written joins the other tags."""
    tags = games.tags.written().items()
    others = {name: values_of(tag).take(tag.codes).cast(pa.string()) for name, tag in tags}
    columns, spellings = {}, {name.lower(): name for name in others}
    for name in USUAL_TAGS:
        tag = others.pop(spellings.get(name.lower(), ""), pa.nulls(len(games), pa.string()))
        if name.lower() in RATINGS:
            fits = pc.match_substring_regex(tag, "^(0|[1-9][0-9]{0,8})$")
            others[name] = pc.if_else(fits, None, tag)
            tag = pc.if_else(fits, tag, None).cast(pa.int32())
        columns[name] = tag

    names, texts = list(others), list(others.values())
    owners = [np.flatnonzero(text.is_valid()) for text in texts]
    order = np.argsort(np.concatenate(owners), kind="stable")
    keys = pa.array(names).take(np.repeat(np.arange(len(names)), list(map(len, owners)))[order])
    values = pa.concat_arrays([text.drop_null() for text in texts]).take(order)
    ends = np.searchsorted(np.concatenate(owners)[order], np.arange(len(games) + 1))
    return columns | {"other_tags": pa.MapArray.from_arrays(ends.astype(np.int32), keys, values)}
