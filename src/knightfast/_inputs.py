"""From what a user names to named streams of bytes or text, for games and tables alike.

`inputs` opens each file and unpacks it, `format_of` tells what it holds, and `Encoding` decodes it.
"""

import bz2
import codecs
import errno
import glob
import io
import lzma
import os
import re
import stat
import sys
import tempfile
import time
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, filterfalse, islice
from typing import IO, Any

import numpy as np

from knightfast._errors import refusal, shown
from knightfast._workers import in_groups

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BLOCK = 1 << 20
"""The bytes read at a time: enough to hide Python's overhead, few enough to stay in cache."""

_STEP = 1 << 18  # what follows each stream is copied, and a file may hold millions
_WINDOW = zstd.DecompressionParameter.window_log_max

_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "gzip": lambda: zlib.decompressobj(16 + zlib.MAX_WBITS),
    "bzip2": bz2.BZ2Decompressor,
    "xz": lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ),
    "zstd": lambda: zstd.ZstdDecompressor(options={_WINDOW: _WINDOW.bounds()[1]}),
}
_PACKED = re.compile(r"\.(gz|bz2|xz|zst)$")
_HIDDEN = re.compile(r"(^|/)(\._|__MACOSX/)")  # what macOS adds to an archive

_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # pzstd opens with a skippable frame
    "lz4": rb"\x04\x22\x4d\x18",
    "a workbook": rb"\xd0\xcf\x11\xe0|PK\x03\x04.{0,4096}(\[Content_Types\]|xl/work|vnd\.oasis)",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "7z": rb"7z\xbc\xaf",
    "rar": rb"Rar!\x1a",
    "tar": rb".{257}ustar(\x0000|  \x00)",
    "Parquet": rb"PAR1",
    "Arrow": rb"ARROW1\x00",
    "SQLite": rb"SQLite format 3\x00",
    "PDF": rb"%PDF-",
    "RTF": rb"\{\\rtf",
    "HTML": rb"(?i)\s*+<(!doctype|html|table)",
    "XML": rb"\s*+<\?xml",
    "NDJSON": rb'\s*+\{[ \t]*+"[^\r\n]*\}[ \t]*+[\r\n]\s*+\{[ \t]*+"',
    "JSON": rb'\s*+(\[\s*+)*+\{\s*+"[^"]*+"\s*+:|\s*+\[\s*+["\[]',
}
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")

# A bad byte comes out as 0xFF, which UTF-8 never holds, and so shows where it stood.
codecs.register_error("knightfast.mark", lambda error: ("\udcff", error.end))


