"""From an open file to blocks of its text, whatever its compression and its encoding.

Each step takes blocks of bytes and yields blocks of bytes, so memory stays bounded:

    narrowed(decompressed(read_blocks(file), name))
"""

import codecs
import io
import os
import re
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any, NamedTuple

from knightfast._errors import needs_extra, shown

BLOCK = 1 << 20
"""The bytes read at a time: enough to hide Python's overhead, few enough to stay in cache."""

Advance = Callable[[int], object]
"""Is told how many more bytes of the file have been read."""

_COMPRESSIONS = {
    "gzip": re.compile(rb"\x1f\x8b"),
    "bz2": re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
    "xz": re.compile(rb"\xfd7zXZ\x00"),
    "zstd": re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),  # pzstd opens with a skip
}
_PACKED_STEP = 1 << 16  # what follows each stream is copied, and a file may hold millions

_WIDE_MARKS = (  # the mark of UTF-32 LE begins with that of UTF-16 LE
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
# As Windows reads it: the five bytes that Python's codec refuses stand for themselves.
_WINDOWS_1252 = "".join(bytes([n]).decode("cp1252", "ignore") or chr(n) for n in range(256))


class Content(NamedTuple):
    """The bytes of a file, or of one member of an archive, and what to call it in a message."""

    name: str
    blocks: Iterator[bytes]


# Files


def read_blocks(file: IO[Any], advance: Advance | None = None) -> Iterator[bytes]:
    """Yield the rest of a binary or text file. Only the last block is shorter than `BLOCK`."""

    def reads() -> Iterator[bytes]:
        while data := file.read(BLOCK):
            if isinstance(data, str):
                data = data.encode(errors="surrogateescape")
            if advance:
                advance(len(data))
            yield data

    return _gathered(reads())


def peek(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Return the first block, and all the blocks."""
    first = next(blocks, b"")
    return first, chain([first], blocks)


def file_status(file: IO[Any]) -> os.stat_result | None:
    """Return what the system knows of an open file, or None for one that lives in memory."""
    try:
        return os.fstat(file.fileno())
    except (io.UnsupportedOperation, AttributeError):
        return None


def size_if_regular(file: IO[Any]) -> int | None:
    """Return the size of a file on disk that is still at its first byte, or else None."""
    status = file_status(file)
    is_whole_file = status and stat.S_ISREG(status.st_mode) and file.tell() == 0
    return status.st_size if status and is_whole_file else None


def _gathered(parts: Iterable[bytes]) -> Iterator[bytes]:
    held: list[bytes] = []
    size = 0
    for part in filter(None, parts):
        held.append(part)
        size += len(part)
        if size >= BLOCK:
            yield b"".join(held)
            held, size = [], 0
    if held:
        yield b"".join(held)


# Compression


def compression_of(head: bytes) -> str | None:
    """Tell gzip, bz2, xz and zstd by a file's first bytes, as a pipe has no name."""
    return next((name for name, magic in _COMPRESSIONS.items() if magic.match(head)), None)


def decompressed(blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """Yield the content, compressed or not. A cut or damaged stream raises `ValueError`."""
    head, blocks = peek(blocks)
    compression = compression_of(head)
    faults: list[type[Exception]] = []
    if compression is None:
        yield from blocks
        return
    # Each library is imported when it is needed, since Python can be built without it.
    if compression == "gzip":
        parts = _streams(blocks, lambda: zlib.decompressobj(16 + zlib.MAX_WBITS))
    elif compression == "bz2":
        import bz2

        parts = _streams(blocks, bz2.BZ2Decompressor)
    elif compression == "xz":
        import lzma

        parts = _streams(blocks, lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ))
        faults.append(lzma.LZMAError)
    else:
        with needs_extra("files", "reading zstd"):
            import zstandard
        parts = _zstd_frames(blocks)
        faults.append(zstandard.ZstdError)
    with _damage_worded(name, compression, *faults):
        yield from _gathered(parts)


def is_zip(head: bytes) -> bool:
    """Tell a zip archive, even an empty one, by its first bytes."""
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def zip_members(
    file: IO[bytes], name: str, suffix: str, advance: Advance | None = None
) -> Iterator[Content]:
    """Yield the members of a seekable zip archive whose names end so, in the archive's order."""
    import zipfile

    # A method that Python lacks, or a password, is a RuntimeError.
    faults = (zipfile.BadZipFile, RuntimeError, UnicodeDecodeError)

    def blocks(member: zipfile.ZipInfo) -> Iterator[bytes]:
        with _damage_worded(name, "zip", *faults), archive.open(member) as content:
            for block in read_blocks(content):
                if advance:
                    advance(len(block) * member.compress_size // member.file_size)
                yield block

    with _damage_worded(name, "zip", *faults):
        archive = zipfile.ZipFile(file)
        for member in archive.infolist():  # the directory has no checksum, and can hide a member
            archive.open(member).close()
            if b"PK\x01\x02" in member.comment:
                raise zipfile.BadZipFile("its directory is garbled")
    for member in archive.infolist():
        path = member.filename
        if path.lower().endswith(suffix) and not path.startswith("__MACOSX/"):
            yield Content(f"{shown(path)} in {name}", blocks(member))


@contextmanager
def _damage_worded(name: str, compression: str, *faults: type[Exception]) -> Iterator[None]:
    faults += (OSError, EOFError, zlib.error)
    try:
        yield
    except faults as error:
        if getattr(error, "errno", None):  # the disk's fault, not the content's
            raise
        raise ValueError(
            f"{name} cannot be decompressed as {compression} ({str(error) or 'it ends early'}); "
            "if it is cut short or damaged, fetch it again"
        ) from None


def _streams(blocks: Iterator[bytes], new: Callable[[], Any]) -> Iterator[bytes]:
    """Unpack one stream after another. `BZ2File` and `LZMAFile` stop silently at a damaged one."""
    stream = None
    steps = (b[at : at + _PACKED_STEP] for b in blocks for at in range(0, len(b), _PACKED_STEP))
    for data in steps:
        while stream or (data := data.lstrip(b"\0")):  # zeros may pad a stream
            stream = stream or new()
            yield (content := stream.decompress(data, BLOCK))
            if stream.eof:
                data, stream = stream.unused_data, None
            elif len(content) < BLOCK:
                break
            else:
                data = getattr(stream, "unconsumed_tail", b"")  # the others keep it themselves
    if stream:
        raise EOFError


def _zstd_frames(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Unpack zstd by its own blocks (RFC 8878), each of which holds at most 128 KiB.

    Of the library's readers, one takes a cut file for whole and the other has no bound on memory.
    """
    import zstandard

    packed = _Exact(blocks)
    context = zstandard.ZstdDecompressor(max_window_size=1 << 31)
    while not packed.ended():
        magic = packed.take(4)
        if magic[0] >> 4 == 5 and magic[1:] == b"\x2a\x4d\x18":
            packed.skip(int.from_bytes(packed.take(4), "little"))
            continue
        frame = context.decompressobj()
        header = magic + packed.take(1)
        frame.decompress(header + packed.take(zstandard.frame_header_size(header) - len(header)))
        is_last = False
        while not is_last:
            header = packed.take(3)
            bits = int.from_bytes(header, "little")
            is_last, is_one_byte_repeated, size = bits & 1 == 1, bits >> 1 & 3 == 1, bits >> 3
            yield frame.decompress(header + packed.take(1 if is_one_byte_repeated else size))
        if not frame.eof:
            frame.decompress(packed.take(4))  # the checksum


class _Exact:
    """Hands out exact numbers of bytes, or raises `EOFError`."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._block = io.BytesIO()
        self._size = 0

    def ended(self) -> bool:
        if self._block.tell() == self._size:
            block = next(self._blocks, b"")
            self._block, self._size = io.BytesIO(block), len(block)
        return not self._size

    def take(self, count: int) -> bytes:
        data = self._block.read(count)
        while len(data) < count:
            if self.ended():
                raise EOFError
            data += self._block.read(count - len(data))
        return data

    def skip(self, count: int) -> None:
        while count:
            count -= len(self.take(min(count, BLOCK)))


# Encodings


def narrowed(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Yield the blocks without a byte-order mark, and with UTF-16 and UTF-32 made UTF-8."""
    head = next(blocks, b"")
    encoding = _wide_encoding(head)
    if encoding is None:
        yield head.removeprefix(codecs.BOM_UTF8)
        yield from blocks
        return
    try:
        yield from map(str.encode, codecs.iterdecode(chain([head], blocks), encoding))
    except UnicodeDecodeError as error:
        raise ValueError(
            f"the input begins as {encoding.upper()} but is damaged or cut short "
            f"({error.reason}); save it again, as UTF-8 if you can"
        ) from None


def is_text(head: bytes) -> bool:
    """Tell narrowed text from anything else by how few control characters it begins with."""
    head = head[:4096]
    return len(_CONTROL.findall(head)) <= 2 + len(head) // 32


def decoded(line: bytes) -> str:
    """Return a line of narrowed text, which is UTF-8 if it can be, and else Windows-1252."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("latin-1").translate(_WINDOWS_1252)


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS:
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each ASCII character.
    even, odd = head[0:4096:2], head[1:4096:2]
    for low, high, encoding in ((even, odd, "utf-16-le"), (odd, even, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 8:
            return encoding
    return None
