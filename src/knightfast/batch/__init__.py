"""Columns of questions, answered in compiled code. Results are NumPy arrays.

A missing distance is NaN. With `dtype=np.int8` it is a negative `Code`, which says why.
"""

import sys
from typing import TYPE_CHECKING

from knightfast._errors import RowError, RowTypeError
from knightfast._native import FREE, IN_CHECK, MAX_PATH, PINNED, kernel, kernels
from knightfast.batch._boards import Boards, boards
from knightfast.batch._forms import Code, ColumnLike
from knightfast.batch._positions import (
    PositionDistance,
    position_count_paths,
    position_distance,
    position_distance_map,
    position_next_squares,
    position_path,
    position_report,
    position_targets,
)
from knightfast.batch._questions import (
    count_paths,
    distance,
    distance_map,
    is_light,
    mask_distance,
    path,
    square_name,
)
from knightfast.batch._reports import PositionReport

__all__ = [
    "FREE",
    "IN_CHECK",
    "MAX_PATH",
    "PINNED",
    "Boards",
    "Code",
    "ColumnLike",
    "PositionDistance",
    "PositionReport",
    "RowError",
    "RowTypeError",
    "boards",
    "count_paths",
    "distance",
    "distance_map",
    "is_light",
    "kernel",
    "kernels",
    "mask_distance",
    "path",
    "position_count_paths",
    "position_distance",
    "position_distance_map",
    "position_next_squares",
    "position_path",
    "position_report",
    "position_targets",
    "square_name",
]

# Signatures, tracebacks and pickles then show the names that users write.
for _class in (Boards, Code, PositionDistance, PositionReport, RowError, RowTypeError):
    _class.__module__ = __name__

if not TYPE_CHECKING:  # or every misspelt name would pass

    def __getattr__(name):
        if name not in Code.__members__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # `from ... import` would replace the message of an AttributeError with its own.
        is_import = sys._getframe(1).f_code.co_name == "_handle_fromlist"
        raise (ImportError if is_import else AttributeError)(
            f"batch has no {name}: a missing distance is NaN, so test it with np.isnan; "
            f"or pass dtype=np.int8, and compare with batch.Code.{name}"
        )
