"""The user's own attempt at a question, checked move by move."""

from knightfast._errors import counted, shown
from knightfast._facade import attacks
from knightfast._squares import NUMBERS, names_of
from knightfast._web.question import Question


def attempt(question: Question, walk: list[str], chosen: list[str]) -> tuple[list[str], str]:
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


def judge(question: Question, walk: list[str]) -> tuple[str, str]:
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
