"""The searches of `knightfast.core`, callable inside Numba's @njit, cached or not.

Arguments are integers of any type; a signed mask is a bit pattern. A square outside 0..63 raises
ValueError, a float or a bool fails to compile, a mask comes back as uint64, and unreachable is -1.
"""

import inspect
from collections.abc import Callable, Iterable
from functools import wraps
from typing import TYPE_CHECKING, Any

import numpy as np

import knightfast.core as core
from knightfast._errors import needs_extra

with needs_extra("numba", "knightfast.numba"):
    from llvmlite.binding import add_symbol
    from numba import types
    from numba.core.errors import TypingError
    from numba.extending import overload, register_jitable


def _square_check(argument: str) -> Any:
    """Return the function that checks one argument, before it is narrowed to a C int."""
    message = f"{argument} must be a square from 0 to 63, got"

    def check(square: int) -> Any:
        if not 0 <= square < 64:
            raise ValueError(message, square)
        return np.intc(square)

    check.__qualname__ = f"_{argument}"  # Numba names the compiled code after this
    return register_jitable(check)


def _limit(within: int) -> Any:
    """No route has 64 moves, so a larger limit is none."""
    return np.intc(within) if 0 <= within < 64 else np.intc(-1)


# By an argument's name: its type in C, and the function that converts it.
_ARGUMENTS = {
    **{name: (types.intc, _square_check(name)) for name in ("square", "start", "end")},
    **dict.fromkeys(("mask", "starts", "ends", "blocked"), (types.uint64, np.uint64)),
    "within": (types.intc, register_jitable(_limit)),
}


def _offered(name: str, result: Any) -> Callable[..., int]:
    """Return `core`'s function, with keywords. Numba compiles it to a call of the header's."""
    parameters = inspect.signature(getattr(core, name)).parameters

    def calling(callee: Any, arguments: Iterable[str]) -> Any:
        """Numba needs each parameter spelt out, so the function is made from text."""
        scope = {f"as_{each}": convert for each, (_, convert) in _ARGUMENTS.items()}
        scope |= {"__name__": __name__, "callee": callee}
        header = ", ".join(map(str, parameters.values()))
        exec(f"def {name}({header}): return callee({', '.join(arguments)})", scope)
        return scope[name]

    # By name, not by address: Numba refuses to cache code that holds a pointer. Users' caches
    # hold these names and signatures, so neither may ever change.
    symbol, signature = f"knightfast_kf_{name}", result(*(_ARGUMENTS[p][0] for p in parameters))
    add_symbol(symbol, core._ADDRESSES[f"kf_{name}"])
    linked = types.ExternalFunction(symbol, signature)
    compiled = calling(linked, (f"as_{each}({each})" for each in parameters))
    interpreted: Callable[..., int] = calling(getattr(core, name), parameters)
    interpreted.__doc__ = getattr(core, name).__doc__

    @wraps(compiled)
    def for_types(*arguments: Any, **keywords: Any) -> Any:
        for argument, kind in [*zip(parameters, arguments, strict=False), *keywords.items()]:
            if not isinstance(kind, types.Integer | types.Omitted | int):
                raise TypingError(
                    f"{argument} must be an integer, got {kind}; Numba makes a float of arithmetic "
                    "that mixes uint64 with int64, so keep masks in numpy.uint64"
                )
        return compiled

    overload(interpreted)(for_types)
    return interpreted


attacks = _offered("attacks", types.uint64)
expand = _offered("expand", types.uint64)
empty_distance = _offered("empty_distance", types.intc)
distance = _offered("distance", types.intc)
mask_distance = _offered("mask_distance", types.intc)
distance_within = _offered("distance_within", types.intc)
mask_distance_within = _offered("mask_distance_within", types.intc)
reachable = _offered("reachable", types.uint64)
next_squares = _offered("next_squares", types.uint64)
count_paths = _offered("count_paths", types.int64)

if not TYPE_CHECKING:  # which cannot follow this, and exports the ten anyway
    __all__ = [name for name in core.__all__ if name != "levels"]
