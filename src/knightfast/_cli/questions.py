"""The subcommands that ask one question: route, visit, map and report."""

import argparse
from bisect import bisect_left
from collections import deque
from collections.abc import Mapping
from functools import reduce
from itertools import pairwise
from operator import and_
from typing import Any

import knightfast._facade as facade
from knightfast._cli import common
from knightfast._diagram.diagram import Diagram, parse_distances, parse_pieces, parse_walk
from knightfast._diagram.scene import Scene
from knightfast._errors import counted, refusal, shown
from knightfast._native import parse_target
from knightfast._position.position import Position, board_fen
from knightfast._position.reasons import why_no_route
from knightfast._squares import NAMES, mask, names_of, parse_ends, parse_sequence, parse_square
from knightfast._visit import walk_or_gap

_WORDS = """\
START, END  a square such as g2, or several in quotes: "b1 g1"
KNIGHT      a knight's square; without it, the best knight of the side to move
TARGET      a square, several in quotes, or a word: check, outpost or fork
"""
_STOPS = "START and each STOP are squares. KNIGHT is a knight's square. The knight never captures."
_MAP = "START is a square. KNIGHT is a knight's square (default: the side's nearest knight)."
_COLUMNS = """\
TARGET is a square, several in quotes, or a word: check, outpost or fork.
Each knight is judged as if its side were to move:
  state     free, pinned or in check
  mobility  how many squares the knight can reach in one move
  reach     how many it can reach at all
  distance  the fewest moves to TARGET, or - if there is no route
"""


def register(commands: common.Commands) -> None:
    """Declare the subcommands. Each has two forms: its words among blockers, and in a position."""

    def add(name: str, run: common.Run, summary: str, epilog: str, *forms: str) -> Any:
        sources = ("--fen FEN", "--pgn FILE --move N")
        lines = filter(None, [forms[0], *(f"{source} {forms[1]}" for source in sources)])
        usage = "\n       ".join(f"%(prog)s {line} [options]" for line in lines)
        parser = common.add_command(commands, name, run, summary, usage=usage, epilog=epilog)
        parser.set_defaults(forms=forms)
        parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
        _add_position(parser)
        common.add_json(output := parser.add_mutually_exclusive_group())
        output.add_argument("--board", action="store_true", help="also draw the board")
        parser.add_argument("--svg", metavar="FILE", help="save a picture of the board")
        parser.add_argument("--flipped", action="store_true", help="draw it from Black's side")
        if forms[0]:
            common.add_blocked(parser, open_end=run is not _visit)
        return parser.add_argument

    summary = "a shortest route; the word 'route' may be left out"
    flag = add("route", _route, summary, _WORDS, "START END", "[KNIGHT] TARGET")
    flag("--all", "--verbose", action="store_true", help="list every shortest route")
    summary = "a shortest walk that lands on every STOP"
    flag = add("visit", _visit, summary, _STOPS, "START STOP...", "KNIGHT STOP...")
    flag("--any-order", action="store_true", help="take the stops (up to 20) in the best order")
    add("map", _map, "the board, with the fewest moves to each square", _MAP, "START", "[KNIGHT]")
    add("report", _report, "facts about each knight of a position", _COLUMNS, "", "[TARGET]")


def _add_position(parser: argparse.ArgumentParser) -> None:
    """Declare --fen, --pgn, what goes with each, and the rule flags."""
    add = common.add_rules(parser).add_argument
    add("--fen", help="the position, in quotes, or startpos")
    add("--moves", action="append", help='moves to play first: "e2e4 e7e5", "1. e4 e5" or PGN')
    add("--pgn", metavar="FILE", help="in place of --fen: take the position from a game")
    add("--game", type=int, metavar="N", help="which game of that file (default: 1)")
    add("--move", type=str.lower, metavar="N", help="13: before White's 13th; 13b: before Black's")


