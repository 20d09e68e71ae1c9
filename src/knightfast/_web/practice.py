"""The user's own attempt at a question, checked move by move."""

from knightfast._errors import counted, shown
from knightfast._facade import attacks
from knightfast._squares import NUMBERS
from knightfast._web.question import Question


class Attempt:
    """The squares that the user chose, as far as they make a route. It stops at a target."""

    def __init__(self, question: Question, shortest: list[list[str]], chosen: list[str]) -> None:
        self._question = question
        self._shortest = shortest
        self._given = question.knights if len(question.knights) == 1 else []
        self.walk = self._given.copy()
        self.objection = ""  # to the first square that was refused
        for square in chosen:
            if self.arrived or self.objection:
                break
            self._choose(square)

    @property
    def accepted(self) -> list[str]:
        """The choices that stand: the moves, after the knight if there were several."""
        return self.walk[len(self._given) :]

    @property
    def arrived(self) -> bool:
        """Whether the knight stands on a target."""
        return bool(self.walk) and self._question.arrives(self.walk[0], self.walk[-1])

    def verdict(self) -> tuple[str, str]:
        """Return a headline and its detail, which give nothing away before the knight arrives."""
        moves, route = len(self.walk) - 1, " → ".join(self.walk)
        if moves < 1:
            knights = " or ".join(self.walk or self._question.knights)
            task = f"Take the knight on {knights} to {self._question.goal} in the fewest moves."
            return "Your move", f"{task} Drag it, or click each square."
        if not self.arrived:
            return f"{counted(moves, 'move')} so far", route
        fewest = len(self._shortest[0]) - 1
        if moves == fewest:
            return "A shortest route", f"{route} takes {counted(moves, 'move')}. None is shorter."
        is_best = any(each[0] == self.walk[0] for each in self._shortest)
        better = f"{'It' if is_best else 'Another knight'} can get there in {fewest}."
        return "Not the shortest", f"{route} takes {counted(moves, 'move')}. {better}"

    def _choose(self, square: str) -> None:
        if len(self.walk) < 2 and square in self._question.knights:
            self.walk = [square]
        elif square not in self.walk[-1:]:  # picking the knight up is no move
            self.objection = self._objection_to(square)
            if not self.objection:
                self.walk.append(square)

    def _objection_to(self, square: str) -> str:
        if square not in NUMBERS:
            return f"{shown(square)} is not a square."
        if not self.walk:
            return "Choose a knight first."
        if square not in attacks(self.walk[-1]):
            return f"{self.walk[-1]} to {square} is not a knight's move."
        return self._question.why_closed(self.walk[0], square)
