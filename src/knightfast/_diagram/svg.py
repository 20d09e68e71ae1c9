"""A scene as an SVG picture.

There are no ids and no style sheet, since either would leak into the other pictures on a page.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import ceil

from knightfast._diagram import shapes
from knightfast._diagram.scene import Scene
from knightfast._diagram.shapes import box, element, label
from knightfast._squares import NAMES, is_light

SQUARE = 60
MARGIN = 24
WIDTH = 8 * SQUARE + 2 * MARGIN

_DISC = 34  # any wider and it would touch the arrows that pass by
_CORNER = 18  # how far a number moves along each axis to make way for a piece or a disc
_LIST_COLUMNS, _LIST_LINE = 10, 18
_SCALE = 36  # the height that a scale of heat adds
_OPENING = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" '
    'role="img" font-family="Helvetica, Arial, sans-serif" font-weight="bold" '
    'text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">'
)

_Centres = Mapping[int, complex]
_Shades = Mapping[int, tuple[str, str]]  # a square's colour, and that of its number


def to_svg(scene: Scene) -> str:
    """Return the picture as an SVG document."""
    title = "Heat map" if scene.heat else "Knight distances" if scene.distances else "Chess board"
    if scene.walk:
        title = "Knight route: " + " ".join(NAMES[square] for square in scene.walk)
    centres = {
        square: complex(MARGIN + SQUARE * (x + 0.5), MARGIN + SQUARE * (y + 0.5))
        for y, row in enumerate(scene.rows())
        for x, square in enumerate(row)
    }
    values = scene.heat or scene.distances
    low, high = min(scene.heat.values(), default=0), max(values.values(), default=0)
    # Under a route or pieces the heat map keeps to its paler half, so that they stand out.
    darkest = 0.5 if scene.walk or scene.pieces else 1
    span = (high / 2 - low / 2) or 1  # in halves, which cannot overflow
    shades = {at: shapes.heat((n / 2 - low / 2) / span * darkest) for at, n in values.items()}
    scene = scene._replace(pieces=scene.pieces or dict.fromkeys(scene.starts(), "N"))
    # A square has room for two numbers at most, so a walk that comes back is also listed.
    listed = scene.walk[1:] if len(set(scene.walk)) < len(scene.walk) else []
    height = WIDTH + (ceil(len(listed) / _LIST_COLUMNS) + 1) * _LIST_LINE if listed else WIDTH
    height += _SCALE if scene.heat else 0
    layers = [
        element("title", title),
        element("rect", width=WIDTH, height=height, rx=10, fill=shapes.FRAME),
        *_board(scene, centres),
        *_contents(scene, centres, shades),
        *_arrows(scene, centres),
        *_numbers(scene, centres, shades),
        *_move_list(listed),
        *(_scale(low, high, darkest, height - _SCALE * 0.6) if scene.heat else []),
    ]
    return "\n".join([_OPENING.format(WIDTH, height), *layers, "</svg>"])


def _board(scene: Scene, centres: _Centres) -> Iterator[str]:
    # One light sheet under the dark squares, so that no seams show at any scale.
    yield box(WIDTH / 2 * (1 + 1j), 8 * SQUARE, fill=shapes.LIGHT)
    yield from (box(centres[at], SQUARE, fill=shapes.DARK) for at in centres if not is_light(at))
    rows, outwards = scene.rows(), (SQUARE + MARGIN) / 2
    for square in rows[-1]:
        yield label(NAMES[square][0], centres[square] + outwards * 1j, 13, shapes.FAINT)
    for square, *_ in rows:
        yield label(NAMES[square][1], centres[square] - outwards, 13, shapes.FAINT)


def _contents(scene: Scene, centres: _Centres, shades: _Shades) -> Iterator[str]:
    """Yield what covers whole squares: heat, the marks of starts and ends, hatching and pieces."""
    for square, (fill, _) in shades.items():
        yield box(centres[square], SQUARE, fill=fill, stroke=shapes.LIGHT)
    side = SQUARE - 5
    for squares, radius, colour, tint in (
        (scene.starts(), 6, shapes.START, shapes.START_TINT),
        (scene.ends(), side / 2, shapes.END, shapes.END_TINT),
    ):
        for square in sorted(squares):
            yield box(centres[square], side, rx=radius, fill=tint, stroke=colour, stroke_width=3)
    for square in sorted(scene.shaded()):
        if square not in shades:
            yield box(centres[square], SQUARE, fill=shapes.BLOCKED, fill_opacity=0.38)
        yield shapes.hatching(centres[square], SQUARE)
    for square, letter in sorted(scene.pieces.items()):
        yield shapes.piece(letter, centres[square], SQUARE - 2)


def _arrows(scene: Scene, centres: _Centres) -> Iterator[str]:
    moves = set(pairwise(scene.walk))
    width = 4 if len(moves) <= 12 else 3 if len(moves) <= 40 else 2
    full = scene.pieces.keys() | scene.starts() | scene.ends()
    clearance = [SQUARE / 2 - 2 if square in full else _DISC / 2 + 2 for square in range(64)]
    for here, there in sorted(moves):
        both_ways = (there, here) in moves
        if here < there or not both_ways:
            tail, tip = centres[here], centres[there]
            ahead = (tip - tail) / abs(tip - tail)
            tail, tip = tail + ahead * clearance[here], tip - ahead * clearance[there]
            yield shapes.arrow(tail, tip, width, both_ways=both_ways)


def _numbers(scene: Scene, centres: _Centres, shades: _Shades) -> Iterator[str]:
    """Yield the distances or the heat, and then the steps of the walk."""
    steps, marked = scene.steps(), scene.starts() | scene.ends()
    numbers = scene.numbers()
    widest = max(map(len, numbers.values()), default=1)
    for square, text in numbers.items():
        moves = scene.distances.get(square)
        if steps.get(square, [])[:1] == [moves] or (square in scene.pieces and moves == 0):
            continue  # the step's number, or the knight itself, says so already
        ink = shapes.INK if square in marked else shades[square][1]
        if square in steps or square in scene.pieces:
            corner = centres[square] - (_CORNER + 2) * (1 + 1j) + 3 * max(len(text) - 2, 0)
            if len(text) > 2:  # it reaches over the piece
                yield label(text, corner, 11, shapes.PAPER, stroke=shapes.PAPER, stroke_width=3)
            yield label(text, corner, 11 if len(text) > 2 else 14, ink)
        else:
            yield label(text, centres[square], min(17 if steps else 24, 85 / widest), ink)
    colours = dict.fromkeys(scene.starts(), shapes.START) | dict.fromkeys(scene.ends(), shapes.END)
    for square, landings in steps.items():
        centre, colour = centres[square], colours.get(square, shapes.ROUTE)
        if square not in scene.pieces:
            yield shapes.disc(landings, centre, _DISC, colour)
        elif landings := [step for step in landings if step]:
            yield shapes.disc(landings, centre + _CORNER * (1 - 1j), 24, colour)


def _move_list(squares: Sequence[int]) -> Iterator[str]:
    column = 8 * SQUARE / _LIST_COLUMNS
    for index, square in enumerate(squares):
        y, x = divmod(index, _LIST_COLUMNS)
        at = complex(MARGIN + column * (x + 0.5), WIDTH + _LIST_LINE * (y + 0.6))
        yield label(index + 1, at + 2, 11, shapes.FAINT, text_anchor="end", font_weight=400)
        yield label(NAMES[square], at + 5, 13, shapes.PAPER, text_anchor="start")


def _scale(low: float, high: float, darkest: float, y: float) -> Iterator[str]:
    for step in range(16):
        fill, _ = shapes.heat(step / 15 * darkest if high > low else 0)
        yield box(complex(WIDTH / 2 + 16 * (step - 7.5), y), 16.5, fill=fill)
    for value, x, anchor in ((low, -138, "end"), (high, 138, "start")):
        yield label(f"{value:,.7g}", x + WIDTH / 2 + y * 1j, 14, shapes.PAPER, text_anchor=anchor)
