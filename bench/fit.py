"""How well the rules fit real play.

Quiet knight moves: every move of a knight that neither captures nor gives check, in the main lines
of tcec.pgn (engines) and of lichess-games.pgn (people of any strength). A rule allows one if, in
the position before it, that knight's distance to the square that it went to is 1. All other
options have their defaults.

Knight forks: the puzzles of lichess-puzzles.csv with the theme "fork" in which the solver's last
move but one is a knight's. The target "fork" finds one if, in the position before that move, it
holds the square that the knight went to. The rule was chosen on the puzzles of two moves, so the
longer ones are the fairer test. Their fork may be any of their moves, so they count only if that
knight then captures.

python-chess reads the games and picks the moves; knightfast only answers.
"""

import csv
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import chess
import chess.pgn

import knightfast as kf
from knightfast import batch

from timing import table


def quiet_knight_moves(path: Path) -> Iterator[tuple[str, int, int]]:
    """Yield the FEN before each such move, and its two squares."""
    with path.open(encoding="utf-8") as file:
        while game := chess.pgn.read_game(file):
            board = game.board()
            for move in game.mainline_moves():
                is_knight = board.piece_type_at(move.from_square) == chess.KNIGHT
                if is_knight and not board.is_capture(move) and not board.gives_check(move):
                    yield board.fen(), move.from_square, move.to_square
                board.push(move)


def knight_forks(path: Path) -> Iterator[tuple[bool, kf.Position, str]]:
    """Yield whether a puzzle has two moves, and the position and square of its fork."""
    with path.open(encoding="utf-8", newline="") as file:
        for puzzle in csv.DictReader(file):
            moves = [chess.Move.from_uci(each) for each in puzzle["Moves"].split()]
            if "fork" not in puzzle["Themes"].split() or len(moves) < 4:
                continue
            *earlier, fork, reply, last = moves
            board = chess.Board(puzzle["FEN"])
            for move in earlier:
                board.push(move)
            position = kf.Position(board)
            is_knight = board.piece_type_at(fork.from_square) == chess.KNIGHT
            board.push(fork)
            board.push(reply)
            is_short = len(moves) == 4  # the opponent moves first
            captures = last.from_square == fork.to_square and board.is_capture(last)
            if is_knight and (is_short or captures):
                yield is_short, position, chess.square_name(fork.to_square)


def share(cases: str, rule: str, fits: Sequence[bool]) -> list[str]:
    return [cases, rule, f"{sum(fits):,} of {len(fits):,}", f"{sum(fits) / len(fits):.1%}"]


def report(data: Path | None) -> str:
    """Return the table. `data` is the folder of the three files; seeded games are not real play."""
    if data is None:
        return "The fit to real play needs a folder of real games and puzzles."
    rows = []
    for name in ("tcec.pgn", "lichess-games.pgn"):
        fens, origins, landings = zip(*quiet_knight_moves(data / name), strict=True)
        for avoid in ("occupied", "pawns", "attacked", "losing"):
            moves = batch.position_distance(fens, landings, knight=origins, avoid=avoid).distance
            rows.append(share(f"Quiet knight moves, {name}", f'`avoid="{avoid}"`', moves == 1))
    forks = list(knight_forks(data / "lichess-puzzles.csv"))
    for short, length in {True: "two-move", False: "longer"}.items():
        found = [at in each.targets("fork") for is_short, each, at in forks if is_short == short]
        rows.append(share(f"Knight forks, {length} puzzles", '`"fork"`', found))
    return table(["Real play", "Rule", "Allowed, or found", "Share"], rows, 2)


if __name__ == "__main__":
    print(report(Path(sys.argv[1]) if sys.argv[1:] else None))
