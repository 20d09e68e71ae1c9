"""A stream of PGN, read in parts on several threads.

No place in PGN is sure to lie between two games, since a comment may hold anything. So the stream
is cut where a game probably begins, and each part is read as if one did. If the part before it
turns out not to end there, it is read again, behind what that part left over.
"""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from knightfast._inputs import BLOCK, Encoding, Input
from knightfast._native import MAX_GAME, GameReader
from knightfast._workers import in_order
from knightfast.games._chunk import Chunk
from knightfast.games._games import Checked, Games
from knightfast.games._options import Options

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


class _State(NamedTuple):
    """What the reading of a part takes over from the parts before it."""

    place: Any = None
    """None, except in a game that is too long to hold."""
    results: int = 0
    """A kf_results: whether the text's games end with results, which shows if one was cut off."""
    knows_encoding: bool = False
    """Whether a filter could decode the tags. If not, a part that was read ahead is read again."""


class _Step(NamedTuple):
    """What one call of a GameReader gives. Its games and lines are counted from its own start."""

    chunk: Chunk | None
    found: Checked
    """All its games, whether they match or not."""
    end: int
    lines: int
    state: _State


def read_pgn(source: Input, options: Options) -> Generator[tuple[Chunk | None, int], None, None]:
    """Yield chunks, each with the number of the last game that has been read or skipped."""
    games_before, line = 0, 1
    with closing(_steps(*source.narrow_text(options.encoding), options)) as steps:
        for chunk, found, _, lines, _ in steps:
            if chunk is not None:
                chunk._games.numbers += games_before
                chunk._games.count_lines_from(line)
            games_before, line = games_before + len(found.table), line + lines
            yield chunk, games_before


def _steps(
    blocks: Iterator[bytes], encoding: Encoding, options: Options
) -> Generator[_Step, None, None]:
    """Read each byte of a text once, in order."""

    def read(part: _Part, assumed: _State) -> list[_Step]:
        with options.reader() as reader:
            return list(_read_part(reader, part, assumed, encoding, options))

    def read_ahead(part: _Part) -> tuple[_Part, _State, list[_Step] | None]:
        assumed = state._replace(place=None)
        return part, assumed, read(part, assumed) if part.is_guess else None

    left, state = b"", _State()
    with closing(in_order(read_ahead, _parts(blocks), options.workers)) as parts:
        for part, assumed, steps in parts:
            if BLOCK < len(left) <= MAX_GAME and not part.is_last:
                left += part.text[: part.stop]  # or a huge game would be read anew for every block
                continue
            if left or steps is None or assumed != state:
                part = part._replace(text=left + part.text, stop=len(left) + part.stop)
                steps = read(part, state)
            if encoding.waits_for(tags := b"".join(step.found.tags for step in steps)):
                encoding.learn(tags)
                if options.filter:  # which has compared text that was wrongly decoded
                    steps = read(part, state._replace(knows_encoding=True))
            left, state = part.text[steps[-1].end : part.stop], steps[-1].state
            yield from steps


def _read_part(
    reader: GameReader, part: _Part, state: _State, encoding: Encoding, options: Options
) -> Iterator[_Step]:
    """With a filter, first find the games and their tags, and then check those that match."""
    end, is_full, only_finds = 0, True, options.filter is not None
    while is_full:
        start = end
        fields, end, lines, place, results, is_full = reader.read(
            part.text, start, part.stop, part.is_last, state.place, state.results, only_finds
        )
        found, state = Checked(*fields), state._replace(place=place, results=results)
        games = Games.joined([found], encoding)
        if options.filter:
            chosen = options.filter.matches(games.tags)
            parts = reader.check(part.text, start, part.is_last, found.table[chosen])
            games = Games.joined([Checked(*fields) for fields in parts], encoding)
            games.numbers = chosen.astype("int64") + 1
        yield _Step(options.chunk_of(games) if len(games) else None, found, end, lines, state)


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
