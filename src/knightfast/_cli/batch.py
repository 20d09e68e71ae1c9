"""`knightfast batch`: a file of questions in, the same file with answers out."""

import argparse
import re
from typing import Literal

from knightfast._cli import common
from knightfast._cli.common import given
from knightfast._errors import needs_extra, parse_count, refusal, shown
from knightfast._native import parse_target
from knightfast._workers import parse_workers

_COLUMNS = {
    "start": "start squares; with a FEN, the knight that moves (default: start, from or knight)",
    "end": "ends or targets (default: end, to or target)",
    "blocked": "blockers (default: blocked)",
    "fen": "positions (default: fen)",
    "moves": "UCI or SAN moves to play first; without a FEN, from the initial position",
    "side": "beside a FEN, the sides whose knights answer (default: side)",
}

_EXAMPLES = """\
examples:
  knightfast batch questions.csv -o answers.csv --path
  knightfast batch lichess_db_puzzle.csv.zst -o out.parquet --target check --avoid attacked
  knightfast batch games.pgn.zst --target fork --at 20-60 --within 2 --keep Result,fen
  knightfast batch openings.epd --each-knight --avoid losing

exit status: 0 all rows answered, 1 some rows invalid, 2 bad input
"""


def register(commands: common.Commands) -> None:
    """Add the subcommand."""
    summary = "copy a file of questions, with the answers added to each row"
    parser = common.add_command(commands, "batch", run, summary, epilog=_EXAMPLES)
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="one table, or files of games; - is stdin")
    add("--target", action="append", help="the end for every row: squares, check, outpost or fork")
    common.add_blocked(parser)
    add("--strict", action="store_true", help="stop at the first invalid row")
    add("--workers", type=int, default=-1, metavar="N", help="threads (default: up to 4)")

    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", default="-", metavar="FILE", help="default: standard output")
    formats = ("csv", "tsv", "jsonl", "parquet")
    add("--format", type=str.lower, choices=formats, help="default: from -o, or the input's")
    add("--path", action="store_true", help="add a shortest path")
    add("--count", action="store_true", help="add the number of shortest paths")
    add("--within", type=int, metavar="N", help="keep only routes of at most N moves, and bad rows")
    add("--each-knight", action="store_true", help="a row for every knight, with facts about it")
    add("--verbatim", action="store_true", help="do not guard =A1 with an apostrophe")

    add = (games := parser.add_argument_group("games")).add_argument
    add("--at", metavar="PLIES", help="the positions to ask about: ply 20, 20-60 or last")
    add("--keep", action="append", default=[], help="more columns, such as Result,WhiteElo,fen")
    common.add_game_choice(games)

    add = parser.add_argument_group("columns, each by its name or its number from 1").add_argument
    for role, meaning in _COLUMNS.items():
        add(f"--{role}-column", metavar="COLUMN", help=meaning)
    add("--ignore-column", action="append", default=[], metavar="COLUMN", help="copy it unread")
    common.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    """Give each stage the flags that concern it, and answer the file."""
    with needs_extra("files", "knightfast batch"):
        from knightfast._files.batches import Games, Reading
        from knightfast._files.run import answer_file
        from knightfast._files.write import Writing
        from knightfast._tables import Question
        from knightfast.games._options import Options

    if args.each_knight and args.start_column:
        raise ValueError("--each-knight answers for every knight; leave out --start-column")
    if args.side and args.side_column:
        raise ValueError("give one of --side and --side-column")
    parse_count(args.within or 0, "--within")
    parse_count(args.plies or 0, "--plies")
    workers = min(parse_workers(args.workers), 2 if args.each_knight else 4)
    target = args.target and " ".join(dict.fromkeys(args.target))
    for_positions = given(args, *common.RULE_FLAGS, "each_knight", "side_column")
    if target is not None and parse_target(target, "--target")[1]:
        for_positions.append(f"--target {shown(target)}")
    needs_target = not args.each_knight or given(args, "path", "count", "within")
    lacks_target = bool(needs_target) and target is None
    flags = {role: f"{role}_column" for role in _COLUMNS}
    columns = {role: vars(args)[flag] for role, flag in flags.items() if given(args, flag)}

    at = None if args.at is None else _parse_at(args.at)
    games = Games(
        Options(at, "coerce", workers, common.game_filters(args), args.limit, args.encoding),
        args.keep,
        are_chosen=bool(given(args, "at", "keep", "where", "limit")),
        for_tables=given(args, *flags.values(), "blocked", "open_end", "ignore_column", "plies"),
    )
    reading = Reading(
        args.inputs, args.encoding, columns, args.ignore_column, for_positions, lacks_target, games
    )
    blocked, rules = common.blocked_mask(args), common.rules(args)
    question = Question(
        target, blocked, args.open_end, args.each_knight, args.path, args.count, args.plies, rules
    )
    writing = Writing(args.output, args.format, args.verbatim, args.within, args.strict, workers)
    with common.exit_on_kill():
        is_all_well = answer_file(reading, question, writing, common.note)
    return common.ANSWERED if is_all_well else common.UNREACHABLE


def _parse_at(text: str) -> range | Literal["last"]:
    if text.strip().lower() == "last":
        return "last"
    found = re.fullmatch(r" *([0-9]{1,9})(?:-([0-9]{1,9}))? *", text)
    if found and int(found[1]) <= int(found[2] or found[1]):
        return range(int(found[1]), int(found[2] or found[1]) + 1)
    raise ValueError(refusal("--at", "a ply from 0, a range such as 20-60, or 'last'", text))
