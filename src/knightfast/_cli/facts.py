"""The small subcommands: colour, attacks and info."""

import argparse

from knightfast._cli import common
from knightfast._cli.common import Commands, answer
from knightfast._facade import __version__, attacks, get_include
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

    parser = commands.add_parser(
        "info", help="the version, the vector instructions in use and the C headers' folder"
    )
    common.add_json(parser)
    parser.set_defaults(run=_info)


def _colour(args: argparse.Namespace) -> int:
    shade = colour(args.square)
    return answer(args, shade, {"square": square_name(args.square), "colour": shade})


def _attacks(args: argparse.Namespace) -> int:
    blocked = common.blocked_mask(args)
    names = [name for name in attacks(args.square) if not blocked >> NUMBERS[name] & 1]
    return answer(args, " ".join(names), {"square": square_name(args.square), "attacks": names})


def _info(args: argparse.Namespace) -> int:
    from knightfast._native import kernel

    facts = {"version": __version__, "kernel": kernel(), "include": get_include()}
    return answer(args, "\n".join(f"{name}: {fact}" for name, fact in facts.items()), facts)
