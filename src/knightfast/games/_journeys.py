"""The routes that knights really take."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightfast._squares import NAMES

if TYPE_CHECKING:
    from knightfast.games._chunk import Chunk


class Journeys(NamedTuple):
    """Columns with an item for each journey."""

    row: NDArray[np.int64]
    """The chunk's row from which it set out."""
    white: NDArray[np.bool_]
    start: NDArray[np.int8]
    end: NDArray[np.int8]
    moves: NDArray[np.int16]
    path: NDArray[np.object_]
    """Its squares as text, such as "b1 d2 f1 g3"."""


def find_journeys(chunk: "Chunk", pause: int) -> Journeys:
    """Take a chunk that has every position of its games."""
    rows = np.flatnonzero(chunk.next_piece == "N")
    starts, ends = chunk.next_from_square[rows], chunk.next_to_square[rows]
    takes = chunk[rows]._pieces_on(ends) != ""

    # A knight came to its square by the last move of that game that ended there, if by any. That
    # may be a pawn's, which has promoted. Sorted by square and then by row, it stands just before.
    arrivals = np.sort(chunk.next_to_square.astype(np.int64) * len(chunk) + np.arange(len(chunk)))
    departures = starts.astype(np.int64) * len(chunk) + rows
    plies_since = departures - arrivals[np.searchsorted(arrivals, departures) - 1]
    longest = np.minimum(chunk.ply[rows], 2 * min(pause, len(chunk)) + 2)
    before = np.searchsorted(rows, rows - plies_since).clip(max=max(len(rows) - 1, 0))
    goes_on = (plies_since <= longest) & (rows[before] == rows - plies_since) & ~takes[before]

    first = np.where(goes_on, before, np.arange(len(rows)))
    while not np.array_equal(further := first[first], first):
        first = further
    heads, counts = np.unique(first, return_counts=True)
    landings, last = ends[np.argsort(first, kind="stable")], np.cumsum(counts)
    names = np.array(NAMES, object)
    paths = names[starts[heads]]
    if len(heads):
        paths += np.add.reduceat((" " + names)[landings], last - counts)
    rows = rows[heads].astype(np.int64)
    return Journeys(
        rows,
        chunk.turn[rows] == 1,
        starts[heads],
        landings[last - 1],
        counts.astype(np.int16),
        paths,
    )
