"""The layout of packed games, which docs/packed.md sets out, with its reader and its writer."""

import zlib
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from knightfast._native import MAX_PLIES
from knightfast._outputs import Sink, replacing
from knightfast._workers import in_groups, in_order
from knightfast.games._arrow import array_of, values_of
from knightfast.games._games import NOTES, Games, Pieces
from knightfast.games._options import Options
from knightfast.games._parquet import VERSION_KEY, ParquetSource, tag_of
from knightfast.games._reading import Reading
from knightfast.games._tags import RATINGS, Column, PairedTags, Pairs, Tags

VERSION = 1
COUNTS_KEY = b"knightfast.counts"

USUAL_TAGS = (
    *("Event", "Site", "Date", "Round", "White", "Black", "Result", "UTCDate", "UTCTime"),
    *("WhiteElo", "BlackElo", "WhiteRatingDiff", "BlackRatingDiff", "WhiteTitle", "BlackTitle"),
    *("ECO", "Opening", "TimeControl", "Termination", "Variant"),
)
NO_NOTE = {"clock": np.nan, "eval": np.nan, "mate": 0}
SCHEMA = pa.schema(
    {
        "game": pa.int64(),
        **{name: pa.int32() if name.lower() in RATINGS else pa.string() for name in USUAL_TAGS},
        "other_tags": pa.map_(pa.string(), pa.string()),
        "start": pa.string(),
        "plies": pa.int32(),
        "moves": pa.binary(),
        **{name: pa.list_(pa.from_numpy_dtype(NOTES[name])) for name in NO_NOTE},
        "invalid": pa.string(),
        "line": pa.int64(),
    }
)

_BY_LOWER_NAME = {name.lower(): name for name in USUAL_TAGS}
_GROUP_BYTES = 18 << 20  # 1.7 million plies of Lichess: a question then pays for its threads
_LEAVES = [  # Parquet's names of the columns
    *(field.name for field in SCHEMA if not pa.types.is_nested(field.type)),
    *(f"other_tags.key_value.{part}" for part in ("key", "value")),
    *(f"{name}.list.element" for name in NO_NOTE),
]
_ENCODINGS = {  # the rest have dictionaries
    **{"game": "DELTA_BINARY_PACKED", "clock.list.element": "BYTE_STREAM_SPLIT"},
    **dict.fromkeys(("moves", "Site", "White", "Black"), "PLAIN"),
}


def _metadata_of(source_games: int, games: int, plies: int) -> dict[bytes, bytes]:
    """Parquet's checksums leave out the footer, so these counts have their own."""
    counts = b"%d %d %d" % (source_games, games, plies)
    return {VERSION_KEY: b"%d" % VERSION, COUNTS_KEY: b"%s %d" % (counts, zlib.crc32(counts))}


def read_packed(file: ParquetSource, options: Options) -> Pieces:
    """Yield the games of a packed file."""
    metadata = file.metadata.metadata
    version = metadata[VERSION_KEY]
    if version.isdigit() and int(version) > VERSION:
        raise ValueError(
            f"{file.name} is packed in format version {int(version)}, and this knightfast reads "
            f"up to version {VERSION}; upgrade it"
        )
    with file.damage_worded():
        source_games, *promised = map(int, metadata[COUNTS_KEY].split()[:3])
        _require(len(promised) == 2, "its footer")
        _require(_metadata_of(source_games, *promised).items() <= metadata.items(), "its footer")
        _require(file.schema.equals(SCHEMA), "a column")

    def decode(index: int) -> tuple[_RowGroup, list[Games]]:
        group = _RowGroup(file, index)
        chosen = options.filter.matches(group.tags) if options.filter else slice(None)
        with file.damage_worded():
            if not len(group.numbers[chosen]):
                return group, []
            return group, _split(group.games()[chosen], options.packed_positions)

    groups, games, plies, last = file.metadata.num_row_groups, 0, 0, 0
    for done, (group, found) in enumerate(in_order(decode, range(groups), options.workers), 1):
        with file.damage_worded():
            steps = np.diff(group.numbers, prepend=last, append=source_games + 1)
            _require((steps > 0).all(), "a game's number")
        games, plies = games + group.count, plies + group.plies
        yield from ((part, int(part.numbers[-1])) for part in found)
        yield None, (last := int(group.numbers.max(initial=last)))
        file.show_progress(done / groups)
    with file.damage_worded():
        _require([games, plies] == promised, "the count of games or of plies")
    yield None, source_games


