"""`knightfast grid`: one route on a board of any size."""

import argparse
import re

from knightfast._cli import common
from knightfast._errors import refusal
from knightfast._grid import MAX_MOVES, Grid
from knightfast._grid.arguments import KNIGHT, Point

_NUMBER = r"\s*([+-]?[0-9]{1,20})\s*"
_EXAMPLES = """\
examples:
  knightfast grid 0,0 -42,1337
  knightfast grid 0,0 299,199 --size 300x200 --leap 1,3
  knightfast grid 0,0 3,3 --size 5x5 --blocked "1,2 2,2"
"""


def register(commands: common.Commands) -> None:
    """Declare the subcommand."""
    summary = "a shortest route on a board of any size"
    parser = common.add_command(commands, "grid", _run, summary, epilog=_EXAMPLES)
    # argparse would take -3,4 for a flag, and has no public way to be told otherwise.
    parser._negative_number_matcher = re.compile(r"-\d")
    add = parser.add_argument
    add("start", metavar="START", help="a square as X,Y, each counted from 0")
    add("end", metavar="END", help="another; on a board without edges, X and Y may be negative")
    add("--size", metavar="WxH", help="the width and the height (default: a board without edges)")
    add("--leap", metavar="A,B", help="the move: A squares one way and B the other (default: 1,2)")
    add("--blocked", action="append", metavar="SQUARES", help='squares in the way: "1,2 2,1"')
    common.add_json(parser)


def _pair(text: str, argument: str, example: str) -> Point:
    found = re.fullmatch(f"{_NUMBER}[,xX]{_NUMBER}", text)
    if found is None:
        raise ValueError(refusal(argument, f"two integers, as in {example}", text))
    return int(found[1]), int(found[2])


def _run(args: argparse.Namespace) -> int:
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
        return common.answer(args, str(moves), fields)
    walk = grid.path(start, end)
    text = common.describe_walk([f"{x},{y}" for x, y in walk] if walk else None)
    return common.answer(args, text, {**fields, "path": walk}, found=bool(walk))
