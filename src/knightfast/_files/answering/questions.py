"""The two kinds of question that a file can ask: about squares, and about positions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

import knightfast.batch as batch
from knightfast._errors import shown
from knightfast._files.answering import cells
from knightfast._files.request import Request
from knightfast._files.values import as_text
from knightfast._native import parse_plies, parse_target
from knightfast._position.position import Position
from knightfast._squares import members, parse_square
from knightfast.batch._masks import read_masks


class Found(NamedTuple):
    """What the searches found for a block; None is what was not asked for."""

    distance: NDArray[np.int8]
    knight: NDArray[np.int8] | None
    path: NDArray[np.int8] | None
    paths: NDArray[np.int64] | None


class Question(ABC):
    """One kind of question, with all that is the same for every row."""

    readers: ClassVar[Mapping[str, Callable[[pa.Array], pa.Array]]]
    """How to prepare the column of each role."""

    @abstractmethod
    def search(self, columns: Mapping[str, pa.Array]) -> Found:
        """Answer all rows at once; the distance of a bad row is INVALID."""

    @abstractmethod
    def check(self, row: Mapping[str, Any]) -> None:
        """Ask one bad row through the scalar parsers, which raise with the reason."""


class SquareQuestion(Question):
    """From a start to an end, round some blockers."""

    readers: ClassVar = {"start": cells.squares, "end": cells.squares, "blocked": cells.masks}

    def __init__(self, request: Request) -> None:
        self._request = request
        self._targets: list[int] = []
        if request.target is not None:
            mask, kind = parse_target(request.target, "--target")
            if kind:
                raise ValueError(
                    f"--target {shown(request.target)} needs positions; "
                    "choose a column with --fen-column"
                )
            self._targets = list(members(mask))

    def search(self, columns: Mapping[str, pa.Array]) -> Found:
        blocked: Any = self._request.blocked or 0
        is_bad = None
        if "blocked" in columns:
            masks, is_bad = read_masks(columns["blocked"])
            blocked = masks | np.uint64(blocked)
        ends = self._targets or [columns["end"]]
        found, *others = (self._search(columns["start"], end, blocked) for end in ends)
        for other in others:
            _keep_nearer(found, other)
        if is_bad is not None:
            found.distance[is_bad] = batch.INVALID
        return found

    def _search(self, start: pa.Array, end: Any, blocked: Any) -> Found:
        request = self._request
        how: dict[str, Any] = {"blocked": blocked, "open_end": request.open_end, "errors": "coerce"}
        return Found(
            batch.distance(start, end, **how),
            None,
            batch.path(start, end, **how) if request.path else None,
            batch.count_paths(start, end, **how) if request.count else None,
        )

    def check(self, row: Mapping[str, Any]) -> None:
        for role in ("start", "end"):
            if role in row:
                parse_square(_filled(row, role), role)
        cells.check_mask(row.get("blocked", 0))


def _keep_nearer(found: Found, other: Found) -> None:
    """Fold in the routes to one more end; on a tie, the path to the earlier end stays."""
    # As unsigned bytes, the codes for no route are farther than any route.
    ours, theirs = found.distance.view(np.uint8), other.distance.view(np.uint8)
    is_nearer, is_tie = theirs < ours, theirs == ours
    for kept, new in zip(found, other, strict=True):
        if kept is not None and new is not None:
            kept[is_nearer] = new[is_nearer]
    if found.paths is not None and other.paths is not None:
        found.paths[is_tie] += other.paths[is_tie]


class PositionQuestion(Question):
    """From a knight of a position, or its best one, to a target."""

    readers: ClassVar = {
        "fen": as_text,
        "start": cells.squares,
        "end": cells.targets,
        "moves": cells.words,
    }

    def __init__(self, request: Request) -> None:
        self._request = request
        parse_plies(request.plies)
        if request.target is not None:
            parse_target(request.target, "--target")

    def search(self, columns: Mapping[str, pa.Array]) -> Found:
        request = self._request
        boards = batch.boards(
            columns["fen"], moves=columns.get("moves"), plies=request.plies, errors="coerce"
        )
        target = columns.get("end", request.target)
        how = {"knight": columns.get("start"), "errors": "coerce", **request.rules}
        return Found(
            *batch.position_distance(boards, target, **how),
            batch.position_path(boards, target, **how) if request.path else None,
            batch.position_count_paths(boards, target, **how) if request.count else None,
        )

    def check(self, row: Mapping[str, Any]) -> None:
        request = self._request
        position = Position(_filled(row, "fen"), moves=row.get("moves"), plies=request.plies)
        target = _filled(row, "end") if "end" in row else request.target
        knight = None if _is_empty(row.get("start")) else row["start"]
        position.distance(target, knight=knight, **request.rules)  # type: ignore[arg-type]


def _is_empty(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _filled(row: Mapping[str, Any], role: str) -> Any:
    if _is_empty(row[role]):
        raise ValueError(f"{role} is empty")
    return row[role]
