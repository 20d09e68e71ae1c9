"""`knightfast START END`: one route, among blockers or in a position."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from knightfast._cli import common, pictures, positions
from knightfast._cli.common import ANSWERED, UNREACHABLE, Commands
from knightfast._diagram.arguments import parse_pieces, parse_walk
from knightfast._diagram.scene import Scene
from knightfast._errors import shown
from knightfast._facade import all_paths, count_paths, path
from knightfast._native import parse_target
from knightfast._position.reasons import why_no_route
from knightfast._squares import names_of, parse_ends, parse_square


class _Answer(NamedTuple):
    start: str | None
    end: str
    path: list[str] | None
    all_paths: Callable[[], list[list[str]]]
    count_paths: Callable[[], int]
    scene: Scene
    reason: str | None = None


def register(commands: Commands) -> None:
    """Declare the subcommand."""
    parser = commands.add_parser(
        "route",
        help="a shortest route; the word 'route' may be left out",
        usage="knightfast [route] START END [options]\n"
        "       knightfast [route] --fen FEN [KNIGHT] TARGET [options]",
        description="Print the fewest moves from START to END, and one such route.",
    )
    parser.add_argument(
        "squares",
        nargs="*",
        metavar="START END",
        help=f"a square each, or several in quotes; TARGET is {positions.TARGET_HELP}",
    )
    common.add_blocked(parser)
    parser.add_argument("--all", "--verbose", action="store_true", help="list every shortest path")
    pictures.add_outputs(parser)
    positions.add_position(parser)
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    answer = _among_blockers(args) if args.fen is None else _in_position(args)
    pictures.write_svg(args, answer.scene)
    if args.json:
        common.print_json(_as_json(answer, with_paths=args.all))
    elif args.all and answer.path:
        print(len(answer.path) - 1, *("-".join(each) for each in answer.all_paths()), sep="\n")
    else:
        print(common.describe_walk(answer.path))
    pictures.print_board(args, answer.scene)
    if answer.reason:
        common.note(answer.reason)
    return ANSWERED if answer.path else UNREACHABLE


def _among_blockers(args: argparse.Namespace) -> _Answer:
    positions.refuse_rule_flags(args)
    if len(args.squares) != 2:
        got = shown(" ".join(args.squares))
        raise ValueError(f"give a start and an end, as in: knightfast g2 a8; got {got}")
    start, end = args.squares
    starts, ends = parse_ends(start, "start"), parse_ends(end, "end")
    rules: dict[str, Any] = {"blocked": common.blocked_mask(args), "open_end": args.open_end}
    first = path(start, end, **rules)
    scene = Scene(parse_walk(first), rules["blocked"], other_starts=starts, other_ends=ends)
    return _Answer(
        _text(starts),
        _text(ends),
        first,
        partial(all_paths, start, end, **rules),
        partial(count_paths, start, end, **rules),
        scene,
    )


def _in_position(args: argparse.Namespace) -> _Answer:
    fits = len(args.squares) in (1, 2)
    position = positions.read_position(args, args.squares, "[KNIGHT] TARGET", fits=fits)
    *named, target = args.squares
    knight = named[0] if named else None
    rules = {"knight": knight, **common.rules(args)}

    first = position.path(target, **rules)
    mover = first[0] if first else knight
    starts = 1 << parse_square(mover, "knight") if mover else 0
    ends, _ = parse_target(target)
    blocked = position.blocked(mover, avoid=rules["avoid"]) if mover else 0
    return _Answer(
        _text(starts) or None,
        _text(ends) or target.strip().lower(),
        first,
        partial(position.all_paths, target, **rules),
        partial(position.count_paths, target, **rules),
        Scene(
            parse_walk(first), blocked, parse_pieces(position), other_starts=starts, other_ends=ends
        ),
        None if first else why_no_route(position, target, **rules),
    )


def _text(mask: int) -> str:
    return " ".join(names_of(mask))


def _as_json(answer: _Answer, *, with_paths: bool) -> dict[str, object]:
    return {
        "start": answer.start,
        "end": answer.end,
        "distance": len(answer.path) - 1 if answer.path else None,
        "path": answer.path,
        "count": answer.count_paths(),
        **({"paths": answer.all_paths()} if with_paths else {}),
    }
