"""Where output goes. A file is replaced only when the whole of the new one is on disk."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any


@contextmanager
def replacing(path: str) -> Iterator[IO[bytes]]:
    """Open a draft, which takes the path's place when it is whole and on disk."""
    real = os.path.realpath(path)  # a link stays a link
    if old := os.stat(path) if os.path.exists(path) else None:
        os.close(os.open(path, os.O_WRONLY))  # what may not be written to may not be replaced
    with _naming(path):  # the folder keeps the draft private, whatever its mode
        drafts = tempfile.TemporaryDirectory(prefix=".knightfast-", dir=os.path.dirname(real))
    with drafts as folder, open(draft := os.path.join(folder, "draft"), "wb", buffering=0) as file:
        yield file
        if old and sys.platform != "win32":
            with suppress(OSError):  # as far as the user and the file system may
                os.chmod(draft, stat.S_IMODE(old.st_mode))
                os.chown(draft, -1, old.st_gid)
                os.chown(draft, old.st_uid, -1)
        with _naming(path):
            os.fsync(file.fileno())
            file.close()
            os.replace(draft, real)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Make an error name the output, and not the draft or nothing."""
    try:
        yield
    except OSError as error:
        error.filename = name
        raise


def is_same_file(one: Any, other: Any) -> bool:
    """Tell whether two paths or open files are one regular file."""
    with suppress(OSError, ValueError, AttributeError):
        ours, theirs = (os.stat(f if isinstance(f, str) else f.fileno()) for f in (one, other))
        return stat.S_ISREG(ours.st_mode) and os.path.samestat(ours, theirs)
    return False


class Sink:
    """Takes nothing once closed: Arrow adds a footer even after an error, as if all were well."""

    closed = False  # Arrow asks, and would complain from a destructor

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream, self._name, self._is_open = stream, name, True

    def write(self, data: Any) -> None:
        rest = memoryview(data)
        with _naming(self._name):
            while rest and self._is_open:  # an unbuffered write may be partial
                rest = rest[self._stream.write(rest) :]

    def close(self) -> None:
        self._is_open = False
