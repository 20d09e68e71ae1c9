"""The bytes of the input: a file or a pipe, compressed or not."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import PurePath
from typing import IO

from knightfast._files.progress import Progress
from knightfast._files.request import STANDARD_STREAM
from knightfast._streams import (
    BLOCK,
    compression_of,
    decompressed,
    file_status,
    peek,
    size_if_regular,
)

PIECE = BLOCK

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}


def extensions(path: str) -> tuple[str, str | None]:
    """Return a path's format extension and its compression: (".csv", "gzip") for a.CSV.gz."""
    name = PurePath(path.lower())
    compression = COMPRESSIONS.get(name.suffix)
    return (PurePath(name.stem) if compression else name).suffix, compression


class Source:
    """An open input."""

    def __init__(self, path: str, file: IO[bytes], progress: Progress, stack: ExitStack) -> None:
        self.name = "standard input" if path == STANDARD_STREAM else path
        self.extension = extensions(path.removesuffix(".xz"))[0]
        self.progress = progress
        self._file = file
        self._stack = stack
        self._size = size_if_regular(file)
        self.can_reread = self._size is not None
        self._first_state = self._state()
        self._compressed = False

    def pieces(self) -> Iterator[bytes]:
        """Return the content, decompressed. Only if `can_reread` may this be called again."""
        if self.can_reread:
            self._file.seek(0)
        self.progress.restart(self._size, "B")
        head, pieces = peek(iter(self._read, b""))
        self._compressed = compression_of(head) is not None
        return decompressed(pieces, self.name)

    def seekable(self, pieces: Iterable[bytes]) -> IO[bytes]:
        """Return the content as a file to jump about in, copying it there if need be."""
        if self.can_reread and not self._compressed:
            return self._file
        copy = self.scratch_file()
        copy.writelines(pieces)
        return copy

    def scratch_file(self) -> IO[bytes]:
        """Return a temporary file that lasts as long as this source."""
        return self._stack.enter_context(tempfile.TemporaryFile())

    def check_unchanged(self) -> None:
        """Raise if the file was cut, grew or was written over since it was opened."""
        if self._state() != self._first_state:
            raise ValueError(f"{self.name} changed while it was read; run again when it is whole")

    def _state(self) -> tuple[int, int] | None:
        status = file_status(self._file)
        is_regular = status and stat.S_ISREG(status.st_mode)
        return (status.st_size, status.st_mtime_ns) if status and is_regular else None

    def _read(self) -> bytes:
        data = self._file.read(PIECE)
        self.check_unchanged()
        self.progress.advance(len(data))
        return data


@contextmanager
def open_source(path: str, progress: Progress) -> Iterator[Source]:
    """Open a file, or standard input for `-`."""
    with ExitStack() as stack:
        if path != STANDARD_STREAM:
            if os.path.isdir(path):
                raise ValueError(
                    f"{path} is a directory; name one file, and if it holds the parts of a table, "
                    "as Spark writes them, run the command on each"
                )
            file: IO[bytes] = stack.enter_context(open(path, "rb"))
        elif sys.stdin is None:
            raise ValueError("standard input is closed; name a file to read")
        else:
            file = sys.stdin.buffer
        _refuse_feedback(file)
        yield Source(path, file, progress, stack)


def _refuse_feedback(file: IO[bytes]) -> None:
    """With `batch a.csv >> a.csv` the answers would be read as questions, without end."""
    ours, theirs = file_status(file), sys.stdout and file_status(sys.stdout)
    if ours and theirs and stat.S_ISREG(ours.st_mode) and os.path.samestat(ours, theirs):
        raise ValueError("standard output is the input file; use -o to replace a file safely")
