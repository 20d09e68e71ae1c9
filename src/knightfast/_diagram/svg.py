"""A scene as an SVG picture.

There are no ids and no style sheet, since either would leak into the other pictures on a page.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil

from knightfast._diagram import palette
from knightfast._diagram.markup import box, element, label
from knightfast._diagram.pieces import piece
from knightfast._diagram.scene import Scene
from knightfast._diagram.shapes import arrow, disc, hatching
from knightfast._squares import NAMES, is_light

SQUARE = 60
MARGIN = 24
WIDTH = 8 * SQUARE + 2 * MARGIN

_DISC = 34  # any wider and it would touch the arrows that pass by
_CORNER = 18  # how far a number moves along each axis to make way for a piece or a disc
_LIST_COLUMNS, _LIST_LINE = 10, 18


def to_svg(scene: Scene) -> str:
    """Return the picture as an SVG document."""
    picture = _Picture(scene)
    layers = [
        element("title", _title(scene)),
        *picture.board(),
        *picture.heat(),
        *picture.start_and_end(),
        *picture.shading(),
        *picture.pieces(),
        *picture.arrows(),
        *picture.distances(),
        *picture.steps(),
        *picture.move_list(),
    ]
    return element(
        "svg",
        "\n".join(["", *layers, ""]),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {picture.height}",
        width=WIDTH,
        height=picture.height,
        role="img",
        font_family="Helvetica, Arial, sans-serif",
        font_weight="bold",
        text_anchor="middle",
        stroke_linecap="round",
        stroke_linejoin="round",
    )


def _title(scene: Scene) -> str:
    if scene.walk:
        return "Knight route: " + " ".join(NAMES[square] for square in scene.walk)
    return "Knight distances" if scene.distances else "Chess board"


class _Picture:
    """The layers of one picture, from the bottom up."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._steps = scene.steps()
        self._starts, self._ends = scene.starts(), scene.ends()
        self._centres = {
            square: complex(MARGIN + SQUARE * (x + 0.5), MARGIN + SQUARE * (y + 0.5))
            for y, row in enumerate(scene.rows())
            for x, square in enumerate(row)
        }
        self._pieces = scene.pieces or dict.fromkeys(self._starts, "N")
        # Under a route or pieces the heat map keeps to its paler half, so that they stand out.
        farthest = max([1, *scene.distances.values()])
        self._darkest = 2 * farthest if scene.walk or scene.pieces else farthest
        # A square has room for two numbers at most, so a walk that comes back is also listed.
        self._listed = scene.walk[1:] if len(self._steps) < len(scene.walk) else []
        lines = ceil(len(self._listed) / _LIST_COLUMNS)
        self.height = WIDTH + (lines + 1) * _LIST_LINE if lines else WIDTH

    def board(self) -> Iterator[str]:
        yield element("rect", width=WIDTH, height=self.height, rx=10, fill=palette.FRAME)
        # One light sheet under the dark squares, so that no seams show at any scale.
        yield box(WIDTH / 2 * (1 + 1j), 8 * SQUARE, fill=palette.LIGHT)
        for square, centre in self._centres.items():
            if not is_light(square):
                yield box(centre, SQUARE, fill=palette.DARK)
        rows, outwards = self._scene.rows(), (SQUARE + MARGIN) / 2
        for square in rows[-1]:
            yield label(NAMES[square][0], self._centres[square] + outwards * 1j, 13, palette.FAINT)
        for square, *_ in rows:
            yield label(NAMES[square][1], self._centres[square] - outwards, 13, palette.FAINT)

    def heat(self) -> Iterator[str]:
        for square, moves in self._scene.distances.items():
            fill, _ = palette.heat(moves / self._darkest)
            yield box(self._centres[square], SQUARE, fill=fill, stroke=palette.LIGHT)

    def shading(self) -> Iterator[str]:
        for square in sorted(self._scene.shaded()):
            if square not in self._scene.distances:
                yield box(self._centres[square], SQUARE, fill=palette.BLOCKED, fill_opacity=0.38)
            yield hatching(self._centres[square], SQUARE)

    def start_and_end(self) -> Iterator[str]:
        side = SQUARE - 5
        for squares, radius, colour, tint in (
            (self._starts, 6, palette.START, palette.START_TINT),
            (self._ends, side / 2, palette.END, palette.END_TINT),
        ):
            for centre in (self._centres[square] for square in sorted(squares)):
                yield box(centre, side, rx=radius, fill=tint, stroke=colour, stroke_width=3)

    def pieces(self) -> Iterator[str]:
        for square, letter in sorted(self._pieces.items()):
            yield piece(letter, self._centres[square], SQUARE - 2)

    def arrows(self) -> Iterator[str]:
        moves = set(pairwise(self._scene.walk))
        width = 4 if len(moves) <= 12 else 3 if len(moves) <= 40 else 2
        for here, there in sorted(moves):
            both_ways = (there, here) in moves
            if both_ways and there < here:
                continue
            tail, tip = self._centres[here], self._centres[there]
            ahead = (tip - tail) / abs(tip - tail)
            tail += ahead * self._clearance(here)
            tip -= ahead * self._clearance(there)
            yield arrow(tail, tip, width, both_ways=both_ways)

    def _clearance(self, square: int) -> float:
        """Return how far from a square's centre an arrow stops."""
        is_full = square in self._pieces or square in self._starts | self._ends
        return SQUARE / 2 - 2 if is_full else _DISC / 2 + 2

    def distances(self) -> Iterator[str]:
        for square, moves in self._scene.distances.items():
            steps, has_piece = self._steps.get(square, []), square in self._pieces
            if steps[:1] == [moves] or (has_piece and moves == 0):
                continue  # the step's number, or the knight itself, says so already
            centre = self._centres[square]
            _, ink = palette.heat(moves / self._darkest)
            if steps or has_piece:
                yield label(moves, centre - (_CORNER + 2) * (1 + 1j), 14, ink)
            else:
                yield label(moves, centre, 17 if self._steps else 24, ink)

    def steps(self) -> Iterator[str]:
        for square, steps in self._steps.items():
            centre = self._centres[square]
            colour = palette.START if square in self._starts else palette.ROUTE
            colour = palette.END if square in self._ends else colour
            if square not in self._pieces:
                yield disc(_first_steps(steps), centre, _DISC, colour)
            elif landings := [step for step in steps if step]:
                yield disc(_first_steps(landings), centre + _CORNER * (1 - 1j), 24, colour)

    def move_list(self) -> Iterator[str]:
        column = 8 * SQUARE / _LIST_COLUMNS
        for index, square in enumerate(self._listed):
            y, x = divmod(index, _LIST_COLUMNS)
            at = complex(MARGIN + column * (x + 0.5), WIDTH + _LIST_LINE * (y + 0.6))
            yield label(index + 1, at + 2, 11, palette.FAINT, text_anchor="end", font_weight=400)
            yield label(NAMES[square], at + 5, 13, palette.PAPER, text_anchor="start")


def _first_steps(steps: list[int]) -> list[str]:
    return [str(step) for step in steps] if len(steps) <= 2 else [f"{steps[0]}+"]
