"""What standard error is told when a run ends."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from numpy.typing import NDArray

from knightfast._errors import counted

_LINES_SHOWN = 5


class Doubt(Enum):
    """Something that was read in one way, but may have been meant in another."""

    NOT_UTF8 = "text that is not UTF-8 was read as Windows-1252"
    STRAY_QUOTE = "a quote that is never closed was read as an ordinary character"
    SWALLOWED_ROWS = (
        "a quoted cell holds lines that look like rows, and they were not answered; "
        "if they are rows, remove the quotes around them"
    )
    COMMENT = "a line that begins with # or % was dropped as a comment"
    ROUNDED_MASK = (
        "a mask has only zeros after its 15th digit, so a spreadsheet may have rounded it; "
        "masks in 0x hex are safe from that"
    )


class Places:
    """How often something was met, and the first few places."""

    def __init__(self) -> None:
        self.count = 0
        self.first: list[int] = []

    def add(self, lines: Sequence[int] | NDArray[Any]) -> None:
        """Count some more lines, given in ascending order."""
        self.count += len(lines)
        self.first = sorted([*self.first, *map(int, lines[:_LINES_SHOWN])])[:_LINES_SHOWN]

    def describe(self, unit: str) -> str:
        """Return the places as `lines 3, 8, 9, 12, 20 and 7 more`."""
        rest = self.count - len(self.first)
        listed = ", ".join(map(str, self.first)) + (f" and {rest:,} more" if rest else "")
        return f"{unit}{'s' * (self.count > 1)} {listed}"


class Doubts:
    """The doubts of a run. Any thread may add to them."""

    def __init__(self) -> None:
        self._places: defaultdict[Doubt, Places] = defaultdict(Places)
        self._lock = threading.Lock()

    def add(self, doubt: Doubt, lines: Sequence[int] | NDArray[Any]) -> None:
        """Record the lines, if any, that raise a doubt."""
        if len(lines):
            with self._lock:
                self._places[doubt].add(lines)

    def warnings(self, unit: str) -> Iterator[str]:
        """Yield one message for each kind of doubt."""
        for doubt in Doubt:
            if doubt in self._places:
                yield f"warning: {self._places[doubt].describe(unit)}: {doubt.value}"


class Tally(NamedTuple):
    """The counts of a block."""

    statuses: Mapping[str, int]
    """How many valid rows have each status."""
    invalid_lines: NDArray[Any]
    first_reason: str
    kept: int


class Summary:
    """The counts of a run."""

    def __init__(self, unit: str) -> None:
        self.unit = unit  # what the input is counted in: "line" or "row"
        self.statuses: Counter[str] = Counter()
        self.invalid = Places()
        self.first_fault = ""
        self.kept = self.formulas = 0

    def add(self, tally: Tally) -> None:
        """Count the next block."""
        self.statuses.update(tally.statuses)
        self.kept += tally.kept
        if len(tally.invalid_lines) and not self.first_fault:
            self.first_fault = f"{self.unit} {tally.invalid_lines[0]}: {tally.first_reason}"
        self.invalid.add(tally.invalid_lines)

    def messages(self) -> Iterator[str]:
        """Yield the summary, a line at a time."""
        counts = [f"{count:,} {status}" for status, count in self.statuses.items() if count]
        if self.invalid.count:
            counts.append(f"{self.invalid.count:,} invalid ({self.invalid.describe(self.unit)})")
        rows = self.statuses.total() + self.invalid.count
        kept = f"; --within kept {self.kept:,}" * (self.kept < rows)
        yield counted(rows, "row") + f": {', '.join(counts)}" * bool(counts) + kept
        if self.first_fault:
            yield self.first_fault
        if self.formulas:
            yield (
                f"{counted(self.formulas, 'cell')} that a spreadsheet would run as a formula "
                "got a leading apostrophe; --verbatim turns that off"
            )
