"""`knightfast report`: facts about each knight of a position."""

import argparse

from knightfast._cli import common, positions
from knightfast._cli.common import Commands

_COLUMNS = """\
columns:
  state     free, pinned or in check
  mobility  how many squares the knight can reach in one move
  reach     how many it can reach at all
  distance  the fewest moves to TARGET, or - if there is no route
"""


def register(commands: Commands) -> None:
    """Declare the subcommand."""
    parser = commands.add_parser(
        "report",
        help="facts about each knight of a position",
        usage="%(prog)s --fen FEN [TARGET] [options]",
        description="List the knights of both sides, or of --side, each as if it were to move.",
        epilog=_COLUMNS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("squares", nargs="*", metavar="TARGET", help=positions.TARGET_HELP)
    common.add_json(parser)
    positions.add_position(parser, required=True)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    position = positions.read_position(args, args.squares, "[TARGET]", fits=len(args.squares) < 2)
    target, rules = next(iter(args.squares), None), common.rules(args)
    side = rules.pop("side")
    knights = [each for each in position.report(target, **rules) if side in (None, each.side)]
    header = ["square", "side", "state", "mobility", "reach"] + ["distance"] * (target is not None)
    rows = [
        ["-" if cell is None else str(cell) for cell in each[: len(header)]] for each in knights
    ]
    text = common.table([header, *rows], text_columns=3)
    return common.answer(args, text, {"knights": [each._asdict() for each in knights]})
