"""A question's answer, as the words and the picture that the page shows."""

from collections.abc import Mapping
from typing import Any

from knightfast._diagram.arguments import parse_distances, parse_pieces, parse_walk
from knightfast._diagram.scene import Scene
from knightfast._errors import counted
from knightfast._squares import colour, names_of
from knightfast._web.board import board
from knightfast._web.practice import Attempt
from knightfast._web.question import Question


def answer(boxes: Mapping[str, str]) -> dict[str, Any]:
    """Return all that the page shows for the parameters of an address."""
    question = Question(boxes)
    routes = question.routes or []
    practising = bool(boxes.get("practice"))
    heat = question.distances if boxes.get("heat") and not practising else None
    scene = Scene(
        walk=[],
        blocked=0,
        pieces=parse_pieces(question.position),
        distances=parse_distances(heat),
        flipped=bool(boxes.get("flip")),
        other_starts=question.starts,
        other_ends=question.ends,
    )
    # A question that is unreachable, or takes no move, leaves nothing to practise.
    if practising and routes and len(routes[0]) > 1:
        shown = _practice(question, scene, Attempt(question, routes, boxes.get("walk", "").split()))
    else:
        shown = _solution(question, scene, routes, boxes.get("route", ""))
    return shown | {
        "complete": question.routes is not None,
        "knights": _knights(question),
        "blocked": None if "blocked" in question.errors else names_of(question.blocked),
        "errors": question.errors,
    }


def _solution(
    question: Question, scene: Scene, routes: list[list[str]], wanted: str
) -> dict[str, Any]:
    number = {str(number): number for number in range(1, len(routes) + 1)}.get(wanted, 1)
    route = routes[number - 1] if routes else []
    headline, detail = _verdict(question, route)
    scene = scene._replace(walk=parse_walk(route), blocked=question.obstacles(route))
    return {
        "headline": headline,
        "detail": detail,
        "targets": _targets(question),
        "colours": _colours(route[:1] + route[-1:] or _lone_squares(question)),
        "place": _place(number, len(routes)),
        "route": number,
        "count": len(routes),
        "board": board(scene, _knights(question)),
    }


def _practice(question: Question, scene: Scene, attempt: Attempt) -> dict[str, Any]:
    headline, detail = attempt.verdict()
    walk = parse_walk(attempt.walk)
    pieces = dict(scene.pieces or dict.fromkeys(scene.starts(), "N"))
    if walk:
        pieces[walk[-1]] = pieces.pop(walk[0])
    scene = scene._replace(
        walk=walk, blocked=question.obstacles(attempt.walk), pieces=pieces, arrived=attempt.arrived
    )
    movable = attempt.walk[-1:] if len(walk) > 1 else question.knights
    return {
        "headline": headline,
        "detail": detail,
        "objection": attempt.objection,
        "walk": attempt.accepted,
        "board": board(scene, [] if attempt.arrived else movable),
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


def _knights(question: Question) -> list[str]:
    """Return the squares on which the question's picture has a knight, of either side."""
    if question.position is None:
        return question.knights
    return question.position.knights("white") + question.position.knights("black")


def _targets(question: Question) -> str:
    """Return the squares of a target that was given as a word."""
    names = names_of(question.targets & ~question.ends)
    return f"Target {'squares' if names[1:] else 'square'}: {', '.join(names)}" if names else ""


def _lone_squares(question: Question) -> list[str]:
    masks = (question.starts, question.ends)
    return [names_of(mask)[0] for mask in masks if mask.bit_count() == 1]


def _colours(names: list[str]) -> str:
    return ", ".join(f"{name} is {colour(name)}" for name in dict.fromkeys(names))


def _place(number: int, count: int) -> str:
    if count < 2:
        return "The only shortest route" if count else ""
    return f"Route {number} of {count}"
