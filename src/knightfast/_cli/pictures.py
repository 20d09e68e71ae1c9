"""The flags --board and --svg."""

import argparse
import re

from knightfast._cli.common import add_json
from knightfast._diagram.diagram import Diagram
from knightfast._diagram.scene import Scene

_OTHER_EXTENSION = re.compile(r"\.(?!svg$)[a-z][a-z0-9]{0,3}$", re.IGNORECASE)


def add_outputs(parser: argparse.ArgumentParser) -> None:
    """Declare --json and --board, which exclude each other, and --svg."""
    on_standard_output = parser.add_mutually_exclusive_group()
    add_json(on_standard_output)
    on_standard_output.add_argument("--board", action="store_true", help="also draw the board")
    parser.add_argument("--svg", metavar="FILE", help="write the picture to FILE, as SVG")


def write_svg(args: argparse.Namespace, scene: Scene) -> None:
    """Write the picture, if it was asked for."""
    if args.svg == "-":
        raise ValueError("--svg must name a file: standard output holds the answer")
    if args.svg is None:
        return
    if extension := _OTHER_EXTENSION.search(args.svg):
        advice = f"name the file {args.svg[: extension.start()]}.svg"
        raise ValueError(f"--svg writes only SVG, not {extension[0]}: {advice}")
    with open(args.svg, "w", encoding="utf-8") as file:
        file.write(Diagram(scene).svg)


def print_board(args: argparse.Namespace, scene: Scene) -> None:
    """Print the text board, if it was asked for."""
    if args.board:
        print(Diagram(scene))
