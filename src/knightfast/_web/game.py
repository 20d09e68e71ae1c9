"""What was pasted into the page, if it is more than a FEN: a game, or a Lichess address."""

import io
import re
from typing import Any
from urllib.parse import unquote_plus

import knightfast.games as games
from knightfast._position.position import Position

MAX_PLIES = 1000

_ADDRESS = re.compile(r"https?://|www\.|lichess\.org/")
_LICHESS = re.compile(
    r"lichess\.org/(?:analysis|editor)/(?:(?:pgn|standard|chess960|fromPosition)/)?"
    r"(?P<text>[^?#]+)[^#]*#?(?P<ply>.*)"
)
_FEN = re.compile(r"position\b|fen\b|startpos|[^\s{\[.]*/", re.IGNORECASE)
_ESCAPES = str.maketrans({'"': r"\"", "\\": r"\\"})  # in the value of a tag


def read(text: str, ply: str) -> tuple[Position, "Game | None"]:
    """Return the position to show, and the game if the text is one."""
    if _ADDRESS.match(text):
        if not (analysis := _LICHESS.search(text)):
            raise ValueError("this address holds no position or moves; paste the game's PGN")
        text, ply = unquote_plus(analysis["text"]).replace("_", " "), ply or analysis["ply"]
    fen, _, moves = text.partition("\n") if _FEN.match(text) else ("", "", text)
    if not moves:
        return Position(fen), None
    game = Game(fen, moves, ply)
    return game.position, game


class Game:
    """A game's main line, at the position after `ply` plies; by default the last."""

    def __init__(self, fen: str, text: str, ply: str) -> None:
        self._chunk = chunk = games.replay([text], fens=[fen], errors="coerce")
        if chunk.invalid:
            if sum(map(len, games.read(io.StringIO(text), at=0, errors="coerce"))) > 1:
                raise ValueError("this is more than one game; give one at a time")
            raise ValueError(f"line {chunk.invalid[0].line} of the game: {chunk.invalid[0].reason}")
        if len(chunk) - 1 > MAX_PLIES:
            raise ValueError(f"the game is too long: over {MAX_PLIES // 2} moves by each side")
        self._ply = {str(each): each for each in range(len(chunk))}.get(ply, len(chunk) - 1)
        self.position: Position = chunk.boards[self._ply]

    def describe(self, target: str, rules: dict[str, Any]) -> dict[str, Any]:
        """Return what the page shows of the game. Without a target, no move is marked."""
        chunk = self._chunk
        sans, played = chunk.san()[1:], chunk.moves()[1:]
        # Whatever else the question allows, a chance is a legal move that loses nothing.
        avoid = "attacked" if rules["avoid"] == "attacked" else "losing"
        safely = {"avoid": avoid, "capture": rules["capture"]}
        moves = []
        for ply, san in enumerate(sans):
            before, number = chunk.boards[ply], chunk.move_number[ply]
            label = f"{number}{'.' if before.turn == 'white' else '…'} {san}"
            chances, mark = [], ""
            if target and before.distance(target, **safely) == 1:
                chances = before.next_moves(target, **safely)
                mark = "played" if played[ply] in chances else "missed"
            chance = ", ".join(f"{move[:2]}→{move[2:]}" for move in chances)
            moves.append({"label": label, "mark": mark, "chance": chance})

        tags = {name: chunk.tag(name)[0] for name in ("White", "Black", "Variant")}
        players = " \N{EN DASH} ".join(tags[side] or "?" for side in ("White", "Black"))
        if (first := chunk.fens()[0]) != games.replay([""]).fens()[0]:
            tags["FEN"] = first
        header = [
            f'[{name} "{value.translate(_ESCAPES)}"]' for name, value in tags.items() if value
        ]
        return {
            "players": players if tags["White"] or tags["Black"] else "",
            "moves": moves,
            "ply": self._ply,
            "pgn": " ".join([*header, *sans, "*"]),  # all that the address needs
        }
