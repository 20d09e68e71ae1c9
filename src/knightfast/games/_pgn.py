"""A stream of PGN, read in parts on several threads.

No place in PGN is sure to lie between two games, since a comment may hold anything. So the stream
is cut where a game probably begins, and each part is read as if one did. If the part before it
turns out not to end there, it is read again, behind what that part left over.
"""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightfast._inputs import BLOCK, Encoding, Input
from knightfast._native import MAX_GAME, GameReader
from knightfast._workers import in_groups, in_order
from knightfast.games._games import Checked, Games, Pieces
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
_STEP_BYTES = 1 << 15  # counted for each step, so that a rare match does not wait for long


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

    found: Checked
    """All its games, whether they match or not."""
    kept: Checked
    places: NDArray[np.intp]
    """Of those that are kept, among all."""
    end: int
    lines: int
    state: _State

    def size(self) -> int:
        return len(self.kept.notes) + len(self.kept.tags) + _STEP_BYTES


def read_pgn(source: Input, options: Options) -> Pieces:
    """Yield the games of a text."""
    (blocks, encoding), count, line = source.narrow_text(options.encoding), 0, 1
    with closing(_steps(blocks, encoding, options)) as steps:
        for group in in_groups(steps, _Step.size, options.chunk_bytes):
            numbers = []
            for step in group:
                numbers.append(step.places + (count + 1))
                step.kept.count_lines_from(line)
                count, line = count + len(step.found.table), line + step.lines
            kept = Checked.joined([step.kept for step in group])
            yield Games.of(kept, np.concatenate(numbers), encoding), count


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
    end, is_full, names = 0, True, options.filter.names if options.filter else None
    while is_full:
        start = end
        fields, end, lines, place, results, is_full = reader.read(
            part.text, start, part.stop, part.is_last, state.place, state.results, names
        )
        found, state = Checked(*fields), state._replace(place=place, results=results)
        if options.filter:
            places = options.filter.matches(found.sought_tags(options.filter.names, encoding))
            parts = reader.check(part.text, start, part.is_last, found.table[places])
            kept = Checked.joined([*map(Checked._make, parts)])
        else:
            kept, places = found, np.arange(len(found.table))
        yield _Step(found, kept, places, end, lines, state)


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
