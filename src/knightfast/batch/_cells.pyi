from typing import Any

import numpy as np
from numpy.typing import NDArray

__pyx_capi__: dict[str, object]
CELL: np.dtype[np.void]
FULL_BOARD: int
INTEGER_TAG: int
NEGATIVE_TAG: int
BOOL_TAG: int
MISSING_TAG: int
OTHER_TAG: int

def of_objects(items: list[Any]) -> NDArray[np.void]: ...
def of_padded_text(rows: NDArray[np.uint8]) -> NDArray[np.void]: ...
def of_offsets(firsts: NDArray[Any], lasts: NDArray[Any], characters: int) -> NDArray[np.void]: ...
def of_views(
    address: int, places: NDArray[np.int64], buffers: NDArray[np.uint64]
) -> NDArray[np.void]: ...
def value_at(cells: NDArray[np.void], row: int) -> object: ...
