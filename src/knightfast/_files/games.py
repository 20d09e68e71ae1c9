"""The reader of games: a row for each position, and one for each invalid game."""

import re
from argparse import Namespace
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import knightfast.games as games
from knightfast._errors import shown
from knightfast._files.batches import Source, batch_of
from knightfast._inputs import Input
from knightfast.games._options import Options
from knightfast.games._reading import read_inputs

_BATCH_BYTES, _LONGEST_TAG = 4 << 20, 1 << 16
_OWN_NAMES = ("game", "ply", "move", "fen", "eval", "mate", "clock")  # of a chunk; not tags


def read_games(found: Iterable[Input], flags: Namespace) -> Source:
    if flags.for_tables:
        raise ValueError(f"{flags.for_tables[0]} does not go with games; --at chooses positions")
    if flags.lacks_target:
        advice = "export its positions with --target or --each-knight"
        raise ValueError(f"the input is PGN, which holds games; {advice}")
    names = (name.strip() for names in flags.keep for name in names.split(","))
    names = (n.lower() if n.lower() in _OWN_NAMES and n != "FEN" else n for n in names)
    keep = [name for name in dict.fromkeys(names) if name not in ("", "game", "ply", "move")]
    complaints: list[str] = []

    def batches() -> Iterator[pa.RecordBatch]:
        missing, met, rows = [name for name in keep if name not in _OWN_NAMES], list[bytes](), 0
        for chunk in read_inputs(found, Options(flags.at, "coerce", flags.workers), flags.encoding):
            tags = {name: chunk._tag_values(name) for name in keep if name not in _OWN_NAMES}
            if missing := [name for name in missing if set(tags[name]) <= {None}]:
                met = [*dict.fromkeys(met + re.findall(rb'\[\s*(\w{1,40})\s*"', chunk._tags))][:40]
            rows += len(chunk)
            yield from _positions(chunk, keep, tags)
        known = f"the tags are {b', '.join(met).decode() or 'none'}"
        complaints.extend(f"no game has {shown(name)}; {known}" for name in missing if rows)

    return Source("pgn", games.replay([]).to_arrow(*keep).schema, batches(), complaints=complaints)


def _positions(
    chunk: games.Chunk, keep: list[str], tags: dict[str, Any]
) -> Iterator[pa.RecordBatch]:
    """Yield a row for each position and each invalid game, repeating few enough tags at a time."""
    first, invalid = chunk._first_game, {game: (line, why) for game, line, why in chunk.invalid}
    tags = {name: pa.array(texts, pa.string()) for name, texts in tags.items()}
    lengths = (pc.binary_length(texts).fill_null(0).to_numpy() for texts in tags.values())
    sizes = sum(lengths, np.zeros(len(chunk._sizes), int))
    for long in (first + np.flatnonzero(sizes > _LONGEST_TAG)).tolist():
        invalid[long] = 0, f"the kept tags of game {long} are over 64 KiB, the limit"
    rows, bad = np.flatnonzero(~np.isin(chunk.game, [*invalid])), np.array(sorted(invalid), int)
    places = np.searchsorted(chunk.game[rows], bad)
    numbers, rows = np.insert(chunk.game[rows], places, bad), np.insert(rows, places, -1)

    own = chunk.to_arrow(*(name for name in keep if name not in tags))
    boards = np.append(chunk._boards, games.replay([""])._boards)  # the last stands in for none
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes[numbers - first]) // _BATCH_BYTES)) + 1
    for some, game in zip(np.split(rows, cuts), np.split(numbers, cuts), strict=True):
        row, owner = (pa.array(each, mask=some < 0) for each in (some, game - first))
        columns = [
            tags[name].take(owner) if name in tags else own[name].combine_chunks().take(row)
            for name in ("ply", "move", *keep)
        ]
        lines, faults = np.zeros(len(some), np.int64), {}
        for at in np.flatnonzero(some < 0).tolist():
            lines[at], faults[at] = invalid[game[at]]
        originals = pa.array(boards[some].view(f"S{boards.itemsize}"), pa.binary(boards.itemsize))
        yield batch_of([pa.array(game), *columns], lines, faults, originals)
