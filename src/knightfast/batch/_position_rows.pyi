from typing import Any, TypeAlias

from numpy.typing import NDArray

_Array: TypeAlias = NDArray[Any]

def answer_rows(
    fens: _Array,
    moves: _Array,
    targets: _Array,
    knights: _Array,
    sides: _Array,
    plies: int,
    rules: tuple[int, bool, bool, bool],
    invalid: _Array,
    *,
    distances: _Array | None = None,
    movers: _Array | None = None,
    paths: _Array | None = None,
    counts: _Array | None = None,
) -> None: ...
