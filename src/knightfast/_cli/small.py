"""The small subcommands: colour, attacks, info and serve."""

import argparse
from functools import partial

from knightfast._cli import common
from knightfast._cli.common import answer
from knightfast._errors import needs_extra, refusal
from knightfast._facade import __version__, attacks, get_include
from knightfast._native import kernel
from knightfast._squares import NUMBERS, colour, square_name


def register(commands: common.Commands) -> None:
    """Declare the subcommands."""
    add = partial(common.add_command, commands)
    parser = add("colour", _colour, "whether a square is light or dark", aliases=["color"])
    parser.add_argument("square", metavar="SQUARE", help="such as d3")
    common.add_json(parser)

    parser = add("attacks", _attacks, "the squares that a knight attacks")
    parser.add_argument("square", metavar="SQUARE", help="where the knight stands")
    common.add_blocked(parser, open_end=False)
    common.add_json(parser)

    common.add_json(add("info", _info, "the version, the CPU kernel and the C headers' folder"))

    parser = add("serve", _serve, "try it on a page in the browser, on this machine only")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")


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
