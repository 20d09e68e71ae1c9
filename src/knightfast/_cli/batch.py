"""`knightfast batch`: a file of questions in, the same file with answers out."""

import argparse
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NoReturn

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
  knightfast batch openings.epd --target outpost --avoid pawns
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
    add(
        "input",
        metavar="INPUT",
        help='CSV, TSV, "g2 a8" lines, EPD, PGN, JSON, JSON Lines or Parquet; '
        "also as .gz, .bz2, .xz or .zst; - for standard input",
    )
    add(
        "--target",
        action="append",
        help='the end for every row: squares, or for positions "check", "outpost" or "fork"',
    )
    common.add_blocked(parser)
    add("--encoding", help="of the input, such as cp1251 (default: told from the content)")
    add("--strict", action="store_true", help="stop at the first invalid row")
    add(
        "--workers",
        type=int,
        default=-1,
        metavar="N",
        help="threads (default: one a core, at most 4)",
    )

    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", default="-", metavar="FILE", help="default: standard output")
    add(
        "--format",
        type=str.lower,
        choices=("csv", "tsv", "jsonl", "parquet"),
        help="default: by the output's extension, else as the input",
    )
    add("--path", action="store_true", help="add a shortest path")
    add("--count", action="store_true", help="add the number of shortest paths")
    add("--within", type=int, metavar="N", help="keep only routes of at most N moves, and bad rows")
    add("--each-knight", action="store_true", help="a row for every knight, with facts about it")
    add("--verbatim", action="store_true", help="put no apostrophe before cells like =A1")

    add = parser.add_argument_group("games (PGN)").add_argument
    add("--at", metavar="PLIES", help="the plies to ask about: 20, 20-60 or last (default: all)")
    add(
        "--keep",
        action="append",
        default=[],
        metavar="NAMES",
        help="more columns: any tags, fen, eval, mate and clock, as in Result,WhiteElo,fen",
    )

    add = parser.add_argument_group("columns, each by its name or its number from 1").add_argument
    for role, meaning in _COLUMNS.items():
        add(f"--{role}-column", metavar="COLUMN", help=meaning)
    add(
        "--ignore-column",
        action="append",
        default=[],
        metavar="COLUMN",
        help="copy this column, but read no question from it (may be repeated)",
    )
    common.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    """Answer the file."""
    try:
        with needs_extra("files", "knightfast batch"):
            from knightfast._files.clues import Choices
            from knightfast._files.run import run
            from knightfast._tables import Question
    except ModuleNotFoundError:
        raise
    except (ImportError, MemoryError) as error:  # as under a low `ulimit -v`
        cause = str(error).strip().rpartition("\n")[2] or "there is not enough memory"
        raise ValueError(f"NumPy or pyarrow cannot be loaded: {cause}") from None

    roles = {role: c for role in _COLUMNS if (c := getattr(args, f"{role}_column")) is not None}
    if args.each_knight and "start" in roles:
        raise ValueError("--each-knight answers for every knight; leave out --start-column")
    if args.side and "side" in roles:
        raise ValueError("give one of --side and --side-column")
    args.choices = Choices(roles, args.ignore_column)
    args.for_positions = common.rule_flags_given(args)
    args.for_positions += ["--each-knight"] if args.each_knight else []
    args.for_positions += ["--side-column"] if "side" in roles else []
    for_tables = {"--blocked": args.blocked, "--open-end": args.open_end}
    for_tables |= {"--ignore-column": args.ignore_column, "--plies": args.plies is not None}
    args.for_tables = [*(f"--{role}-column" for role in roles), *filter(for_tables.get, for_tables)]
    args.needs_target = not args.each_knight or args.path or args.count or args.within is not None
    args.target = args.target and " ".join(dict.fromkeys(args.target))
    if args.target is not None and parse_target(args.target, "--target")[1]:
        args.for_positions.append(f"--target {shown(args.target)}")
    parse_count(args.within or 0, "--within")
    parse_count(args.plies or 0, "--plies")
    args.at = None if args.at is None else _parse_at(args.at)
    args.workers = min(parse_workers(args.workers), 2 if args.each_knight else 4)
    rules = common.rules(args)
    question = Question(
        target=args.target,
        blocked=common.blocked_mask(args),
        open_end=args.open_end,
        plies=args.plies,
        side=rules.pop("side"),
        rules=rules,
        each_knight=args.each_knight,
        path=args.path,
        count_paths=args.count,
    )
    with _unwinding_on_signals():
        return common.ANSWERED if run(args, question, common.note) else common.UNREACHABLE


def _parse_at(text: str) -> range | Literal["last"]:
    if text.strip().lower() == "last":
        return "last"
    found = re.fullmatch(r" *([0-9]{1,9})(?:-([0-9]{1,9}))? *", text)
    if found and (plies := range(int(found[1]), int(found[2] or found[1]) + 1)):
        return plies
    raise ValueError(refusal("--at", "a ply from 0, a range such as 20-60, or 'last'", text))


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Let `kill` and a closed terminal remove the unfinished output, as Ctrl-C does."""

    def leave(number: int, _frame: object) -> NoReturn:
        raise SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    numbers = [
        number
        for number in signal.Signals
        if is_main
        and number.name in ("SIGTERM", "SIGHUP")
        and signal.getsignal(number) is signal.SIG_DFL  # nohup's choice stands
    ]
    for number in numbers:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
