"""From a source to its chunks: each file is read in its own way, and its games numbered on."""

import io
import os
import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import IO, Any, TypeAlias

from knightfast._errors import needs_extra, parse_flag, refusal
from knightfast._inputs import Input, format_of, inputs
from knightfast._workers import in_order
from knightfast.batch._forms import Errors
from knightfast.games._chunk import Chunk
from knightfast.games._filters import Filters
from knightfast.games._games import Games, Pieces
from knightfast.games._options import At, Options
from knightfast.games._pgn import read_pgn

_File: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]
Source: TypeAlias = _File | list[_File] | tuple[_File, ...]

SUFFIXES = (".pgn", ".parquet")
"""Of a folder or a zip archive, these files are read."""

_ADVICE = {
    **dict.fromkeys(("JSON", "NDJSON"), "give its games to games.replay, or download them as PGN"),
    **dict.fromkeys(("tar", "7z", "rar", "lz4", "gzip", "bzip2", "xz", "zstd"), "unpack it"),
    "zip": "of an archive only .pgn and .parquet files are read, and no archive inside it",
    "binary": "it is not text, nor packed by gzip, bzip2, xz, zstd or zip",
}


def read(
    source: Source,
    *,
    at: At = None,
    filters: Filters = None,
    limit: int | None = None,
    errors: Errors = "raise",
    workers: int = 1,
    progress: bool = False,
    encoding: str | None = None,
) -> Generator[Chunk, None, None]:
    """Stream games, in order, as chunks with a row for each position.

    source:   a file, a folder, a pattern or a list of these. A file is PGN, packed games or Parquet
              with a `movetext` column; plain, or in gzip, bzip2, xz, zstd or zip.
    at:       keeps one ply of each game (0 is its first position), a range or a list, or "last".
    filters:  keeps the games whose tags match, such as `[("WhiteElo", ">=", 2000)]`.
    limit:    stops after so many games of the source, whether they match or not.
    errors:   "coerce" lists an invalid game in `chunk.invalid`, where "raise" stops at it.
    workers:  the number of threads, of which at most 8 are used; -1 for every core.
    progress: shows a bar.
    encoding: that of the tags, such as "cp1250". By default it is told from their bytes.
    """
    options = Options(at, errors, workers, filters, limit, encoding)
    if options.workers > 1 and at is None:
        options.packed_positions *= 20  # or a question would end before its threads had paid off
    return Reading(open_source(source, options, progress), options).chunks()


def open_source(source: Any, options: Options, progress: bool) -> Generator[Input, None, None]:
    """Refuse at once what is no source. Nothing is opened until it is read."""
    rule = "a path, an open file or a list of them"
    for each in source if isinstance(source, list | tuple) else [source]:
        if not isinstance(each, str | os.PathLike) and not hasattr(each, "read"):
            raise TypeError(refusal("source", rule, each))
        is_pgn = isinstance(each, str) and re.search(r'\n|^\[\w+ "|^1\. ', each)
        if is_pgn and not os.path.exists(each):
            advice = "for a text of PGN, pass io.StringIO(text)"
            raise ValueError(refusal("source", rule, each, advice))
        if options.encoding and isinstance(each, io.TextIOBase):
            raise ValueError("encoding does not go with a file open as text; open it as binary")
    progress = parse_flag(progress, "progress")
    return inputs(source, suffixes=SUFFIXES, progress=progress, may_change=True)  # a live event's


class Reading:
    """One pass through some inputs."""

    def __init__(self, found: Iterable[Input], options: Options) -> None:
        self._found, self._options = found, options
        self.count = 0
        """The games that have been read or skipped."""

    def chunks(self) -> Generator[Chunk, None, None]:
        options = self._options
        workers = 1 if options.at is None else options.workers  # only `at` expands at once
        with closing(self.games()) as games:
            yield from in_order(options.chunk_of, games, workers)

    def games(self) -> Generator[Games, None, None]:
        name, limit = "the input", self._options.limit
        if limit == 0:
            return
        for each in self._found:
            yield from self._games_of(each)
            name = each.name
            if self.count == limit:
                break
        if not self.count:
            raise ValueError(f"{name} holds no game: one begins with a tag or a move number")
        if self._options.filter:
            self._options.filter.check_names()

    def _games_of(self, source: Input) -> Iterator[Games]:
        limit, before = self._options.limit, self.count
        with closing(self._pieces(source)) as pieces:
            for games, last in pieces:
                self.count = min(before + last, limit or before + last)
                if games:
                    games.numbers, games.file = games.numbers + before, source.name
                    yield from self._until_stop(games)
                if self.count == limit:
                    return

    def _until_stop(self, games: Games) -> Iterator[Games]:
        """Yield the games before the limit, and before an invalid game that raises."""
        invalid = games.invalid()[:1] if self._options.raises else []
        invalid = [each for each in invalid if each.game <= self.count]
        kept = games.numbers.searchsorted(invalid[0].game if invalid else self.count + 1)
        if kept:
            yield games if kept == len(games) else games[:kept]
        if invalid:
            game, line, reason = invalid[0]
            raise ValueError(f"game {game}, line {line} of {games.file}: {reason}")

    def _pieces(self, source: Input) -> Pieces:
        kind = format_of(source.head)
        if kind == "Parquet":
            with needs_extra("files", "reading Parquet"):
                from knightfast.games._parquet import read_parquet
            yield from read_parquet(source, self._options)
            return
        if kind:
            advice = _ADVICE.get(kind, "export it as PGN")
            raise ValueError(f"{source.name} is {kind}, not PGN; {advice}")
        try:
            yield from read_pgn(source, self._options)
        except ValueError as error:
            if not self.count or not isinstance(error.__context__, EOFError):
                raise  # other damage may have changed the games before it
            whole = f"the {self.count:,} games before that are whole"
            raise ValueError(f"{error}; {whole}: a limit of {self.count} reads them") from None
