"""Chooses games by their tags, with `filters` as `pandas.read_parquet` takes them."""

import datetime
import math
import operator
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, reduce
from itertools import islice
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from knightfast._errors import parse_choice, refusal, shown
from knightfast.games._tags import DERIVED, Column, Tags

Condition: TypeAlias = tuple[str, str, Any]
Filters: TypeAlias = Sequence[Condition] | Sequence[Sequence[Condition]] | None

_Test: TypeAlias = Callable[[Column], NDArray[Any]]
_COMPARISONS = {
    **{"==": operator.eq, "=": operator.eq, "!=": operator.ne},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
}
_NAMES_SHOWN = 40


class TagsMet:
    """Notes which of some tags no game has had, and what the games had instead."""

    def __init__(self, wanted: Collection[str]) -> None:
        self._missing = list(dict.fromkeys(wanted))
        self._met: dict[str, None] | None = None  # until there are any games

    def add(self, tags: Tags) -> None:
        if self._missing:
            names = tags.names()
            self._met = dict.fromkeys([*(self._met or ()), *names[:_NAMES_SHOWN]])
            had = {name.lower() for name in names}
            had |= {name for name, (tag, _) in DERIVED.items() if tag.lower() in had}
            self._missing = [name for name in self._missing if name.lower() not in had]

    def complaint(self) -> str | None:
        """Return what to say if a tag is still missing."""
        if not self._missing or self._met is None:
            return None
        known = ", ".join(islice(self._met, _NAMES_SHOWN)) or "none"
        return f"no game has {' or '.join(map(shown, self._missing))}; the tags are {known}"


class Filter:
    """Groups of conditions. A game matches if all the conditions of any one group hold."""

    def __init__(self, filters: Any) -> None:
        is_flat = _is_sequence(filters) and filters and _is_condition(filters[0])
        groups = [filters] if is_flat else filters
        if not _is_sequence(groups) or not all(_is_sequence(group) and group for group in groups):
            example = "a list such as [('WhiteElo', '>=', 2000)], or a list of such lists"
            raise TypeError(refusal("filters", example, filters))
        self._groups = [[_parse(condition) for condition in group] for group in groups]
        names = [name for group in self._groups for name, _ in group]
        self._met = TagsMet(names)
        names += [DERIVED[name.lower()][0] for name in names if name.lower() in DERIVED]
        self.names = list(dict.fromkeys(name.lower().encode() for name in names if name.isascii()))
        self._has_matched = False

    def matches(self, tags: Tags) -> NDArray[np.intp]:
        """Return the places of the games that match."""
        held = ([test(tags[name]) for name, test in group] for group in self._groups)
        (chosen,) = reduce(operator.or_, (reduce(operator.and_, h) for h in held)).nonzero()
        if len(chosen):
            self._has_matched = True
        elif not self._has_matched:
            self._met.add(tags)
        return chosen

    def check_names(self) -> None:
        """Raise if nothing has matched for want of a tag, which is then probably misspelt."""
        if not self._has_matched and (complaint := self._met.complaint()):
            raise ValueError(complaint)


def _is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple)


def _is_condition(value: Any) -> bool:
    return _is_sequence(value) and len(value) == 3 and isinstance(value[0], str)


def _parse(condition: Any) -> tuple[str, _Test]:
    if not _is_condition(condition):
        raise TypeError(refusal("each filter", "(tag, operator, value)", condition))
    name, sign, value = condition
    parse_choice(sign, "a filter's operator", (*_COMPARISONS, "in", "not in"))
    if sign in _COMPARISONS:
        return name, _comparison(name, _COMPARISONS[sign], _checked(name, value))
    if isinstance(value, str | bytes) or not isinstance(value, Collection):
        raise TypeError(refusal(f"what follows {sign!r}", "a list or a set", value))
    members = {_checked(name, member) for member in value}
    numbers = [member for member in members if not isinstance(member, str)]
    is_among_texts = _of_text(name, members.__contains__)

    def test(tag: Column) -> Any:
        if not numbers:
            return is_among_texts(tag) == (sign == "in")
        found = tag.numbers()
        is_in = is_among_texts(tag) | np.isin(found, numbers)
        return is_in if sign == "in" else ~is_in & ~np.isnan(found)

    return name, test


def _of_text(name: str, test: Callable[[str], bool]) -> _Test:
    remembered = lru_cache(1 << 13)(lambda text: test(_comparable(name, text or "")))
    return lambda tag: tag.mapped(remembered, bool)


def _comparable(name: str, text: str) -> str:
    """PGN writes a date as 2025.05.01, and people as 2025-05-01. They may write Blitz, too."""
    if name.lower().endswith("date"):
        return text.replace("-", ".").replace("/", ".")
    return text.lower() if name.lower() == "speed" else text


def _checked(name: str, value: Any) -> str | float:
    if isinstance(value, str) or type(value) is datetime.date:
        return _comparable(name, str(value))
    if isinstance(value, bool) or not isinstance(value, Real) or math.isnan(value):
        raise TypeError(refusal(f"the value for {shown(name)}", "text or a number", value))
    return float(value)


def _comparison(name: str, compare: Callable[[Any, Any], Any], value: str | float) -> _Test:
    if isinstance(value, str):
        return _of_text(name, lambda text: compare(text, value))
    return lambda tag: compare(numbers := tag.numbers(), value) & ~np.isnan(numbers)
