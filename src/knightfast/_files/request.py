"""What a run is asked to do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

STANDARD_STREAM = "-"

Note: TypeAlias = Callable[[str], None]
"""Tells the user something that is not an answer."""


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of one run."""

    input: str
    output: str = STANDARD_STREAM
    format: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # role -> name, or number from 1

    target: str | None = None
    blocked: int | None = None
    open_end: bool = False
    plies: int | None = None
    rules: Mapping[str, Any] = field(default_factory=dict)
    rule_flags: Sequence[str] = ()  # those given, to name if the file holds no positions

    path: bool = False
    count: bool = False
    strict: bool = False
    verbatim: bool = False
    workers: int = -1
