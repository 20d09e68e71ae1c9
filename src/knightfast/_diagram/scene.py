"""What a diagram shows, and that as ASCII text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from knightfast._squares import NAMES, members


class Scene(NamedTuple):
    """A board and everything on it. Squares are numbers, and pieces are FEN letters."""

    walk: Sequence[int] = ()
    blocked: int = 0
    pieces: Mapping[int, str] = {}
    distances: Mapping[int, int] = {}
    flipped: bool = False
    # Masks of squares to mark besides the walk's own two, so that a question without a route shows.
    other_starts: int = 0
    other_ends: int = 0
    arrived: bool = True  # False for a walk that is under way, whose last square is no end
    heat: Mapping[int, float] = {}  # in place of distances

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

    def numbers(self) -> dict[int, str]:
        """Return the distance or the heat of each square that has one, as short text."""
        values = (self.heat or self.distances).items()
        return {at: format(n, ".0f" if 100 <= abs(n) < 1e7 else ".3g") for at, n in values}

    def text(self) -> str:
        """Return the board and, below it, the steps of each square that has more than one."""
        import textwrap  # which would slow every import of knightfast

        cells, rows = list(self._cells()), self.rows()
        width = max(3, *map(len, cells))
        table = [(NAMES[row[0]][1], [cells[square] for square in row]) for row in rows]
        table.append((" ", [NAMES[square][0] for square in rows[0]]))
        lines = [" ".join([edge, *(f"{cell:^{width}}" for cell in row)]) for edge, row in table]
        wrapper = textwrap.TextWrapper(79, subsequent_indent="    ")
        revisits = [
            wrapper.fill(f"{NAMES[square]}: {' '.join(map(str, steps))}")
            for square, steps in self.steps().items()
            if len(steps) > 1
        ]
        return "\n".join(map(str.rstrip, [*lines, "", *revisits])).rstrip()

    def _cells(self) -> Iterator[str]:
        steps, shaded, marked = self.steps(), self.shaded(), self.starts() | self.ends()
        numbers = self.numbers() | {square: str(each[0]) for square, each in steps.items()}
        pieces = self.pieces or dict.fromkeys(self.starts() - numbers.keys(), "N")
        for square in range(64):
            landings, number = steps.get(square, []), numbers.get(square, "")
            if piece := pieces.get(square):
                is_origin = number == "0" and square not in self.heat
                cell = f"{number}x{piece}" if number and not is_origin else piece
            else:
                cell = number + ("#" if square in shaded else "") or "."
            cell += "+" if len(landings) > 1 else ""
            yield f"[{cell}]" if square in marked else f"({cell})" if landings else cell
