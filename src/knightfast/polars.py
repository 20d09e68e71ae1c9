"""Importing this module gives polars' expressions the namespace `knight`.

    pl.col("start").knight.distance(pl.col("end"), blocked="d4 e5")

Text is a value, and an expression is a column. A missing answer is null.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import knightfast._squares as squares
import knightfast.batch as batch
from knightfast._errors import needs_extra, refusal
from knightfast._frames import Codes, Question, answer, moves, position_moves

with needs_extra("polars", "knightfast.polars"):
    import polars as pl

__all__: list[str] = []

_NAMES = pl.Series(squares.NAMES)
_WORDS = (pl.String, pl.Categorical, pl.Enum, pl.Null)
_BARE_NUMBERS = (pl.String, pl.Int16, pl.UInt16, pl.Int32, pl.UInt32)
_ZERO, _NULL = pl.Series([0], dtype=pl.Int8), pl.Series([None], dtype=pl.Int8)
_STATUSES = {0: "ok"} | {code.value: code.name.lower().replace("_", " ") for code in batch.Code}
# A lazy query may run Python on rows that a filter or join removes, unless an input can fail.
_MAY_FAIL = pl.lit([0]).list.get(0)


@pl.api.register_expr_namespace("knight")
class _Knight:
    """Knight routes from a column of squares, or in a column of FENs."""

    def __init__(self, column: pl.Expr) -> None:
        self._column = column

    def distance(self, end: Any, **options: Any) -> pl.Expr:
        """Return the fewest moves, as Int8. The options are those of `batch.distance`."""
        return _call(moves, _distances, start=self._column, end=end, **options)

    def path(self, end: Any, **options: Any) -> pl.Expr:
        """Return one shortest path, as a list of names. The options are those of `distance`."""
        return _call(batch.path, _paths, start=self._column, end=end, **options)

    def position_distance(self, target: Any = None, **options: Any) -> pl.Expr:
        """Return the fewest moves, as Int8. The options are those of `batch.position_distance`."""
        return _call(position_moves, _distances, fens=self._column, target=target, **options)

    def position_path(self, target: Any = None, **options: Any) -> pl.Expr:
        """Return one shortest path, as a list of names, with the same options."""
        return _call(batch.position_path, _paths, fens=self._column, target=target, **options)

    def position_status(self, target: Any = None, **options: Any) -> pl.Expr:
        """Return "ok", or why there is no distance: "unreachable", "no knight" or "no target"."""
        return _call(position_moves, _statuses, fens=self._column, target=target, **options)


def _call(question: Question, write: Callable[[Codes], pl.Series], **arguments: Any) -> pl.Expr:
    """Return the expression that asks a question of each chunk of rows, and writes its codes."""
    columns = {name: each for name, each in arguments.items() if isinstance(each, pl.Expr)}
    values = {name: _value(name, each) for name, each in arguments.items() if name not in columns}
    # Asking of no rows refuses a bad value now, and gives the type of the result.
    dtype = write(answer(question, dict.fromkeys(columns, _NAMES.clear()), values)).dtype

    def on_chunk(chunk: Sequence[pl.Series], **_: object) -> pl.Series:
        rows = min((len(each) for each in chunk if len(each) != 1), default=1)
        read = {name: _column(name, chunk[at], rows) for at, name in enumerate(columns)}
        return write(answer(question, read, values))

    return pl.map_batches([*columns.values(), _MAY_FAIL], on_chunk, dtype, is_elementwise=True)


def _value(name: str, value: Any) -> Any:
    """Return one value for all the rows, in a form that `batch` does not take for a column."""
    if isinstance(value, str) or not squares.is_collection(value):
        return value
    if not isinstance(value, pl.Series):
        if name in ("blocked", "target_mask"):
            return squares.Mask(squares.parse_mask(value, name))
        if name == "target":
            return set(squares.names_of(squares.parse_ends(value, name)))
    raise TypeError(refusal(name, "an expression or one value", value))


def _column(name: str, series: pl.Series, rows: int) -> pl.Series:
    """Return a column as `batch` reads it: a list of names as one text, and a literal repeated."""
    if isinstance(series.dtype, pl.List | pl.Array) and series.dtype.inner in _WORDS:
        words = series.cast(pl.List(pl.String)).list.eval(pl.element().fill_null("null"))
        series = words.list.join(" ")
    if name == "blocked" and series.dtype in _BARE_NUMBERS:
        numbers = series.cast(pl.Int64, strict=False)
        least: Any = numbers.filter(numbers > 0).min()
        squares.refuse_square_number(least or 0, name)
    return series.new_from_index(0, rows) if len(series) == 1 else series


def _distances(codes: Codes) -> pl.Series:
    found = pl.Series(codes)
    return found.zip_with(found >= _ZERO, _NULL)  # `replace` would take longer than the search


def _statuses(codes: Codes) -> pl.Series:
    return pl.Series(codes.clip(max=0)).replace_strict(_STATUSES, default=None)


def _paths(steps: Codes) -> pl.Series:
    at = np.flatnonzero(steps >= 0)
    visits = pl.DataFrame({"row": at // batch.MAX_PATH, "name": _NAMES.gather(steps.take(at))})
    paths = visits.set_sorted("row").group_by("row", maintain_order=True).agg("name")["name"]
    found = steps[:, 0] >= 0
    return paths.gather(pl.Series(found.cumsum() - 1).set(pl.Series(~found), None))
