"""The arguments that `read`, `pack` and `replay` share, and the readers that follow from them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from knightfast._errors import as_integer, parse_choice, parse_count, refusal
from knightfast._inputs import Encoding
from knightfast._native import MAX_PLIES, GameReader
from knightfast._workers import parse_workers
from knightfast.games._chunk import Chunk
from knightfast.games._filters import Filter
from knightfast.games._games import Games

At: TypeAlias = int | Sequence[int] | Literal["last"] | None


class Options:
    """Which games and positions are kept, what an invalid game does, and how many threads work."""

    def __init__(
        self,
        at: object,
        errors: object,
        workers: object,
        filters: object = None,
        limit: object = None,
        encoding: str | None = None,
    ) -> None:
        self.at = _parse_at(at)
        self.raises = parse_choice(errors, "errors", ("raise", "coerce")) == "raise"
        self.workers = parse_workers(workers)
        is_empty = filters is None or (isinstance(filters, list | tuple) and not filters)
        self.filter = None if is_empty else Filter(filters)
        self.limit = None if limit is None else parse_count(limit, "limit")
        Encoding(encoding)  # refuses a bad name at once
        self.encoding = encoding
        self.chunk_bytes = 1 << 19  # of notes and tags, at least: about a block of Lichess's PGN
        self.packed_positions = 100_000  # in a chunk of packed games, at most
        self._idle: list[GameReader] = []

    def chunk_of(self, games: Games) -> Chunk:
        """Expand the positions that are kept."""
        return Chunk._of(games, None if self.at is None else games.rows(self.at))

    @contextmanager
    def reader(self) -> Iterator[GameReader]:
        """Lend a reader that no other thread is using."""
        try:
            reader = self._idle.pop()
        except IndexError:
            reader = GameReader()
        yield reader
        self._idle.append(reader)


def _parse_at(at: Any) -> NDArray[np.int32] | str | None:
    """Return None, "last" or the plies, in order."""
    if at is None or (isinstance(at, str) and at == "last"):
        return at
    rule = "a ply from 0 up, a range or a list of them, or 'last'"
    if isinstance(at, range):
        if at and min(at[0], at[-1]) < 0:
            raise ValueError(refusal("at", rule, at))
        at = list((at if at.step > 0 else at[::-1])[: MAX_PLIES + 1])
    is_many = isinstance(at, list | tuple | set) or getattr(at, "ndim", 0) == 1
    plies = [as_integer(ply) for ply in (at if is_many else [at])]
    known = [ply for ply in plies if ply is not None and ply >= 0]
    if len(known) < len(plies):
        error = TypeError if None in plies and not isinstance(at, str) else ValueError
        raise error(refusal("at", rule, at))
    return np.unique(np.array([ply for ply in known if ply <= MAX_PLIES], np.int32))
