"""Games in Parquet: packed, or as text in a `movetext` column, which is how Lichess has them."""

import datetime
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from knightfast._inputs import Input
from knightfast._workers import in_order
from knightfast.games._games import Games, Pieces
from knightfast.games._options import Options
from knightfast.games._replay import check_rows
from knightfast.games._tags import Column, Tags

VERSION_KEY = b"knightfast.version"
_TEXT_ROWS = 512  # games in a chunk


class ParquetSource:
    """A Parquet file that stays open for as long as a chunk may still ask for a column of it."""

    def __init__(self, source: Input) -> None:
        self.name, self.show_progress = source.name, source.show_progress
        # Arrow's own file reads without moving the offset, which forked processes would share.
        descriptor = source.seekable().fileno()
        if os.name == "posix":
            self._file = pa.OSFile(f"/dev/fd/{descriptor}")
        else:
            self._file = pa.PythonFile(io.FileIO(os.dup(descriptor)), mode="r")
        with self.damage_worded():
            self.metadata = pq.read_metadata(self._file)
            self.schema = self.metadata.schema.to_arrow_schema()
        self.is_packed = VERSION_KEY in (self.metadata.metadata or ())
        self.has_movetext = "movetext" in map(str.lower, self.schema.names)

    def reader(self) -> Any:
        """Return a reader for one thread."""
        options = {"buffer_size": 1 << 22, "pre_buffer": False, "page_checksum_verification": True}
        return pq.ParquetFile(self._file, metadata=self.metadata, **options)

    @contextmanager
    def damage_worded(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError, LookupError) as error:
            if getattr(error, "errno", None):  # the disk's fault, not the content's
                raise
            raise ValueError(f"{self.name} is damaged or cut short ({error})") from None


def holds_games(source: Input) -> bool:
    """Tell games from any other table."""
    with suppress(ValueError):  # the reader of tables will say what is wrong
        return (file := ParquetSource(source)).is_packed or file.has_movetext
    return False


def read_parquet(source: Input, options: Options) -> Pieces:
    """Yield the games of either kind of Parquet."""
    from knightfast.games._packed import read_packed  # which imports this module

    file = ParquetSource(source)
    if file.is_packed:
        return read_packed(file, options)
    if not file.has_movetext:
        raise ValueError(
            f"{file.name} is Parquet, but is not packed games and has no column 'movetext'; "
            "games.replay takes games from any column"
        )
    return _read_movetext(file, options)


def tag_of(array: Any) -> Column:
    """Return any Arrow array as a tag."""
    if pa.types.is_nested(array.type) or pa.types.is_null(array.type):
        return Column(np.arange(1, len(array) + 1), [None, *map(_as_tag, array.to_pylist())])
    coded = pc.dictionary_encode(array)
    values = coded.dictionary
    if pa.types.is_integer(values.type) or pa.types.is_string(values.type):
        texts = values.cast(pa.string()).to_numpy(zero_copy_only=False).tolist()
    else:
        texts = [_as_tag(value) for value in values.to_pylist()]
    return Column(coded.indices.cast(pa.int32()).fill_null(-1).to_numpy() + 1, [None, *texts])


def _as_tag(value: object) -> str | None:
    """Spell a value as PGN would."""
    if isinstance(value, datetime.date):
        return str(value).replace("-", ".", 2).removesuffix(" 00:00:00")
    if isinstance(value, float):
        return None if np.isnan(value) else np.format_float_positional(value, trim="-")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return None if value is None else str(value)


def _read_movetext(file: ParquetSource, options: Options) -> Pieces:
    lenient = Options(None, "coerce", 1)

    def batches() -> Iterator[tuple[Any, int]]:
        before = 0
        with file.damage_worded():
            for batch in file.reader().iter_batches(_TEXT_ROWS, use_threads=False):
                yield batch, before
                before += len(batch)
                file.show_progress(before / file.metadata.num_rows)

    def work(item: tuple[Any, int]) -> tuple[Games | None, int]:
        batch, before = item
        columns = dict(zip(map(str.lower, batch.column_names), batch.columns, strict=True))
        texts = _texts_of(columns.pop("movetext"), columns.get("variant"), file.name)
        fens = columns.get("fen")
        names = [name for name in batch.column_names if name.lower() in columns]
        # A game's text may have tags too, which count where there is no such column.
        every_game = cache(lambda: check_rows(texts, fens, lenient))

        def load(name: str) -> Column:
            return tag_of(columns[name]) if name in columns else every_game().tags[name]

        has_tags = pc.any(pc.starts_with(pc.utf8_ltrim_whitespace(texts), "[")).as_py()
        tags = Tags(lambda: names + (every_game().tags.names() if has_tags else []), cache(load))
        chosen = options.filter.matches(tags) if options.filter else np.arange(len(batch))
        if not len(chosen):
            return None, before + len(batch)
        games = check_rows(texts.take(chosen), fens and fens.take(chosen), lenient)
        found = replace(games, numbers=chosen + before + 1, tags=tags.of_some(chosen))
        return found, before + len(batch)

    return in_order(work, batches(), options.workers)


def _texts_of(games: Any, variants: Any, name: str) -> Any:
    """Return the games as text, behind the tag that says if one is not standard chess."""
    try:
        is_lists = pa.types.is_nested(games.type)
        texts = pc.binary_join(games.cast(pa.list_(pa.string())), " ") if is_lists else games
        texts = texts.cast(pa.string())
    except pa.ArrowException as error:
        raise ValueError(f"the movetext of {name} must be text, or lists of it ({error})") from None
    if variants is None:
        return texts
    tags = pc.binary_join_element_wise('[Variant "', variants.cast(pa.string()), '"]', "")
    tags = pc.if_else(pc.equal(pc.utf8_lower(tags), '[variant "standard"]'), None, tags)
    return pc.binary_join_element_wise(tags.fill_null(""), texts, "")
