"""Cuts a result's shape into slabs: boxes of bounded size that are contiguous in C order."""

from math import prod

from knightfast.batch._columns import Index


class Slabs:
    """The slabs of a shape with at least one axis, numbered in C order."""

    def __init__(self, shape: tuple[int, ...], most_rows: int) -> None:
        # The axes after the cut are taken whole, and those before it one place at a time.
        cut = 0
        while prod(shape[cut + 1 :]) > most_rows:
            cut += 1
        self._outer, self._length, self._inner = shape[:cut], shape[cut], shape[cut + 1 :]
        self._step = most_rows // (prod(self._inner) or 1)
        self._steps = -(-self._length // self._step)
        self.count = 0 if 0 in shape else prod(self._outer) * self._steps

    def at(self, number: int) -> tuple[Index, tuple[int, ...]]:
        """Return one slab, and its shape."""
        number, step = divmod(number, self._steps)
        first = step * self._step
        last = min(first + self._step, self._length)
        slab: Index = (slice(first, last),)
        for length in self._inner:
            slab = (*slab, slice(0, length))
        for length in reversed(self._outer):
            number, place = divmod(number, length)
            slab = (slice(place, place + 1), *slab)
        return slab, (1,) * len(self._outer) + (last - first, *self._inner)
