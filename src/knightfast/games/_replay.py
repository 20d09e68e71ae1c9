"""A column with one game's text in each row."""

from typing import Any

import numpy as np

import knightfast._native as native
from knightfast._errors import refusal
from knightfast._position.position import Position
from knightfast.batch._boards import column_of
from knightfast.batch._columns import adapt
from knightfast.batch._forms import ColumnLike, form
from knightfast.batch._reports import Joiner
from knightfast.games._chunk import Chunk, Games
from knightfast.games._options import At, Errors, Options

_FORM = form({"movetexts": "moves", "fens": "position"})


def replay(
    movetexts: ColumnLike,
    *,
    fens: ColumnLike = None,
    at: At = None,
    errors: Errors = "raise",
    workers: int = 1,
) -> Chunk:
    """Play a column of games, each with or without tags, and return all their positions.

    A game's number is its row's index plus 1. `fens` gives first positions; where it is null or
    blank, a game begins at its FEN tag, or else at the initial position. The rest is as in `read`.
    """
    options = Options(at, errors, workers)
    texts, starts = _column("movetexts", "moves", movetexts), _column("fens", "position", fens)
    if len({*texts.shape, *starts.shape} - {1}) > 1:
        shapes = f"movetexts {texts.shape}, fens {starts.shape}"
        raise ValueError(f"the columns must be of one length, got {shapes}")
    joiner, invalid = Joiner(4), []

    def collect(first: int, read: Any) -> None:
        part = Games(*read)
        for game, line, reason in part.invalid:
            if options.raises:
                raise ValueError(f"game {first + game + 1}, line {line + 1}: {reason}")
            invalid.append((first + game, line, reason))
        joiner.add(first, part.game_count, [part.boards, part.rows, part.tags, part.sizes])

    native.replay(_FORM, (texts, starts), options.reader, collect, options.workers)
    boards, rows, tags, sizes = (np.frombuffer(column, np.uint8) for column in joiner.columns)
    offsets = np.zeros((len(sizes) // 8 + 1, 2), np.uint32)  # only their differences count
    np.cumsum(sizes.view(np.uint32).reshape(-1, 2), axis=0, dtype=np.uint32, out=offsets[1:])
    return Chunk._of(
        [Games(boards, rows, tags.tobytes(), offsets.tobytes(), sorted(invalid))], 1, 1
    )


def _column(name: str, role: str, value: Any) -> native.Column:
    column = adapt(name, role, column_of(value))
    if isinstance(column, native.Column):
        if len(column.shape) != 1:
            raise ValueError(refusal(name, "a column of one dimension", column.shape))
        return column
    is_start = column is None or isinstance(column, Position) or hasattr(column, "fen")
    if isinstance(column, str) or (is_start and role == "position"):
        return native.ObjectColumn([column])
    raise TypeError(refusal(name, "a column of text", value))
