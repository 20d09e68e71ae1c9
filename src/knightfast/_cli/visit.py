"""`knightfast visit`: a walk with several stops."""

import argparse

from knightfast._cli import common, pictures, positions
from knightfast._cli.common import ANSWERED, UNREACHABLE, Commands
from knightfast._diagram.arguments import parse_pieces, parse_walk
from knightfast._diagram.scene import Scene
from knightfast._position.position import Position
from knightfast._squares import mask, parse_sequence, square_name
from knightfast._visit import Itinerary, visit


def register(commands: Commands) -> None:
    """Declare the subcommand."""
    parser = commands.add_parser(
        "visit",
        help="a shortest walk with several stops",
        usage="%(prog)s START STOP... [options]\n"
        "       %(prog)s --fen FEN KNIGHT STOP... [options]",
        description="Print a shortest walk from START that lands on every STOP. In a position "
        "it lands only on squares that the knight may pass through, so it captures nothing "
        "and --unsafe-end does not apply.",
    )
    parser.add_argument("start", metavar="START", help="the square where the walk begins")
    parser.add_argument("stops", metavar="STOP", nargs="+", help="a square to land on")
    parser.add_argument(
        "--any-order", action="store_true", help="take the stops (up to 20) in the best order"
    )
    common.add_blocked(parser, open_end=False)
    pictures.add_outputs(parser)
    positions.add_position(parser)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    position, blocked = _setting(args)
    stops = parse_sequence(" ".join(args.stops), "stops")
    if not stops:
        raise ValueError("give at least one stop")
    if position is None:
        walk = visit(args.start, stops, blocked=blocked, any_order=args.any_order)
    else:
        avoid, legal = common.rules(args)["avoid"], not args.ignore_pins
        walk = position.visit(args.start, stops, avoid=avoid, legal=legal, any_order=args.any_order)
    scene = Scene(
        parse_walk(walk),
        blocked,
        parse_pieces(position),
        other_starts=mask([args.start]),
        other_ends=mask(set(stops)),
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
    if not walk:
        common.note(_why_no_walk(Itinerary(args.start, stops, blocked, args.any_order), position))
    return ANSWERED if walk else UNREACHABLE


def _setting(args: argparse.Namespace) -> tuple[Position | None, int]:
    """Return the position, if there is one, and the squares on which the walk may not land."""
    if args.fen is None:
        positions.refuse_rule_flags(args)
        return None, common.blocked_mask(args)
    position = positions.read_position(args, [args.start, *args.stops], "KNIGHT STOP...")
    if args.unsafe_end:
        raise ValueError("--unsafe-end does not go with visit: --avoid applies to every stop")
    position.distance_map(knight=args.start, side=args.side)  # refuses all but that side's knights
    return position, position.blocked(args.start, avoid=common.rules(args)["avoid"])


def _why_no_walk(itinerary: Itinerary, position: Position | None) -> str:
    leg = itinerary.impossible_leg()
    if leg:
        return f"there is no route from {leg[0]} to {leg[1]}"
    assert position is not None
    knight = square_name(itinerary.start)
    state = next(each.state for each in position.report() if each.square == knight)
    return f"{state}: this walk from {knight} would leave the king attacked"
