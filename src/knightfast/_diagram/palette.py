"""The picture's colours. None of them is the only sign of anything."""

INK = "#1d2430"
PAPER = "#ffffff"
PIECE_BLACK = "#333b49"
FRAME = "#27303f"
FAINT = "#c3cbd8"
LIGHT = "#f4eddd"
DARK = "#d3c19f"
BLOCKED = "#4d5563"
ROUTE = "#1c56a0"
START, START_TINT = "#13795b", "#bfe0cc"
END, END_TINT = "#c2372b", "#f8d5cc"

# From near to far. Each is darker than the last, so the order survives in grey.
_HEAT = ((255, 247, 200), (252, 204, 120), (240, 140, 98), (186, 78, 96), (96, 42, 92))


def heat(fraction: float) -> tuple[str, str]:
    """Return the colour at a fraction of the way from near to far, and one for text on it."""
    place = fraction * (len(_HEAT) - 1)
    index = min(int(place), len(_HEAT) - 2)
    channels = zip(_HEAT[index], _HEAT[index + 1], strict=True)
    mixed = bytes(round(near + (far - near) * (place - index)) for near, far in channels)
    return "#" + mixed.hex(), INK if fraction < 0.68 else PAPER
