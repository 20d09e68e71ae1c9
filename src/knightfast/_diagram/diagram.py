"""`draw`, how its arguments are read into a scene, and the diagram that it returns."""

from collections.abc import Callable, Iterable, Mapping, Set
from functools import partial
from itertools import pairwise
from typing import Any, SupportsFloat

import knightfast._squares as squares
from knightfast._diagram.scene import Scene
from knightfast._diagram.svg import to_svg
from knightfast._errors import as_integer, parse_count, parse_flag, refusal
from knightfast._native import NO_TARGET, parse_fen
from knightfast._paths import ATTACKS
from knightfast._position.options import HasFen
from knightfast._position.position import Position, board_fen, pieces_of
from knightfast._squares import NAMES, Mask, MaskLike, SquareLike, parse_blocked, parse_ends

_CODES = range(NO_TARGET, 0)  # what a batch gives in place of an answer
_DISTANCES_RULE = "a mapping of squares to moves, or one row of 64 numbers"


class Diagram:
    """A board made by `draw`: `str()` is the text, `.svg` the picture, and notebooks show it.

    Diagrams of the same picture are equal.
    """

    __slots__ = ("_scene",)

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    @property
    def svg(self) -> str:
        """The picture, as a whole SVG document."""
        return to_svg(self._scene)

    # Scenes that differ can look the same, as when a piece stands on a blocked square.
    def __eq__(self, other: object) -> bool:
        return self.svg == other.svg if isinstance(other, Diagram) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.svg)

    def __repr__(self) -> str:
        return self._scene.text()

    def __reduce__(self) -> tuple[Callable[..., "Diagram"], tuple[object]]:
        walk, blocked, pieces, distances, flipped, starts, ends, _, heat = self._scene
        masks: Any = {"blocked": Mask(blocked), "start": Mask(starts), "targets": Mask(ends)}
        numbers: dict[str, Any] = {"heat": heat} if heat else {"distances": distances}
        redraw = partial(draw, position=board_fen(pieces), flipped=flipped, **masks, **numbers)
        return redraw, (walk,)

    def _repr_svg_(self) -> str:
        return self.svg


def draw(
    path: str | Iterable[SquareLike] | None = None,
    *,
    blocked: MaskLike | None = 0,
    position: Position | str | HasFen | None = None,
    distances: Mapping[Any, SupportsFloat] | Iterable[SupportsFloat] | None = None,
    flipped: bool = False,
    start: MaskLike | None = None,
    targets: MaskLike | None = None,
    heat: Iterable[Any] | None = None,
) -> Diagram:
    """Return a board with a route's numbered steps, blocked squares, pieces and a heat map.

    `path` and `distances` take what `path`, `visit` and `distance_map` return, or one row of a
    batch. `position` is a Position, a FEN or an object with `.fen()`. `flipped` is Black's view.
    `start` and `targets` mark squares, to show a question without its answer. `heat` colours the
    squares by any 64 numbers (or 8 by 8), a1 first, or by a mapping of squares to numbers.
    """
    if heat is not None and distances is not None:
        raise ValueError("give one of distances and heat, since each colours the squares")
    scene = Scene(
        walk=parse_walk(path),
        blocked=parse_blocked(blocked),
        pieces=parse_pieces(position),
        distances=parse_distances(distances),
        flipped=parse_flag(flipped, "flipped"),
        other_starts=0 if start is None else parse_ends(start, "start"),
        other_ends=0 if targets is None else parse_ends(targets, "targets"),
        heat={} if heat is None else _parse_heat(heat),
    )
    return Diagram(scene)


def parse_walk(path: Any) -> list[int]:
    """Return the squares of a path, which are a knight's move apart; none if there is no route."""
    if path is not None and not isinstance(path, str):
        path = _row(path, "path", "one sequence of squares, in order")
        while path and str(path[-1]) in ("-1", ""):  # batch.path pads its rows, and so their names
            path.pop()
    if not path or (len(path) == 1 and as_integer(path[0]) in _CODES):
        return []
    walk = squares.parse_sequence(path, "path")
    for move, (here, there) in enumerate(pairwise(walk), 1):
        if not ATTACKS[here] >> there & 1:
            advice = f"that is move {move}, and visit() finds the squares between stops"
            leap = f"{NAMES[here]}-{NAMES[there]}"
            raise ValueError(refusal("path", "made of knight moves", leap, advice))
    return walk


def parse_distances(distances: Any) -> dict[int, int]:
    """Return the distance of each square that has one, in square order."""
    if distances is not None and not isinstance(distances, Mapping):
        row = _row(distances, "distances", _DISTANCES_RULE)
        if len(row) != 64:
            raise ValueError(refusal("distances", _DISTANCES_RULE, distances))
        distances = dict(enumerate(row))
    found = {}
    for key, moves in (distances or {}).items():
        square = squares.parse_square(key, "each key of distances")
        if squares.is_float(moves) and float(moves).is_integer():
            moves = int(moves)
        if not squares.is_null(moves) and as_integer(moves) not in _CODES:
            found[square] = parse_count(moves, argument := f"the distance of {NAMES[square]}")
            if found[square] >= 64:
                raise ValueError(refusal(argument, "less than 64", moves))
    return dict(sorted(found.items()))


def _parse_heat(heat: Any) -> dict[int, float]:
    """Return the number of each square that has one, in square order."""
    import numpy as np

    values, rule = heat, "64 numbers, 8 rows of 8, or a mapping of squares to numbers"
    if hasattr(heat, "keys") and getattr(heat, "ndim", 1) == 1:  # a pandas Series has its own order
        given = {squares.parse_square(key, "each key of heat"): n for key, n in heat.items()}
        values = [given.get(square) for square in range(64)]
    try:
        row: Any = np.ma.asarray(values, float).filled(np.nan)
    except (TypeError, ValueError, OverflowError):
        raise TypeError(refusal("heat", rule, heat)) from None
    if row.shape not in ((64,), (8, 8)) or np.isinf(row).any():
        raise ValueError(refusal("heat", rule + ", none infinite", heat))
    return {square: float(n) for square, n in enumerate(np.ravel(row)) if not np.isnan(n)}


def _row(value: Any, argument: str, rule: str) -> list[Any]:
    """Return the items of a collection that has an order and one axis."""
    has_no_order = isinstance(value, str | Set | Mapping) or squares.is_bitboard(value)
    if has_no_order or not squares.is_collection(value) or getattr(value, "ndim", 1) != 1:
        raise TypeError(refusal(argument, rule, value))
    return squares.items_of(value, argument)


def parse_pieces(position: Any) -> dict[int, str]:
    """Return the FEN letter of each piece of a Position, or of what one is made from."""
    if position is not None and not isinstance(position, Position):
        position = Position(parse_fen(position, "position"))
    return pieces_of(position) if position else {}
