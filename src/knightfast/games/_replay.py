"""A column with one game's text in each row."""

from operator import itemgetter
from typing import Any

import numpy as np

import knightfast._native as native
from knightfast._errors import refusal
from knightfast._inputs import Encoding
from knightfast._position.position import Position
from knightfast.batch._columns import adapt
from knightfast.batch._forms import ColumnLike, Errors, form
from knightfast.games._chunk import Chunk
from knightfast.games._games import Checked, Games
from knightfast.games._options import At, Options

_FORM = form({"movetexts": "moves", "fens": "position to play"})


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
    return options.chunk_of(check_rows(movetexts, fens, options))


def check_rows(movetexts: ColumnLike, fens: ColumnLike, options: Options) -> Games:
    """Return the games of a column, with lines counted from 1 in each."""
    texts, starts = _column("movetexts", "moves", movetexts), _column("fens", "position", fens)
    if len({*texts.shape, *starts.shape} - {1}) > 1:
        shapes = f"movetexts {texts.shape}, fens {starts.shape}"
        raise ValueError(f"the columns must be of one length, got {shapes}")
    parts: dict[int, Checked] = {}

    def collect(first: int, fields: Any) -> None:
        parts[first] = part = Checked(*fields)
        if options.raises and any(part.faults):
            row, (line, reason) = next(filter(itemgetter(1), enumerate(part.faults)))
            raise ValueError(f"game {first + row + 1}, line {line + 1}: {reason}")

    native.replay(_FORM, (texts, starts), options.reader, collect, options.workers)
    checked = Checked.joined([parts[first] for first in sorted(parts)])
    checked.count_lines_from(1)
    return Games.of(checked, np.arange(1, len(checked.table) + 1), Encoding("utf-8"))


def _column(name: str, role: str, value: Any) -> native.Column:
    if role == "moves" and isinstance(value, list | tuple):
        return native.ObjectColumn(value)  # an item that is a list is one game, and no dimension
    column = adapt(name, role, value)
    if isinstance(column, native.Column):
        if len(column.shape) != 1:
            raise ValueError(refusal(name, "a column of one dimension", column.shape))
        return column
    is_start = column is None or isinstance(column, Position) or hasattr(column, "fen")
    if isinstance(column, str) or (is_start and role == "position"):
        return native.ObjectColumn([column])
    raise TypeError(refusal(name, "a column of text", value))
