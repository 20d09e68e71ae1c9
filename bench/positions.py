"""Positions, by the column and one at a time, beside the chess libraries."""

from functools import partial
from pathlib import Path
from typing import Any

import chess
import pyarrow as pa

import knightfast as kf
from knightfast import batch, games

import position_rivals
import workloads
from timing import Call, check, figure, race, ratio, table

SAMPLING = 29  # what is asked one position at a time gets one in so many


def fens_in(data: Path | None) -> list[str]:
    """Return the Lichess puzzles' FENs if they are at hand, and else seeded ones."""
    return workloads.fens_of_file(data / "lichess-puzzles.csv") if data else workloads.fens(10_000)


def beside_rivals(fens: list[str]) -> list[list[str]]:
    """Return a row of the table for each way of asking."""
    column = pa.array(fens)
    objects = [chess.Board(fen) for fen in fens]

    def safe_way(fens: Any) -> Call:
        return lambda: batch.position_distance(fens, "e5", avoid="attacked").distance

    def each(function: Any, items: list[Any], *arguments: Any) -> Call:
        return lambda: [function(item, *arguments) for item in items]

    rivals = {
        "python-chess": each(position_rivals.by_chess, fens, chess.E5),
        "cozy-chess-py": each(position_rivals.by_cozy, fens, chess.E5),
        "a bitboard search in Python": each(position_rivals.round_pieces, objects, chess.E5),
    }

    def single() -> list[int | None]:
        return [kf.Position(fen).distance("e5", avoid="attacked") for fen in fens]

    races: list[tuple[str, Call, str]] = [
        ("A list of FENs", safe_way(fens), "python-chess"),
        ("A list of FENs", safe_way(fens), "cozy-chess-py"),
        ("An Arrow column of FENs", safe_way(column), "python-chess"),
        ("`Position(fen).distance`", single, "python-chess"),
        ("`Position(fen).distance`", single, "cozy-chess-py"),
        (
            "`Position(board).distance`, `legal=False`",
            lambda: [kf.Position(board).distance("e5", legal=False) for board in objects],
            "a bitboard search in Python",
        ),
    ]
    answers = {name: call() for name, call in rivals.items()}
    for _, call, rival in races:
        check(call(), answers[rival])

    times = race([*rivals.values(), *(call for _, call, _ in races)])
    theirs = dict(zip(rivals, times, strict=False))
    return [
        [
            work,
            rival,
            *(figure(1e9 * each / len(fens)) for each in (ours, theirs[rival])),
            ratio(theirs[rival] / ours),
        ]
        for (work, _, rival), ours in zip(races, times[len(rivals) :], strict=True)
    ]


def game_boards(data: Path | None) -> batch.Boards:
    """Return the positions of the Lichess games if they are at hand, and else seeded ones."""
    if data is None:
        return batch.boards(workloads.fens(10_000))
    return next(games.read(data / "lichess-games.pgn")).boards[:]


def studies(boards: batch.Boards) -> list[list[str]]:
    """Return a row for each question that a study asks of every position, already parsed."""
    sample = boards[::SAMPLING]
    objects = [chess.BaseBoard(fen.split()[0]) for fen in sample.fens()]
    sides = list(zip(objects, map(bool, sample.turn), strict=True))
    positions = [kf.Position(fen) for fen in sample.fens()]

    def distances(target: str, avoid: Any) -> list[Any]:
        return [
            lambda boards: batch.position_distance(boards, target, avoid=avoid).distance,
            lambda: [each.distance(target, avoid=avoid) for each in positions],
            lambda: [position_rivals.distance(*each, target, avoid) for each in sides],
        ]

    questions = {
        '`position_distance`, `"outpost"`, `avoid="pawns"`': distances("outpost", "pawns"),
        '`position_distance`, `"fork"`, `avoid="losing"`': distances("fork", "losing"),
        '`position_report`, `"check"`, `avoid="losing"`': [
            lambda boards: batch.position_report(boards, "check", avoid="losing").reach,
            lambda: [k.reach for each in positions for k in each.report("check", avoid="losing")],
            lambda: [reach for each in objects for _, reach, _ in position_rivals.report(each)],
        ],
    }
    rows = []
    for name, (column, single, rival) in questions.items():
        check(column(sample), rival())
        check(single(), rival())
        calls = [partial(column, boards), partial(column, boards), single, rival]
        times = race(calls, kernels=["", "scalar", "", ""])
        sizes = [len(boards), len(boards), len(sample), len(sample)]
        costs = [1e9 * time / size for time, size in zip(times, sizes, strict=True)]
        rows.append([name, *map(figure, costs), ratio(costs[-1] / costs[0])])
    return rows


def report(data: Path | None) -> str:
    """Measure everything, and return the two tables."""
    ways = ["`Boards`, ns", "Scalar kernel, ns", "One `Position`, ns", "python-chess, ns"]
    asking = beside_rivals(fens_in(data))
    return "\n\n".join(
        [
            table(["Question", *ways, "Ratio"], studies(game_boards(data)), 1),
            table(["Work", "Beside", "Ours, ns", "Theirs, ns", "Ratio"], asking, 2),
        ]
    )


if __name__ == "__main__":
    print(report(None))
