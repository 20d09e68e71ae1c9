"""polars and DuckDB beside a direct call of `batch` on the same columns, with one thread each."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
import polars as pl

import knightfast.duckdb
import knightfast.polars
from knightfast import batch

import workloads
from timing import check, figure, race, table

POSITIONS = 1 << 19


def compared(work: str, frame: pl.DataFrame, direct, expression: pl.Expr, sql: str) -> list[str]:
    """Return one row of the table."""
    connection = duckdb.connect(config={"threads": 1})
    knightfast.duckdb.register(connection)
    connection.register("given", frame.to_arrow())
    connection.execute("CREATE TABLE questions AS FROM given")
    query = frame.lazy().select(expression)
    calls = [
        lambda: frame.select(expression).to_series(),
        lambda: query.collect(engine="streaming").to_series(),
        lambda: connection.sql(f"SELECT {sql} FROM questions").pl().to_series(),
    ]
    for call in calls:
        check(call().fill_null(-1).to_numpy(), np.nan_to_num(direct(), nan=-1).astype(np.int8))
    unit, *times = race([direct, *calls], rounds=5)
    return [work, figure(1e9 * unit / len(frame)), *(f"{each / unit:.2f}" for each in times)]


def rows(data: Path | None) -> Iterator[list[str]]:
    numbers = pl.DataFrame(workloads.blocked()._asdict())
    to_names = pl.col("start", "end").replace_strict(range(64), batch.square_name(range(64)))
    for work, frame in {"numbers": numbers, "names": numbers.with_columns(to_names)}.items():
        yield compared(
            f"`distance`, *blocked*, {work}",
            frame,
            lambda f=frame: batch.distance(f["start"], f["end"], blocked=f["blocked"]),
            pl.col("start").knight.distance(pl.col("end"), blocked=pl.col("blocked")),
            'knight_distance(start, "end", blocked := blocked)',
        )
    fens = workloads.fens_of_file(data / "lichess-puzzles.csv") if data else workloads.fens(5000)
    frame = pl.DataFrame({"fen": fens * (POSITIONS // len(fens))})
    yield compared(
        '`position_distance`, `"check"`, `avoid="pawns"`',
        frame,
        lambda: batch.position_distance(frame["fen"], "check", avoid="pawns").distance,
        pl.col("fen").knight.position_distance("check", avoid="pawns"),
        "knight_position_distance(fen, 'check', avoid := 'pawns')",
    )


def report(data: Path | None) -> str:
    """Measure everything, and return the table. The last three columns are multiples of time."""
    if pl.thread_pool_size() > 1:  # it can be set only before polars is imported
        command = [sys.executable, __file__, *([data] if data else [])]
        one_thread = {**os.environ, "POLARS_MAX_THREADS": "1"}
        return subprocess.check_output(command, env=one_thread, text=True).strip()
    header = ["Work", "`batch`, ns a row", "polars, eager", "polars, streaming", "DuckDB"]
    return table(header, list(rows(data)), 1)


if __name__ == "__main__":
    print(report(Path(sys.argv[1]) if sys.argv[1:] else None))
