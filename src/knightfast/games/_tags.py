"""The tags of some games, as columns that are made when they are asked for."""

from __future__ import annotations  # or each new Tags would evaluate its functions' annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

import knightfast._native as native
from knightfast._inputs import Encoding

RATINGS = ("whiteelo", "blackelo")

_MOST_NAMES = 1000  # of a chunk that is stored, since each becomes a column
_NUMBER = re.compile(r"\s*[-+]?\d+(\.\d+)?\s*", re.ASCII)
_CLOCK = re.compile(r"(?:\d+/)?(\d{1,9}(?:\.\d+)?)(?:\+(\d{1,9}(?:\.\d+)?))?(?::.*)?", re.ASCII)
_SPEEDS = {30: "ultrabullet", 180: "bullet", 480: "blitz", 1500: "rapid", math.inf: "classical"}
_SCORES = {"1": "1-0 1F-0F +--", "0": "0-1 0F-1F --+", "0.5": "1/2-1/2 1/2"}
_PLAIN_RESULT = str.maketrans({"½": "1/2", " ": None} | dict.fromkeys(":\u2013\u2014\u2212", "-"))


class Texts:
    """Many texts in one buffer, as Arrow holds them. In a column, the first stands for None."""

    def __init__(self, offsets: NDArray[np.int64], data: bytes) -> None:
        self.offsets, self.data = offsets, data

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[str | None]:
        return iter([None, *native.split(self.offsets[1:], self.data)])


class Column(NamedTuple):
    """One tag: each game has the place of its text among `values`, whose first is None."""

    codes: NDArray[np.integer[Any]]
    values: Sequence[str | None] | Texts

    def mapped(self, function: Callable[[str | None], Any], dtype: Any) -> NDArray[Any]:
        """Return a function of each game's text."""
        return np.fromiter(map(function, self.values), dtype, len(self.values)).take(self.codes)

    def numbers(self) -> NDArray[np.float64]:
        """Return each game's number, or NaN."""
        values = self.values
        plain = (
            native.whole_numbers(values.offsets, values.data) if isinstance(values, Texts) else None
        )
        return self.mapped(as_number, np.float64) if plain is None else plain.take(self.codes)

    def otherwise(self, other: Column) -> Column:
        """Fill the gaps from another column."""
        codes = np.where(other.codes, other.codes + len(self.values), 0)
        return Column(np.where(self.codes, self.codes, codes), [*self.values, *other.values])


Pairs = tuple[list[str], NDArray[Any], NDArray[Any], Callable[[Any], Any]]
"""The names; each pair's game, and the place of its name; and what gives some pairs' values."""


class Tags:
    """`names` lists the tags that any game has; `load` takes a name in lower case."""

    def __init__(self, names: Callable[[], list[str]], load: Callable[[str], Column]) -> None:
        self.names, self.load = names, load

    def __getitem__(self, name: str) -> Column:
        """Return a tag, whose name may be in any case; or one of DERIVED."""
        written = self.load(name.lower())
        if name.lower() not in DERIVED:
            return written
        tag, derive = DERIVED[name.lower()]
        codes, values = self[tag]
        derived = Column(codes, [None if value is None else derive(value) for value in values])
        return derived.otherwise(written) if name in DERIVED else written.otherwise(derived)

    def written(self, count: int) -> tuple[list[str], Column]:
        """Return the tags that any of so many games has, with a row of codes for each."""
        names, values = self._distinct_names(), list[str | None]([None])
        rows = np.zeros((len(names), count), np.intp)
        for row, name in zip(rows, names, strict=True):
            codes, texts = self.load(name.lower())
            row[:] = np.where(codes, codes + len(values), 0)
            values.extend(texts)
        return names, Column(rows, values)

    def _distinct_names(self) -> list[str]:
        names = {name.lower(): name for name in reversed(self.names())}
        if len(names) > _MOST_NAMES:
            raise ValueError(f"some games have over {_MOST_NAMES:,} different tags, the limit")
        return list(reversed(names.values()))

    def of_some(self, games: NDArray[Any] | slice) -> Tags:
        """Return the tags of some of the games."""

        def load(name: str) -> Column:
            codes, values = self.load(name)
            return Column(codes[games], values)

        return Tags(self.names, load)


class PairedTags(Tags):
    """The tags of so many games, as pairs of a name and a value. Of two alike, the later counts."""

    def __init__(self, count: int, find: Callable[[], Pairs]) -> None:
        self._count, self._pairs = count, cache(find)

    @classmethod
    def of_pgn(cls, text: bytes, sizes: NDArray[np.int64], encoding: Encoding) -> Self:
        """Take each game's tags as they are written, which are so many bytes of the text."""

        def find() -> Pairs:
            names, table = native.find_tags(text, sizes.copy())
            texts = partial(native.tag_texts, text, encoding)
            return names, table[:, 0], table[:, 1], lambda some: Texts(*texts(table[some, 2:]))

        return cls(len(sizes), find)

    def names(self) -> list[str]:
        return self._pairs()[0]

    def load(self, name: str) -> Column:
        names, games, name_codes, values_of = self._pairs()
        (chosen,) = np.array([each.lower() == name for each in names], bool)[name_codes].nonzero()
        codes = np.zeros(self._count, np.intp)
        codes[games[chosen]] = np.arange(1, len(chosen) + 1)
        return Column(codes, values_of(chosen))

    def written(self, count: int) -> tuple[list[str], Column]:
        (spellings, games, name_codes, values_of), names = self._pairs(), self._distinct_names()
        row_of = {name.lower(): row for row, name in enumerate(names)}
        rows = np.array([row_of[name.lower()] for name in spellings], np.intp)
        codes = np.zeros((len(names), count), np.intp)
        codes[rows[name_codes], games] = np.arange(1, len(games) + 1)
        return names, Column(codes, values_of(slice(None)))


@lru_cache(1 << 13)
def as_number(text: str | None) -> float:
    """Return a tag's number, or NaN."""
    return float(text) if text and _NUMBER.fullmatch(text) else math.nan


@lru_cache(1 << 6)
def _score(result: str) -> str | None:
    result = result.translate(_PLAIN_RESULT)
    return next((score for score, results in _SCORES.items() if result in results.split()), None)


@lru_cache(1 << 10)
def _speed(control: str) -> str | None:
    """Lichess's rule, which reckons with a game of 40 moves."""
    if control == "-" or re.fullmatch(r"1/\d{5,}", control):  # chess.com: a move in so many seconds
        return "correspondence"
    if not (clock := _CLOCK.fullmatch(control)):
        return None
    seconds = float(clock[1]) + 40 * float(clock[2] or 0)
    return next(name for limit, name in _SPEEDS.items() if seconds < limit)


DERIVED = {"score": ("Result", _score), "speed": ("TimeControl", _speed)}
"""Names that stand wherever a tag may: the tag that each is made of, and how."""
