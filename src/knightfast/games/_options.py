"""The arguments that `read` and `replay` share, and the compiled readers that follow from them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, TypeAlias

from knightfast._errors import as_integer, parse_choice, refusal
from knightfast._native import MAX_PLIES, GameReader
from knightfast._workers import parse_workers

At: TypeAlias = int | range | Literal["last"] | None
Errors: TypeAlias = Literal["raise", "coerce"]


class Options:
    """Which positions are kept, what an invalid game does, and how many threads work."""

    def __init__(self, at: object, errors: object, workers: object) -> None:
        self._plies = _parse_at(at)
        self.raises = parse_choice(errors, "errors", ("raise", "coerce")) == "raise"
        self.workers = parse_workers(workers)
        self._idle: list[GameReader] = []

    @contextmanager
    def reader(self) -> Iterator[GameReader]:
        """Lend a reader that no other thread is using."""
        try:
            reader = self._idle.pop()
        except IndexError:
            reader = GameReader(*self._plies, self.raises)
        yield reader
        self._idle.append(reader)


def _parse_at(at: object) -> tuple[int, int, int]:
    """Return a kf_plies: the first ply, the last, and the step between them."""
    if at is None:
        return 0, MAX_PLIES, 1
    if isinstance(at, str) and at == "last":
        return -1, -1, 0
    ply = as_integer(at)
    plies = at if ply is None else range(ply, ply + 1)
    if not isinstance(plies, range) or (plies and min(plies[0], plies[-1]) < 0):
        error = ValueError if isinstance(plies, range | str) else TypeError
        raise error(refusal("at", "a ply from 0 up, a range of them, or 'last'", at))
    plies = plies if plies.step > 0 else plies[::-1]
    plies = range(plies.start, min(plies.stop, MAX_PLIES + 1), plies.step)
    return (plies[0], plies[-1], min(plies.step, MAX_PLIES + 1)) if plies else (-1, -1, 1)
