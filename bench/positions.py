"""Positions, by the column and one at a time, beside the chess libraries."""

from functools import partial
from pathlib import Path
from typing import Any

import chess
import pyarrow as pa

import knightfast as kf
from knightfast import batch

import position_rivals
import workloads
from timing import Call, check, figure, race, ratio, table


def fens_in(data: Path | None) -> list[str]:
    """Return the Lichess puzzles' FENs if they are at hand, and else seeded ones."""
    return workloads.fens_of_file(data / "lichess-puzzles.csv") if data else workloads.fens(10_000)


def beside_rivals(fens: list[str]) -> list[list[str]]:
    """Return a row of the table for each way of asking."""
    column, boards = pa.array(fens), batch.boards(fens)
    objects = [chess.Board(fen) for fen in fens]

    def safe_way(fens: Any) -> Call:
        return lambda: batch.position_distance(fens, "e5", avoid="attacked").distance

    def each(function: Any, items: list[Any], *arguments: Any) -> Call:
        return lambda: [function(item, *arguments) for item in items]

    rivals = {
        "python-chess": each(position_rivals.by_chess, fens, chess.E5),
        "python-chess ": each(position_rivals.check_by_chess, fens),
        "cozy-chess-py": each(position_rivals.by_cozy, fens, chess.E5),
        "a bitboard search in Python": each(position_rivals.round_pieces, objects, chess.E5),
    }

    def single() -> list[int | None]:
        return [kf.Position(fen).distance("e5", avoid="attacked") for fen in fens]

    best = batch.kernel()
    races: list[tuple[str, Call, str, str]] = [
        ("A list of FENs", safe_way(fens), best, "python-chess"),
        ("A list of FENs", safe_way(fens), best, "cozy-chess-py"),
        ("A list of FENs, scalar kernel", safe_way(fens), "scalar", "python-chess"),
        ("An Arrow column of FENs", safe_way(column), best, "python-chess"),
        (
            "A list of FENs, *route-rich*",
            lambda: batch.position_distance(fens, "check", avoid="pawns").distance,
            best,
            "python-chess ",
        ),
        ("`Boards`", safe_way(boards), best, "python-chess"),
        ("`Position(fen).distance`", single, best, "python-chess"),
        ("`Position(fen).distance`", single, best, "cozy-chess-py"),
        (
            "`Position(board).distance`, `legal=False`",
            lambda: [kf.Position(board).distance("e5", legal=False) for board in objects],
            best,
            "a bitboard search in Python",
        ),
    ]
    answers = {name: call() for name, call in rivals.items()}
    for _, call, _, rival in races:
        check(call(), answers[rival])

    calls = [*rivals.values(), *(call for _, call, _, _ in races)]
    times = race(calls, kernels=[""] * len(rivals) + [kernel for _, _, kernel, _ in races])
    theirs = dict(zip(rivals, times, strict=False))
    return [
        [
            work,
            rival.strip(),
            *(figure(1e9 * each / len(fens)) for each in (ours, theirs[rival])),
            ratio(theirs[rival] / ours),
        ]
        for (work, _, _, rival), ours in zip(races, times[len(rivals) :], strict=True)
    ]


def from_boards(fens: list[str], target: str) -> list[list[str]]:
    """Return the cost of each question about Boards, beside that of a plain distance."""
    boards, positions = batch.boards(fens), [kf.Position(fen) for fen in fens]
    distance = partial(batch.position_distance, boards, target)
    calls: dict[str, Call] = {
        '`position_distance`, `avoid="attacked"`': partial(distance, avoid="attacked"),
        '`position_distance`, `avoid="losing"`': partial(distance, avoid="losing"),
        '`position_distance_map`, `avoid="attacked"`': partial(
            batch.position_distance_map, boards, avoid="attacked"
        ),
        '`position_report`, `avoid="attacked"`': partial(
            batch.position_report, boards, target, avoid="attacked"
        ),
        '`position_report`, `avoid="losing"`': partial(
            batch.position_report, boards, target, avoid="losing"
        ),
    }
    safely, soundly, maps, *reports = (call() for call in calls.values())
    for avoid, found, facts in zip(("attacked", "losing"), (safely, soundly), reports, strict=True):
        check(found.distance, [each.distance(target, avoid=avoid) for each in positions])
        check(
            facts.reach, [knight.reach for each in positions for knight in each.report(avoid=avoid)]
        )
    check(maps[:, chess.E5], [each.distance("e5", avoid="attacked") for each in positions])
    times = race(list(calls.values()))
    return [
        [name, target, figure(1e9 * each / len(fens)), figure(each / times[0])]
        for name, each in zip(calls, times, strict=True)
    ]


def report(data: Path | None) -> str:
    """Measure everything, and return the two tables."""
    fens = fens_in(data)
    costs = [*from_boards(fens, "e5"), *from_boards(fens, "check")]
    return "\n\n".join(
        [
            table(["Work", "Beside", "Ours, ns", "Theirs, ns", "Ratio"], beside_rivals(fens), 2),
            table(["From `Boards`", "Target", "ns", "In multiples of a distance"], costs, 2),
        ]
    )


if __name__ == "__main__":
    print(report(None))
