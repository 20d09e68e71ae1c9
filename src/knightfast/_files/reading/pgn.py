"""The reader of games: a row for each position, and one for each invalid game."""

import re
from collections.abc import Iterable
from functools import partial

import numpy as np
import pyarrow as pa

import knightfast.batch as batch
import knightfast.games as games
from knightfast._files.block import Block, Faults, Table
from knightfast._files.request import Request
from knightfast._streams import Content
from knightfast.games._reading import read_contents

_ALWAYS_KEPT = ("game", "ply", "move")

_TAG = (
    rb'\[[ \t]*+\w++[ \t]*+"(?:(?!")|"[ \t]*+\])'  # in a cell of CSV, its quotes would be doubled
)
_FIRST_MOVE = rb"1\.\s*+(?:[a-h][34]|N[acfh]3|N?[a-h][12]-?[a-h][34])[^,;|\t{\r\n]*+(?![,;|\t])"
_OPENING = re.compile(
    rb"\s*+(?:(?:[%%;][^\r\n]*+|\{[^}\"]*+\})\s*+)*+(?:%s|%s)" % (_TAG, _FIRST_MOVE)
)
_AFTER_OTHER_TEXT = re.compile(rb"\n(?=\[Event )" + _TAG)


def is_pgn(head: bytes) -> bool:
    """Tell games by how a text begins, or by a first tag below a letter or a title."""
    return bool(_OPENING.match(head) or _AFTER_OTHER_TEXT.search(head, 0, 1 << 16))


def read_pgn(name: str, contents: Iterable[Content], request: Request) -> Table:
    """Return the table of the games in a file, or in the members of an archive."""
    flags = {f"--{role}-column": True for role in request.columns}
    flags |= {"--blocked": request.blocked is not None, "--open-end": request.open_end}
    flags |= {"--ignore-column": bool(request.ignored), "--plies": request.plies is not None}
    for flag in filter(flags.get, flags):
        raise ValueError(f"{flag} does not go with games; --at chooses their positions")
    if request.target is None and not request.each_knight:
        raise ValueError(
            f"{name} is PGN, which holds games; export its positions with --target or --each-knight"
        )

    keep = [name for name in dict.fromkeys(request.keep) if name not in _ALWAYS_KEPT]
    schema = games.replay([]).to_arrow(*keep).schema
    chunks = read_contents(
        contents, at=request.at, errors="coerce", workers=request.workers, name=name
    )
    blocks = (partial(_block, chunk, keep) for chunk in chunks)
    return Table(schema, {"fen": len(schema)}, blocks, "csv", holds_games=True)


def _block(chunk: games.Chunk, keep: list[str]) -> Block:
    """The boards follow the columns that are written. Only an invalid game has a line."""
    columns = [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        for column in chunk.to_arrow(*keep).columns
    ]
    if not chunk.invalid:
        return Block([*columns, chunk.boards], np.zeros(len(chunk), np.int64))
    numbers, lines, reasons = zip(*chunk.invalid, strict=True)
    places = np.searchsorted(chunk.game, numbers)
    order = np.insert(np.arange(len(chunk)), places, -1)
    columns = [column.take(pa.array(order, mask=order < 0)) for column in columns]
    columns[0] = pa.array(np.insert(chunk.game, places, numbers))
    boards = chunk.boards if len(chunk) else batch.boards(["startpos"])  # any board can stand in
    faults = Faults(np.flatnonzero(order < 0), pa.array(reasons))
    return Block(
        [*columns, boards[order]], np.insert(np.zeros(len(chunk), int), places, lines), faults
    )
