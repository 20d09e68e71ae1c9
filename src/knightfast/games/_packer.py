"""Writes games as Parquet, with their moves checked once and for all."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from knightfast._outputs import Sink, replacing
from knightfast._workers import in_groups
from knightfast.games._arrow import array_of, values_of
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
_ENCODINGS = {  # the rest have dictionaries
    **{"game": "DELTA_BINARY_PACKED", "clock.list.element": "BYTE_STREAM_SPLIT"},
    **dict.fromkeys(("moves", "Site", "White", "Black"), "PLAIN"),
}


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
            use_dictionary=[path for path in _LEAVES if path not in _ENCODINGS],
            column_encoding=_ENCODINGS,
            write_statistics=["game", "WhiteElo", "BlackElo", "Date", "UTCDate"],
            write_page_checksum=True,
            store_schema=False,
        ) as writer,
    ):
        batches = map(_batch_of, reading.games())
        for group in in_groups(batches, pa.RecordBatch.get_total_buffer_size, _GROUP_BYTES):
            table = pa.Table.from_batches(group)
            writer.write_table(table, len(table))
            written, invalid = written + len(table), invalid + table["plies"].null_count
            plies += int(table["plies"].fill_null(0).to_numpy().sum())
        writer.add_key_value_metadata(metadata_of(reading.count, written, plies))
    return written, invalid, plies


def _batch_of(games: Games) -> Any:
    is_invalid, ends = games.sizes == 0, np.append(0, np.cumsum(games.sizes)).astype(np.int32)
    places = games.places()
    moves = games.moves[places].astype("<u2", copy=False)
    columns = {
        "game": games.numbers,
        **_tag_columns(games),
        "start": pa.array(games.starts, pa.string(), mask=games.starts == ""),
        "plies": pa.array(games.sizes - 1, pa.int32(), mask=is_invalid),
        "moves": array_of(pa.binary(), games.sizes >= 0, 2 * ends, moves),
        **{name: _lists(games.notes[name][places].copy(), ends) for name in NO_NOTE},
        "invalid": [fault and fault[1] for fault in games.faults],
        "line": [fault and fault[0] for fault in games.faults],
    }
    return pa.RecordBatch.from_pydict(columns, SCHEMA)


def _lists(notes: NDArray[Any], ends: NDArray[np.int32]) -> Any:
    """Return a list for each game that has any such note."""
    is_there, sizes = ~np.isnan(notes) if notes.dtype.kind == "f" else notes != 0, np.diff(ends)
    has_any = sizes > 0
    has_any[has_any] = np.logical_or.reduceat(is_there, ends[:-1][has_any])
    if not has_any.all():
        kept, ends = has_any.repeat(sizes), np.append(0, (sizes * has_any).cumsum())
        notes, is_there = notes[kept], is_there[kept]
    items = array_of(pa.from_numpy_dtype(notes.dtype), is_there, notes)
    return array_of(pa.list_(items.type), has_any, ends.astype(np.int32), children=[items])


def _tag_columns(games: Games) -> dict[str, Any]:
    """A rating that an integer would not give back as it was written joins the other tags."""
    count = len(games)
    names, tags = games.tags.written(count)
    values, codes = values_of(tags).cast(pa.string()), np.vstack([tags.codes, np.zeros(count, int)])
    row_of = {name.lower(): row for row, name in enumerate(names)}
    rows = [row_of.get(name.lower(), -1) for name in USUAL_TAGS]
    usual, is_other = values.take(codes[rows].ravel()), codes > 0
    is_other[rows] = False
    columns = {name: usual.slice(at * count, count) for at, name in enumerate(USUAL_TAGS)}
    for name, row in zip(USUAL_TAGS, rows, strict=True):
        if name.lower() in RATINGS:
            fits = pc.match_substring_regex(columns[name], "^(0|[1-9][0-9]{0,8})$")
            if fits.false_count:
                is_other[row] = pc.invert(fits).fill_null(False)
                columns[name] = pc.if_else(fits, columns[name], None)
            columns[name] = columns[name].cast(pa.int32())

    owners, keys = is_other.T.nonzero()
    ends = owners.searchsorted(np.arange(count + 1)).astype(np.int32)
    others = pa.array(names, pa.string()).take(keys), values.take(codes[keys, owners])
    return columns | {"other_tags": pa.MapArray.from_arrays(ends, *others)}
