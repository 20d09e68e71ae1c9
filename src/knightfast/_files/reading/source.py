"""The bytes of the input: a file or a pipe, compressed or not."""

import io
import os
import re
import stat
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import PurePath
from typing import IO, Any

import pyarrow as pa

from knightfast._files.progress import Progress
from knightfast._files.request import STANDARD_STREAM

PIECE = 1 << 20
"""The bytes read at a time: enough to hide Python's overhead, few enough to stay in cache."""

COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}

_MAGIC_LENGTH = 16
_MAGIC = {
    "gzip": re.compile(rb"\x1f\x8b"),
    "bz2": re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
    "zstd": re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),  # pzstd opens with a skip
}


def extensions(path: str) -> tuple[str, str | None]:
    """Return a path's format extension and its compression: (".csv", "gzip") for a.CSV.gz."""
    name = PurePath(path.lower())
    compression = COMPRESSIONS.get(name.suffix)
    return (PurePath(name.stem) if compression else name).suffix, compression


class Source:
    """An open input. Its compression is told by its first bytes, as a pipe has no name."""

    def __init__(self, path: str, file: IO[bytes], progress: Progress, stack: ExitStack) -> None:
        self.name = "standard input" if path == STANDARD_STREAM else path
        self.extension = extensions(path)[0]
        self.progress = progress
        self._file = file
        self._stack = stack
        self._size = _size_if_regular(file)
        self._compressed = False

    @property
    def can_reread(self) -> bool:
        """Whether `pieces` may be called again."""
        return self._size is not None

    def pieces(self) -> Iterator[bytes]:
        """Yield the content, decompressed."""
        if self.can_reread:
            self._file.seek(0)
        self.progress.restart(self._size, "B")
        head = self._read(_MAGIC_LENGTH)
        compression = next((name for name, magic in _MAGIC.items() if magic.match(head)), None)
        self._compressed = compression is not None
        stream = _Rejoined(head, self._read)
        if compression:
            yield from self._decompress(stream, compression)
        else:
            yield from iter(lambda: stream.read(PIECE), b"")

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

    def _read(self, size: int) -> bytes:
        data = self._file.read(size)
        self.progress.advance(len(data))
        return data

    def _decompress(self, stream: "_Rejoined", compression: str) -> Iterator[bytes]:
        try:
            with pa.CompressedInputStream(pa.PythonFile(stream, "r"), compression) as content:
                yield from iter(lambda: content.read(PIECE), b"")
        except (OSError, pa.ArrowException) as error:
            if getattr(error, "errno", None):
                raise
            raise ValueError(
                f"{self.name} cannot be decompressed as {compression} ({error}); "
                "if it is cut short or damaged, fetch it again"
            ) from None


class _Rejoined(io.RawIOBase):
    """A stream whose first bytes were taken off to be looked at."""

    def __init__(self, head: bytes, read: Callable[[int], bytes]) -> None:
        self._head = head
        self._read = read

    def readable(self) -> bool:
        return True

    def read(self, size: int = PIECE) -> bytes:
        head, self._head = self._head[:size], self._head[size:]
        return head + self._read(size - len(head))


def _size_if_regular(file: IO[bytes]) -> int | None:
    status = file_status(file)
    is_whole_file = status and stat.S_ISREG(status.st_mode) and file.tell() == 0
    return status.st_size if status and is_whole_file else None


def file_status(file: IO[Any]) -> os.stat_result | None:
    """Return what the system knows of an open file, or None for one that lives in memory."""
    try:
        return os.fstat(file.fileno())
    except io.UnsupportedOperation:
        return None


def peek(pieces: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Return the first piece, and all the pieces."""
    first = next(pieces, b"")
    return first, chain([first], pieces)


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
