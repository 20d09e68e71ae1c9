"""`core.distance` and `core.mask_distance`, callable inside Numba's @njit, cached or not.

Arguments are integers of any type; a signed mask is a bit pattern. A square outside 0..63 raises
ValueError, a float or a bool fails to compile, and unreachable is -1.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

import knightfast.core as core
from knightfast._errors import needs_extra

with needs_extra("numba", "knightfast.numba"):
    from llvmlite.binding import add_symbol
    from numba import types
    from numba.core.errors import TypingError
    from numba.extending import overload

__all__ = ["distance", "mask_distance"]


def distance(start: int, end: int, blocked: int = 0) -> int:
    """Return the fewest moves between two squares, or -1."""
    return core.distance(start, end, blocked)


def mask_distance(starts: int, ends: int, blocked: int = 0) -> int:
    """Return the fewest moves from any square of one mask to any of another, or -1."""
    return core.mask_distance(starts, ends, blocked)


def _linked(name: str, *argument_types: Any) -> Any:
    # By name, not by address: Numba refuses to cache code that holds a pointer.
    add_symbol(f"knightfast_{name}", core._ADDRESSES[name])
    return types.ExternalFunction(f"knightfast_{name}", types.intc(*argument_types))


_kf_distance = _linked("kf_distance", types.intc, types.intc, types.uint64)
_kf_mask_distance = _linked("kf_mask_distance", types.uint64, types.uint64, types.uint64)


def _require_integers(**argument_types: Any) -> None:
    for argument, kind in argument_types.items():
        if not isinstance(kind, types.Integer | types.Omitted | int):
            raise TypingError(
                f"{argument} must be an integer, got {kind}; Numba makes a float of arithmetic "
                "that mixes uint64 with int64, so keep masks in numpy.uint64"
            )


def _compile_distance(start: Any, end: Any, blocked: Any = 0) -> Callable[..., Any]:
    _require_integers(start=start, end=end, blocked=blocked)

    def call(start: Any, end: Any, blocked: Any = 0) -> Any:
        if not 0 <= start < 64:
            raise ValueError("start must be a square from 0 to 63, got", start)
        if not 0 <= end < 64:
            raise ValueError("end must be a square from 0 to 63, got", end)
        return _kf_distance(np.intc(start), np.intc(end), np.uint64(blocked))

    return call


def _compile_mask_distance(starts: Any, ends: Any, blocked: Any = 0) -> Callable[..., Any]:
    _require_integers(starts=starts, ends=ends, blocked=blocked)

    def call(starts: Any, ends: Any, blocked: Any = 0) -> Any:
        return _kf_mask_distance(np.uint64(starts), np.uint64(ends), np.uint64(blocked))

    return call


overload(distance)(_compile_distance)
overload(mask_distance)(_compile_mask_distance)
