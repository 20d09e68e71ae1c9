"""The reader of games: a row for each position, and one for each invalid game."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from knightfast._files import batches
from knightfast._files.batches import Source, batch_of
from knightfast._inputs import Input
from knightfast.batch._boards import BOARD
from knightfast.games._arrow import OWN_COLUMNS
from knightfast.games._chunk import Chunk
from knightfast.games._filters import TagsMet
from knightfast.games._reading import Reading
from knightfast.games._replay import replay

_OWN = {*OWN_COLUMNS, "speed"}
_BATCH_BYTES = 4 << 20
_MOST_TAG_BYTES = 1 << 16  # of a game, since each of its rows repeats them


def read_games(found: Iterable[Input], reading: batches.Reading) -> Source:
    """Return the positions of the games in some inputs."""
    options, keep, _, for_tables = reading.games
    if for_tables:
        raise ValueError(f"{for_tables[0]} does not go with games; --at chooses positions")
    if reading.lacks_target:
        advice = "export its positions with --target or --each-knight"
        raise ValueError(f"the input is PGN, which holds games; {advice}")
    keep = _names_in(keep)
    tags = [name for name in keep if name not in OWN_COLUMNS]
    complaints: list[str] = []

    def rows() -> Iterator[pa.RecordBatch]:
        met = TagsMet(tags)
        for chunk in Reading(found, options).chunks():
            met.add(chunk._games.tags)
            yield from _positions(chunk, keep, tags)
        complaints.extend(filter(None, [met.complaint()]))

    return Source("pgn", replay([]).to_arrow(*keep).schema, rows(), complaints=complaints)


def _names_in(keep: list[str]) -> list[str]:
    """A chunk's own names match in any case, but for FEN, which is the tag."""
    names = [name.strip() for names in keep for name in names.split(",")]
    names = [name.lower() if name.lower() in _OWN and name != "FEN" else name for name in names]
    return [name for name in dict.fromkeys(names) if name not in ("", "game", "ply", "move")]


def _positions(chunk: Chunk, keep: list[str], tags: list[str]) -> Iterator[pa.RecordBatch]:
    """Yield the rows in batches, each with few enough boards and repeated tags."""
    games, invalid = chunk._games, {game: (line, why) for game, line, why in chunk.invalid}
    tag_bytes = np.zeros(len(games), np.int64)
    for name in tags:
        tag_bytes += games.tags[name].mapped(lambda text: len((text or "").encode()), np.int64)
    for game in games.numbers[tag_bytes > _MOST_TAG_BYTES].tolist():
        invalid.setdefault(game, (0, f"the kept tags of game {game} are over 64 KiB, the limit"))

    # An invalid game stands in its place as a row of -1.
    rows = np.flatnonzero(~np.isin(chunk.game, list(invalid)))
    bad = np.array(sorted(invalid), np.int64)
    places = np.searchsorted(chunk.game[rows], bad)
    numbers, rows = np.insert(chunk.game[rows], places, bad), np.insert(rows, places, -1)

    step = _BATCH_BYTES // (min(tag_bytes.max(initial=0), _MOST_TAG_BYTES) + BOARD.itemsize)
    for start in range(0, len(rows), step):
        some, game = rows[start : start + step], numbers[start : start + step]
        is_bad = some < 0
        part = chunk if len(rows) <= step and not invalid else chunk[some[~is_bad]]
        table, boards = part.to_arrow(*keep), part.boards._rows
        lines, faults = np.zeros(len(some), np.int64), {}
        if is_bad.any():
            table = table.take(pa.array(np.cumsum(~is_bad) - 1, mask=is_bad))
            boards = np.insert(boards, np.cumsum(~is_bad)[is_bad], np.zeros(1, BOARD))
        for row in np.flatnonzero(is_bad).tolist():
            lines[row], faults[row] = invalid[game[row]]
        columns = [pa.array(game), *(column.combine_chunks() for column in table.columns[1:])]
        buffers = [None, pa.py_buffer(boards)]
        originals = pa.Array.from_buffers(pa.binary(BOARD.itemsize), len(boards), buffers)
        yield batch_of(columns, lines, faults, originals)
