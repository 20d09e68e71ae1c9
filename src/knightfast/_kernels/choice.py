"""Which kernel answers."""

import os

from knightfast._errors import refusal
from knightfast._kernels.compiled import Kernel, supported

_SUPPORTED = {each.name: each for each in supported()}
_BEST = next(iter(_SUPPORTED))


def chosen() -> Kernel:
    """Return the kernel that KNIGHTFAST_KERNEL names just now, or else the best."""
    name = os.environ.get("KNIGHTFAST_KERNEL") or _BEST
    if name not in _SUPPORTED:
        rule = f"a kernel that this CPU runs ({', '.join(_SUPPORTED)})"
        raise ValueError(refusal("KNIGHTFAST_KERNEL", rule, name))
    return _SUPPORTED[name]


def kernel() -> str:
    """Return the name of the kernel in use."""
    return chosen().name


def kernels() -> list[str]:
    """Return the names of all the kernels that this CPU runs, best first."""
    return list(_SUPPORTED)
