"""The reader of games: a row for each position, and one for each invalid game."""

import re
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa

import knightfast.games as games
from knightfast._errors import shown
from knightfast._files.source import ORIGINAL, Notes, Source, batch_of
from knightfast._inputs import Input
from knightfast.batch._boards import BOARD, Boards
from knightfast.games._options import Options
from knightfast.games._reading import read_inputs

_OWN_NAMES = ("game", "ply", "move", "fen", "eval", "mate", "clock")
_LONGEST_TAG, _BATCH_BYTES, _TAGS_SHOWN = 1 << 16, 4 << 20, 40

_TAG = rb'\[\s*+\w++\s*+"(?:(?!")|"[ \t]*+\])'  # in a cell of CSV, its quotes would be doubled
_FIRST_MOVE = rb"1\.\s*+(?:[a-h][34]|N[acfh]3|N?[a-h][12]-?[a-h][34])[^,;|\t{\r\n]*+(?![,;|\t])"
OPENING = re.compile(
    rb"\s*+(?:(?:[%%;][^\r\n]*+|\{[^}\"]*+\})\s*+)*+(?:%s|%s)|(?s:.{0,65536}?)\n(?=\[Event )%s"
    % (_TAG, _FIRST_MOVE, _TAG)
)
"""Games begin with a tag or a first move, or have a first tag below a letter or a title."""


def read_games(name: str, found: Iterable[Input], flags: Namespace, notes: Notes) -> Source:
    """Return the positions of the games in some inputs."""
    if flags.for_tables:
        raise ValueError(f"{flags.for_tables[0]} does not go with games; --at chooses positions")
    if flags.target is None and flags.needs_target:
        raise ValueError(
            f"{name} is PGN, which holds games; export its positions with --target or --each-knight"
        )
    names = (name.strip() for names in flags.keep for name in names.split(","))
    names = (n.lower() if n.lower() in _OWN_NAMES and n != "FEN" else n for n in names)
    keep = [name for name in dict.fromkeys(names) if name not in ("", *_OWN_NAMES[:3])]

    def batches() -> Iterator[pa.RecordBatch]:
        missing, met = [name for name in keep if name not in _OWN_NAMES], dict[bytes, None]()
        has_rows = False
        for chunk in read_inputs(found, Options(flags.at, "coerce", flags.workers), flags.encoding):
            tags = {name: chunk._tag_values(name) for name in keep if name not in _OWN_NAMES}
            if missing := [name for name in missing if set(tags[name]) <= {None}]:
                met |= dict.fromkeys(re.findall(rb'\[\s*(\w{1,40})\s*"', chunk._tags))
                met = dict.fromkeys(islice(met, _TAGS_SHOWN))
            has_rows |= len(chunk) > 0
            yield from _batches(chunk, keep, tags)
        if missing and has_rows:
            known = f"the tags are {b', '.join(met).decode()}" if met else "they have no tags"
            notes.complaints.append(f"no game has {' or '.join(map(shown, missing))}; {known}")

    return Source("pgn", games.replay([]).to_arrow(*keep).schema, batches())


def prepared(batch: pa.RecordBatch) -> dict[str, Boards]:
    """Return the column that is asked about."""
    boards = batch[ORIGINAL]
    rows = np.frombuffer(boards.buffers()[1], BOARD, len(boards), boards.offset * BOARD.itemsize)
    return {"fen": Boards._of(rows)}


def _batches(
    chunk: games.Chunk, keep: list[str], tags: dict[str, list[str | None]]
) -> Iterator[pa.RecordBatch]:
    """Repeat the tags for few enough rows at a time. Only an invalid game has a line."""
    first, invalid = chunk._first_game, {game: (line, why) for game, line, why in chunk.invalid}
    sizes = np.zeros(len(chunk._sizes), int)
    for name, texts in tags.items():
        lengths = np.array([len(text or "") for text in texts], int)
        sizes += lengths
        for long in (first + np.flatnonzero(lengths > _LONGEST_TAG)).tolist():
            why = f"the tag {name} of game {long} is over {_LONGEST_TAG:,} characters, the limit"
            invalid.setdefault(long, (0, why))
    rows, bad = np.flatnonzero(~np.isin(chunk.game, list(invalid))), np.array(sorted(invalid), int)
    places = np.searchsorted(chunk.game[rows], bad)
    numbers, rows = np.insert(chunk.game[rows], places, bad), np.insert(rows, places, -1)

    table = chunk.to_arrow(*(name for name in keep if name not in tags))
    own = {name: table[name].combine_chunks() for name in table.column_names}
    of_games = {name: pa.array(texts, pa.string()) for name, texts in tags.items()}
    boards = np.append(chunk._boards, games.replay([""])._boards)  # the last stands in for none
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes[numbers - first]) // _BATCH_BYTES)) + 1
    for some, game in zip(np.split(rows, cuts), np.split(numbers, cuts), strict=True):
        row, owner = (pa.array(each, mask=some < 0) for each in (some, game - first))
        columns = [
            of_games[name].take(owner) if name in tags else own[name].take(row)
            for name in ("ply", "move", *keep)
        ]
        lines, faults = np.zeros(len(some), np.int64), {}
        for at in np.flatnonzero(some < 0).tolist():
            lines[at], faults[at] = invalid[game[at]]
        originals = pa.array(boards[some].view(f"S{BOARD.itemsize}"), pa.binary(BOARD.itemsize))
        yield batch_of([pa.array(game), *columns], lines, faults, originals)
