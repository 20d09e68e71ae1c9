"""Where the output goes. A file is replaced only when the whole of the new one is on disk."""

import errno
import os
import secrets
import stat
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from threading import Event
from typing import IO

import pyarrow as pa

from knightfast._files.reading.source import extensions
from knightfast._files.request import STANDARD_STREAM
from knightfast._streams import file_status

_SYNC_SECONDS = 0.1


class Sink:
    """A stream whose errors name the output, and which takes nothing more once it is closed.

    Arrow's writers add their footer even when they are dropped after an error. That would make
    half of an output look whole.
    """

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream: IO[bytes] | None = stream
        self._name = name
        self.closed = False  # Arrow asks, and would complain from a destructor

    def write(self, data: bytes | memoryview) -> None:
        """Write all of some bytes."""
        rest = memoryview(data)
        with _naming(self._name):
            while self._stream and rest:  # under `python -u` a write may be partial
                rest = rest[self._stream.write(rest) :]

    def flush(self) -> None:
        """Do nothing: the owner of the stream flushes it."""

    def close(self) -> None:
        """Let go of the stream."""
        self._stream = None


@contextmanager
def open_destination(path: str) -> Iterator[Sink]:
    """Open a file, compressed if its name says so, or standard output for `-`."""
    name = "standard output" if path == STANDARD_STREAM else path
    compression = extensions(path)[1]
    with _open(path) as stream:
        sink = Sink(stream, name)
        try:
            if compression:
                compressor = pa.CompressedOutputStream(pa.PythonFile(sink, "w"), compression)
                yield Sink(compressor, name)
                compressor.close()
            else:
                yield sink
        finally:
            sink.close()
        with _naming(name):
            stream.flush()


def is_terminal(path: str) -> bool:
    """Return whether the output would land on the screen."""
    return path == STANDARD_STREAM and bool(sys.stdout and sys.stdout.isatty())


def _open(path: str) -> AbstractContextManager[IO[bytes]]:
    if path == STANDARD_STREAM:
        if sys.stdout is None:
            raise ValueError("standard output is closed; name a file with -o")
        return nullcontext(sys.stdout.buffer)
    if not os.path.basename(path):
        raise ValueError(f"-o must name a file, got {path!r}")
    try:
        old = os.stat(path)
    except FileNotFoundError:
        return _replacing(path, None)
    ours = sys.stdout and file_status(sys.stdout)
    if ours and old.st_ino and os.path.samestat(old, ours):  # on Windows, devices have no number
        return nullcontext(sys.stdout.buffer)  # /dev/stdout, which the shell may be appending to
    if stat.S_ISDIR(old.st_mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    if not stat.S_ISREG(old.st_mode):
        return open(path, "wb", buffering=0)  # a device or a pipe must stay what it is
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    return _replacing(path, old)


@contextmanager
def _replacing(path: str, old: os.stat_result | None) -> Iterator[IO[bytes]]:
    real = os.path.realpath(path)  # a link stays a link
    draft = os.path.join(os.path.dirname(real), f".knightfast-{secrets.token_hex(6)}.tmp")
    opener = partial(os.open, mode=0o600 if old else 0o666)  # private until it has the old mode
    try:
        with _naming(path):
            file = open(draft, "xb", buffering=0, opener=opener)  # noqa: SIM115
        with file, _syncing(file, path):
            yield file
        with _naming(path):
            if old:
                _inherit(draft, old)
            os.replace(draft, real)
    finally:
        with suppress(OSError):
            os.unlink(draft)


@contextmanager
def _syncing(file: IO[bytes], name: str) -> Iterator[None]:
    """Send a file to the disk while it is written, so that the last sync has little to do."""
    is_written = Event()

    def keep_up() -> None:
        while not is_written.wait(_SYNC_SECONDS):
            os.fsync(file.fileno())

    with ThreadPoolExecutor(1) as pool:
        try:
            early_syncs = pool.submit(keep_up)
            yield
        finally:
            is_written.set()
    with _naming(name):
        early_syncs.result()  # the system reports a failed write to one sync only
        os.fsync(file.fileno())


def _inherit(path: str, old: os.stat_result) -> None:
    """Keep the owner and the mode, as far as the user and the file system may."""
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, owner, group)
    with suppress(PermissionError):
        os.chmod(path, stat.S_IMODE(old.st_mode))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Make an error name the output, and not the draft or nothing."""
    try:
        yield
    except OSError as error:
        error.filename = name
        raise
