"""What a run is asked to do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

STANDARD_STREAM = "-"

Note: TypeAlias = Callable[[str], None]
"""Tells the user something that is not an answer."""


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of one run."""

    input: str
    output: str
    format: str | None
    columns: Mapping[str, str]  # role -> name, or number from 1
    ignored: Sequence[str]  # columns, named in the same way, that are only copied

    target: str | None
    blocked: int | None
    open_end: bool
    plies: int | None
    rules: Mapping[str, Any]
    rule_flags: Sequence[str]  # those given, to name if the file holds no positions

    at: range | Literal["last"] | None  # this and the next are for games
    keep: Sequence[str]

    within: int | None
    each_knight: bool
    path: bool
    count: bool
    strict: bool
    verbatim: bool
    workers: int
