"""The marks that are put on the board: arrows, numbered discs and hatching."""

from knightfast._diagram import palette
from knightfast._diagram.markup import box, element, label, polyline


def arrow(tail: complex, tip: complex, width: float, *, both_ways: bool) -> str:
    """Return an arrow on a pale casing, which parts it from whatever it crosses."""
    ahead = (tip - tail) / abs(tip - tail)
    outline = _arrow_end(tip, ahead, width, True) + _arrow_end(tail, -ahead, width, both_ways)
    return element(
        "path",
        d=polyline(*outline) + "z",
        fill=palette.ROUTE,
        stroke=palette.PAPER,
        stroke_opacity=0.8,
        stroke_width=0.6 * width,
        paint_order="stroke",
    )


def _arrow_end(point: complex, ahead: complex, width: float, pointed: bool) -> list[complex]:
    shaft = ahead * 1j * width / 2
    if not pointed:
        return [point + shaft, point - shaft]
    head = 5 + 2.25 * width
    neck, barb = point - ahead * head, ahead * 0.45j * head
    return [neck + shaft, neck + barb, point, neck - barb, neck - shaft]


def disc(lines: list[str], centre: complex, across: float, colour: str) -> str:
    """Return a disc that holds one or two short lines of text."""
    tallest, room = (0.56, 1.4) if len(lines) == 1 else (0.38, 1.1)
    size = across * min(tallest, room / max(map(len, lines)))
    first = centre - 0.5j * size * (len(lines) - 1)
    rim = box(centre, across, rx=across / 2, fill=colour, stroke=palette.PAPER, stroke_width=1.5)
    return rim + "".join(
        label(line, first + 1j * size * index, size, palette.PAPER)
        for index, line in enumerate(lines)
    )


def hatching(centre: complex, side: int) -> str:
    """Return diagonal lines across a square, which join up with those of its neighbours."""
    corner, gap = centre - side / 2 * (1 + 1j), side // 5
    lines = []
    for reach in range(gap // 2, 2 * side, gap):
        low, high = max(0, reach - side), min(reach, side)
        lines.append(polyline(corner + complex(low, high), corner + complex(high, low)))
    return element("path", d="".join(lines), stroke=palette.BLOCKED, stroke_opacity=0.7)
