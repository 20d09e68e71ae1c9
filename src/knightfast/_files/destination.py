"""Where output goes. A file is replaced only when the whole of the new one is on disk."""

import errno
import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any


class Sink:
    """A stream whose errors name the output, and which takes nothing more once it is dropped.

    Arrow's writers add their footer even after an error, which makes half an output look whole.
    """

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream: IO[bytes] | None = stream
        self._name, self.closed = name, False  # Arrow asks

    def write(self, data: Any) -> None:
        rest = memoryview(data)
        with _naming(self._name):
            while self._stream and rest:  # an unbuffered write may be partial
                rest = rest[self._stream.write(rest) :]

    def close(self) -> None:
        self._stream = None


@contextmanager
def open_destination(path: str) -> Iterator[Sink]:
    """Open a file to replace, a device or a pipe; or standard output for `-`."""
    with _open(path) as stream:
        sink = Sink(stream, "standard output" if path == "-" else path)
        try:
            yield sink
        finally:
            sink.close()


def is_same_file(one: str | IO[Any] | None, other: str | IO[Any] | None) -> bool:
    """Tell whether two paths or open files are one regular file."""
    with suppress(OSError, ValueError, AttributeError):
        ours, theirs = (os.stat(f if isinstance(f, str) else f.fileno()) for f in (one, other))  # type: ignore[union-attr]
        return stat.S_ISREG(ours.st_mode) and os.path.samestat(ours, theirs)
    return False


@contextmanager
def _open(path: str) -> Iterator[IO[bytes]]:
    if path == "-" or is_same_file(path, sys.stdout):  # the shell may be appending to /dev/stdout
        if sys.stdout is None:
            raise ValueError("standard output is closed; name a file with -o")
        yield sys.stdout.buffer
        with _naming("standard output"):
            sys.stdout.buffer.flush()
    elif not os.path.basename(path):
        raise ValueError(f"the output must name a file, got {path!r}")
    else:
        is_special = os.path.exists(path) and not os.path.isfile(path)  # it must stay what it is
        with open(path, "wb", buffering=0) if is_special else _replacing(path) as file:
            yield file


@contextmanager
def _replacing(path: str) -> Iterator[IO[bytes]]:
    real = os.path.realpath(path)  # a link stays a link
    old = os.stat(path) if os.path.exists(path) else None
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    with _naming(path):  # the folder keeps the draft private, whatever its mode
        drafts = tempfile.TemporaryDirectory(prefix=".knightfast-", dir=os.path.dirname(real))
    with drafts as folder:
        with open(draft := os.path.join(folder, "draft"), "wb", buffering=0) as file:
            yield file
            with _naming(path):
                os.fsync(file.fileno())
        if old and sys.platform != "win32":  # as far as the user and the file system may
            for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(OSError):
                    os.chown(draft, owner, group)
            with suppress(PermissionError):
                os.chmod(draft, stat.S_IMODE(old.st_mode))
        with _naming(path):
            os.replace(draft, real)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Make an error name the output, and not the draft or nothing."""
    try:
        yield
    except OSError as error:
        error.filename = name
        raise