def _require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"{what} is wrong")


def _split(games: Games, size: int) -> list[Games]:
    cuts = np.flatnonzero(np.diff(np.cumsum(games.sizes) // size)) + 1
    return [games[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(games)], strict=True)]


class _RowGroup:
    """Some games of a file. A column is read when it is first needed. It serves as their Notes."""

    def __init__(self, file: ParquetSource, index: int) -> None:
        self._file, self._index, self._notes = file, index, dict[str, NDArray[Any]]()
        with file.damage_worded():
            self.count = file.metadata.row_group(index).num_rows
            numbers, plies = self._read("game", "plies")
            self.numbers = numbers.to_numpy()
            self._sizes = plies.fill_null(-1).to_numpy().astype(np.int64) + 1
            _require(((self._sizes >= 0) & (self._sizes <= MAX_PLIES + 1)).all(), "a game's length")
        self.plies = int(self._sizes.sum() - np.count_nonzero(self._sizes))

    def _read(self, *names: str) -> list[Any]:
        table = self._file.reader().read_row_group(self._index, names, use_threads=False)
        table.validate(full=True)
        _require(len(table) == self.count and table.num_columns == len(names), "a column's length")
        return [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]

    def games(self) -> Games:
        moves, starts, reasons, lines = self._read("moves", "start", "invalid", "line")
        ends = np.frombuffer(moves.buffers()[1], np.int32, self.count + 1)
        _require(np.array_equal(np.diff(ends), 2 * self._sizes), "a game's length")
        words = np.frombuffer(moves.buffers()[2] or b"", "<u2", self._sizes.sum(), ends[0])
        firsts, faults = np.cumsum(self._sizes) - self._sizes, np.full(self.count, None)
        _require(words.max(initial=0) < 1 << 15, "a move")
        _require(not words[firsts[self._sizes > 0]].any(), "a game's first word")
        for game in np.flatnonzero(self._sizes == 0):
            faults[game] = lines[game].as_py(), reasons[game].as_py()
        fens = tag_of(starts).mapped(lambda fen: fen or "", object)
        moves = words.astype(np.uint16, copy=False)
        return Games(self.numbers, firsts, self._sizes, fens, faults, self.tags, moves, self)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._notes:
            with self._file.damage_worded():
                (lists,) = self._read(name)
                values = np.full(self._sizes.sum(), NO_NOTE[name], NOTES[name])
                has_any = np.repeat(lists.is_valid().to_numpy(zero_copy_only=False), self._sizes)
                values[has_any] = lists.flatten().fill_null(NO_NOTE[name]).to_numpy()
            self._notes[name] = values
        return self._notes[name]

    @property
    def tags(self) -> Tags:
        def pairs() -> Pairs:
            (maps,) = self._read("other_tags")
            names, texts = pc.dictionary_encode(maps.keys), maps.items
            games = np.repeat(np.arange(self.count), np.diff(maps.offsets))
            found = names.dictionary.to_pylist(), games, names.indices.to_numpy()
            return *found, lambda some: [None, *texts.take(some).to_pylist()]

        others = PairedTags(self.count, pairs)

        def names() -> list[str]:
            with self._file.damage_worded():
                usual = zip(USUAL_TAGS, self._read(*USUAL_TAGS), strict=True)
                return [name for name, tag in usual if tag.null_count < len(tag)] + others.names()

        def load(name: str) -> Column:
            with self._file.damage_worded():
                if name not in _BY_LOWER_NAME:
                    return others.load(name)
                (tag,) = self._read(_BY_LOWER_NAME[name])
                may_be_text = name in RATINGS and tag.null_count  # such as "?"
                return tag_of(tag).otherwise(others[name]) if may_be_text else tag_of(tag)

        return Tags(names, cache(load))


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
        writer.add_key_value_metadata(_metadata_of(reading.count, written, plies))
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
                nulls = pa.nulls(count, pa.string())  # beside None, pyarrow 19 garbles a slice
                columns[name] = pc.if_else(fits, columns[name], nulls)
            columns[name] = columns[name].cast(pa.int32())

    owners, keys = is_other.T.nonzero()
    ends = owners.searchsorted(np.arange(count + 1)).astype(np.int32)
    others = pa.array(names, pa.string()).take(keys), values.take(codes[keys, owners])
    return columns | {"other_tags": pa.MapArray.from_arrays(ends, *others)}
