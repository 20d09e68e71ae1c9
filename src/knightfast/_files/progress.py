"""The progress bar, which shows only on a terminal."""

import sys
from typing import Any

from tqdm import tqdm

from knightfast._files.request import Note


class Progress:
    """How much of the input has been read."""

    def __init__(self, note: Note, *, hidden: bool) -> None:
        self._note = note
        self._hidden = hidden or not (sys.stderr and sys.stderr.isatty())
        self._bar: tqdm[Any] | None = None

    def restart(self, total: int | None, unit: str) -> None:
        """Begin a pass over the input."""
        self.close()
        if not self._hidden:
            self._bar = tqdm(total=total, unit=unit, unit_scale=True, leave=False)

    def advance(self, amount: int) -> None:
        """Count what has just been read."""
        if self._bar is not None:
            self._bar.update(amount)

    def note(self, message: str) -> None:
        """Print a line without tangling it with the bar."""
        if self._bar is not None:
            self._bar.clear()
        self._note(message)

    def close(self) -> None:
        """Take the bar off the screen."""
        if self._bar is not None:
            self._bar.close()
            self._bar = None
