"""What a row costs `knightfast batch` in each format of input.

The command runs in this process, on one thread, and writes in the format that it reads. Starting
Python is left out. The answers of each format are compared with those of plain CSV first.
"""

import csv
import io
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from knightfast._cli.main import main

from files import PUZZLE_FLAGS, mask_lines, puzzle_lines
from timing import check, figure, race, table

ROWS = 150_000

Records = list[dict[str, Any]]


def records(lines: Iterator[str]) -> Records:
    """Return the rows of a CSV text, with numbers as numbers but for the ids."""
    return [
        {
            key: int(cell) if cell.isdigit() and "Id" not in key else cell
            for key, cell in row.items()
        }
        for row in islice(cycle(csv.DictReader(islice(lines, 1 + ROWS))), ROWS)
    ]


def write_csv(rows: Records, path: Path, quoting: int = csv.QUOTE_MINIMAL) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), quoting=quoting, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_jsonl(rows: Records, path: Path) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def write_parquet(rows: Records, path: Path) -> None:
    pq.write_table(pa.table({key: [str(row[key]) for row in rows] for key in rows[0]}), path)


FORMATS: dict[str, Callable[[Records, Path], None]] = {
    "CSV": write_csv,
    "CSV, text in quotes": partial(write_csv, quoting=csv.QUOTE_NONNUMERIC),
    "JSON Lines": write_jsonl,
    "Parquet": write_parquet,
}


def run(source: Path, flags: str, output: str = os.devnull) -> None:
    with redirect_stderr(io.StringIO()) as said:
        status = main(["batch", str(source), "-o", output, "--workers=1", *flags.split()])
    if status:
        raise SystemExit(said.getvalue())


def distances(source: Path, flags: str) -> list[int | None]:
    output = str(source.with_suffix(".parquet"))
    run(source, flags, output)
    return pq.read_table(output, columns=["distance"])[0].to_pylist()


def microseconds(rows: Records, flags: str) -> list[str]:
    """Return the time of a row in each format."""
    with tempfile.TemporaryDirectory() as folder:
        sources = [Path(folder, str(index)) for index in range(len(FORMATS))]
        for write, source in zip(FORMATS.values(), sources, strict=True):
            write(rows, source)
        expected = distances(sources[0], flags)
        for source in sources[1:]:
            check(distances(source, flags), expected)
        times = race([partial(run, source, flags) for source in sources], rounds=3)
    return [figure(seconds / len(rows) * 1e6) for seconds in times]


def report(data: Path | None) -> str:
    """Measure both kinds of row, and return the table."""
    puzzles = puzzle_lines()
    if data:
        puzzles = iter((data / "lichess-puzzles.csv").read_text().splitlines())
    return table(
        ["µs a row, on one thread", *FORMATS],
        [
            ["Start, end and mask", *microseconds(records(mask_lines()), "")],
            ["Puzzles", *microseconds(records(puzzles), PUZZLE_FLAGS)],
        ],
        1,
    )


if __name__ == "__main__":
    print(report(None))
