"""The chessmen, drawn as outlines so that they look the same whatever fonts are installed."""

from knightfast._diagram.markup import element, pair
from knightfast._diagram.palette import INK, PAPER, PIECE_BLACK


def _ball(x: int, y: int, radius: float) -> str:
    return f"M{x - radius},{y}a{radius},{radius} 0 1 1 0,.01z"


_BASE = "M26,88v-5q0-5 5-5h38q5,0 5,5v5z"

# On a square of 100 units: the body, and the lines engraved on it.
_SHAPES = {
    "p": (
        "M34,78q9-10 10-25h-7v-4l6-4a12.5,12.5 0 1 1 14,0l6,4v4h-7q1,15 10,25z",
        "",
    ),
    "n": (
        "M33,78C33,66 44,61 48,48C44,52 39,52 35,54L29,60C24,62 17,57 18,51"
        "C22,44 27,38 30,29L37,23V12L47,20C69,20 76,45 70,78z",
        "M37,34l1.5-1.5M54,29q11,9 10,32",
    ),
    "b": (
        "M35,78q7-6 8-14h-6v-6h4q-7-4-7-13C34,37 40,29 50,21C60,29 66,37 66,45"
        "q0,9-7,13h4v6h-6q1,8 8,14z" + _ball(50, 16, 4.5),
        "M56,36l-7,10M44,58h12",
    ),
    "r": (
        "M33,78l3-38-7-6V18h10v8h6v-8h10v8h6v-8h10v16l-7,6 3,38z",
        "M40,40h20",
    ),
    "q": (
        "M33,78L17,34L35,53L33,24L45,49L50,19L55,49L67,24L65,53L83,34L67,78z"
        + _ball(16, 30, 4)
        + _ball(32, 20, 4)
        + _ball(50, 15, 4)
        + _ball(68, 20, 4)
        + _ball(84, 30, 4),
        "M35,67q15-5 30,0",
    ),
    "k": (
        "M33,78C31,66 19,59 19,47C19,34 37,30 46,41V26h-8v-8h8v-8h8v8h8v8h-8V41"
        "C63,30 81,34 81,47C81,59 69,66 67,78z",
        "M50,47V59M36,68q14-5 28,0",
    ),
}


def piece(letter: str, centre: complex, size: float) -> str:
    """Return the piece that a FEN letter names, filling a square of some size."""
    body, engraving = _SHAPES[letter.lower()]
    fill, line = (PAPER, INK) if letter.isupper() else (PIECE_BLACK, PAPER)
    return element(
        "g",
        element("path", d=body + _BASE, fill=fill, stroke=INK),
        element("path", d=engraving + "M37,78h26", fill="none", stroke=line, stroke_width=2.5),
        stroke_width=3,
        transform=f"translate({pair(centre - size / 2 * (1 + 1j))}) scale({size / 100:g})",
    )
