"""Paths, folders, patterns, open files and the members of zip archives, each as an `Input`."""

import glob
import os
import re
import tempfile
import zipfile
from codecs import BOM_UTF8
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from typing import IO, Any

from knightfast._errors import shown
from knightfast._inputs.encoding import Encoding
from knightfast._inputs.file import File, reads
from knightfast._inputs.formats import signature_of
from knightfast._inputs.unpacking import BLOCK, DECOMPRESSORS, damage_worded, decompressed, gathered

_PACKED = re.compile(r"\.(gz|bz2|xz|zst|zip)$")
_HIDDEN = re.compile(r"(^|/)(\._|__MACOSX/)")  # what macOS adds to an archive


class Input:
    """The content of one file. It can be read once, or again and again after `seekable`."""

    def __init__(self, name: str, packed: Iterator[bytes], stack: ExitStack, file: Any = None):
        self.name, self._stack, self._encoding = name, stack, Encoding()
        self.head, blocks = _peek(gathered(packed))
        if (compression := signature_of(self.head) or "") in DECOMPRESSORS:
            self.head, blocks = _peek(gathered(decompressed(blocks, compression, name)))
            file = None
        self._unread: Iterator[bytes] | None = blocks
        self._file = file

    @property
    def encoding(self) -> str:
        """The encoding of the text that has been read so far."""
        return self._encoding.name

    def blocks(self) -> Iterator[bytes]:
        """Return the unpacked bytes, of which `head` is the first block."""
        return gathered(reads(self.seekable())) if self._unread is None else self._unread

    def text(self, encoding: str | None = None) -> Iterator[bytes]:
        """Return the text in UTF-8, without a byte-order mark."""
        self._encoding = Encoding(encoding, self.head)
        return gathered(self._encoding.decoded(self.blocks(), self.name), BLOCK // 4)

    def narrow_text(self, encoding: str | None = None) -> tuple[Iterator[bytes], Encoding]:
        """As `text`, but decode only UTF-16 and UTF-32. The `Encoding` is that of these bytes."""
        self._encoding = Encoding(encoding, self.head)
        if self._encoding.is_wide:
            return self.text(encoding), Encoding("utf-8")
        head, blocks = self.head.removeprefix(BOM_UTF8), islice(self.blocks(), 1, None)
        return chain([head], blocks), self._encoding

    def show_progress(self, share: float) -> None:
        """Move the bar, for a reader that takes its bytes from the file's descriptor."""
        if (bar := getattr(self._file, "bar", None)) is not None:
            bar.update(round(share * bar.total) - bar.n)

    def seekable(self) -> IO[bytes]:
        """Return the unpacked bytes as a file at its start; ask before any block is taken."""
        if self._file is None:
            copy = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            copy.writelines(self.blocks())
            self._file = copy
        self._unread = None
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
    for each in files_of(source, suffixes):
        with ExitStack() as stack:
            file = File(each, stack, progress, may_change)
            whole = Input(file.name, reads(file), stack, file if file.is_whole else None)
            is_zip = whole.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))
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
        found = [f for f in found if _suits(f, suffixes) or f.lower().endswith(".zip")]
        yield from _sorted_files(found, f"{path} holds no {' or '.join(suffixes)} file")
    elif re.search(r"[*?[]", path) and not os.path.exists(path):
        yield from _sorted_files(glob.glob(path, recursive=True), f"no file matches {path}")
    else:
        yield path


def _sorted_files(paths: list[str], if_none: str) -> list[str]:
    if files := sorted(path for path in paths if not os.path.isdir(path)):
        return files
    raise FileNotFoundError(if_none)


def _suits(path: str, suffixes: tuple[str, ...]) -> bool:
    return _PACKED.sub("", path.lower()).endswith(suffixes) and not _HIDDEN.search(path)


def _members(whole: Input, suffixes: tuple[str, ...], stack: ExitStack) -> Iterator[Input]:
    faults = (RuntimeError, UnicodeDecodeError)  # the first is a password, or an unknown method

    def blocks(member: zipfile.ZipInfo) -> Iterator[bytes]:
        with damage_worded(whole.name, "zip", *faults), archive.open(member) as content:
            yield from iter(lambda: content.read1(BLOCK), b"")  # type: ignore[attr-defined]

    with damage_worded(whole.name, "zip", *faults):
        archive = zipfile.ZipFile(whole.seekable())
        for member in archive.infolist():  # the directory has no checksum, and can hide a member
            archive.open(member).close()
            if b"PK\x01\x02" in member.comment:
                raise zipfile.BadZipFile("its directory is garbled")
    members = [member for member in archive.infolist() if _suits(member.filename, suffixes)]
    for member in members:
        yield Input(f"{shown(member.filename)} in {whole.name}", blocks(member), stack)
    if not members:
        yield whole


def _peek(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    head = next(blocks, b"")
    return head, chain([head], blocks)
