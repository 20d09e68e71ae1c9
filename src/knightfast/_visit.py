"""Walks with several stops."""

from collections.abc import Iterable, Set
from typing import Any

import knightfast._squares as squares
from knightfast._errors import parse_flag, refusal
from knightfast._facade import path
from knightfast._native import MAX_STOPS, best_order
from knightfast._squares import NAMES, Mask, MaskLike, SquareLike
from knightfast.core import distance


def walk_or_gap(
    start: object, stops: object, blocked: object, any_order: object
) -> tuple[list[str] | None, tuple[str, str] | None]:
    """Return the walk, or else the ends of the first leg that has no route."""
    first, order = squares.parse_square(start, "start"), squares.parse_sequence(stops, "stops")
    closed = Mask(squares.parse_blocked(blocked) & ~(1 << first))
    if parse_flag(any_order, "any_order"):
        order = _in_best_order(first, sorted(set(order)), closed)
    elif len(order) > 1 and (isinstance(stops, Set) or squares.is_bitboard(stops)):
        advice = "a set has no order, so pass a list, or any_order=True"
        raise TypeError(refusal("stops", "a sequence of squares", stops, advice))
    walk = [NAMES[first]]
    for stop in order:
        if not (leg := path(walk[-1], NAMES[stop], blocked=closed)):
            return None, (walk[-1], NAMES[stop])
        walk += leg[1:]
    return walk, None


def _in_best_order(start: int, stops: list[int], blocked: int) -> list[int]:
    if len(stops) > MAX_STOPS:
        rule = f"at most {MAX_STOPS} distinct squares when they may come in any order"
        raise ValueError(refusal("stops", rule, len(stops)))
    first, *later = ([distance(here, stop, blocked) for stop in stops] for here in (start, *stops))
    if -1 in first:
        return [stops[first.index(-1)]]  # no order helps, and this leg shows why
    return [stops[index] for index in best_order(first, later)]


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
    return walk_or_gap(start, stops, blocked, any_order)[0]
