"""`knightfast map`: every square's distance, among blockers or in a position."""

import argparse
from functools import reduce
from operator import and_

from knightfast._cli import common, pictures, positions
from knightfast._cli.common import ANSWERED, UNREACHABLE, Commands
from knightfast._diagram.arguments import parse_distances, parse_pieces
from knightfast._diagram.diagram import Diagram
from knightfast._diagram.scene import Scene
from knightfast._errors import shown
from knightfast._facade import distance_map


def register(commands: Commands) -> None:
    """Declare the subcommand."""
    parser = commands.add_parser(
        "map",
        help="the board, with each square's distance",
        usage="%(prog)s START [options]\n       %(prog)s --fen FEN [KNIGHT] [options]",
        description="Draw the board with the fewest moves to each square.",
    )
    parser.add_argument(
        "squares",
        nargs="*",
        metavar="START",
        help="a square, or several in quotes; with --fen and no KNIGHT, "
        "each square shows the nearest knight's distance",
    )
    common.add_blocked(parser)
    pictures.add_outputs(parser)
    positions.add_position(parser)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    distances, scene = _among_blockers(args) if args.fen is None else _in_position(args)
    scene = scene._replace(distances=parse_distances(distances))
    pictures.write_svg(args, scene)
    start = " ".join(_starts(distances)) or None
    common.answer(args, str(Diagram(scene)), {"start": start, "distances": distances})
    if not distances:
        common.note("no knight: that side has none")
    return ANSWERED if distances else UNREACHABLE


def _among_blockers(args: argparse.Namespace) -> tuple[dict[str, int], Scene]:
    positions.refuse_rule_flags(args)
    if len(args.squares) != 1:
        got = shown(" ".join(args.squares))
        raise ValueError(f"one start is required, as in: knightfast map g2; got {got}")
    blocked = common.blocked_mask(args)
    distances = distance_map(args.squares[0], blocked=blocked, open_end=args.open_end)
    return distances, Scene([], blocked)


def _in_position(args: argparse.Namespace) -> tuple[dict[str, int], Scene]:
    position = positions.read_position(args, args.squares, "[KNIGHT]", fits=len(args.squares) < 2)
    rules = common.rules(args)
    distances = position.distance_map(knight=next(iter(args.squares), None), **rules)
    closed = [position.blocked(knight, avoid=rules["avoid"]) for knight in _starts(distances)]
    return distances, Scene([], reduce(and_, closed) if closed else 0, parse_pieces(position))


def _starts(distances: dict[str, int]) -> list[str]:
    return [name for name, moves in distances.items() if moves == 0]
