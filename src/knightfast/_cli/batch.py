"""`knightfast batch`: a file of questions in, the same file with answers out."""

import argparse
import re
import signal
import sys
from contextlib import ExitStack
from threading import current_thread, main_thread
from typing import Literal

from knightfast._cli import common
from knightfast._cli.common import Commands
from knightfast._errors import needs_extra, parse_count, refusal, shown
from knightfast._native import parse_target
from knightfast._workers import parse_workers

_COLUMNS = {
    "start": "starts, or beside a FEN the knights (default: start, from or knight)",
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


def register(commands: Commands) -> None:
    """Add the subcommand."""
    parser = commands.add_parser(
        "batch",
        help="answer a file of questions",
        description="Copy a file of questions, with the answers added to each row.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("input", metavar="INPUT", help="CSV, EPD, PGN, JSON, Parquet and more; - is standard input")
    add("--target", action="append", help="the end for every row: squares, check, outpost or fork")
    common.add_blocked(parser)
    add("--encoding", help="of the input, such as cp1251 (default: told from the content)")
    add("--strict", action="store_true", help="stop at the first invalid row")
    add("--workers", type=int, default=-1, metavar="N", help="threads (default: up to 4)")

    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", default="-", metavar="FILE", help="default: standard output")
    formats = ("csv", "tsv", "jsonl", "parquet")
    add("--format", type=str.lower, choices=formats, help="default: by -o, else as the input")
    add("--path", action="store_true", help="add a shortest path")
    add("--count", action="store_true", help="add the number of shortest paths")
    add("--within", type=int, metavar="N", help="keep only routes of at most N moves, and bad rows")
    add("--each-knight", action="store_true", help="a row for every knight, with facts about it")
    add("--verbatim", action="store_true", help="put no apostrophe before cells like =A1")

    add = parser.add_argument_group("games (PGN)").add_argument
    add("--at", metavar="PLIES", help="the plies to ask about: 20, 20-60 or last (default: all)")
    add("--keep", action="append", default=[], help="more columns: tags, fen, eval, mate, clock")

    add = parser.add_argument_group("columns, each by its name or its number from 1").add_argument
    for role, meaning in _COLUMNS.items():
        add(f"--{role}-column", metavar="COLUMN", help=meaning)
    add("--ignore-column", action="append", default=[], metavar="COLUMN", help="only copy it")
    common.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    """Answer the file."""
    try:
        with needs_extra("files", "knightfast batch"):
            from knightfast._files.run import run
    except ImportError as error:  # a missing extra, or a library under a low `ulimit -v`
        raise ValueError(str(error).strip().rpartition("\n")[2]) from None

    chosen = {role: getattr(args, f"{role}_column") for role in _COLUMNS}
    args.columns = {role: choice for role, choice in chosen.items() if choice is not None}
    if args.each_knight and "start" in args.columns:
        raise ValueError("--each-knight answers for every knight; leave out --start-column")
    if args.side and "side" in args.columns:
        raise ValueError("give one of --side and --side-column")
    args.for_squares = _given(args, "blocked", "open_end")
    args.for_tables = [f"--{role}-column" for role in args.columns] + args.for_squares
    args.for_tables += _given(args, "ignore_column", "plies")
    args.for_positions = common.rule_flags_given(args) + _given(args, "each_knight", "side_column")
    args.target = args.target and " ".join(dict.fromkeys(args.target))
    if args.target is not None and parse_target(args.target, "--target")[1]:
        args.for_positions.append(f"--target {shown(args.target)}")
    needs_target = not args.each_knight or _given(args, "path", "count", "within")
    args.lacks_target = needs_target and args.target is None
    parse_count(args.within or 0, "--within")
    parse_count(args.plies or 0, "--plies")
    args.at = None if args.at is None else _parse_at(args.at)
    args.workers = min(parse_workers(args.workers), 2 if args.each_knight else 4)
    args.is_on_screen = args.output == "-" and sys.stdout and sys.stdout.isatty()
    args.progress = bool(sys.stderr and sys.stderr.isatty() and not args.is_on_screen)
    vars(args).update(common.rules(args), blocked=common.blocked_mask(args))
    with ExitStack() as stack:
        # `kill` and a closed terminal remove the draft, as Ctrl-C does. nohup's choice stands.
        for number in signal.Signals if current_thread() is main_thread() else ():
            if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, lambda number, _: sys.exit(128 + number))
                stack.callback(signal.signal, number, signal.SIG_DFL)
        return common.ANSWERED if run(args, common.note) else common.UNREACHABLE


def _given(args: argparse.Namespace, *names: str) -> list[str]:
    found = (name for name in names if (value := getattr(args, name)) or type(value) is int)
    return ["--" + name.replace("_", "-") for name in found]


def _parse_at(text: str) -> range | Literal["last"]:
    if text.strip().lower() == "last":
        return "last"
    found = re.fullmatch(r" *([0-9]{1,9})(?:-([0-9]{1,9}))? *", text)
    if found and (plies := range(int(found[1]), int(found[2] or found[1]) + 1)):
        return plies
    raise ValueError(refusal("--at", "a ply from 0, a range such as 20-60, or 'last'", text))
