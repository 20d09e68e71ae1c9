"""A column with one game's text in each row."""

from typing import Any

import numpy as np

from knightfast._errors import refusal
from knightfast._native import Column, ObjectColumn
from knightfast._position.position import Position
from knightfast._workers import share
from knightfast.batch._boards import Boards, boards
from knightfast.batch._columns import adapt
from knightfast.batch._forms import ColumnLike
from knightfast.games._chunk import Chunk, Games
from knightfast.games._options import At, Errors, Options

_TASK_ROWS = 1024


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
    texts, starts = _column("movetexts", movetexts), _column("fens", _as_text(fens))
    try:
        (rows,) = np.broadcast_shapes(texts.shape, starts.shape)
    except ValueError:
        shapes = f"movetexts {texts.shape}, fens {starts.shape}"
        raise ValueError(f"the columns must be flat and of one length, got {shapes}") from None
    texts, starts = (
        _column(name, [np.asarray(value, object).item()] * rows) if each.shape != (rows,) else each
        for name, value, each in (("movetexts", movetexts, texts), ("fens", _as_text(fens), starts))
    )
    tasks: list[list[Games]] = [[] for _ in range(0, rows or 1, _TASK_ROWS)]

    def work(task: int) -> None:
        first = task * _TASK_ROWS
        with options.reader() as reader:
            found = reader.replay(texts, starts, first, min(first + _TASK_ROWS, rows))
        tasks[task] = parts = [Games(*games) for games in found]
        if options.raises and any(part.invalid for part in parts):
            game, line, reason = Chunk._of(parts, first + 1, 1).invalid[0]
            raise ValueError(f"game {game}, line {line}: {reason}")

    share(work, len(tasks), options.workers)
    return Chunk._of([part for parts in tasks for part in parts], 1, 1)


def _column(name: str, value: Any) -> Column:
    column = adapt(name, "moves", value)
    if isinstance(column, Column):
        if len(column.shape) != 1:
            raise ValueError(refusal(name, "a column of one dimension", column.shape))
        return column
    if isinstance(column, str) or (column is None and name == "fens"):
        return ObjectColumn([column])
    raise TypeError(refusal(name, "a column of text", value))


def _as_text(fens: Any) -> Any:
    """Turn positions into FENs, since the bitboards of a board object leave out who may castle."""
    if isinstance(fens, Boards):
        return [fen or "?" for fen in fens.fens()]
    if isinstance(fens, Position):
        return boards([fens]).fens()[0]
    if callable(getattr(fens, "fen", None)):
        return fens.fen()
    if isinstance(fens, list | tuple) or str(getattr(fens, "dtype", "")) == "object":
        return [fen if isinstance(fen, str | list | tuple) else _as_text(fen) for fen in fens]
    return fens
