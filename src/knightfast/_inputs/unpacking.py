"""From packed bytes to blocks of their content. Damage raises, after all that came before it."""

import bz2
import errno
import lzma
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import BadZipFile

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BLOCK = 1 << 20
"""The bytes read at a time: enough to hide Python's overhead, few enough to stay in cache."""

_STEP = 1 << 18  # what follows each stream is copied, and a file may hold millions
_WINDOW = zstd.DecompressionParameter.window_log_max

DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "gzip": lambda: zlib.decompressobj(16 + zlib.MAX_WBITS),
    "bzip2": bz2.BZ2Decompressor,
    "xz": lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ),
    "zstd": lambda: zstd.ZstdDecompressor(options={_WINDOW: _WINDOW.bounds()[1]}),
}


def decompressed(blocks: Iterator[bytes], compression: str, name: str) -> Iterator[bytes]:
    """Unpack one stream after another. `bz2.open` and `lzma.open` end in silence at a bad one."""
    stream = None
    with damage_worded(name, compression):
        for data in (b[at : at + _STEP] for b in blocks for at in range(0, len(b), _STEP)):
            while stream or (data := data.lstrip(b"\0")):  # zeros may pad a stream
                stream = stream or DECOMPRESSORS[compression]()
                yield (content := stream.decompress(data, BLOCK))
                if stream.eof:
                    data, stream = stream.unused_data, None
                elif len(content) < BLOCK:
                    break
                else:
                    data = getattr(stream, "unconsumed_tail", b"")  # only zlib hands it back
        if stream:
            raise EOFError


@contextmanager
def damage_worded(name: str, packing: str, *faults: type[Exception]) -> Iterator[None]:
    """Turn the libraries' errors for damage into one `ValueError`."""
    faults += (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, BadZipFile)
    try:
        yield
    except faults as error:
        if getattr(error, "errno", None) not in (None, errno.EINVAL):  # EINVAL is a bad offset
            raise  # the disk's fault, not the content's
        raise ValueError(
            f"{name} cannot be decompressed as {packing} ({str(error) or 'it ends early'}); "
            "if it is cut short or damaged, fetch it again"
        ) from None


def gathered(parts: Iterable[bytes], size: int = BLOCK) -> Iterator[bytes]:
    """Join parts into blocks. Only the last, even before an error, is shorter than `size`."""
    held: list[bytes] = []
    length = 0
    try:
        for part in filter(None, parts):
            held.append(part)
            length += len(part)
            if length >= size:
                yield b"".join(held)
                held, length = [], 0
    except ValueError:
        if held:
            yield b"".join(held)
        raise
    if held:
        yield b"".join(held)
