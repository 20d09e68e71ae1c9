"""Walks with several stops."""

from collections.abc import Iterable, Set
from itertools import pairwise
from typing import Any

import knightfast.core as core
from knightfast._errors import parse_flag, refusal
from knightfast._native import MAX_STOPS, best_order
from knightfast._paths import first_path
from knightfast._squares import (
    NAMES,
    MaskLike,
    SquareLike,
    is_bitboard,
    parse_blocked,
    parse_sequence,
    parse_square,
)


class Itinerary:
    """A start, its stops in the order of their visits, and what is in the way."""

    def __init__(self, start: object, stops: object, blocked: object, any_order: object) -> None:
        self.start = parse_square(start, "start")
        self._stops = parse_sequence(stops, "stops")
        self._blocked = parse_blocked(blocked) & ~(1 << self.start)
        if parse_flag(any_order, "any_order"):
            self._stops = self._in_best_order(sorted(set(self._stops)))
        elif len(self._stops) > 1 and (isinstance(stops, Set) or is_bitboard(stops)):
            advice = "a set has no order, so pass a list, or any_order=True"
            raise TypeError(refusal("stops", "a sequence of squares", stops, advice))

    def _in_best_order(self, stops: list[int]) -> list[int]:
        if len(stops) > MAX_STOPS:
            rule = f"at most {MAX_STOPS} distinct squares when they may come in any order"
            raise ValueError(refusal("stops", rule, len(stops)))

        def legs_from(square: int) -> list[int]:
            return [core.distance(square, stop, self._blocked) for stop in stops]

        first_legs = legs_from(self.start)
        if -1 in first_legs:
            return [stops[first_legs.index(-1)]]  # no order helps, and this leg shows why
        order = best_order(first_legs, [legs_from(stop) for stop in stops])
        return [stops[index] for index in order]

    def impossible_leg(self) -> tuple[str, str] | None:
        """Return the ends of the first leg that has no route, if there is one."""
        for here, there in pairwise([self.start, *self._stops]):
            if core.distance(here, there, self._blocked) < 0:
                return NAMES[here], NAMES[there]
        return None

    def walk(self) -> list[str] | None:
        """Return the legs' paths joined together, or None if a leg has no route."""
        walk = [NAMES[self.start]]
        for here, there in pairwise([self.start, *self._stops]):
            leg = first_path(core._mask_route(1 << here, 1 << there, self._blocked))
            if leg is None:
                return None
            walk += leg[1:]
        return walk


def visit(
    start: SquareLike,
    stops: str | Iterable[Any],
    *,
    blocked: MaskLike | None = 0,
    any_order: bool = False,
) -> list[str] | None:
    """Return the whole of a shortest walk from `start` that lands on all `stops`, or None.

    The stops are taken in the order given or, with `any_order`, in the best one (up to 20
    distinct stops). The start counts as open for the whole walk.
    """
    return Itinerary(start, stops, blocked, any_order).walk()
