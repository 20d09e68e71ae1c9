"""A question's answer, or the user's own attempt at it, as the page's words and picture."""

from collections.abc import Mapping
from typing import Any

from knightfast._diagram.diagram import parse_distances, parse_pieces, parse_walk
from knightfast._diagram.scene import Scene
from knightfast._diagram.svg import MARGIN, WIDTH, to_svg
from knightfast._errors import counted, shown
from knightfast._facade import attacks
from knightfast._position.reasons import PIECES
from knightfast._squares import NAMES, NUMBERS, colour, names_of
from knightfast._web.question import Question


def answer(boxes: Mapping[str, str]) -> dict[str, Any]:
    """Return all that the page shows for the parameters of an address."""
    question = Question(boxes)
    practising = bool(boxes.get("practice"))
    heat = question.distances if boxes.get("heat") and not practising else None
    scene = Scene(
        pieces=parse_pieces(question.position),
        distances=parse_distances(heat),
        flipped=bool(boxes.get("flip")),
        other_starts=question.starts,
        other_ends=question.ends,
    )
    knights = [NAMES[square] for square, letter in scene.pieces.items() if letter in "Nn"]
    reply: dict[str, Any] = {
        "complete": question.complete,
        "knights": knights or question.knights,
        "blocked": None if "blocked" in question.errors else names_of(question.blocked),
        "errors": question.errors,
    }
    if question.position and question.position.turn:
        reply["turn"] = f"{question.position.turn.title()} to move"
    if question.game:
        is_marked = not practising and "end" not in question.errors
        reply["game"] = question.game.describe(question.end if is_marked else "", question.rules)
    # A question that is unreachable, or takes no move, leaves nothing to practise.
    if practising and question.routes and len(question.routes[0]) > 1:
        return reply | _practice(question, scene, boxes)
    return reply | _solution(question, scene, boxes.get("route", ""), knights or question.knights)


def _solution(question: Question, scene: Scene, wanted: str, knights: list[str]) -> dict[str, Any]:
    count = len(question.routes)
    number = {str(number): number for number in range(1, count + 1)}.get(wanted, 1)
    route = question.routes[number - 1] if count else []
    headline, detail = _verdict(question, route)
    scene = scene._replace(walk=parse_walk(route), blocked=question.obstacles(route))
    lone = [names_of(each)[0] for each in (question.starts, question.ends) if each.bit_count() == 1]
    coloured = dict.fromkeys(route[:1] + route[-1:] or lone)
    found = names_of(question.targets & ~question.ends)  # the squares of a word, such as "fork"
    return {
        "headline": headline,
        "detail": detail,
        "targets": f"Target square{'s' if found[1:] else ''}: {', '.join(found)}" if found else "",
        "colours": ", ".join(f"{name} is {colour(name)}" for name in coloured),
        "place": "The only shortest route" if count == 1 else f"Route {number} of {count}",
        "route": number,
        "count": count,
        "board": _board(scene, knights),
    }


def _verdict(question: Question, route: list[str]) -> tuple[str, str]:
    if route:
        return counted(len(route) - 1, "move"), " → ".join(route)
    if question.errors:
        return "No answer", "See the message under the marked box."
    if not question.complete:
        wanted = "an end" if question.starts or question.position else "a start"
        return f"Choose {wanted}", "Type a square, or click the board."
    first, rest = question.reason.split(" ", 1)
    return "Unreachable", f"{first if first in NAMES else first.title()} {rest}."


def _practice(question: Question, scene: Scene, boxes: Mapping[str, str]) -> dict[str, Any]:
    given = question.knights if len(question.knights) == 1 else []
    walk, objection = _attempt(question, given, boxes.get("walk", "").split())
    headline, detail = _judge(question, walk)
    squares, arrived = parse_walk(walk), question.arrives(walk)
    pieces = dict(scene.pieces or dict.fromkeys(scene.starts(), "N"))
    if walk:
        pieces[squares[-1]] = pieces.pop(squares[0])
    blocked = question.obstacles(walk) if boxes.get("hint") else question.blocked
    scene = scene._replace(walk=squares, blocked=blocked, pieces=pieces, arrived=arrived)
    movable = walk[-1:] if len(walk) > 1 else question.knights
    return {
        "headline": headline,
        "detail": detail,
        "objection": objection,
        "walk": walk[len(given) :],
        "board": _board(scene, [] if arrived else movable),
    }


def _attempt(question: Question, walk: list[str], chosen: list[str]) -> tuple[list[str], str]:
    """Continue a walk by the chosen squares. Return it, and the objection if one was refused."""
    for square in chosen:
        if question.arrives(walk):
            break
        if len(walk) < 2 and square in question.knights:
            walk = [square]
        elif square not in NUMBERS:
            return walk, f"{shown(square)} is not a square."
        elif not walk:
            return walk, "Choose a knight first."
        elif square in attacks(walk[-1]):
            if objection := question.why_closed(walk[0], square):
                return walk, objection
            walk = [*walk, square]
        elif square != walk[-1]:  # picking the knight up is no move
            return walk, f"{walk[-1]} to {square} is not a knight's move."
    return walk, ""


def _judge(question: Question, walk: list[str]) -> tuple[str, str]:
    """Return a headline and its detail, which give nothing away before the knight arrives."""
    moves, route = counted(len(walk) - 1, "move"), " → ".join(walk)
    if len(walk) < 2:
        knights = " or ".join(walk or question.knights)
        goal = " or ".join(names_of(question.ends)) or f"any {question.end.lower()} square"
        task = f"Take the knight on {knights} to {goal} in the fewest moves."
        return "Your move", f"{task} Drag it, or click each square."
    if not question.arrives(walk):
        return f"{moves} so far", route
    fewest = len(question.routes[0]) - 1
    if len(walk) - 1 == fewest:
        return "A shortest route", f"{route} takes {moves}. None is shorter."
    best = "It" if any(each[0] == walk[0] for each in question.routes) else "Another knight"
    return "Not the shortest", f"{route} takes {moves}. {best} can get there in {fewest}."


def _board(scene: Scene, movable: list[str]) -> dict[str, Any]:
    """Return the picture, and its squares in order, each in words for those who cannot see it."""
    marks = {"start": scene.starts(), "end": scene.ends(), "blocked": scene.shaded()}
    steps = scene.steps()

    def describe(square: int) -> dict[str, str]:
        words = [NAMES[square]]
        if letter := scene.pieces.get(square):
            words.append(("white " if letter.isupper() else "black ") + PIECES[letter.lower()])
        words += [mark for mark, squares in marks.items() if square in squares]
        words += [f"step {step}" for step in steps.get(square, []) if step]
        if moves := scene.distances.get(square):
            words.append(counted(moves, "move") + " away")
        return {"name": NAMES[square], "description": ", ".join(words)}

    squares = [describe(square) for row in scene.rows() for square in row]
    return {"svg": to_svg(scene), "margin": MARGIN / WIDTH, "squares": squares, "movable": movable}
