"""`draw`, and the diagram that it returns."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, SupportsFloat

from knightfast._diagram.arguments import parse_distances, parse_heat, parse_pieces, parse_walk
from knightfast._diagram.scene import Scene
from knightfast._diagram.svg import to_svg
from knightfast._errors import parse_flag
from knightfast._position.options import HasFen
from knightfast._position.position import Position, board_fen
from knightfast._squares import Mask, MaskLike, SquareLike, parse_blocked, parse_ends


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
        heat={} if heat is None else parse_heat(heat),
    )
    return Diagram(scene)
