"""The small subcommands: colour, attacks, map and info."""

import argparse

from knightfast._cli import common, pictures
from knightfast._cli.common import ANSWERED, Commands
from knightfast._diagram.arguments import parse_distances
from knightfast._diagram.diagram import Diagram
from knightfast._diagram.scene import Scene
from knightfast._facade import __version__, attacks, distance_map, get_include
from knightfast._squares import NUMBERS, colour, square_name


def register(commands: Commands) -> None:
    """Declare the subcommands."""
    parser = commands.add_parser("colour", aliases=["color"], help="a square's colour")
    parser.add_argument("square")
    common.add_json(parser)
    parser.set_defaults(run=_colour)

    parser = commands.add_parser("attacks", help="the squares that a knight attacks")
    parser.add_argument("square")
    common.add_blocked(parser, open_end=False)
    common.add_json(parser)
    parser.set_defaults(run=_attacks)

    parser = commands.add_parser("map", help="the board, with each square's distance")
    parser.add_argument("start", help="a square, or several in quotes")
    common.add_blocked(parser)
    pictures.add_outputs(parser)
    parser.set_defaults(run=_map)

    parser = commands.add_parser("info", help="the version, the kernel and the include folder")
    common.add_json(parser)
    parser.set_defaults(run=_info)


def _answer(args: argparse.Namespace, text: str, fields: object) -> int:
    if args.json:
        common.print_json(fields)
    else:
        print(text)
    return ANSWERED


def _colour(args: argparse.Namespace) -> int:
    shade = colour(args.square)
    return _answer(args, shade, {"square": square_name(args.square), "colour": shade})


def _attacks(args: argparse.Namespace) -> int:
    blocked = common.blocked_mask(args)
    names = [name for name in attacks(args.square) if not blocked >> NUMBERS[name] & 1]
    return _answer(args, " ".join(names), {"square": square_name(args.square), "attacks": names})


def _map(args: argparse.Namespace) -> int:
    blocked = common.blocked_mask(args)
    distances = distance_map(args.start, blocked=blocked, open_end=args.open_end)
    scene = Scene([], blocked, distances=parse_distances(distances))
    pictures.write_svg(args, scene)
    start = " ".join(name for name, moves in distances.items() if moves == 0)
    return _answer(args, str(Diagram(scene)), {"start": start, "distances": distances})


def _info(args: argparse.Namespace) -> int:
    from knightfast._kernels.choice import kernel

    facts = {"version": __version__, "kernel": kernel(), "include": get_include()}
    return _answer(args, "\n".join(f"{name}: {fact}" for name, fact in facts.items()), facts)
