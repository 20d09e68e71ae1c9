"""Turns games into a sheet of knight forks to print, with the answers on a last page.

python examples/worksheet.py games.pgn -o sheet.html
"""

import argparse
import sys
from collections.abc import Iterator
from html import escape
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import knightfast as kf
from knightfast import batch, games

STYLE = """
@page { margin: 12mm }
body { font: 10pt/1.3 sans-serif; max-width: 186mm; margin: auto; overflow-wrap: anywhere }
h1 { font-size: 15pt; margin: 0 0 1mm }
p { margin: 0 0 3mm }
figure { display: inline-block; vertical-align: top; width: 84mm; margin: 0 6mm 3mm 0;
         break-inside: avoid }
svg { display: block; width: 67mm; height: auto }
section { break-before: page; padding-top: 4mm }
li { margin-bottom: 2mm; break-inside: avoid }
"""


class Exercise(NamedTuple):
    """A position in which a knight can reach a safe fork."""

    fen: str
    routes: list[list[str]]
    players: str
    played: str


def exercises(source: str, moves: int) -> Iterator[Exercise]:
    """Yield the forks that are so many moves away. One that stays on the board is given once."""
    for chunk in games.read(source, errors="coerce"):
        for game, line, reason in chunk.invalid:
            print(f"game {game}, line {line}, is left out: {reason}", file=sys.stderr)
        found = batch.position_distance(chunk.boards, "fork", avoid="losing")
        rows, knights = chunk[found.distance == moves], found.knight[found.distance == moves]
        columns = rows.game, rows.fens(), rows.tag("White"), rows.tag("Black"), rows.next_san()
        seen = set()
        for knight, game, fen, white, black, played in zip(knights, *columns, strict=True):
            routes = kf.Position(fen).all_paths("fork", knight=knight, avoid="losing")
            if (fork := (game, knight, routes[0][-1])) not in seen:
                seen.add(fork)
                yield Exercise(fen, routes, f"{white or '?'} - {black or '?'}", played)


def written(fen: str, route: list[str]) -> str:
    """Return a route in SAN, or as its squares if it checks on the way: that allows no pass."""
    moves = " -- ".join(map("".join, pairwise(route)))
    chunk = games.replay([moves], fens=[fen], errors="coerce")
    return " ".join(chunk.san()[1::2]) or "N" + "-".join(route)


def question(number: int, exercise: Exercise) -> str:
    """Return the board as the side to move sees it. A ring would give away a fork in one."""
    fen, routes, players, _ = exercise
    side = str(kf.Position(fen).turn)
    targets = {route[-1] for route in routes if len(route) > 2}
    board = kf.draw(position=fen, start=routes[0][0], targets=targets, flipped=side == "black")
    caption = f"<b>{number}. {side.title()} to move.</b> {escape(players)}"
    return f"<figure>{board.svg}<figcaption>{caption}</figcaption></figure>"


def answer(exercise: Exercise) -> str:
    """Return every shortest way to a fork, and what happened in the game."""
    fen, routes, _, played = exercise
    _, turn, *_, move = fen.split()
    ways = " or ".join(f"<b>{written(fen, route)}</b>" for route in routes)
    dots = "." if turn == "w" else "..."
    outcome = f"The game went on {move}{dots} {played}." if played else "The game ended here."
    return f"<li>{ways}. {outcome}</li>"


def sheet(chosen: list[Exercise], moves: int) -> str:
    """Return the whole page."""
    task = "Move the marked knight so that it attacks two valuable pieces, and is safe."
    if moves > 1:
        task = f"Take the marked knight to a fork on a ringed square, in {moves} safe moves. "
        task += "Nothing else moves."
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Knight forks</title><style>{STYLE}</style>
<h1>Knight forks</h1><p>{task}</p>
{"".join(question(number, each) for number, each in enumerate(chosen, 1))}
<section><h1>Answers</h1><ol>{"".join(map(answer, chosen))}</ol></section></html>
"""


def main() -> None:
    """Read the games, and write the sheet."""
    parser = argparse.ArgumentParser(description="Make a printable sheet of knight forks.")
    add = parser.add_argument
    add("games", help="a PGN file")
    add("-o", "--output", type=Path, help="the HTML file to write (default: standard output)")
    add("--count", type=int, default=12, help="the most exercises, six to a page (default: 12)")
    add("--moves", type=int, default=1, choices=(1, 2, 3), help="moves to the fork (default: 1)")
    args = parser.parse_args()
    if args.count < 1:
        parser.error("--count must be 1 or more")
    if args.output and args.output.suffix.lower() not in (".html", ".htm"):
        parser.error("-o must name an HTML file, such as sheet.html")
    try:
        chosen = list(islice(exercises(args.games, args.moves), args.count))
        if not chosen:
            sys.exit("these games have no such fork; try another --moves")
        page = sheet(chosen, args.moves).encode("ascii", "xmlcharrefreplace")
        if args.output:
            args.output.write_bytes(page)
        else:
            sys.stdout.buffer.write(page)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
