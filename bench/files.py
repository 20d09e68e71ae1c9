"""Time `knightfast batch`, the whole command, against scripts that answer a row at a time.

    python bench/files.py               # needs about 3 GB of temporary space
    python bench/files.py --rows 200000 # a quick look, in which starting up dominates

The command is timed from its start to its exit, output synced to disk. A script is timed on the
first rows only, without its start, and scaled up. Their answers are compared before any timing.
The command on games is timed by pgn_speed.py.
"""

import argparse
import csv
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import chain, cycle, islice
from pathlib import Path
from typing import NamedTuple

import knightfast as kf
from knightfast import pure

from position_rivals import by_chess
from timing import ratio, table
from workloads import fens

# A child's peak memory starts from its parent's, so a process that holds nothing measures it.
MEASURE = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - began, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(os.waitstatus_to_exitcode(status))
"""
NAMES = kf.squares(-1)
E5 = kf.square("e5")


def puzzle_lines() -> Iterator[str]:
    """Rows as wide as those of the Lichess puzzle database, round positions from seeded games."""
    yield "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl\n"
    for n, fen in enumerate(cycle(fens(20_000))):
        yield (
            f"{n:05x},{fen},f2g3 e6e7 b2b1 b3c1,{600 + n % 2000},{70 + n % 30},{n % 110 - 10},"
            f"{n % 9973},crushing fork middlegame short,https://lichess.org/{n:08x}#{n % 90}\n"
        )


def mask_lines() -> Iterator[str]:
    """Each square is blocked with probability 1/4, and the end is clear."""
    yield "start,end,blocked\n"
    bits = random.Random(1).getrandbits
    while True:
        start, end = bits(6), bits(6)
        yield f"{NAMES[start]},{NAMES[end]},{bits(64) & bits(64) & ~(1 << end)}\n"


def ask_chess(row: list[str]) -> int | None:
    distance = by_chess(row[1], E5)
    return None if distance < 0 else distance


def ask_pure(row: list[str]) -> int | None:
    return pure.distance(row[0], row[1], blocked=int(row[2]))


class Job(NamedTuple):
    name: str
    rows: int
    lines: Callable[[], Iterator[str]]
    flags: str
    rival: str
    ask: Callable[[list[str]], int | None]
    sample: int


PUZZLE_FLAGS = "--target e5 --avoid attacked --plies 0"  # the moves are only padding
JOBS = [
    Job("puzzles", 5_000_000, puzzle_lines, PUZZLE_FLAGS, "python-chess", ask_chess, 20_000),
    Job("masks", 10_000_000, mask_lines, "", "`knightfast.pure`", ask_pure, 200_000),
]


BAD_ROWS = 500_000
BOARD = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
FAULTS = {  # the header, the flags, a good row and a bad one, each with a place for a number
    "A bad square": ("id,start,end", "", "{},g2,a8", "x,z{},a8"),
    "A mask saved as a float": ("start,end,blocked", "", "g2,a8,1{}1", "g2,a8,1.{}E+19"),
    "A cell too many": ("id,start,end", "", "{},g2,a8", "x,g2,a8,{}"),
    "A bad FEN": ("fen", "--target e5", BOARD + " w - - 0 {}", BOARD[:-1] + " w - - 0 {}"),
}


def write_input(job: Job, path: Path, rows: int) -> Path:
    with path.open("w") as file:
        file.writelines(islice(job.lines(), 1 + rows))
    return path


def run_script(job: Job, source: Path, output: Path) -> float:
    """Return the seconds that a script of `csv` and the rival takes."""
    began = time.perf_counter()
    with source.open(newline="") as questions, output.open("w", newline="") as answers:
        rows, writer, ask = csv.reader(questions), csv.writer(answers), job.ask
        writer.writerow([*next(rows), "distance"])
        writer.writerows([*row, ask(row)] for row in rows)
    return time.perf_counter() - began


def run_command(
    flags: str, source: Path, output: Path, workers: int = -1, status: int = 0
) -> tuple[float, int]:
    """Return the seconds that the command takes, and its peak memory in bytes."""
    output.unlink(missing_ok=True)
    command = [sys.executable, "-m", "knightfast", "batch", source, "-o", output]
    command += [*flags.split(), f"--workers={workers}"]
    done = subprocess.run([sys.executable, "-c", MEASURE, *command], capture_output=True, text=True)
    if done.returncode != status:
        sys.exit(done.stderr)
    seconds, peak = done.stdout.split()
    return float(seconds), int(peak)


def check(ours: Path, theirs: Path, rows: int) -> None:
    """The command's output must begin with the script's, cell for cell, and lack no row."""
    with ours.open(newline="") as our_file, theirs.open(newline="") as their_file:
        our_rows = csv.reader(our_file)
        for expected, row in zip(csv.reader(their_file), our_rows, strict=False):
            if row[: len(expected)] != expected:
                sys.exit(f"the answers differ: {row} and {expected}")
        if our_rows.line_num + sum(1 for _ in our_file) != 1 + rows:
            sys.exit("rows are missing")


def measure(job: Job, rows: int, repeats: int, folder: Path) -> list[str]:
    """Return the cells of one row of the table."""
    sample_rows = min(job.sample, rows)
    whole = write_input(job, folder / "whole.csv", rows)
    tenth = write_input(job, folder / "tenth.csv", rows // 10)
    sample = write_input(job, folder / "sample.csv", sample_rows)
    ours, theirs = folder / "ours.csv", folder / "theirs.csv"
    run_script(job, sample, theirs)
    run_command(job.flags, whole, ours)
    check(ours, theirs, rows)

    scripts, singles, runs, tenths = [], [], [], []
    for _ in range(repeats):  # interleaved, so that a busy moment does not favour one side
        scripts.append(run_script(job, sample, theirs) * rows / sample_rows)
        singles.append(run_command(job.flags, whole, ours, workers=1))
        runs.append(run_command(job.flags, whole, ours))
        tenths.append(run_command(job.flags, tenth, ours))
    script, single, best = min(scripts), min(singles)[0], min(runs)[0]
    peak, tenth_peak = (max(memory for _, memory in each) for each in (runs, tenths))
    return [
        f"{rows:,} {job.name}",
        f"{job.rival}, on {sample_rows:,} rows",
        f"{script:.1f} s",
        f"{best:.2f} s, {ratio(script / best)}",
        f"{single:.2f} s, {script / single:.0f}x",
        f"{peak / 1e6:.0f} MB",
        f"{tenth_peak / 1e6:.0f} MB ({peak / tenth_peak:.2f}x)",
    ]


def measure_fault(name: str, rows: int, repeats: int, folder: Path) -> list[str]:
    """Return the cells that compare a file of bad rows, each different, with one of good rows."""
    header, flags, *forms = FAULTS[name]
    source, output, best = folder / "rows.csv", folder / "answers.csv", []
    for status, (form, verdict) in enumerate(zip(forms, ("ok", "invalid"), strict=True)):
        with source.open("w") as file:
            file.writelines(f"{line}\n" for line in chain([header], map(form.format, range(rows))))
        best.append(min(run_command(flags, source, output, status=status) for _ in range(repeats)))
        with output.open(newline="") as file:
            if sum(row[-1].startswith(verdict) for row in csv.reader(file)) != rows:
                sys.exit(f"{name}: not every row is {verdict}")
    (good, _), (bad, peak) = best
    return [name, f"{good:.2f} s", f"{bad:.2f} s", ratio(bad / good), f"{peak / 1e6:.0f} MB"]


def report(data: Path | None = None, rows: int | None = None, repeats: int = 3) -> str:
    """Measure both jobs and the bad rows, all seeded, and return the tables."""
    header = ["Rows, CSV to CSV", "Script of `csv` and", "Script, scaled", "Command"]
    header += ["One worker", "Peak memory", "At a tenth of the rows"]
    bad_rows = rows or BAD_ROWS
    bad_header = [f"{bad_rows:,} bad rows", "Good rows", "Bad rows", "Bad to good", "Peak memory"]
    with tempfile.TemporaryDirectory() as folder:
        jobs = [measure(job, rows or job.rows, repeats, Path(folder)) for job in JOBS]
        faults = [measure_fault(name, bad_rows, repeats, Path(folder)) for name in FAULTS]
    return table(header, jobs, 2) + "\n\n" + table(bad_header, faults, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, help="rows in each file (default: up to 10 million)")
    parser.add_argument("--repeats", type=int, default=3, help="take the best of so many")
    args = parser.parse_args()
    print(report(None, args.rows, args.repeats))


if __name__ == "__main__":
    main()
