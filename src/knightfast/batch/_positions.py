"""The questions about positions."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightfast._position.compiled import Board, check_spelling
from knightfast._position.options import Avoid, Rules, parse_plies, parse_rules
from knightfast.batch import _results, _roles
from knightfast.batch._arguments import Argument, Constant, argument
from knightfast.batch._pieces import Array
from knightfast.batch._position_rows import answer_rows
from knightfast.batch._questions import ColumnLike
from knightfast.batch._runner import Errors, run

_RESULTS = {
    "distances": _results.DISTANCE,
    "movers": _results.SQUARE,
    "paths": _results.PATH,
    "counts": _results.COUNT,
}


class PositionDistance(NamedTuple):
    """Each row's distance or code, and the square of its best knight (-1 without a route)."""

    distance: NDArray[np.int8]
    knight: NDArray[np.int8]


def position_distance(
    fens: ColumnLike,
    target: ColumnLike = None,
    *,
    target_mask: ColumnLike = None,
    moves: ColumnLike = None,
    plies: int | None = None,
    knight: ColumnLike = None,
    side: ColumnLike = None,
    avoid: Avoid = "occupied",
    capture: bool = True,
    safe_end: bool = True,
    legal: bool = True,
    errors: Errors = "raise",
    workers: int = 1,
) -> PositionDistance:
    """Return the fewest moves in each position, or UNREACHABLE, NO_KNIGHT or NO_TARGET.

    The arguments are those of `Position` and its `distance`. `fens`, `target` (or `target_mask`),
    `moves`, `knight` and `side` may be columns; in the last three, null or blank is not given.
    """
    arguments = position_arguments(fens, moves, target, target_mask, knight, side)
    rules = parse_rules(avoid, capture, safe_end, legal)
    return PositionDistance(*ask(("distances", "movers"), arguments, plies, rules, errors, workers))


def position_path(
    fens: ColumnLike,
    target: ColumnLike = None,
    *,
    target_mask: ColumnLike = None,
    moves: ColumnLike = None,
    plies: int | None = None,
    knight: ColumnLike = None,
    side: ColumnLike = None,
    avoid: Avoid = "occupied",
    capture: bool = True,
    safe_end: bool = True,
    legal: bool = True,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.int8]:
    """Return each position's path, shaped like `path`; without one its first element says why."""
    arguments = position_arguments(fens, moves, target, target_mask, knight, side)
    rules = parse_rules(avoid, capture, safe_end, legal)
    return ask(("paths",), arguments, plies, rules, errors, workers)[0]


def position_count_paths(
    fens: ColumnLike,
    target: ColumnLike = None,
    *,
    target_mask: ColumnLike = None,
    moves: ColumnLike = None,
    plies: int | None = None,
    knight: ColumnLike = None,
    side: ColumnLike = None,
    avoid: Avoid = "occupied",
    capture: bool = True,
    safe_end: bool = True,
    legal: bool = True,
    errors: Errors = "raise",
    workers: int = 1,
) -> NDArray[np.int64]:
    """Return the number of shortest paths of each position's best knights; 0 without a route."""
    arguments = position_arguments(fens, moves, target, target_mask, knight, side)
    rules = parse_rules(avoid, capture, safe_end, legal)
    return ask(("counts",), arguments, plies, rules, errors, workers)[0]


def position_arguments(
    fens: Any, moves: Any, target: Any, target_mask: Any, knight: Any, side: Any
) -> list[Argument]:
    """Return the arguments that may be columns, in the order in which `ask` takes them."""
    if (target is None) == (target_mask is None):
        raise TypeError("give exactly one of target and target_mask")
    return [
        argument("fens", _roles.FEN, fens),
        argument("moves", _roles.MOVES, moves),
        argument("target", _roles.TARGET, target)
        if target_mask is None
        else argument("target_mask", _roles.TARGET_MASK, target_mask),
        argument("knight", _roles.KNIGHT, knight),
        argument("side", _roles.SIDE, side),
    ]


def ask(
    wanted: tuple[str, ...],
    arguments: list[Argument],
    plies: object,
    rules: Rules,
    errors: object,
    workers: object,
) -> list[Array]:
    """Return the results that are named, all from one reading and one search of each row."""
    most_plies = parse_plies(plies)
    _check_constants(arguments, most_plies)

    def compute(
        fens: Array, moves: Array, targets: Array, knights: Array, sides: Array, *outputs: Array
    ) -> Array:
        invalid = np.empty(len(fens), np.uint8)
        named = dict(zip(wanted, outputs, strict=True))
        answer_rows(fens, moves, targets, knights, sides, most_plies, rules, invalid, **named)
        return invalid.view(bool)

    def explain(fen: str, moves: str, _target: object, knight: int, side: int) -> None:
        Board(fen, moves, most_plies).knights(knight, side)

    results = [_RESULTS[name] for name in wanted]
    return run(compute, arguments, results, errors, workers, explain=explain)


def _check_constants(arguments: list[Argument], plies: int) -> None:
    """Refuse what is wrong whatever the columns hold, even under errors="coerce"."""
    fen, moves, _, knight, side = (
        each.value if isinstance(each, Constant) else None for each in arguments
    )
    if moves is not None:
        check_spelling(moves, plies)
    if fen is not None:
        board = Board(fen, moves or "", plies)
        if moves is not None and knight is not None and side is not None:
            board.knights(knight, side)
