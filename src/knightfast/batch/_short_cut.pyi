from typing import Any

from numpy.typing import NDArray

def few_plain_rows(
    start: object, end: object, blocked: object
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]] | None: ...
