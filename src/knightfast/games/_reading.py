"""A stream of PGN, read in parts on several threads.

No place in PGN is sure to lie between two games, since a comment may hold anything. So the stream
is cut where a game probably begins, and each part is read as if one did. If the part before it
turns out not to end there, it is read again, behind what that part left over.
"""

import io
import os
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from typing import IO, Any, NamedTuple

from knightfast._errors import parse_flag, refusal
from knightfast._inputs import BLOCK, Encoding, Input, format_of, inputs
from knightfast._native import MAX_GAME
from knightfast._workers import in_order
from knightfast.games._chunk import Chunk, Games
from knightfast.games._options import At, Errors, Options

# What probably stands before a game, the surest first, and the text with which the game begins.
_BOUNDARIES = (
    (b"\n\n", b"[Event "),
    (b"\n\r\n", b"[Event "),
    (b"\n\n", b"["),
    (b"\n\r\n", b"["),
    (b"", b"[Event "),
    (b"\n", b"1."),
)
_SEARCHED = 1 << 17  # bytes at the end of a block

_ADVICE = {
    "Parquet": "give its column of games to games.replay",
    **dict.fromkeys(("JSON", "NDJSON"), "give its games to games.replay, or download them as PGN"),
    **dict.fromkeys(("tar", "7z", "rar", "lz4", "gzip", "bzip2", "xz", "zstd"), "unpack it"),
    "zip": "of an archive only the .pgn files are read, and no archive inside it",
    "binary": "it is not text, nor packed by gzip, bzip2, xz, zstd or zip",
}


class _Part(NamedTuple):
    text: bytes
    stop: int
    """Where the next part begins. The text after it shows whether a game ends there."""
    is_guess: bool
    """Whether a game probably begins it, so that it is worth reading ahead of its turn."""
    is_last: bool


class _Step(NamedTuple):
    """What one call of a GameReader gives."""

    games: Games
    end: int
    place: Any
    """None, except in a game that is too long to hold."""
    lines: int
    results: int
    """A kf_results: whether the text's games end with results, which shows if one was cut off."""
    is_full: bool


def read(
    source: str | os.PathLike[str] | IO[bytes] | IO[str],
    *,
    at: At = None,
    errors: Errors = "raise",
    workers: int = 1,
    progress: bool = False,
    encoding: str | None = None,
) -> Generator[Chunk, None, None]:
    """Stream the games of a PGN file, in order, as chunks with a row for each position.

    source:   a path or an open file; plain, or in gzip, bzip2, xz, zstd or zip.
    at:       keeps one ply of each game (0 is its first position), a range of plies, or "last".
    errors:   "coerce" lists an invalid game in `chunk.invalid`, where "raise" stops at it.
    workers:  the number of threads, of which at most 8 are used; -1 for every core.
    progress: shows a bar.
    encoding: that of the tags, such as "cp1250". By default it is told from their bytes.
    """
    options = Options(at, errors, workers)
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise TypeError(refusal("source", "a path or an open file", source))
    if isinstance(source, str) and re.search(r'\n|^\[\w+ "|^1\. ', source):
        advice = "for a text of PGN, pass io.StringIO(text)"
        if not os.path.exists(source):
            raise ValueError(refusal("source", "a path or an open file", source, advice))
    Encoding(encoding)  # refuses a bad name at once
    if encoding and isinstance(source, io.TextIOBase):
        raise ValueError("encoding does not go with a file that is open as text; open it as binary")
    return _read_source(source, options, encoding, parse_flag(progress, "progress"))


def _read_source(
    source: Any, options: Options, encoding: str | None, progress: bool
) -> Generator[Chunk, None, None]:
    with ExitStack() as stack:
        is_path = isinstance(source, str | os.PathLike)
        file = stack.enter_context(open(source, "rb")) if is_path else source
        # The file of a tournament under way grows.
        found = inputs(file, suffixes=(".pgn",), progress=progress, may_change=True)
        yield from read_inputs(stack.enter_context(closing(found)), options, encoding)


def read_inputs(
    found: Iterable[Input], options: Options, encoding: str | None = None
) -> Generator[Chunk, None, None]:
    """Yield the games of some inputs, numbered on through them all."""
    game, name = 1, "the input"
    for each in found:
        line, name = 1, each.name
        if kind := format_of(each.head):
            raise ValueError(f"{name} is {kind}, not PGN; {_ADVICE.get(kind, 'export it as PGN')}")
        blocks, tag_encoding = each.narrow_text(encoding)
        with closing(_steps(blocks, options)) as steps:
            for step in steps:
                chunk = Chunk._of([step.games], game, line, tag_encoding)
                if options.raises and chunk.invalid:
                    number, line, reason = chunk.invalid.pop()
                    if len(chunk):
                        yield chunk
                    raise ValueError(f"game {number}, line {line} of {name}: {reason}")
                if step.games.game_count:
                    yield chunk
                game += step.games.game_count
                line += step.lines
    if game == 1:
        raise ValueError(f"{name} holds no game: one begins with a tag or a move number")


def _steps(blocks: Iterator[bytes], options: Options) -> Generator[_Step, None, None]:
    """Read each byte of a text once, in order."""

    def read_ahead(part: _Part) -> tuple[_Part, int, Iterable[_Step] | None]:
        assumed = results
        steps = list(_read_part(options, part, None, assumed)) if part.is_guess else None
        return part, assumed, steps

    left, place, results = b"", None, 0
    with closing(in_order(read_ahead, _parts(blocks), options.workers)) as parts:
        for part, assumed, steps in parts:
            if BLOCK < len(left) <= MAX_GAME and not part.is_last:
                left += part.text[: part.stop]  # or a huge game would be read anew for every block
                continue
            if left or place or steps is None or assumed != results:
                part = part._replace(text=left + part.text, stop=len(left) + part.stop)
                steps = _read_part(options, part, place, results)
            for step in steps:
                yield step
            left, place, results = part.text[step.end : part.stop], step.place, step.results


def _read_part(options: Options, part: _Part, place: Any, results: int) -> Iterator[_Step]:
    end = 0
    with options.reader() as reader:
        while True:
            games, *state = reader.read(part.text, end, part.stop, place, part.is_last, results)
            yield (step := _Step._make([Games(*games), *state]))
            if not step.is_full or (options.raises and step.games.invalid):
                return
            end, place, results = step.end, step.place, step.results


def _parts(blocks: Iterator[bytes]) -> Iterator[_Part]:
    text, is_guess = next(blocks, b""), True
    try:
        for block in blocks:
            start = _probable_start(text)
            stop = max(len(text) - 1, 0) if start is None else start  # a CR may be half of a CRLF
            yield _Part(text, stop, is_guess, is_last=False)
            text, is_guess = text[stop:] + block, start is not None
    except ValueError:  # the whole games before the damage come first
        yield _Part(text, len(text), is_guess=False, is_last=False)
        raise
    yield _Part(text, len(text), is_guess=False, is_last=True)


def _probable_start(text: bytes) -> int | None:
    for before, start in _BOUNDARIES:
        if (found := text.rfind(before + start, -_SEARCHED)) >= 0:
            return found + len(before)
    return None
