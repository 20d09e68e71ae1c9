"""What the subcommands share: exit statuses, flags and ways of printing."""

import argparse
import json
import os
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeAlias, get_args

from knightfast._diagram.diagram import Diagram
from knightfast._errors import refusal
from knightfast._position.options import Avoid
from knightfast._squares import Mask, parse_blocked

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Run: TypeAlias = Callable[[argparse.Namespace], int]

ANSWERED, UNREACHABLE, BAD_INPUT = 0, 1, 2
INTERRUPTED, PIPE_CLOSED = 130, 141  # what a shell reports for SIGINT and SIGPIPE

RULE_FLAGS = ("avoid", "side", "moves", "plies", "no_capture", "unsafe_end", "ignore_pins")
_AVOID = """what the knight keeps off, besides the squares with a piece on them.
occupied (the default): nothing more. pawns: squares that enemy pawns attack. attacked: squares
that any enemy piece attacks. losing: squares where the captures would lose its side material"""
_WHERE = """keep the games whose tag matches, as in "WhiteElo>=2000" or speed=blitz. If it is
repeated, all must hold; but speed=blitz with speed=rapid keeps the games of either speed"""
_NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)"
_CONDITION = r"""\s*([\w-]+)\s*(==?|!=|<=?|>=?)\s*(?:(["'])((?:(?!\3).)*)\3|([^<=>]*?))\s*"""


def add_command(
    commands: Commands, name: str, run: Run, summary: str, **options: Any
) -> argparse.ArgumentParser:
    """Declare a subcommand. Its `epilog` is printed with its lines as they are."""
    parser = commands.add_parser(name, help=summary, description=summary, **options)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.set_defaults(run=run)
    return parser


def add_blocked(parser: argparse.ArgumentParser, *, open_end: bool = True) -> None:
    """Declare --blocked and, where it makes sense, --open-end."""
    add = parser.add_argument
    add("--blocked", action="append", metavar="SQUARES", help='squares in the way, as in "d4 e5"')
    if open_end:
        add("--open-end", action="store_true", help="let the last move land on a blocked square")


def blocked_mask(args: argparse.Namespace) -> Mask:
    """Return the squares of every --blocked."""
    mask = Mask()
    for text in args.blocked or ():
        mask |= parse_blocked(text, "--blocked")
    return mask


def add_rules(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    """Declare the flags for the rules of a position, and return their group."""
    group = parser.add_argument_group("positions")
    add = group.add_argument
    add("--avoid", type=str.lower, choices=get_args(Avoid), help=_AVOID)
    add("--side", type=str.lower, choices=("white", "black"), help="ask about this side's knights")
    add("--plies", type=int, metavar="N", help="play only the first N moves, counting each side's")
    add("--no-capture", action="store_true", help="end on an empty square only")
    add("--unsafe-end", action="store_true", help="do not apply --avoid to the last square")
    add("--ignore-pins", action="store_true", help="let the knight leave its king attacked")
    return group


def rules(args: argparse.Namespace) -> dict[str, Any]:
    """Return the rule flags as the keyword arguments of Position's and batch's functions."""
    return {
        "side": args.side,
        "avoid": args.avoid or "occupied",
        "capture": not args.no_capture,
        "safe_end": not args.unsafe_end,
        "legal": not args.ignore_pins,
    }


def given(args: argparse.Namespace, *names: str) -> list[str]:
    """Return those of some flags that are on the command line, even with 0 or "" for a value."""
    found = (name for name in names if (value := vars(args).get(name)) or type(value) in (int, str))
    return ["--" + name.replace("_", "-") for name in found]


def add_game_choice(parser: argparse._ActionsContainer) -> None:
    """Declare --where, --limit and --encoding."""
    add = parser.add_argument
    add("--where", action="append", metavar="CONDITION", help=_WHERE)
    add("--limit", type=int, metavar="N", help="read only the first N games")
    add("--encoding", help="the input's text encoding, such as cp1251 (default: detected)")


def game_filters(args: argparse.Namespace) -> list[tuple[str, str, Any]] | None:
    """Return every --where, as the `filters` of `games.read`."""
    filters: list[tuple[str, str, Any]] = []
    alternatives: dict[str, list[str | float]] = {}
    for text in args.where or ():
        if not (found := re.fullmatch(_CONDITION, text)):
            rule = 'one condition, in quotes, such as "WhiteElo>=2000"'
            raise ValueError(refusal("--where", rule, text, "the signs are = != < <= > >="))
        tag, sign, quote, quoted, value = found.groups()
        value = quoted if quote else float(value) if re.fullmatch(_NUMBER, value) else value
        if sign not in ("=", "=="):
            filters.append((tag, sign, value))
        elif tag.lower() in alternatives:
            alternatives[tag.lower()].append(value)
        else:
            filters.append((tag, "in", alternatives.setdefault(tag.lower(), [value])))
    return filters or None


@contextmanager
def exit_on_kill() -> Iterator[None]:
    """Let `kill` and a closed terminal remove a draft, as Ctrl-C does. nohup's choice stands."""
    with ExitStack() as stack:
        for number in (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")):
            if signal.getsignal(number) is signal.SIG_DFL:
                with suppress(ValueError):  # only the main thread may set a handler
                    signal.signal(number, lambda number, _: sys.exit(128 + number))
                    stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


def check_svg(args: argparse.Namespace, sources: list[str]) -> None:
    """Refuse, before any work, a --svg that is named for another format or is being read."""
    if args.svg and re.search(r"^-$|\.(?!svg$)([a-z][a-z0-9]{0,3}|parquet)$", args.svg.lower()):
        raise ValueError(refusal("--svg", "an SVG file, such as board.svg", args.svg))
    if args.svg and os.path.realpath(args.svg) in map(os.path.realpath, sources):
        raise ValueError(f"--svg {args.svg} would write over the games; name another file")


def write_svg(args: argparse.Namespace, diagram: Diagram) -> None:
    """Write the picture, if it was asked for."""
    if args.svg is not None:
        with open(args.svg, "w", encoding="utf-8") as file:
            file.write(diagram.svg)


def add_json(parser: argparse._ActionsContainer) -> None:
    """Declare --json."""
    parser.add_argument("--json", action="store_true", help="answer as one line of JSON")


def answer(args: argparse.Namespace, text: str, fields: object, *, found: bool = True) -> int:
    """Print an answer as text or, with --json, as its fields. Return the exit status."""
    print(json.dumps(fields) if args.json else text)
    return ANSWERED if found else UNREACHABLE


def table(rows: list[list[str]], text_columns: int) -> str:
    """Return rows in aligned columns; those after the first few hold numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = [f"{{:{'<>'[index >= text_columns]}{width}}}" for index, width in enumerate(widths)]
    return "\n".join("  ".join(cells).format(*row).rstrip() for row in rows)


def note(message: str) -> None:
    """Print a line that is not an answer."""
    if sys.stderr is not None:  # or print would fall back on standard output
        with suppress(OSError):  # the exit status must still tell what happened
            print(f"knightfast: {message}", file=sys.stderr)


def describe_walk(walk: list[str] | None) -> str:
    """Return a walk as `2 (a1 → b3 → c1)`, with ASCII arrows if the terminal needs them."""
    if walk is None:
        return "unreachable"
    can_print = "→".encode(getattr(sys.stdout, "encoding", None) or "utf-8", errors="ignore")
    return f"{len(walk) - 1} ({(' → ' if can_print else ' -> ').join(walk)})"
