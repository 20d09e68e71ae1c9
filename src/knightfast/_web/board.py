"""A scene as the page's board: the picture, and what is on each square."""

from typing import Any

from knightfast._diagram.scene import Scene
from knightfast._diagram.svg import MARGIN, WIDTH, to_svg
from knightfast._errors import counted
from knightfast._squares import NAMES

_PIECES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}


def board(scene: Scene, movable: list[str]) -> dict[str, Any]:
    """Return the picture, and its squares in order, each in words for those who cannot see it."""
    marks = {"start": scene.starts(), "end": scene.ends(), "blocked": scene.shaded()}
    steps = scene.steps()

    def describe(square: int) -> str:
        words = [NAMES[square]]
        if letter := scene.pieces.get(square):
            words.append(("white " if letter.isupper() else "black ") + _PIECES[letter.lower()])
        words += [mark for mark, squares in marks.items() if square in squares]
        words += [f"step {step}" for step in steps.get(square, []) if step]
        if moves := scene.distances.get(square):
            words.append(counted(moves, "move") + " away")
        return ", ".join(words)

    squares = [
        {"name": NAMES[square], "description": describe(square)}
        for row in scene.rows()
        for square in row
    ]
    return {"svg": to_svg(scene), "margin": MARGIN / WIDTH, "squares": squares, "movable": movable}
