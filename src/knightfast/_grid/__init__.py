"""Routes on a board of any size, or one without edges, for any leaper."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, SupportsIndex

from knightfast._errors import is_array, is_bool, refusal
from knightfast._grid import arguments
from knightfast._grid.arguments import KNIGHT, NO_EDGES, Point, check_searchable, parse_point
from knightfast._native import GridRoutes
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
        self._size = arguments.parse_size(width, height)
        self._leap = arguments.parse_leap(leap)
        legs = (self._leap, self._leap[::-1])
        moves = {(x, y) for a, b in legs for x in (-a, a) for y in (-b, b)}
        self._moves = tuple(sorted(moves, key=lambda move: move[::-1]))  # in square order
        if self._leap != KNIGHT:
            check_searchable(self._size, "a leap other than (1, 2)")
        if is_array(blocked) or _may_be_a_map(blocked, self._size):
            from knightfast._grid.arrays import pack_array

            packed = pack_array(blocked, self._size)
        else:
            packed = arguments.pack_squares(blocked, self._size)
        self._blocked = packed is not None
        # Without tiles, a formula takes the place of the search.
        needs_search = self._blocked or self._leap != KNIGHT
        self._tiles = _tiles_of(self._size, packed) if needs_search else None

    def __reduce__(self) -> tuple[Callable[..., "Grid"], tuple[object, ...]]:
        from knightfast._grid.arrays import blocked_in

        blocked = blocked_in(self._tiles, self._size) if self._tiles and self._blocked else ()
        sides = tuple(side or None for side in self._size)
        return partial(Grid, blocked=blocked, leap=self._leap), sides

    def __repr__(self) -> str:
        given = [] if self._size == NO_EDGES else [*map(str, self._size)]
        given += ["blocked=..."] * self._blocked
        given += [f"leap={self._leap}"] * (self._leap != KNIGHT)
        return f"Grid({', '.join(given)})"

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
        routes, last, moves = self._route(start, end)
        return routes.count_paths(last, moves) if moves >= 0 else 0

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
        from knightfast._grid.arrays import result_array

        check_searchable(self._size, "distance_map")
        first = parse_point(start, "start", self._size)
        routes = GridRoutes(self._size, self._moves, self._tiles or _tiles_of(self._size, None))
        found = result_array(self._size[::-1], out, dtype)
        found.fill(float("nan") if found.dtype == float else -1)
        routes.cover(first, found)
        return found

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

        return distances(self._routes(), self._size, starts, ends, out, dtype)

    def _route(self, start: object, end: object) -> tuple[GridRoutes, Point, int]:
        first, last = parse_point(start, "start", self._size), parse_point(end, "end", self._size)
        routes = self._routes()
        return routes, last, routes.distance(first, last)

    def _routes(self) -> GridRoutes:
        # On a single line the knight has no move, and a search would take the most memory.
        is_stuck = 1 in self._size and self._leap == KNIGHT
        return GridRoutes(self._size, self._moves, None if is_stuck else self._tiles)


def _tiles_of(size: Point, packed: bytes | None) -> bytes:
    return GridRoutes(size).open_tiles(packed or arguments.no_blockers(size))


def _may_be_a_map(value: Any, size: Point) -> bool:
    """Tell rows of bools, and as many lists as a board two wide has rows."""
    first: Any = value[0] if isinstance(value, list | tuple) and value else None
    if isinstance(first, list) and size == (2, len(value)):
        return True
    return is_collection(first) and {*map(is_bool, first)} == {True}