def _read_position(args: argparse.Namespace) -> Position | None:
    """Return the position, if there is one, having checked that the flags and the words fit."""
    among_blockers, in_position = args.forms
    words = shown(" ".join(args.words))
    if args.pgn is None and (args.game, args.move) != (None, None):
        raise ValueError("--game and --move need --pgn; to play moves, use --moves")
    if args.pgn is not None and args.fen is not None:
        raise ValueError("give one of --fen and --pgn")
    if args.fen is None and args.pgn is None:
        if needy := common.given(args, *common.RULE_FLAGS) if among_blockers else ["this command"]:
            raise ValueError(f"{needy[0]} needs a position: add --fen or --pgn")
        if not _fits(args.words, among_blockers):
            raise ValueError(f"give the squares {among_blockers}; got {words}")
        return None
    if common.given(args, "blocked", "open_end"):
        raise ValueError("a position says what is in the way: leave out --blocked and --open-end")
    if not _fits(args.words, in_position) or args.words[:1] in (["w"], ["b"]):  # a FEN's 2nd field
        source = "--fen in quotes" if args.pgn is None else "--pgn FILE"
        raise ValueError(f"give {source}, then {in_position}; got {words}")
    game = 1 if args.game is None else args.game
    fen = args.fen if args.pgn is None else _fen_in_game(args.pgn, game, args.move)
    return _after_moves(fen, args.moves or [], args.plies)


def _fen_in_game(file: str, game: int, move: str | None) -> str:
    from knightfast.games import read

    if game < 1 or move is None:
        raise ValueError("--game counts from 1" if move else "--pgn needs a move, as in --move 13")
    chunk = deque(read(file, limit=game, errors="coerce"), maxlen=1).pop()
    last, line, reason = max([(int(chunk.game.max(initial=0)), 0, ""), *chunk.invalid])
    if last < game:
        raise ValueError(f"--game is {game}, but {file} has only {counted(last, 'game')}")
    if reason:
        raise ValueError(f"game {game}, line {line} of {file}: {reason}")
    positions = map(str, chunk[chunk.game == game].fens())
    fens = {fen.split()[5] + fen.split()[1].strip("w"): fen for fen in positions}
    if move not in fens:
        rule = f"from {next(iter(fens))} to {next(reversed(fens))} in game {game}"
        raise ValueError(refusal("--move", rule, move, "13 is White's move, and 13b Black's"))
    return fens[move]


def _fits(words: list[str], form: str) -> bool:
    """Return whether there are as many words as a form such as `[KNIGHT] TARGET` allows."""
    most = len(form.split())
    return len(words) >= most - form.count("[") and (len(words) <= most or form.endswith("..."))


def _after_moves(fen: str, parts: list[str], plies: int | None) -> Position:
    if plies is not None and not parts:
        raise ValueError("--plies needs --moves")
    if len(parts) > 1 and any(part.lstrip().startswith("[") for part in parts):
        raise ValueError("a list, or a game with its tags, must be the only --moves")
    moves = "\n".join(parts)

    def has_ended(plies: int) -> bool:
        now, then = (Position(fen, moves=moves, plies=each) for each in (plies, plies + 1))
        return now == then  # every move passes the turn

    position = Position(fen, moves=moves, plies=plies)
    if plies and has_ended(plies - 1):
        length = counted(bisect_left(range(len(moves)), True, key=has_ended), "half-move")
        raise ValueError(f"--plies is {plies}, but --moves has only {length}")
    return position


def _route(args: argparse.Namespace) -> int:
    position = _read_position(args)
    *named, end = args.words
    start = named[0] if named else None
    source: Any = position or facade  # the two have the same functions
    if position is None:
        blocked = common.blocked_mask(args)
        question = {"start": start, "end": end, "blocked": blocked, "open_end": args.open_end}
        starts, ends = parse_ends(start, "start"), parse_ends(end, "end")
        walk, reason = source.path(**question), None
    else:
        question = {"target": end, "knight": start, **common.rules(args)}
        walk, reason = source.path(**question), why_no_route(position, **question)
        knight = walk[0] if walk else start
        starts, ends = mask([knight] if knight else []), parse_target(end)[0]
        blocked = position.blocked(knight, avoid=question["avoid"]) if knight else mask([])

    first, last = (" ".join(names_of(each)) for each in (starts, ends))
    fields = {"start": first or None, "end": last or end.strip().lower(), **_fields(walk)}
    fields["count"] = source.count_paths(**question)
    pieces = parse_pieces(position)
    if args.all:
        fields["paths"] = paths = source.all_paths(**question)
    if args.all and walk:
        lines = ("  ".join(["-".join(each), *_in_san(args, pieces, each)]) for each in paths)
        text = "\n".join([str(len(walk) - 1), *lines])
    else:
        text = "\n".join([common.describe_walk(walk), *_in_san(args, pieces, walk)])
    scene = Scene(parse_walk(walk), blocked, pieces, other_starts=starts, other_ends=ends)
    return _answer(args, text, fields, scene, reason)


