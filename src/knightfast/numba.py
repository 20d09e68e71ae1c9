"""The searches of `knightfast.core`, callable inside Numba's @njit, cached or not.

Arguments are integers of any type; a signed mask is a bit pattern. A square outside 0..63 raises
ValueError, a float or a bool fails to compile, a mask comes back as uint64, and unreachable is -1.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

import knightfast.core as core
from knightfast._errors import needs_extra

with needs_extra("numba", "knightfast.numba"):
    from llvmlite.binding import add_symbol
    from numba import types
    from numba.core.errors import TypingError
    from numba.extending import overload, register_jitable

__all__ = [
    "attacks",
    "count_paths",
    "distance",
    "distance_within",
    "empty_distance",
    "expand",
    "mask_distance",
    "mask_distance_within",
    "next_squares",
    "reachable",
]

_Function = TypeVar("_Function", bound=Callable[..., int])
_INT, _MASK = types.intc, types.uint64


def _linked(name: str, signature: Any) -> Callable[..., int]:
    # By name, not by address: Numba refuses to cache code that holds a pointer. Users' caches
    # hold these names and signatures, so neither may ever change.
    add_symbol(f"knightfast_{name}", core._ADDRESSES[name])
    return cast(Callable[..., int], types.ExternalFunction(f"knightfast_{name}", signature))


_kf_attacks = _linked("kf_attacks", _MASK(_INT))
_kf_expand = _linked("kf_expand", _MASK(_MASK))
_kf_empty_distance = _linked("kf_empty_distance", _INT(_INT, _INT))
_kf_distance = _linked("kf_distance", _INT(_INT, _INT, _MASK))
_kf_mask_distance = _linked("kf_mask_distance", _INT(_MASK, _MASK, _MASK))
_kf_distance_within = _linked("kf_distance_within", _INT(_INT, _INT, _MASK, _INT))
_kf_mask_distance_within = _linked("kf_mask_distance_within", _INT(_MASK, _MASK, _MASK, _INT))
_kf_reachable = _linked("kf_reachable", _MASK(_MASK, _MASK, _INT))
_kf_next_squares = _linked("kf_next_squares", _MASK(_INT, _MASK, _MASK))
_kf_count_paths = _linked("kf_count_paths", types.int64(_INT, _INT, _MASK))


def _square_check(argument: str) -> Any:
    """Return the function that checks one argument, before it is narrowed to a C int."""
    message = f"{argument} must be a square from 0 to 63, got"

    def check(square: int) -> Any:
        if not 0 <= square < 64:
            raise ValueError(message, square)
        return np.intc(square)

    check.__qualname__ = f"_{argument}"  # Numba names the compiled code after this
    return register_jitable(check)


_square, _start, _end = map(_square_check, ("square", "start", "end"))


@register_jitable  # type: ignore[untyped-decorator]
def _limit(within: int) -> Any:
    """No route has 64 moves, so a larger limit is none."""
    return np.intc(within) if 0 <= within < 64 else np.intc(-1)


def _offered(compiled: _Function) -> _Function:
    """Make a function the body that Numba compiles; the interpreter calls `core` in its place."""
    signature = inspect.signature(compiled)
    interpreted = getattr(core, compiled.__name__)

    @wraps(compiled)
    def function(*arguments: Any, **keywords: Any) -> Any:
        if keywords:
            bound = signature.bind(*arguments, **keywords)
            bound.apply_defaults()
            arguments = bound.args
        return interpreted(*arguments)

    @wraps(compiled)
    def for_types(*arguments: Any, **keywords: Any) -> _Function:
        for argument, kind in signature.bind(*arguments, **keywords).arguments.items():
            if not isinstance(kind, types.Integer | types.Omitted | int):
                raise TypingError(
                    f"{argument} must be an integer, got {kind}; Numba makes a float of arithmetic "
                    "that mixes uint64 with int64, so keep masks in numpy.uint64"
                )
        return compiled

    overload(function)(for_types)
    return cast(_Function, function)


@_offered
def attacks(square: int) -> int:
    """Return the mask of the squares that a knight on a square attacks."""
    return _kf_attacks(_square(square))


@_offered
def expand(mask: int) -> int:
    """Return the mask of the squares that the knights of a mask attack."""
    return _kf_expand(np.uint64(mask))


@_offered
def empty_distance(start: int, end: int) -> int:
    """Return the fewest moves between two squares of an empty board."""
    return _kf_empty_distance(_start(start), _end(end))


@_offered
def distance(start: int, end: int, blocked: int = 0) -> int:
    """Return the fewest moves between two squares, or -1."""
    return _kf_distance(_start(start), _end(end), np.uint64(blocked))


@_offered
def mask_distance(starts: int, ends: int, blocked: int = 0) -> int:
    """Return the fewest moves from any square of one mask to any of another, or -1."""
    return _kf_mask_distance(np.uint64(starts), np.uint64(ends), np.uint64(blocked))


@_offered
def distance_within(start: int, end: int, blocked: int, within: int) -> int:
    """Return `distance`, but -1 past `within` moves; a negative `within` is no limit."""
    return _kf_distance_within(_start(start), _end(end), np.uint64(blocked), _limit(within))


@_offered
def mask_distance_within(starts: int, ends: int, blocked: int, within: int) -> int:
    """Return `mask_distance`, but -1 past `within` moves; a negative `within` is no limit."""
    return _kf_mask_distance_within(
        np.uint64(starts), np.uint64(ends), np.uint64(blocked), _limit(within)
    )


@_offered
def reachable(starts: int, blocked: int = 0, within: int = -1) -> int:
    """Return the mask of the squares at most `within` moves from a mask, which it includes."""
    return _kf_reachable(np.uint64(starts), np.uint64(blocked), _limit(within))


@_offered
def next_squares(start: int, ends: int, blocked: int = 0) -> int:
    """Return the mask of the second squares of the shortest paths from a square to a mask."""
    return _kf_next_squares(_start(start), np.uint64(ends), np.uint64(blocked))


@_offered
def count_paths(start: int, end: int, blocked: int = 0) -> int:
    """Return the number of shortest paths between two squares."""
    return _kf_count_paths(_start(start), _end(end), np.uint64(blocked))
