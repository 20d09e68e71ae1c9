"""Where one question is asked: among the squares of --blocked, or in the position of --fen."""

import argparse
from bisect import bisect_left

from knightfast._cli import common
from knightfast._errors import counted, shown
from knightfast._position.position import Position


def add_position(parser: argparse.ArgumentParser) -> None:
    """Declare --fen, --moves and the rule flags."""
    add = common.add_rules(parser).add_argument
    add("--fen", help="the position, in quotes, or startpos")
    add("--moves", action="append", help='moves to play first: "e2e4 e7e5", "1. e4 e5" or PGN')


def read_position(args: argparse.Namespace) -> Position | None:
    """Return the position, if there is one, having checked that the flags and the words fit."""
    among_blockers, in_position = args.forms
    words = shown(" ".join(args.words))
    if args.fen is None:
        if needy := common.rule_flags_given(args) if among_blockers else ["this command"]:
            raise ValueError(f"{needy[0]} needs a position: add --fen")
        if not _fits(args.words, among_blockers):
            raise ValueError(f"give the squares {among_blockers}; got {words}")
        return None
    if vars(args).get("blocked") or vars(args).get("open_end"):
        raise ValueError("a position says what is in the way: leave out --blocked and --open-end")
    if not _fits(args.words, in_position) or args.words[:1] in (["w"], ["b"]):  # a FEN's 2nd field
        raise ValueError(f"give --fen in quotes, then {in_position}; got {words}")
    return _after_moves(args.fen, args.moves or [], args.plies)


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
