"""The encoding of a text, which chardet tells, and its decoding."""

import codecs
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, filterfalse, islice

from knightfast._errors import refusal
from knightfast._inputs.unpacking import gathered

_UNICODE = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CANDIDATES = ("utf-8", "cp1252", "cp1251", *_UNICODE)
_SAMPLE_LINES = 200
_MUCH_ASCII = re.compile(rb"[\0-\x7f]{200,}|\0")

# A lone surrogate cannot be encoded, so it shows where in the text the bad byte stood.
codecs.register_error("knightfast.mark", lambda error: ("\ud800", error.end))


class Encoding:
    """The encoding of one text: as the user gives it, or else as chardet tells it."""

    def __init__(self, given: str | None = None, head: bytes = b"") -> None:
        self._sample: list[bytes] = []
        try:
            self._known = None if given is None else codecs.lookup(given).name
            "".encode(self._known or "utf-8")  # `hex` and `zip` are codecs too
        except (LookupError, TypeError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(refusal("encoding", "a name such as 'utf-8' or 'cp1251'", given)) from None
        if not given and (0 in head[:100] or not head[:1].isascii()):  # wide, or a byte-order mark
            verdict = _detected(head, max_bytes=4096)
            self._known = verdict if verdict in _UNICODE else None
        self.is_wide = self.name.startswith(("utf-16", "utf-32"))

    @property
    def name(self) -> str:
        """Python's name for it. A text that has been all ASCII so far is "utf-8"."""
        return (self._known or (self._verdict if self._sample else "utf-8")).removesuffix("-sig")

    def learn(self, text: bytes) -> None:
        """Keep the first lines that are not ASCII: among much ASCII, chardet guesses badly."""
        lines = filterfalse(bytes.isascii, text.splitlines(keepends=True))
        self._sample = [_MUCH_ASCII.sub(b" ", line) for line in islice(lines, _SAMPLE_LINES)]

    def decoded(self, blocks: Iterator[bytes], name: str) -> Iterator[bytes]:
        """Yield the text in UTF-8. A byte that does not decode raises, after what is before it."""
        line, last = 1, ""
        for text in filter(None, self._texts(blocks)):
            text, mark, _ = (text if last else text.removeprefix("\ufeff")).partition("\ud800")
            yield text.encode()
            line += text.count("\n")
            if "\r" in text or last == "\r":
                line += text.count("\r") - (last + text).count("\r\n")
            last = text[-1:] or " "
            if mark:
                raise ValueError(
                    f"line {line} of {name} is not valid {self.name}; unless the file is damaged "
                    "or cut short, name its encoding with --encoding or encoding="
                )

    def _texts(self, blocks: Iterator[bytes]) -> Iterator[str]:
        for block in blocks:
            if self.waits_for(block):  # the next block has the rest of this one's last line
                pair = gathered(chain([block], islice(blocks, 1)), len(block) + 1)
                self.learn(block := next(pair))
                blocks = chain(pair, blocks)
            if self._known or self._sample:
                yield from codecs.iterdecode(chain([block], blocks), self.name, "knightfast.mark")
                return
            yield block.decode()

    def waits_for(self, text: bytes) -> bool:
        """Tell whether this is the first text that can show the encoding."""
        return not (self._known or self._sample or text.isascii())

    @cached_property
    def _verdict(self) -> str:
        # Shown all lines at once, chardet would give up UTF-8 for one bad byte, and spoil them all.
        if 2 * sum(_detected(line) == "utf-8" for line in self._sample) >= len(self._sample):
            return "utf-8"
        return _detected(b"".join(dict.fromkeys(self._sample)))


def _detected(text: bytes, max_bytes: int = 1 << 16) -> str:
    import chardet  # slow to import, and most texts need no verdict

    found = chardet.detect(
        text, max_bytes=max_bytes, include_encodings=_CANDIDATES, compat_names=False
    )
    return found["encoding"] or "utf-8"
