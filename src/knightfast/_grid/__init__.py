"""Routes on a board of any size, or one without edges, for any leaper."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, SupportsIndex

from knightfast._errors import is_array, is_bool, refusal
from knightfast._grid.arguments import (
    KNIGHT,
    NO_EDGES,
    Point,
    Terrain,
    check_searchable,
    moves_of,
    no_blockers,
    pack_squares,
    parse_leap,
    parse_point,
    parse_size,
)
from knightfast._native import GridRoutes, grid_blockers, grid_tiles
from knightfast._squares import is_collection

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, DTypeLike, NDArray

MAX_MOVES = 1_000_000

_PointLike = Iterable[SupportsIndex]


class Grid:
    """A board of `width` by `height` squares or, without them, one with no edges.

    A square is `(x, y)`, counted from 0. `blocked` is a collection of squares, or a bool array
    indexed `[y, x]`. A move goes `leap[0]` squares one way and `leap[1]` the other, in any of the
    eight directions. A route may start on a blocked square, but never lands on one.
    """

    __slots__ = ("_blocked", "_leap", "_moves", "_size", "_tiles")

    def __init__(
        self,
        width: SupportsIndex | None = None,
        height: SupportsIndex | None = None,
        *,
        blocked: Iterable[Any] = (),
        leap: _PointLike = (1, 2),
    ) -> None:
        self._size = parse_size(width, height)
        self._leap = parse_leap(leap)
        self._moves = moves_of(self._leap)
        if self._leap != KNIGHT:
            check_searchable(self._size, "a leap other than (1, 2)")
        if is_array(blocked) or _may_be_a_map(blocked, self._size):
            from knightfast._grid.arrays import pack_array

            packed = pack_array(blocked, self._size)
        else:
            packed = pack_squares(blocked, self._size)
        self._block(packed)

    def _block(self, packed: object) -> None:
        self._blocked = packed is not None
        needs_search = self._blocked or self._leap != KNIGHT
        self._tiles = grid_tiles(self._size, packed) if needs_search else None

    def __reduce__(self) -> tuple[Callable[..., "Grid"], tuple[object, ...]]:
        packed = None
        if self._blocked and self._tiles:
            packed = no_blockers(self._size)
            grid_blockers(self._size, self._tiles, packed)
        width, height = (side or None for side in self._size)
        return _restore, (width, height, self._leap, packed)

    def __repr__(self) -> str:
        arguments = [] if self._size == NO_EDGES else [*map(str, self._size)]
        arguments += ["blocked=..."] * self._blocked
        arguments += [f"leap={self._leap}"] * (self._leap != KNIGHT)
        return f"Grid({', '.join(arguments)})"

    def distance(self, start: _PointLike, end: _PointLike) -> int | None:
        """Return the fewest moves from `start` to `end`, or None if there is no route."""
        *_, moves = self._route(start, end)
        return moves if moves >= 0 else None

    def path(self, start: _PointLike, end: _PointLike) -> list[Point] | None:
        """Return one shortest path, both ends included, or None; always the same one."""
        routes, last, moves = self._route(start, end)
        if moves > MAX_MOVES:
            advice = "distance() has no such limit"
            raise ValueError(refusal("a path", f"at most {MAX_MOVES:,} moves long", moves, advice))
        return routes.path(last, moves) if moves >= 0 else None

    def count_paths(self, start: _PointLike, end: _PointLike) -> int:
        """Return the exact number of shortest paths."""
        check_searchable(self._size, "count_paths")
        routes, (x, y), distance = self._route(start, end)
        ways = {y * self._size[0] + x: 1} if distance >= 0 else {}
        for moves in reversed(range(distance)):
            ways = routes.step_back(ways, moves)
        return sum(ways.values())

    def distance_map(
        self,
        start: _PointLike,
        *,
        out: "NDArray[Any] | None" = None,
        dtype: "DTypeLike | None" = None,
    ) -> "NDArray[Any]":
        """Return every square's distance from `start`, indexed `[y, x]`.

        They are float64, with NaN for no route; or, as int32 or int64, -1.
        """
        from knightfast._grid.arrays import distance_map

        check_searchable(self._size, "distance_map")
        first = parse_point(start, "start", self._size)
        terrain = self._size, self._moves, self._tiles or grid_tiles(self._size, None)
        return distance_map(first, terrain, out, dtype)

    def distances(
        self,
        starts: "ArrayLike",
        ends: "ArrayLike",
        *,
        out: "NDArray[Any] | None" = None,
        dtype: "DTypeLike | None" = None,
    ) -> "NDArray[Any]":
        """Return the distances between rows of squares, which broadcast; as `distance_map` does."""
        from knightfast._grid.arrays import distances

        return distances(starts, ends, self._terrain(), out, dtype)

    def _route(self, start: object, end: object) -> tuple[GridRoutes, Point, int]:
        first, last = parse_point(start, "start", self._size), parse_point(end, "end", self._size)
        routes = GridRoutes(*self._terrain(), first)
        return routes, last, routes.distance(last)

    def _terrain(self) -> Terrain:
        # On a single line the knight has no move, and a search would take the most memory.
        is_stuck = 1 in self._size and self._leap == KNIGHT
        return self._size, self._moves, None if is_stuck else self._tiles


def _restore(width: int | None, height: int | None, leap: Point, packed: bytearray | None) -> Grid:
    """Pickles name this function, so it stays here. `packed` is laid out as by `no_blockers`."""
    grid = Grid(width, height, leap=leap)
    if packed is not None:
        if len(packed) != len(no_blockers(grid._size)):
            raise ValueError("this pickle of a Grid is damaged: its blockers do not fit its size")
        grid._block(packed)
    return grid


def _may_be_a_map(value: Any, size: Point) -> bool:
    """Tell rows of bools, and as many lists as a board two wide has rows."""
    first: Any = value[0] if isinstance(value, list | tuple) and value else None
    if isinstance(first, list) and size == (2, len(value)):
        return True
    return is_collection(first) and {*map(is_bool, first)} == {True}
