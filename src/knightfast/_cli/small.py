"""The small subcommands: grid, colour, attacks, info and serve."""

import argparse
import re
from functools import partial

from knightfast._cli import common
from knightfast._cli.common import answer
from knightfast._errors import needs_extra, refusal
from knightfast._facade import __version__, attacks, get_include
from knightfast._grid import MAX_MOVES, Grid
from knightfast._grid.arguments import KNIGHT, Point
from knightfast._native import kernel
from knightfast._squares import NUMBERS, colour, square_name

_NUMBER = r"\s*([+-]?[0-9]{1,20})\s*"
_GRID_EXAMPLES = """\
examples:
  knightfast grid 0,0 -42,1337
  knightfast grid 0,0 299,199 --size 300x200 --leap 1,3
  knightfast grid 0,0 3,3 --size 5x5 --blocked "1,2 2,2"
"""


def register(commands: common.Commands) -> None:
    """Declare the subcommands."""
    command = partial(common.add_command, commands)
    summary = "a shortest route on a board of any size"
    parser = command("grid", _grid, summary, epilog=_GRID_EXAMPLES)
    # argparse would take -3,4 for a flag, and has no public way to be told otherwise.
    parser._negative_number_matcher = re.compile(r"-\d")
    add = parser.add_argument
    add("start", metavar="START", help="a square as X,Y, each counted from 0")
    add("end", metavar="END", help="another; on a board without edges, X and Y may be negative")
    add("--size", metavar="WxH", help="the width and the height (default: a board without edges)")
    add("--leap", metavar="A,B", help="the move: A squares one way and B the other (default: 1,2)")
    add("--blocked", action="append", metavar="SQUARES", help='squares in the way: "1,2 2,1"')
    common.add_json(parser)

    parser = command("colour", _colour, "whether a square is light or dark", aliases=["color"])
    parser.add_argument("square", metavar="SQUARE", help="such as d3")
    common.add_json(parser)

    parser = command("attacks", _attacks, "the squares that a knight attacks")
    parser.add_argument("square", metavar="SQUARE", help="where the knight stands")
    common.add_blocked(parser, open_end=False)
    common.add_json(parser)

    common.add_json(command("info", _info, "the version, the CPU kernel and the C headers' folder"))

    parser = command("serve", _serve, "try it on a page in the browser, on this machine only")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")


def _pair(text: str, argument: str, example: str) -> Point:
    found = re.fullmatch(f"{_NUMBER}[,xX]{_NUMBER}", text)
    if found is None:
        raise ValueError(refusal(argument, f"two integers, as in {example}", text))
    return int(found[1]), int(found[2])


def _grid(args: argparse.Namespace) -> int:
    start, end = _pair(args.start, "start", "3,4"), _pair(args.end, "end", "3,4")
    size = () if args.size is None else _pair(args.size, "--size", "300x200")
    leap = KNIGHT if args.leap is None else _pair(args.leap, "--leap", "1,3")
    words = " ".join(args.blocked or ()).split()
    blocked = [_pair(word, "each square of --blocked", '"1,2 2,1"') for word in words]
    if not size and (blocked or sorted(leap) != [*KNIGHT]):
        raise ValueError(f"{'--blocked' if blocked else '--leap'} needs a finite board: add --size")

    grid = Grid(*size, blocked=blocked, leap=leap)
    moves = grid.distance(start, end)
    fields = {"start": start, "end": end, "distance": moves, "path": None}
    if moves is not None and moves > MAX_MOVES:
        common.note(f"the path is left out: it has more than {MAX_MOVES:,} moves")
        return answer(args, str(moves), fields)
    walk = grid.path(start, end)
    text = common.describe_walk([f"{x},{y}" for x, y in walk] if walk else None)
    return answer(args, text, {**fields, "path": walk}, found=bool(walk))


def _colour(args: argparse.Namespace) -> int:
    shade = colour(args.square)
    return answer(args, shade, {"square": square_name(args.square), "colour": shade})


def _attacks(args: argparse.Namespace) -> int:
    blocked = common.blocked_mask(args)
    names = [name for name in attacks(args.square) if not blocked >> NUMBERS[name] & 1]
    return answer(args, " ".join(names), {"square": square_name(args.square), "attacks": names})


def _info(args: argparse.Namespace) -> int:
    facts = {"version": __version__, "kernel": kernel(), "include": get_include()}
    return answer(args, "\n".join(f"{name}: {fact}" for name, fact in facts.items()), facts)


def _serve(args: argparse.Namespace) -> int:
    if not 0 <= args.port <= 65535:
        raise ValueError(refusal("--port", "from 0 to 65535", args.port))
    with needs_extra("web", "the try-it page"):
        from knightfast._web.server import serve

    serve(args.port, common.note)
    return common.ANSWERED
