"""The encoding of a text, and its decoding."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain, filterfalse, islice

import numpy as np

from knightfast._errors import refusal

_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_SAMPLE_LINES = 200
_RUSSIAN_WORD = re.compile(rb"(?<![A-Za-z\xc0-\xff])[\xa8\xb8\xc0-\xff]{2,}+(?![A-Za-z])")
_WESTERN_ACCENT = re.compile(rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]")

# A bad byte comes out as 0xFF, which UTF-8 never holds, and so shows where it stood.
codecs.register_error("knightfast.mark", lambda error: ("\udcff", error.end))


class Encoding:
    """The encoding of one text: as the user gives it, or else as its bytes tell it."""

    def __init__(self, given: str | None = None, head: bytes = b"") -> None:
        try:
            self._known = None if given is None else codecs.lookup(given).name
            "".encode(self.name)  # `hex` and `zip` are codecs too
        except (LookupError, TypeError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(refusal("encoding", "a name such as 'utf-8' or 'cp1251'", given)) from None
        if not given and (0 in head[:100] or not head[:1].isascii()):  # wide, or a byte-order mark
            import chardet  # slow to import, and most texts need no verdict

            candidates = ("utf-8", "utf-8-sig", "cp1252", *_WIDE)
            found = chardet.detect(head[:4096], include_encodings=candidates, compat_names=False)
            self._known = found["encoding"] if found["encoding"] in ("utf-8-sig", *_WIDE) else None
        self.is_wide = self.name in _WIDE

    @property
    def name(self) -> str:
        """Python's name for it. A text that has been all ASCII so far is "utf-8"."""
        return (self._known or "utf-8").removesuffix("-sig")

    def waits_for(self, text: bytes) -> bool:
        """Tell whether this is the first text that can show the encoding."""
        return not (self._known or text.isascii())

    def learn(self, text: bytes) -> None:
        """Judge by the first lines that are not ASCII. On a few names, chardet is often wrong."""
        lines = list(islice(filterfalse(bytes.isascii, text.splitlines()), _SAMPLE_LINES))
        valid = sum(line.decode(errors="ignore").encode() == line for line in lines)
        if 2 * valid >= len(lines):  # one bad byte must not spoil all the other lines
            self._known = "utf-8"
            return
        # The same bytes make whole words in Russian, and stand among ASCII letters in the West.
        sample = b"\n".join(lines)
        russian = sum(map(len, _RUSSIAN_WORD.findall(sample)))
        self._known = "cp1251" if russian > len(_WESTERN_ACCENT.findall(sample)) else "cp1252"

    def decoded(self, blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
        """Yield the text in UTF-8. A byte that does not decode raises, after what is before it."""
        line, previous = 1, b""
        for block in self._marked(blocks):
            text, mark, _ = block.partition(b"\xff")
            yield text if previous else text.removeprefix(codecs.BOM_UTF8)
            line += int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))
            if b"\r" in text or previous.endswith(b"\r"):
                line += text.count(b"\r") - (previous[-1:] + text).count(b"\r\n")
            if mark:
                raise ValueError(
                    f"line {line} of {name} is not valid {self.name}; unless the file is damaged "
                    "or cut short, name its encoding with --encoding or encoding="
                )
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
