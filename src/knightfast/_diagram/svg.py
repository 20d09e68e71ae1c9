"""A scene as an SVG picture.

Points are complex numbers, x + yj. There are no ids and no style sheet, since either would leak
into the other pictures on a notebook's page.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, sqrt

from knightfast._diagram import palette
from knightfast._diagram.markup import box, element, label, polyline
from knightfast._diagram.pieces import piece
from knightfast._diagram.scene import Scene
from knightfast._squares import NAMES, is_light

SQUARE = 60
MARGIN = 24
SIZE = 8 * SQUARE + 2 * MARGIN

_DISC = 32  # across; any wider and it would touch the arrows that pass by
_CORNER = 18  # from a square's centre to a number that makes way for something, along each axis
_MOST_STEPS = 12  # on one square


def to_svg(scene: Scene) -> str:
    """Return the picture as an SVG document."""
    picture = _Picture(scene)
    layers = [
        element("title", _title(scene)),
        *picture.board(),
        *picture.heat(),
        *picture.shading(),
        *picture.outlines(),
        *picture.pieces(),
        *picture.arrows(),
        *picture.distances(),
        *picture.steps(),
    ]
    return element(
        "svg",
        "\n".join(["", *layers, ""]),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {SIZE} {SIZE}",
        width=SIZE,
        height=SIZE,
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
        self._farthest = max([1, *scene.distances.values()])
        self._centres = {
            square: complex(MARGIN + SQUARE * (x + 0.5), MARGIN + SQUARE * (y + 0.5))
            for y, row in enumerate(scene.rows())
            for x, square in enumerate(row)
        }
        # A start shows a knight, unless it needs the room for the steps that come back to it.
        knights = {square: "N" for square in self._starts if len(self._steps.get(square, [])) < 2}
        self._pieces = dict(scene.pieces or knights)

    def board(self) -> Iterator[str]:
        yield element("rect", width=SIZE, height=SIZE, rx=10, fill=palette.FRAME)
        # One light sheet under the dark squares, so that no seams show at any scale.
        yield box(SIZE / 2 * (1 + 1j), 8 * SQUARE, 8 * SQUARE, fill=palette.LIGHT)
        for square, centre in self._centres.items():
            if not is_light(square):
                yield box(centre, SQUARE, SQUARE, fill=palette.DARK)
        rows, outwards = self._scene.rows(), (SQUARE + MARGIN) / 2
        for square in rows[-1]:
            below = self._centres[square] + outwards * 1j
            yield label(NAMES[square][0], below, 13, palette.COORDINATES)
        for square, *_ in rows:
            yield label(NAMES[square][1], self._centres[square] - outwards, 13, palette.COORDINATES)

    def heat(self) -> Iterator[str]:
        for square, moves in self._scene.distances.items():
            fill, _ = palette.heat(moves / self._farthest)
            yield box(self._centres[square], SQUARE - 4, SQUARE - 4, rx=6, fill=fill)

    def shading(self) -> Iterator[str]:
        for square in sorted(self._scene.shaded()):
            centre = self._centres[square]
            if square not in self._scene.distances:
                yield box(centre, SQUARE, SQUARE, fill=palette.BLOCKED, fill_opacity=0.38)
            yield element("path", d=_hatching(centre), stroke=palette.BLOCKED, stroke_opacity=0.5)

    def outlines(self) -> Iterator[str]:
        for square in sorted(self._starts | self._ends):
            centre, colour, side = self._centres[square], self._colour(square), SQUARE - 5
            rx = 6 if square in self._starts else side / 2
            yield box(
                centre,
                side,
                side,
                rx=rx,
                fill=colour,
                fill_opacity=0.25,
                stroke=colour,
                stroke_width=3,
            )

    def pieces(self) -> Iterator[str]:
        for square, letter in sorted(self._pieces.items()):
            yield piece(letter, self._centres[square], SQUARE - 4)

    def arrows(self) -> Iterator[str]:
        moves = dict.fromkeys(pairwise(self._scene.walk))
        width = 4 if len(moves) <= 12 else 3 if len(moves) <= 40 else 1.5
        for here, there in moves:
            tail, tip = self._centres[here], self._centres[there]
            ahead = (tip - tail) / abs(tip - tail)
            tail += ahead * self._clearance(here, ahead)
            tip -= ahead * self._clearance(there, ahead)
            yield from _arrow(tail, tip, width)

    def distances(self) -> Iterator[str]:
        for square, moves in self._scene.distances.items():
            if self._steps.get(square, [None])[0] == moves or (
                not moves and square in self._pieces
            ):
                continue  # the square says so already
            centre = self._centres[square]
            _, ink = palette.heat(moves / self._farthest)
            if self._steps or square in self._pieces:
                yield label(moves, centre - _CORNER * (1 + 1j), 14, ink)
            else:
                yield label(moves, centre, 24, ink)

    def steps(self) -> Iterator[str]:
        for square, steps in self._steps.items():
            centre, colour = self._centres[square], self._colour(square)
            if square not in self._pieces:
                yield from _plate(steps, centre, colour)
            elif later := [step for step in steps if step]:
                text = f"{later[0]}+" if len(later) > 1 else str(later[0])
                yield from _disc(text, centre + _CORNER * (1 - 1j), 22, colour)

    def _colour(self, square: int) -> str:
        if square in self._starts:
            return palette.START
        return palette.END if square in self._ends else palette.ROUTE

    def _clearance(self, square: int, direction: complex) -> float:
        """Return how far from a square's centre an arrow stops."""
        steps = self._steps[square]
        if square in self._pieces or square in self._starts | self._ends:
            return SQUARE / 2 - 3
        if len(steps) == 1:
            return _DISC / 2 + 3
        _, _, extent = _layout(steps)
        return min(extent.real / abs(direction.real), extent.imag / abs(direction.imag)) / 2 + 1


