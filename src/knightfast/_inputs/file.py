"""One open file or pipe, read under a progress bar and watched for changes."""

import io
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from knightfast._inputs.unpacking import BLOCK


class File:
    """A binary file, made of a path, of "-", or of anything that has `read`."""

    def __init__(self, source: Any, stack: ExitStack, progress: bool, may_change: bool) -> None:
        if source == "-":
            if sys.stdin is None:
                raise ValueError("standard input is closed; name a file to read")
            self._file, self.name = sys.stdin.buffer, "standard input"
        else:
            is_path = isinstance(source, str)
            self._file = stack.enter_context(open(source, "rb")) if is_path else source  # noqa: SIM115
            name = getattr(self._file, "name", None)
            self.name = name if isinstance(name, str) else "the input"
        self._first_state, self._may_change = self._state(), may_change
        self.is_whole = self._first_state is not None and self._file.tell() == 0
        self.bar = None
        if progress:
            from tqdm.auto import tqdm

            size = self._first_state[0] if self._first_state else None
            self.bar = stack.enter_context(tqdm(total=size, unit="B", unit_scale=True))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        """Return some bytes, and none only at the end."""
        while (data := self._file.read(size)) is None:  # a pipe that does not block is empty
            time.sleep(0.001)  # `select` takes no pipe on Windows
        if isinstance(data, str):
            data = data.encode(errors="surrogateescape")
        self.check_unchanged()
        if self.bar is not None:
            self.bar.update(self._file.tell() - self.bar.n if self.is_whole else len(data))
        return bytes(data)

    def check_unchanged(self) -> None:
        """Raise if the file was cut, grew or was written over since it was opened."""
        if not self._may_change and self._state() != self._first_state:
            raise ValueError(f"{self.name} changed while it was read; run again when it is whole")

    def _state(self) -> tuple[int, int] | None:
        """Return the size and the time of a file on disk. `gzip.open` would give another's."""
        if not isinstance(getattr(self._file, "raw", self._file), io.FileIO):
            return None
        status = os.fstat(self._file.fileno())
        return (status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None


def reads(file: Any) -> Iterator[bytes]:
    """Yield the rest of a binary file."""
    while data := file.read(BLOCK):
        yield data