def _visit(args: argparse.Namespace) -> int:
    position, rules = _read_position(args), common.rules(args)
    start = NAMES[parse_square(args.words[0], "knight" if position else "start")]
    stops = [NAMES[stop] for stop in parse_sequence(" ".join(args.words[1:]), "stops")]
    if not stops:
        raise ValueError("give at least one stop")
    if args.unsafe_end:
        raise ValueError("--unsafe-end does not go with visit: --avoid applies to every stop")
    avoid, legal = rules["avoid"], rules["legal"]
    if position is None:
        blocked = common.blocked_mask(args)
        walk, leg = walk_or_gap(start, stops, blocked, args.any_order)
    else:
        position.distance_map(knight=start, side=args.side)  # refuses the other side's knight
        blocked = position.blocked(start, avoid=avoid)
        walk = position.visit(start, stops, avoid=avoid, legal=legal, any_order=args.any_order)
        leg = None if walk else walk_or_gap(start, stops, blocked, args.any_order)[1]
    reason = leg and f"there is no route from {leg[0]} to {leg[1]}"
    if position and not (walk or leg):
        state = next(each.state for each in position.report() if each.square == start)
        reason = f"{state}: this walk from {start} would leave the king attacked"
    scene = Scene(parse_walk(walk), blocked, parse_pieces(position))
    scene = scene._replace(other_starts=mask(start), other_ends=mask(stops))
    fields = {"start": start, "stops": stops, **_fields(walk)}
    text = "\n".join([common.describe_walk(walk), *_in_san(args, scene.pieces, walk)])
    return _answer(args, text, fields, scene, reason)


def _map(args: argparse.Namespace) -> int:
    position, rules = _read_position(args), common.rules(args)
    start, blocked = next(iter(args.words), None), common.blocked_mask(args)
    if position is None:
        distances = facade.distance_map(args.words[0], blocked=blocked, open_end=args.open_end)
    else:
        distances = position.distance_map(knight=start, **rules)
    starts = [name for name, moves in distances.items() if moves == 0]
    if position and starts:
        blocked = reduce(and_, (position.blocked(each, avoid=rules["avoid"]) for each in starts))
    scene = Scene([], blocked, parse_pieces(position), parse_distances(distances))
    fields = {"start": " ".join(starts) or None, "distances": distances}
    return _answer(args, "", fields, scene, None if starts else "no knight: that side has none")


def _report(args: argparse.Namespace) -> int:
    position, rules = _read_position(args), common.rules(args)
    assert position is not None
    side = rules.pop("side")
    knights = [each for each in position.report(*args.words, **rules) if side in (None, each.side)]
    header = ["square", "side", "state", "mobility", "reach"] + ["distance"] * len(args.words)
    rows = [["-" if cell is None else str(cell) for cell in row[: len(header)]] for row in knights]
    text = common.table([header, *rows], text_columns=3)
    fields = {"knights": [each._asdict() for each in knights]}
    return _answer(args, text, fields, Scene(pieces=parse_pieces(position)), None)


def _in_san(args: argparse.Namespace, pieces: Mapping[int, str], walk: Any) -> list[str]:
    """Return a walk in a game as a line of SAN; no line if it has no move, or an illegal one."""
    if args.pgn is None or len(squares := parse_walk(walk)) < 2:
        return []
    from knightfast.games import replay

    # The other side stands still, even in check, so each move is played from its own position.
    others = dict(pieces)
    knight = others.pop(squares[0])
    turn = " w" if knight == "N" else " b"
    fens = [board_fen({**others, square: knight}) + turn for square in squares[:-1]]
    played = replay(list(map("".join, pairwise(walk))), fens=fens, at=1, errors="coerce")
    return [] if played.invalid else [" ".join(played.san())]


def _fields(walk: list[str] | None) -> dict[str, Any]:
    return {"distance": len(walk) - 1 if walk else None, "path": walk}


def _answer(args: argparse.Namespace, text: str, fields: Any, scene: Scene, why: Any) -> int:
    """Give an answer with its picture and, if nothing was found, say why."""
    diagram = Diagram(scene._replace(flipped=args.flipped))
    common.check_svg(args, [args.pgn] if args.pgn else [])
    common.write_svg(args, diagram)
    if args.board or not text:
        text = f"{text}\n{diagram}".lstrip()
    is_found = why is None and fields.get("path", []) is not None
    status = common.answer(args, text, fields, found=is_found)
    if why:
        common.note(why)
    return status
