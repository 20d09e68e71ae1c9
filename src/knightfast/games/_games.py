"""Games whose moves have been checked. Every source ends in these, and chunks are made of them."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from knightfast._inputs import Encoding
from knightfast._native import MOST_SOUGHT, tag_texts
from knightfast.games._tags import Column, PairedTags, Tags, Texts

NOTES = np.dtype([("eval", "f4"), ("clock", "f4"), ("mate", "i4")])
"""A kf_notes of the C library."""

_VALUES_AT = 5  # in a GameRow


class Invalid(NamedTuple):
    """A game that gave no rows: its number, the line of the fault, both from 1, and why."""

    game: int
    line: int
    reason: str


class Checked(NamedTuple):
    """What a GameReader gives. It counts lines from its own first byte, and from 0."""

    moves: bytes
    notes: bytes
    tags: bytes
    table: NDArray[np.int64]
    """A GameRow for each game, which begins with its positions and the bytes of its tags."""
    starts: NDArray[np.object_]
    faults: NDArray[np.object_]

    @classmethod
    def joined(cls, parts: Sequence["Checked"]) -> "Checked":
        if len(parts) == 1:
            return parts[0]
        moves, notes, tags, *arrays = zip(*parts or [_NO_GAMES], strict=True)
        return cls(b"".join(moves), b"".join(notes), b"".join(tags), *map(np.concatenate, arrays))

    def count_lines_from(self, first: int) -> None:
        """Turn the reader's lines into those of the source."""
        for at in self.faults.nonzero()[0]:
            self.faults[at] = first + self.faults[at][0], self.faults[at][1]

    def read_tags(self, encoding: Encoding) -> Tags:
        return PairedTags.of_pgn(self.tags, self.table[:, 1], encoding)

    def sought_tags(self, names: list[bytes], encoding: Encoding) -> Tags:
        """The same, but the first few names, which the reader has sought, need no second look."""

        def load(name: str) -> Column:
            if (key := name.encode(errors="replace")) not in names[:MOST_SOUGHT]:
                return self.read_tags(encoding).load(name)
            spans = self.table[:, _VALUES_AT + 2 * names.index(key) :][:, :2]
            codes = np.arange(1, len(spans) + 1) * (spans[:, 0] > 0)
            return Column(codes, Texts(*tag_texts(self.tags, encoding, spans)))

        return Tags(lambda: self.read_tags(encoding).names(), load)


_NO_ROWS = np.zeros((0, _VALUES_AT + 2 * MOST_SOUGHT), np.int64)
_NO_GAMES = Checked(b"", b"", b"", _NO_ROWS, *np.empty((2, 0), object))


class Notes(Protocol):
    """Gives a field of NOTES for every position."""

    def __getitem__(self, name: str, /) -> NDArray[Any]: ...


class Rows(NamedTuple):
    """Some positions: for each, the place of its game, and its ply."""

    owners: NDArray[np.int32]
    plies: NDArray[np.int32]


@dataclass
class Games:
    """The first six fields have an item for each game. `moves` and `notes` have one for each
    position, and are shared by all that is cut from these games."""

    numbers: NDArray[np.int64]
    firsts: NDArray[np.int64]
    """Where its first position is in `moves` and `notes`."""
    sizes: NDArray[np.int64]
    """Its positions: none if it is invalid."""
    starts: NDArray[np.object_]
    """Its first FEN, or "" for the initial position."""
    faults: NDArray[np.object_]
    """If it is invalid, the line and the reason."""
    tags: Tags
    moves: NDArray[np.uint16]
    """The kf_move that led to the position."""
    notes: Notes
    file: str | None = None
    lone_plies: NDArray[np.int32] | None = None
    """Version 0.2 pickled rows, not games. Each is then a game of one position, at this ply."""

    @classmethod
    def of(cls, checked: Checked, numbers: NDArray[Any], encoding: Encoding) -> Self:
        sizes = checked.table[:, 0].copy()
        return cls(
            numbers=numbers.astype(np.int64, copy=False),
            firsts=sizes.cumsum() - sizes,
            sizes=sizes,
            starts=checked.starts,
            faults=checked.faults,
            tags=checked.read_tags(encoding),
            moves=np.frombuffer(checked.moves, np.uint16),
            notes=np.frombuffer(checked.notes, NOTES),
        )

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, some: NDArray[Any] | slice) -> Self:
        names = ("numbers", "firsts", "sizes", "starts", "faults")
        fields = {name: getattr(self, name)[some] for name in names}
        return replace(self, tags=self.tags.of_some(some), **fields)

    def invalid(self) -> list[Invalid]:
        return [Invalid(int(self.numbers[at]), *self.faults[at]) for at in self.faults.nonzero()[0]]

    def places(self) -> NDArray[np.int64] | slice:
        """Return where all the positions are in `moves` and `notes`."""
        if self.sizes.sum() == len(self.moves):
            return slice(None)
        owners, plies = self.rows(None)
        return self.firsts[owners] + plies

    def rows(self, at: NDArray[np.int32] | str | None) -> Rows:
        """Return every position, or the "last" of each game, or those at some sorted plies."""
        if isinstance(at, str):
            owners = np.flatnonzero(self.sizes).astype(np.int32)
            return Rows(owners, (self.sizes[owners] - 1).astype(np.int32))
        counts = self.sizes if at is None else np.searchsorted(at, self.sizes)
        owners = np.repeat(np.arange(len(self), dtype=np.int32), counts)
        steps = np.arange(len(owners), dtype=np.int32)
        steps -= np.repeat((np.cumsum(counts) - counts).astype(np.int32), counts)
        return Rows(owners, steps if at is None else at[steps])


Pieces = Generator[tuple[Games | None, int], None, None]
"""What each kind of file gives: games, and the number of the last that was read or skipped."""


def objects(items: Sequence[Any]) -> NDArray[np.object_]:
    """Return a flat array, even of tuples."""
    return np.fromiter(items, object, len(items))
