"""Where one question is asked: among the squares of --blocked, or in a position."""

import argparse
from bisect import bisect_left
from collections import deque

from knightfast._cli import common
from knightfast._errors import counted, refusal, shown
from knightfast._position.position import Position


def add_position(parser: argparse.ArgumentParser) -> None:
    """Declare --fen, --pgn, what goes with each, and the rule flags."""
    add = common.add_rules(parser).add_argument
    add("--fen", help="the position, in quotes, or startpos")
    add("--moves", action="append", help='moves to play first: "e2e4 e7e5", "1. e4 e5" or PGN')
    add("--pgn", metavar="FILE", help="in place of --fen: take the position from a game")
    add("--game", type=int, metavar="N", help="which game of that file (default: 1)")
    add("--move", type=str.lower, metavar="N", help="13: before White's 13th; 13b: before Black's")


def read_position(args: argparse.Namespace) -> Position | None:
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
