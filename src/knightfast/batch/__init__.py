"""Columns of questions, answered in compiled code. Results are NumPy arrays.

A row without an answer holds a negative code, so `distance <= 3` is true of such rows too.
"""

from knightfast._native import (
    FREE,
    IN_CHECK,
    INVALID,
    MAX_PATH,
    NO_KNIGHT,
    NO_TARGET,
    PINNED,
    UNREACHABLE,
    kernel,
    kernels,
)
from knightfast.batch._boards import Boards, boards
from knightfast.batch._positions import (
    position_count_paths,
    position_distance,
    position_distance_map,
    position_path,
    position_report,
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

__all__ = [
    "FREE",
    "INVALID",
    "IN_CHECK",
    "MAX_PATH",
    "NO_KNIGHT",
    "NO_TARGET",
    "PINNED",
    "UNREACHABLE",
    "Boards",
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
    "position_path",
    "position_report",
    "square_name",
]
