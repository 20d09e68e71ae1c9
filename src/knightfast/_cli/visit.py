"""`knightfast visit`: a walk with several stops."""

import argparse

from knightfast._cli import common, pictures, positions
from knightfast._cli.common import ANSWERED, UNREACHABLE, Commands
from knightfast._diagram.arguments import parse_pieces, parse_walk
from knightfast._diagram.scene import Scene
from knightfast._position.position import Position
from knightfast._squares import mask, parse_sequence, square_name
from knightfast._visit import Itinerary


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
    itinerary = Itinerary(args.start, stops, blocked, args.any_order)
    walk, reason = itinerary.walk(), None
    if leg := itinerary.impossible_leg():
        reason = f"there is no route from {leg[0]} to {leg[1]}"
    elif position and walk and (reason := _why_illegal(args, position, walk)):
        walk = None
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
    if reason:
        common.note(reason)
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


def _why_illegal(args: argparse.Namespace, position: Position, walk: list[str]) -> str | None:
    """A knight that is pinned, or whose king is in check, has one move at most."""
    state = next(each.state for each in position.report() if each.square == walk[0])
    if args.ignore_pins or state == "free" or len(walk) == 1:
        return None
    if len(walk) == 2 and position.distance(walk[1], knight=walk[0]) == 1:
        return None
    return f"{state}: this walk from {walk[0]} would leave the king attacked"
