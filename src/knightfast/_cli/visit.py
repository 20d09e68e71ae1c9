"""`knightfast visit`: a walk with several stops."""

import argparse

from knightfast._cli import common, pictures
from knightfast._cli.common import ANSWERED, UNREACHABLE, Commands
from knightfast._diagram.arguments import parse_walk
from knightfast._diagram.scene import Scene
from knightfast._squares import mask, parse_sequence, square_name
from knightfast._visit import Itinerary


def register(commands: Commands) -> None:
    """Declare the subcommand."""
    parser = commands.add_parser(
        "visit",
        help="a shortest walk with several stops",
        description="Print a shortest walk from START that lands on every STOP.",
    )
    parser.add_argument("start", metavar="START")
    parser.add_argument("stops", metavar="STOP", nargs="+")
    parser.add_argument(
        "--any-order", action="store_true", help="take the stops (up to 20) in the best order"
    )
    common.add_blocked(parser, open_end=False)
    pictures.add_outputs(parser)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    stops, blocked = parse_sequence(" ".join(args.stops), "stops"), common.blocked_mask(args)
    if not stops:
        raise ValueError("give at least one stop")
    itinerary = Itinerary(args.start, stops, blocked, args.any_order)
    walk = itinerary.walk()
    scene = Scene(
        parse_walk(walk), blocked, other_starts=mask([args.start]), other_ends=mask(set(stops))
    )
    pictures.write_svg(args, scene)
    if args.json:
        common.print_json(
            {
                "start": square_name(args.start),
                "stops": [square_name(stop) for stop in stops],
                "distance": len(walk) - 1 if walk else None,
                "path": walk,
            }
        )
    else:
        print(common.describe_walk(walk))
    pictures.print_board(args, scene)
    if leg := itinerary.impossible_leg():
        common.note(f"there is no route from {leg[0]} to {leg[1]}")
    return ANSWERED if walk else UNREACHABLE
