"""What a diagram shows, whichever way it is drawn."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from knightfast._squares import members


class Scene(NamedTuple):
    """A board and everything on it. Squares are numbers, and pieces are FEN letters."""

    walk: Sequence[int]
    blocked: int
    pieces: Mapping[int, str] = {}
    distances: Mapping[int, int] = {}
    flipped: bool = False
    # Masks of squares to mark besides the walk's own two, so that a question without a route shows.
    other_starts: int = 0
    other_ends: int = 0
    arrived: bool = True  # False for a walk that is under way, whose last square is no end

    def rows(self) -> list[range]:
        """Return the squares as they are seen: from the top, and each row from the left."""
        rows = [range(first, first + 8) for first in range(0, 64, 8)]
        return [row[::-1] for row in rows] if self.flipped else rows[::-1]

    def steps(self) -> dict[int, list[int]]:
        """Return the numbers of the moves that land on each square; the start has 0."""
        steps: dict[int, list[int]] = {}
        for step, square in enumerate(self.walk):
            steps.setdefault(square, []).append(step)
        return steps

    def starts(self) -> set[int]:
        """Return the squares that are marked as starts."""
        return {*self.walk[:1], *members(self.other_starts)}

    def ends(self) -> set[int]:
        """Return the squares that are marked as ends."""
        return {*(self.walk[-1:] if self.arrived else []), *members(self.other_ends)}

    def shaded(self) -> set[int]:
        """Return the squares that show as blocked: a start never is, and a piece says it itself."""
        origins = {square for square, moves in self.distances.items() if moves == 0}
        return set(members(self.blocked)) - self.starts() - origins - self.pieces.keys()
