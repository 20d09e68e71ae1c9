"""The flags --fen and --moves, for the subcommands that take one position."""

import argparse
from bisect import bisect_left

from knightfast._cli import common
from knightfast._errors import counted, shown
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
        help='moves to play first: "e2e4 e7e5", "1. e4 e5", or a whole game in PGN',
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
    parts = args.moves or []
    if len(parts) > 1 and any(part.lstrip().startswith("[") for part in parts):
        raise ValueError("a list, or a game with its tags, must be the only --moves")
    moves = "\n".join(parts)

    def after(plies: int | None) -> Position:
        return Position(args.fen, moves=moves, plies=plies)

    def has_ended(plies: int) -> bool:
        return after(plies) == after(plies + 1)  # every move passes the turn

    position = after(args.plies)
    if args.plies and has_ended(args.plies - 1):
        length = counted(bisect_left(range(len(moves)), True, key=has_ended), "half-move")
        raise ValueError(f"--plies is {args.plies}, but --moves has only {length}")
    return position


def refuse_rule_flags(args: argparse.Namespace) -> None:
    """Refuse the flags that mean nothing without --fen."""
    if flags := common.rule_flags_given(args):
        raise ValueError(f"{flags[0]} needs a position: add --fen")
