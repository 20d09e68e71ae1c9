"""Columns of questions, answered in compiled code. Results are NumPy arrays.

A row without an answer holds a negative code, so `distance <= 3` takes such rows in.
"""

from knightfast._kernels.choice import kernel, kernels
from knightfast._kernels.compiled import MAX_PATH
from knightfast._position.compiled import NO_KNIGHT, NO_TARGET
from knightfast.batch._positions import position_count_paths, position_distance, position_path
from knightfast.batch._questions import (
    count_paths,
    distance,
    distance_map,
    is_light,
    mask_distance,
    path,
    square_name,
)
from knightfast.batch._results import INVALID, UNREACHABLE

__all__ = [
    "INVALID",
    "MAX_PATH",
    "NO_KNIGHT",
    "NO_TARGET",
    "UNREACHABLE",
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
    "position_path",
    "square_name",
]
