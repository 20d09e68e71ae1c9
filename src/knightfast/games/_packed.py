"""The layout of packed games, which docs/packed.md sets out, and the reading of it."""

import zlib
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from knightfast._native import MAX_PLIES
from knightfast._workers import in_order
from knightfast.games._games import NOTES, Games, Pieces
from knightfast.games._options import Options
from knightfast.games._parquet import VERSION_KEY, ParquetSource, tag_of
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

_CHUNK_POSITIONS, _SHARED_POSITIONS = 100_000, 2_000_000
_BY_LOWER_NAME = {name.lower(): name for name in USUAL_TAGS}


def metadata_of(source_games: int, games: int, plies: int) -> dict[bytes, bytes]:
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
        _require(metadata_of(source_games, *promised).items() <= metadata.items(), "its footer")
        _require(file.schema.equals(SCHEMA), "a column")

    # A question shares a chunk among threads only if it is long enough to pay for starting them.
    size = _CHUNK_POSITIONS if options.workers == 1 or options.at is not None else _SHARED_POSITIONS

    def decode(index: int) -> tuple[_RowGroup, list[Games]]:
        group = _RowGroup(file, index)
        chosen = options.filter.matches(group.tags) if options.filter else slice(None)
        with file.damage_worded():
            return group, _split(group.games()[chosen], size) if len(group.numbers[chosen]) else []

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
