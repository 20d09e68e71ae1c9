"""The colours and the shapes of a picture, as SVG. A point is a complex number, x + yj.

Only numbers, square names and constants come here, never a user's text, so nothing is escaped.
"""

# No colour is the only sign of anything.
INK, PAPER, PIECE_BLACK = "#1d2430", "#ffffff", "#333b49"
FRAME, FAINT = "#27303f", "#c3cbd8"
LIGHT, DARK = "#f4eddd", "#d3c19f"
ROUTE, BLOCKED = "#1c56a0", "#4d5563"
START, START_TINT = "#13795b", "#bfe0cc"
END, END_TINT = "#c2372b", "#f8d5cc"

# From near to far. Each is darker than the last, so the order survives in grey.
_HEAT = ((255, 247, 200), (252, 204, 120), (240, 140, 98), (186, 78, 96), (96, 42, 92))

# The chessmen are outlines, so that they look the same whatever fonts are installed. Each is a
# body and the lines engraved on it, on a square of 100 units.
_CROWN = ("12,30", "28,20", "46,15", "64,20", "80,30")
_PIECES = {
    "p": ("M34,78q9-10 10-25h-7v-4l6-4a12.5,12.5 0 1 1 14,0l6,4v4h-7q1,15 10,25z", ""),
    "n": (
        "M33,78C33,66 44,61 48,48C44,52 39,52 35,54L29,60C24,62 17,57 18,51"
        "C22,44 27,38 30,29L37,23V12L47,20C69,20 76,45 70,78z",
        "M37,34l1.5-1.5M54,29q11,9 10,32",
    ),
    "b": (
        "M35,78q7-6 8-14h-6v-6h4q-7-4-7-13C34,37 40,29 50,21C60,29 66,37 66,45"
        "q0,9-7,13h4v6h-6q1,8 8,14zM45.5,16a4.5,4.5 0 1 1 0,.01z",
        "M56,36l-7,10M44,58h12",
    ),
    "r": ("M33,78l3-38-7-6V18h10v8h6v-8h10v8h6v-8h10v16l-7,6 3,38z", "M40,40h20"),
    "q": (
        "M33,78L17,34L35,53L33,24L45,49L50,19L55,49L67,24L65,53L83,34L67,78z"
        + "".join(f"M{at}a4,4 0 1 1 0,.01z" for at in _CROWN),
        "M35,67q15-5 30,0",
    ),
    "k": (
        "M33,78C31,66 19,59 19,47C19,34 37,30 46,41V26h-8v-8h8v-8h8v8h8v8h-8V41"
        "C63,30 81,34 81,47C81,59 69,66 67,78z",
        "M50,47V59M36,68q14-5 28,0",
    ),
}
_BASE = "M26,88v-5q0-5 5-5h38q5,0 5,5v5z"


def heat(fraction: float) -> tuple[str, str]:
    """Return the colour at a fraction of the way from near to far, and one for text on it."""
    place = fraction * (len(_HEAT) - 1)
    index = min(int(place), len(_HEAT) - 2)
    channels = zip(_HEAT[index], _HEAT[index + 1], strict=True)
    mixed = bytes(round(near + (far - near) * (place - index)) for near, far in channels)
    return "#" + mixed.hex(), INK if fraction < 0.68 else PAPER


def element(name: str, /, *children: str, **attributes: str | float) -> str:
    """Return an element; an underscore in an attribute's name stands for a hyphen."""
    pairs = (f' {key.replace("_", "-")}="{_spelt(value)}"' for key, value in attributes.items())
    opening = name + "".join(pairs)
    return f"<{opening}>{''.join(children)}</{name}>" if children else f"<{opening}/>"


def label(text: object, centre: complex, size: float, fill: str, **attributes: str | float) -> str:
    """Return text centred on a point. Renderers differ on dominant-baseline, so it is not used."""
    x, y = centre.real, centre.imag + 0.35 * size
    return element("text", str(text), x=x, y=y, font_size=size, fill=fill, **attributes)


def box(centre: complex, side: float, **attributes: str | float) -> str:
    """Return a square centred on a point."""
    left, top = centre.real - side / 2, centre.imag - side / 2
    return element("rect", x=left, y=top, width=side, height=side, **attributes)


def _polyline(*points: complex) -> str:
    return "M" + " ".join(f"{_spelt(point.real)},{_spelt(point.imag)}" for point in points)


def _spelt(value: str | float) -> str:
    return value if isinstance(value, str) else f"{round(value, 2):g}"


def arrow(tail: complex, tip: complex, width: float, *, both_ways: bool) -> str:
    """Return an arrow on a pale casing, which parts it from whatever it crosses."""
    ahead = (tip - tail) / abs(tip - tail)
    outline = _arrow_end(tip, ahead, width, True) + _arrow_end(tail, -ahead, width, both_ways)
    casing = f'stroke="{PAPER}" stroke-opacity="0.8" stroke-width="{0.6 * width:g}"'
    return f'<path d="{_polyline(*outline)}z" fill="{ROUTE}" {casing} paint-order="stroke"/>'


def _arrow_end(point: complex, ahead: complex, width: float, pointed: bool) -> list[complex]:
    shaft = ahead * 1j * width / 2
    if not pointed:
        return [point + shaft, point - shaft]
    head = 5 + 2.25 * width
    neck, barb = point - ahead * head, ahead * 0.45j * head
    return [neck + shaft, neck + barb, point, neck - barb, neck - shaft]


def disc(steps: list[int], centre: complex, across: float, colour: str) -> str:
    """Return a disc that holds one or two steps, or the first of more."""
    lines = [str(step) for step in steps] if len(steps) <= 2 else [f"{steps[0]}+"]
    tallest, room = (0.56, 1.4) if len(lines) == 1 else (0.38, 1.1)
    size = across * min(tallest, room / max(map(len, lines)))
    first = centre - 0.5j * size * (len(lines) - 1)
    rim = box(centre, across, rx=across / 2, fill=colour, stroke=PAPER, stroke_width=1.5)
    labels = (label(line, first + 1j * size * at, size, PAPER) for at, line in enumerate(lines))
    return rim + "".join(labels)


def hatching(centre: complex, side: int) -> str:
    """Return diagonal lines across a square, which join up with those of its neighbours."""
    corner, gap = centre - side / 2 * (1 + 1j), side // 5
    lines = []
    for reach in range(gap // 2, 2 * side, gap):
        low, high = max(0, reach - side), min(reach, side)
        lines.append(_polyline(corner + complex(low, high), corner + complex(high, low)))
    return element("path", d="".join(lines), stroke=BLOCKED, stroke_opacity=0.7)


def piece(letter: str, centre: complex, size: float) -> str:
    """Return the piece that a FEN letter names, filling a square of some size."""
    body, engraving = _PIECES[letter.lower()]
    fill, line = (PAPER, INK) if letter.isupper() else (PIECE_BLACK, PAPER)
    corner = centre - size / 2 * (1 + 1j)
    place = f"translate({corner.real:g},{corner.imag:g}) scale({size / 100:g})"
    outline = element("path", d=body + _BASE, fill=fill, stroke=INK)
    lines = element("path", d=engraving + "M37,78h26", fill="none", stroke=line, stroke_width=2.5)
    return element("g", outline, lines, stroke_width=3, transform=place)
