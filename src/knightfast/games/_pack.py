"""`games.pack`: checks its arguments, and loads pyarrow only when it is called."""

import os
from typing import NamedTuple

from knightfast._errors import needs_extra, refusal
from knightfast._inputs import files_of
from knightfast._outputs import is_same_file
from knightfast.batch._forms import Errors
from knightfast.games._filters import Filters
from knightfast.games._options import Options
from knightfast.games._reading import SUFFIXES, Reading, Source, open_source


class Packed(NamedTuple):
    """What a packed file holds. The invalid games are among the games."""

    games: int
    invalid: int
    plies: int


def pack(
    source: Source,
    destination: str | os.PathLike[str],
    *,
    filters: Filters = None,
    limit: int | None = None,
    errors: Errors = "raise",
    workers: int = 1,
    progress: bool = False,
    encoding: str | None = None,
) -> Packed:
    """Check games once, and write them as Parquet that `read` takes several times faster.

    The destination is replaced only when the new file is whole. The rest is as in `read`.
    """
    options = Options(None, errors, workers, filters, limit, encoding)
    options.chunk_bytes *= 8  # since each chunk costs a hundred calls of Arrow
    if not isinstance(destination, str | os.PathLike):
        raise TypeError(refusal("destination", "a path", destination))
    path, found = os.fsdecode(destination), open_source(source, options, progress)
    if not os.path.basename(path) or (os.path.exists(path) and not os.path.isfile(path)):
        raise ValueError(refusal("destination", "the path of an ordinary file", path))
    if path.lower().endswith(".pgn"):
        raise ValueError(refusal("destination", "named as Parquet, such as games.parquet", path))
    if any(is_same_file(path, each) for each in files_of(source, SUFFIXES)):
        raise ValueError(f"{path} is one of the sources; pack into another file, or another folder")
    with needs_extra("files", "packing games"):
        from knightfast.games._packed import write_packed
    return Packed(*write_packed(Reading(found, options), path))
