"""A stream of PGN, read in parts on several threads.

No place in PGN is sure to lie between two games, since a comment may hold anything. So the stream
is cut where a game probably begins, and each part is read as if one did. If the part before it
turns out not to end there, it is read again, behind what that part left over.
"""

import io
import os
import re
import tempfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from typing import IO, Any, NamedTuple

import knightfast._streams as streams
from knightfast._errors import needs_extra, parse_flag, refusal
from knightfast._native import MAX_GAME
from knightfast._streams import Advance, Content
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
    after_result: bool
    """Whether the last game ended with a result."""
    is_full: bool


def read(
    source: str | os.PathLike[str] | IO[bytes] | IO[str],
    *,
    at: At = None,
    errors: Errors = "raise",
    workers: int = 1,
    progress: bool = False,
) -> Generator[Chunk, None, None]:
    """Stream the games of a PGN file, in order, as chunks with a row for each position.

    source:   a path or an open file; plain, or in gzip, bzip2, xz, zstd or zip.
    at:       keeps one ply of each game (0 is its first position), a range of plies, or "last".
    errors:   "coerce" lists an invalid game in `chunk.invalid`, where "raise" stops at it.
    workers:  the number of threads, of which at most 8 are used; -1 for every core.
    progress: shows a bar.
    """
    options = Options(at, errors, workers)
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise TypeError(refusal("source", "a path or an open file", source))
    if isinstance(source, str) and re.search(r'\n|^\[\w+ "|^1\. ', source):
        advice = "for a text of PGN, pass io.StringIO(text)"
        if not os.path.exists(source):
            raise ValueError(refusal("source", "a path or an open file", source, advice))
    return _read_source(source, options, parse_flag(progress, "progress"))


def read_contents(
    contents: Iterable[Content], *, at: At, errors: Errors, workers: int, name: str = "the input"
) -> Generator[Chunk, None, None]:
    """As `read`, for bytes that have been decompressed. Games are numbered on through them all."""
    return _read_contents(contents, name, Options(at, errors, workers))


def _read_source(source: Any, options: Options, progress: bool) -> Generator[Chunk, None, None]:
    with ExitStack() as stack:
        is_path = not hasattr(source, "read") or isinstance(source, os.PathLike)
        file = stack.enter_context(open(source, "rb")) if is_path else source
        name = file.name if isinstance(getattr(file, "name", None), str) else "the input"
        advance = _bar(file, stack) if progress else None
        yield from _read_contents(_contents(file, name, advance), name, options)


def _bar(file: IO[Any], stack: ExitStack) -> Advance:
    with needs_extra("files", "progress"):
        from tqdm.auto import tqdm
    is_plain = isinstance(file, io.BufferedReader)  # `gzip.open` would give the packed size
    bar = tqdm(total=streams.size_if_regular(file) if is_plain else None, unit="B", unit_scale=True)
    return stack.enter_context(bar).update


def _contents(file: IO[Any], name: str, advance: Advance | None) -> Iterator[Content]:
    head, blocks = streams.peek(streams.read_blocks(file))
    if not streams.is_zip(head):
        yield Content(name, streams.decompressed(_counted(blocks, advance), name))
    elif hasattr(file, "seekable") and file.seekable():
        yield from streams.zip_members(file, name, ".pgn", advance)
    else:
        with tempfile.TemporaryFile() as copy:  # a zip's directory is at its end
            copy.writelines(_counted(blocks, advance))
            yield from streams.zip_members(copy, name, ".pgn")


def _counted(blocks: Iterator[bytes], advance: Advance | None) -> Iterator[bytes]:
    for block in blocks:
        if advance:
            advance(len(block))
        yield block


def _read_contents(
    contents: Iterable[Content], name: str, options: Options
) -> Generator[Chunk, None, None]:
    game = 1
    for content in contents:
        line = 1
        with closing(_steps(content, options)) as steps:
            for step in steps:
                chunk = Chunk._of([step.games], game, line)
                if options.raises and chunk.invalid:
                    number, line, reason = chunk.invalid.pop()
                    if len(chunk):
                        yield chunk
                    raise ValueError(f"game {number}, line {line} of {content.name}: {reason}")
                if step.games.game_count:
                    yield chunk
                game += step.games.game_count
                line += step.lines
    if game == 1:
        raise ValueError(
            f"{name} holds no game: one begins with a tag or a move number, "
            "and of a zip archive only the .pgn files are read"
        )


def _steps(content: Content, options: Options) -> Generator[_Step, None, None]:
    """Read each byte of a content once, in order."""

    def read_ahead(part: _Part) -> tuple[_Part, Iterable[_Step] | None]:
        return part, list(_read_part(options, part, None, False)) if part.is_guess else None

    left, place, after_result = b"", None, False
    with closing(in_order(read_ahead, _parts(content), options.workers)) as parts:
        for part, steps in parts:
            if streams.BLOCK < len(left) <= MAX_GAME and not part.is_last:
                left += part.text[: part.stop]  # or a huge game would be read anew for every block
                continue
            if left or place or steps is None:
                part = part._replace(text=left + part.text, stop=len(left) + part.stop)
                steps = _read_part(options, part, place, after_result)
            for step in steps:
                yield step
                after_result = step.after_result if step.games.game_count else after_result
            left, place = part.text[step.end : part.stop], step.place


def _read_part(options: Options, part: _Part, place: Any, after_result: bool) -> Iterator[_Step]:
    end = 0
    with options.reader() as reader:
        while True:
            games, *state = reader.read(
                part.text, end, part.stop, place, part.is_last, after_result
            )
            yield (step := _Step._make([Games(*games), *state]))
            if not step.is_full or (options.raises and step.games.invalid):
                return
            end, place, after_result = step.end, step.place, step.after_result


def _parts(content: Content) -> Iterator[_Part]:
    blocks = streams.narrowed(content.blocks)
    text, is_guess = next(blocks, b""), True
    if text.startswith(b"PAR1"):
        raise ValueError(f"{content.name} is Parquet; give its column of games to games.replay")
    if not streams.is_text(text):
        raise ValueError(f"{content.name} is not text, nor packed by gzip, bzip2, xz, zstd or zip")
    for block in blocks:
        start = _probable_start(text)
        stop = max(len(text) - 1, 0) if start is None else start  # a last CR may be half of a CRLF
        yield _Part(text, stop, is_guess, is_last=False)
        text, is_guess = text[stop:] + block, start is not None
    yield _Part(text, len(text), is_guess=False, is_last=True)


def _probable_start(text: bytes) -> int | None:
    for before, start in _BOUNDARIES:
        if (found := text.rfind(before + start, -_SEARCHED)) >= 0:
            return found + len(before)
    return None
