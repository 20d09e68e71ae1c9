"""A question's answer, as the words and the picture that the page shows."""

from collections.abc import Mapping
from typing import Any

from knightfast._diagram.arguments import parse_distances, parse_pieces, parse_walk
from knightfast._diagram.scene import Scene
from knightfast._diagram.svg import MARGIN, WIDTH, to_svg
from knightfast._errors import counted
from knightfast._squares import NAMES, colour, names_of
from knightfast._web.question import Question

_PIECES = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}


def answer(boxes: Mapping[str, str]) -> dict[str, Any]:
    """Return all that the page shows for the parameters of an address."""
    question = Question(boxes)
    routes = question.routes or []
    numbered = {str(number): number for number in range(1, len(routes) + 1)}
    number = numbered.get(boxes.get("route", ""), 1)
    route = routes[number - 1] if routes else []
    scene = Scene(
        walk=parse_walk(route),
        blocked=question.obstacles(route),
        pieces=parse_pieces(question.position),
        distances=parse_distances(question.distances if boxes.get("heat") else None),
        flipped=bool(boxes.get("flip")),
        other_starts=question.starts,
        other_ends=question.ends,
    )
    headline, detail = _verdict(question, route)
    return {
        "headline": headline,
        "detail": detail,
        "colours": _colours(route[:1] + route[-1:] or _lone_squares(question)),
        "place": _place(number, len(routes)),
        "route": number,
        "count": len(routes),
        "blocked": None if "blocked" in question.errors else names_of(question.blocked),
        "errors": question.errors,
        "board": {"svg": to_svg(scene), "margin": MARGIN / WIDTH, "squares": _squares(scene)},
    }


def _verdict(question: Question, route: list[str]) -> tuple[str, str]:
    if route:
        return counted(len(route) - 1, "move"), " → ".join(route)
    if question.errors:
        return "No answer", "See the message under the marked box."
    if question.routes is None:
        wanted = "an end" if question.starts or question.position else "a start"
        return f"Choose {wanted}", "Type a square, or click the board."
    return "Unreachable", question.reason[0].upper() + question.reason[1:] + "."


def _lone_squares(question: Question) -> list[str]:
    masks = (question.starts, question.ends)
    return [names_of(mask)[0] for mask in masks if mask.bit_count() == 1]


def _colours(names: list[str]) -> str:
    return ", ".join(f"{name} is {colour(name)}" for name in dict.fromkeys(names))


def _place(number: int, count: int) -> str:
    if count < 2:
        return "The only shortest route" if count else ""
    return f"Route {number} of {count}"


def _squares(scene: Scene) -> list[dict[str, str]]:
    """Return the squares in the picture's order, each in words for those who cannot see it."""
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

    return [
        {"name": NAMES[square], "description": describe(square)}
        for row in scene.rows()
        for square in row
    ]
