"""The subcommands that go through many games: journeys and pack."""

import argparse
import sys
from contextlib import closing
from typing import Any

from knightfast._cli import common
from knightfast._diagram.diagram import draw
from knightfast._errors import counted, parse_count
from knightfast._facade import distance

_JOURNEYS = """\
A journey is a run of moves by one knight. A capture ends it.
  shortest  the fewest moves between the same two squares on an empty board
  score     that side's mean result in those games: 1 for a win, 0.5 for a draw"""
_PACK = "The file is Parquet. Give it to journeys, batch or --pgn in place of its sources."
_COLUMNS = ("side", "path", "count", "moves", "shortest", "score")

# Rare journeys keep coming, so the tally is a temporary database, which spills to the disk.
_CREATE = """PRAGMA cache_size = -20000;
CREATE TABLE tally (side, path, count, points, results, PRIMARY KEY (path, side)) WITHOUT ROWID"""
_ADD = """INSERT INTO tally VALUES (?, ?, 1, ?, ?) ON CONFLICT (path, side) DO UPDATE SET
count = count + 1, points = points + excluded.points, results = results + excluded.results"""
_RANK = "SELECT side, path, count, points / results FROM tally ORDER BY 3 DESC, 1 DESC, 2 LIMIT ?"


def register(commands: common.Commands) -> None:
    """Declare the subcommands."""
    summary = "the routes that knights most often take in some games"
    journeys = common.add_command(commands, "journeys", _journeys, summary, epilog=_JOURNEYS)
    for flag, default, meaning in (
        ("--top", 20, "list the N commonest"),
        ("--min-moves", 2, "count only journeys of N moves or more"),
        ("--pause", 2, "a journey ends when its player makes more than N other moves in a row"),
    ):
        meaning += " (default: %(default)s)"
        journeys.add_argument(flag, type=int, default=default, metavar="N", help=meaning)
    common.add_json(journeys)
    journeys.add_argument("--svg", metavar="FILE", help="save a picture of where all journeys end")

    summary = "check games once, and store them in a file that is faster to read"
    pack = common.add_command(commands, "pack", _pack, summary, epilog=_PACK)
    pack.add_argument("-o", "--output", required=True, metavar="FILE", help="such as games.parquet")
    for parser in (journeys, pack):
        add = parser.add_argument
        add("sources", nargs="+", metavar="SOURCE", help='a file of games, a folder or "*.pgn"')
        add("--strict", action="store_true", help="stop at the first invalid game")
        add("--workers", type=int, default=-1, metavar="N", help="threads (default: up to 8)")
        common.add_game_choice(parser)


def _options(args: argparse.Namespace) -> dict[str, Any]:
    return {
        "filters": common.game_filters(args),
        "errors": "raise" if args.strict else "coerce",
        "progress": bool(sys.stderr and sys.stderr.isatty()),
        **{name: vars(args)[name] for name in ("limit", "workers", "encoding")},
    }


def _pack(args: argparse.Namespace) -> int:
    from knightfast.games import pack

    if args.output == "-":
        raise ValueError("-o must name a file, such as games.parquet")
    with common.exit_on_kill():
        games, invalid, plies = pack(args.sources, args.output, **_options(args))
    common.note(f"packed {counted(games, 'game')}, with {counted(plies, 'half-move')}")
    return _status(invalid, "stored without moves")


def _journeys(args: argparse.Namespace) -> int:
    import sqlite3

    for name in ("top", "min_moves", "pause"):
        parse_count(vars(args)[name], "--" + name.replace("_", "-"))
    common.check_svg(args, args.sources)
    try:
        with closing(sqlite3.connect("")) as tally:
            games, invalid, ends = _count(args, tally.executescript(_CREATE))
            commonest = tally.execute(_RANK, [min(args.top, sys.maxsize)]).fetchall()
    except sqlite3.OperationalError as error:
        raise ValueError(f"the counts cannot be kept in a temporary file: {error}") from None
    rows, found = [[*_COLUMNS]], []
    for side, text, count, score in commonest:
        path = text.split()
        numbers = count, len(path) - 1, distance(path[0], path[-1])
        found.append(dict(zip(_COLUMNS, (side, path, *numbers, score), strict=True)))
        rows.append([side, text, *map(str, numbers), "-" if score is None else f"{score:.2f}"])
    common.answer(args, common.table(rows, text_columns=2), {"games": games, "journeys": found})
    common.write_svg(args, draw(heat=ends))
    if not (games or invalid) and args.where:
        common.note("no game matches --where")
    return _status(invalid, "left out")


def _count(args: argparse.Namespace, tally: Any) -> tuple[int, int, Any]:
    """Fill the tally. Return the valid games, the invalid ones, and the ends on each square."""
    import numpy as np

    from knightfast.games import read

    games, invalid, ends = 0, 0, np.zeros(64, np.int64)
    for chunk in read(args.sources, **_options(args)):
        found = chunk.journeys(args.pause)
        kept = found.moves >= args.min_moves
        white, scores = found.white[kept], chunk[found.row[kept]].number("score")
        points = np.nan_to_num(np.where(white, scores, 1 - scores))
        columns = np.where(white, "white", "black"), found.path[kept], points, ~np.isnan(scores)
        tally.executemany(_ADD, zip(*(column.tolist() for column in columns), strict=True))
        ends += np.bincount(found.end[kept], minlength=64)
        games, invalid = games + int((chunk.ply == 0).sum()), invalid + len(chunk.invalid)
    return games, invalid, ends


def _status(invalid: int, fate: str) -> int:
    if invalid:
        common.note(f"{counted(invalid, 'invalid game')} {fate}; --strict says why, for the first")
    return common.UNREACHABLE if invalid else common.ANSWERED
