"""`draw`, and the diagram that it returns."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, SupportsFloat

from knightfast._diagram.arguments import parse_distances, parse_pieces, parse_walk
from knightfast._diagram.scene import Scene
from knightfast._diagram.svg import to_svg
from knightfast._errors import parse_flag
from knightfast._position.options import HasFen
from knightfast._position.position import Position
from knightfast._squares import MaskLike, SquareLike, names_of, parse_blocked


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
        walk, blocked, pieces, distances, flipped, *_ = self._scene
        rows = Scene([], 0).rows()
        letters = "/".join("".join(pieces.get(square, ".") for square in row) for row in rows)
        fen = re.sub(r"\.+", lambda gap: str(len(gap[0])), letters)
        redraw = partial(
            draw, blocked=names_of(blocked), position=fen, distances=distances, flipped=flipped
        )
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
) -> Diagram:
    """Return a board with a route's numbered steps, blocked squares, pieces and a heat map.

    `path` and `distances` take what `path`, `visit` and `distance_map` return, or one row of a
    batch. `position` is a Position, a FEN or an object with `.fen()`. `flipped` is Black's view.
    """
    scene = Scene(
        walk=parse_walk(path),
        blocked=parse_blocked(blocked),
        pieces=parse_pieces(position),
        distances=parse_distances(distances),
        flipped=parse_flag(flipped, "flipped"),
    )
    return Diagram(scene)
