"""SVG elements as text. Nothing that a user wrote comes here, so nothing is escaped."""

from typing import TypeAlias

Value: TypeAlias = str | float


def element(name: str, /, *children: str, **attributes: Value) -> str:
    """Return an element; an underscore in an attribute's name stands for a hyphen."""
    pairs = (f' {key.replace("_", "-")}="{_spelt(value)}"' for key, value in attributes.items())
    opening = name + "".join(pairs)
    return f"<{opening}>{''.join(children)}</{name}>" if children else f"<{opening}/>"


def label(text: object, centre: complex, size: float, fill: str) -> str:
    """Return text centred on a point. Renderers differ on dominant-baseline, so it is not used."""
    baseline = centre.imag + 0.35 * size
    return element("text", str(text), x=centre.real, y=baseline, font_size=size, fill=fill)


def box(centre: complex, width: float, height: float, **attributes: Value) -> str:
    """Return a rectangle centred on a point."""
    left, top = centre.real - width / 2, centre.imag - height / 2
    return element("rect", x=left, y=top, width=width, height=height, **attributes)


def polyline(*points: complex) -> str:
    """Return the path data of straight lines through some points."""
    return "M" + " ".join(pair(point) for point in points)


def pair(point: complex) -> str:
    """Return a point as `x,y`."""
    return f"{_spelt(point.real)},{_spelt(point.imag)}"


def _spelt(value: Value) -> str:
    return value if isinstance(value, str) else f"{round(value, 2):g}"