class Input:
    """The content of one file. It can be read once: as blocks, as text or as a file."""

    def __init__(self, name: str, packed: Iterator[bytes], stack: ExitStack, file: Any = None):
        self.name, self._stack, self._file = name, stack, file
        self.encoding = Encoding()  # of the text that has been read so far
        self._rest = _gathered(packed)
        self.head = next(self._rest, b"")
        compression = _signature_of(self.head)
        if compression in _DECOMPRESSORS:
            self._file = None  # whose bytes are not the content
            self._rest = _gathered(_decompressed(self.blocks(), compression, name))
            self.head = next(self._rest, b"")

    def blocks(self) -> Iterator[bytes]:
        """Return the unpacked bytes, of which `head` is the first block."""
        return chain([self.head], self._rest)

    def text(self, encoding: str | None = None) -> Iterator[bytes]:
        """Return the text in UTF-8, without a byte-order mark."""
        self.encoding = Encoding(encoding, self.head)
        return _gathered(self.encoding.decoded(self.blocks(), self.name), BLOCK // 4)

    def narrow_text(self, encoding: str | None = None) -> tuple[Iterator[bytes], "Encoding"]:
        """As `text`, but decode only UTF-16 and UTF-32. The `Encoding` is that of these bytes."""
        self.encoding = Encoding(encoding, self.head)
        if self.encoding.is_wide:
            return self.text(encoding), Encoding("utf-8")
        return chain([self.head.removeprefix(codecs.BOM_UTF8)], self._rest), self.encoding

    def show_progress(self, share: float) -> None:
        """Move the bar, for a reader that takes its bytes from the file's descriptor."""
        if (bar := getattr(self._file, "bar", None)) is not None:
            bar.update(round(share * bar.total) - bar.n)

    def seekable(self) -> IO[bytes]:
        """Return the unpacked bytes as a file at its start; ask before any block is taken."""
        if self._file is None:
            self._file = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            self._file.writelines(self.blocks())
        self._file.seek(0)
        return self._file  # type: ignore[no-any-return]


def inputs(
    source: Any, *, suffixes: tuple[str, ...], progress: bool = False, may_change: bool = False
) -> Generator[Input, None, None]:
    """Yield each input of a source, or of a list of them. It is open until the next is asked for.

    A source is a path, a pattern, "-" for standard input, or an open file. Of a folder or a zip
    archive, only files with these suffixes count, packed or not; an archive that has none is
    itself the input. Unless `may_change`, a file that changes while it is read raises.
    """
    np.empty(30 << 20, np.uint8)  # after freeing this, glibc keeps a block's memory for the next
    for each in files_of(source, suffixes):
        with ExitStack() as stack:
            file = File(each, stack, progress, may_change)
            blocks = iter(partial(file.read, BLOCK), b"")
            whole = Input(file.name, blocks, stack, file if file.is_whole else None)
            is_zip = re.match(_SIGNATURES["zip"], whole.head)
            yield from _members(whole, suffixes, stack) if is_zip else [whole]
            file.check_unchanged()


def files_of(source: Any, suffixes: tuple[str, ...]) -> Iterator[Any]:
    """Yield the paths and the open files that a source stands for."""
    if isinstance(source, list | tuple):
        for each in source:
            yield from files_of(each, suffixes)
    elif not isinstance(source, str | os.PathLike) or source == "-":
        yield source
    elif os.path.isdir(path := os.fspath(source)):
        found = glob.glob(os.path.join(glob.escape(path), "**"), recursive=True)
        found = [f for f in found if _suits(f, suffixes)]
        yield from _sorted_files(found, f"{path} holds no {' or '.join(suffixes)} file")
    elif re.search(r"[*?[]", path) and not os.path.exists(path):
        yield from _sorted_files(glob.glob(path, recursive=True), f"no file matches {path}")
    else:
        yield path


def _sorted_files(paths: list[str], if_none: str) -> list[str]:
    if files := sorted(filterfalse(os.path.isdir, paths)):
        return files
    raise FileNotFoundError(if_none)


def _suits(path: str, suffixes: tuple[str, ...]) -> bool:
    return _PACKED.sub("", path.lower()).endswith((*suffixes, ".zip")) and not _HIDDEN.search(path)


def _members(whole: Input, suffixes: tuple[str, ...], stack: ExitStack) -> Iterator[Input]:
    faults = (RuntimeError, UnicodeDecodeError)  # the first is a password, or an unknown method

    def blocks(member: zipfile.ZipInfo) -> Iterator[bytes]:
        with _damage_worded(whole.name, "zip", *faults), archive.open(member) as content:
            yield from iter(lambda: content.read1(BLOCK), b"")  # type: ignore[attr-defined]

    with _damage_worded(whole.name, "zip", *faults):
        archive = zipfile.ZipFile(whole.seekable())
        for member in archive.infolist():  # the directory has no checksum, and can hide a member
            archive.open(member).close()
            if b"PK\x01\x02" in member.comment:
                raise zipfile.BadZipFile("its directory is garbled")
    members = [member for member in archive.infolist() if _suits(member.filename, suffixes)]
    for member in members:
        yield Input(f"{shown(member.filename)} in {whole.name}", blocks(member), stack)
    if not members:
        yield whole  # for the reader to refuse by name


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


def _decompressed(blocks: Iterator[bytes], compression: str, name: str) -> Iterator[bytes]:
    """Unpack one stream after another. `bz2.open` and `lzma.open` end in silence at a bad one."""
    stream = None
    with _damage_worded(name, compression):
        for data in (b[at : at + _STEP] for b in blocks for at in range(0, len(b), _STEP)):
            while stream or (data := data.lstrip(b"\0")):  # zeros may pad a stream
                stream = stream or _DECOMPRESSORS[compression]()
                content = stream.decompress(data, BLOCK)
                yield content
                if stream.eof:
                    data, stream = stream.unused_data, None
                elif len(content) < BLOCK:
                    break
                else:
                    data = getattr(stream, "unconsumed_tail", b"")  # only zlib hands it back
        if stream:
            raise EOFError


@contextmanager
def _damage_worded(name: str, packing: str, *faults: type[Exception]) -> Iterator[None]:
    """Turn the libraries' errors for damage into one `ValueError`."""
    faults += (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)
    try:
        yield
    except faults as error:
        if getattr(error, "errno", None) not in (None, errno.EINVAL):  # EINVAL is a bad offset
            raise  # the disk's fault, not the content's
        fault = f"{name} cannot be decompressed as {packing} ({str(error) or 'it ends early'})"
        raise ValueError(f"{fault}; if it is cut short or damaged, fetch it again") from None


def _gathered(parts: Iterable[bytes], size: int = BLOCK) -> Iterator[bytes]:
    """Join parts into blocks. Only the last, even before an error, is shorter than `size`."""
    return map(b"".join, in_groups(filter(None, parts), len, size))


def format_of(head: bytes) -> str | None:
    """Return a key of `_SIGNATURES`, "binary" for any other data, or None for any other text."""
    if name := _signature_of(head):
        return name
    encoding = Encoding(head=head)
    if encoding.is_wide:
        head = head.decode(encoding.name, "replace").encode()
    head = head.removeprefix(codecs.BOM_UTF8)
    if len(_CONTROL.findall(head[:4096])) > 2 + len(head[:4096]) // 32:
        return "binary"
    return _signature_of(head) or None


def _signature_of(head: bytes) -> str:
    """Return the format whose signature stands in these very bytes."""
    return next((name for name, form in _SIGNATURES.items() if re.match(form, head, re.S)), "")


def _detected(text: bytes, *candidates: str) -> str:
    import chardet  # slow to import, and most texts need no verdict

    found = chardet.detect(text, include_encodings=candidates, compat_names=False)
    return found["encoding"] or "utf-8"


class Encoding:
    """The encoding of one text: as the user gives it, or else as chardet tells it."""

    def __init__(self, given: str | None = None, head: bytes = b"") -> None:
        try:
            self._known = None if given is None else codecs.lookup(given).name
            "".encode(self.name)  # `hex` and `zip` are codecs too
        except (LookupError, TypeError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(refusal("encoding", "a name such as 'utf-8' or 'cp1251'", given)) from None
        if not given and (0 in head[:100] or not head[:1].isascii()):  # wide, or a byte-order mark
            found = _detected(head[:4096], "utf-8", "utf-8-sig", "cp1252", *_WIDE)
            self._known = found if found in ("utf-8-sig", *_WIDE) else None
        self.is_wide = self.name in _WIDE

    @property
    def name(self) -> str:
        """Python's name for it. A text that has been all ASCII so far is "utf-8"."""
        return (self._known or "utf-8").removesuffix("-sig")

    def waits_for(self, text: bytes) -> bool:
        """Tell whether this is the first text that can show the encoding."""
        return not (self._known or text.isascii())

    def learn(self, text: bytes) -> None:
        """Show chardet the first words that are not ASCII: among much ASCII, it guesses badly."""
        lines = filterfalse(bytes.isascii, text.splitlines())
        words = filterfalse(bytes.isascii, chain.from_iterable(map(_WORD.findall, lines)))
        votes = Counter[str]()  # each word by itself, so that one bad byte spoils no other
        for word in islice(words, 40):
            votes[_detected(word, "utf-8", "cp1252", "cp1251")] += len(word)
        self._known = votes.most_common()[0][0]

    def decoded(self, blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
        """Yield the text in UTF-8. A byte that does not decode raises, after what is before it."""
        line, previous = 1, b""
        for block in self._marked(blocks):
            text, mark, _ = block.partition(b"\xff")
            yield text if previous else text.removeprefix(codecs.BOM_UTF8)
            line += int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))
            if b"\r" in text or previous.endswith(b"\r"):
                codes = np.frombuffer(previous[-1:] + text + mark, np.uint8)
                line += int(np.count_nonzero((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))))
            if mark:
                advice = "unless it is damaged, name its encoding with --encoding or encoding="
                raise ValueError(f"line {line} of {name} is not valid {self.name}; {advice}")
            previous = text

    def _marked(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        """Pass ASCII on as it is, and decode from the first block that holds anything else."""
        for block in blocks:
            if self.waits_for(block):
                block += next(blocks, b"")  # which has the rest of the last line
                self.learn(block)
            if self._known:
                for text in codecs.iterdecode(chain([block], blocks), self.name, "knightfast.mark"):
                    yield text.encode(errors="surrogateescape")
            else:
                yield block
