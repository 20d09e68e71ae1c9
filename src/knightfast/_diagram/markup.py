"""SVG elements as text. A point is a complex number, x + yj.

Only numbers, square names and constants come here, never a user's text, so nothing is escaped.
"""

from typing import TypeAlias

Value: TypeAlias = str | float


def element(name: str, /, *children: str, **attributes: Value) -> str:
    """Return an element; an underscore in an attribute's name stands for a hyphen."""
    pairs = (f' {key.replace("_", "-")}="{_spelt(value)}"' for key, value in attributes.items())
    opening = name + "".join(pairs)
    return f"<{opening}>{''.join(children)}</{name}>" if children else f"<{opening}/>"


def label(text: object, centre: complex, size: float, fill: str, **attributes: Value) -> str:
    """Return text centred on a point. Renderers differ on dominant-baseline, so it is not used."""
    x, y = centre.real, centre.imag + 0.35 * size
    return element("text", str(text), x=x, y=y, font_size=size, fill=fill, **attributes)


def box(centre: complex, side: float, **attributes: Value) -> str:
    """Return a square centred on a point."""
    left, top = centre.real - side / 2, centre.imag - side / 2
    return element("rect", x=left, y=top, width=side, height=side, **attributes)


def polyline(*points: complex) -> str:
    """Return the path data of straight lines through some points."""
    return "M" + " ".join(pair(point) for point in points)


def pair(point: complex) -> str:
    """Return a point as `x,y`."""
    return f"{_spelt(point.real)},{_spelt(point.imag)}"


def _spelt(value: Value) -> str:
    return value if isinstance(value, str) else f"{round(value, 2):g}"