def _hatching(centre: complex) -> str:
    """Return the path data of the diagonal lines across a square."""
    corner = centre - SQUARE / 2 * (1 + 1j)
    lines = []
    for reach in range(6, 2 * SQUARE, 12):
        low, high = max(0, reach - SQUARE), min(reach, SQUARE)
        lines.append(polyline(corner + complex(low, high), corner + complex(high, low)))
    return "".join(lines)


def _arrow(tail: complex, tip: complex, width: float) -> Iterator[str]:
    """Yield an arrow on a pale casing, which parts it from whatever it crosses."""
    ahead = (tip - tail) / abs(tip - tail)
    head = 5 + 2.25 * width
    neck, side = tip - ahead * head, ahead * 1j
    shaft, barb = side * width / 2, side * head * 0.45
    outline = (
        tail + shaft,
        neck + shaft,
        neck + barb,
        tip,
        neck - barb,
        neck - shaft,
        tail - shaft,
    )
    yield element(
        "path",
        d=polyline(*outline) + "z",
        fill=palette.ROUTE,
        stroke=palette.PAPER,
        stroke_opacity=0.8,
        stroke_width=width * 0.6,
        paint_order="stroke",
    )


def _disc(text: str, centre: complex, across: float, colour: str) -> Iterator[str]:
    yield box(
        centre, across, across, rx=across / 2, fill=colour, stroke=palette.PAPER, stroke_width=1.5
    )
    yield label(text, centre, across * min(0.56, 1.35 / len(text)), palette.PAPER)


def _plate(steps: list[int], centre: complex, colour: str) -> Iterator[str]:
    """Yield the numbers of the steps that land on one square."""
    if len(steps) == 1:
        yield from _disc(str(steps[0]), centre, _DISC, colour)
        return
    lines, size, extent = _layout(steps)
    yield box(
        centre, extent.real, extent.imag, rx=6, fill=colour, stroke=palette.PAPER, stroke_width=1.5
    )
    for index, line in enumerate(lines):
        yield label(
            line, centre + (index - (len(lines) - 1) / 2) * size * 1.1j, size, palette.PAPER
        )


def _layout(steps: list[int]) -> tuple[list[str], float, complex]:
    """Return several steps as lines of text, the size of type that fits, and the room they take."""
    words = [str(step) for step in steps]
    if len(words) > _MOST_STEPS:
        words[_MOST_STEPS - 2 : -1] = ["..."]
    columns = int(sqrt(len(words)))
    lines = [" ".join(words[at : at + columns]) for at in range(0, len(words), columns)]
    ems = complex(0.56 * max(len(line) - line.count(" ") / 2 for line in lines), 1.1 * len(lines))
    size = min(14, (SQUARE - 12) / max(ems.real, ems.imag))
    return lines, size, ems * size + (8 + 6j)
