"""The flags --fen and --moves, for the subcommands that take one position."""

import argparse

from knightfast._cli import common
from knightfast._errors import shown
from knightfast._position.position import Position

TARGET_HELP = 'squares, "check", "outpost" or "fork"'


def add_position(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    """Declare --fen, --moves and the rule flags."""
    group = common.add_rules(parser)
    group.add_argument("--fen", required=required, help="the position, in quotes")
    group.add_argument(
        "--moves",
        action="append",
        metavar="MOVES",
        help='moves to play first, in UCI or SAN: "e2e4 e7e5" or "1. e4 e5"',
    )


def read_position(
    args: argparse.Namespace, words: list[str], usage: str, *, fits: bool = True
) -> Position:
    """Return the position of --fen. `fits` says whether there are as many `words` as in `usage`."""
    for flag in ("blocked", "open_end"):
        if getattr(args, flag, None):
            advice = "the position says what is in the way"
            raise ValueError(f"--{flag.replace('_', '-')} does not go with --fen: {advice}")
    if not fits or words[:1] in (["w"], ["b"]):  # the second field of a FEN without quotes
        raise ValueError(f"give --fen in quotes, then {usage}; got {shown(' '.join(words))}")
    if args.plies is not None and args.moves is None:
        raise ValueError("--plies needs --moves")
    return Position(args.fen, moves=" ".join(args.moves or ()), plies=args.plies)


def refuse_rule_flags(args: argparse.Namespace) -> None:
    """Refuse the flags that mean nothing without --fen."""
    if flags := common.rule_flags_given(args):
        raise ValueError(f"{flags[0]} needs a position: add --fen")
