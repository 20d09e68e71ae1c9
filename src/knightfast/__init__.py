"""Exact shortest knight routes on a chess board, one at a time or millions at once."""

from knightfast._diagram.diagram import Diagram, draw
from knightfast._facade import __version__ as __version__
from knightfast._facade import (
    all_paths,
    attacks,
    count_paths,
    distance,
    distance_map,
    get_include,
    next_squares,
    path,
    reachable,
)
from knightfast._grid import Grid
from knightfast._position.position import KnightReport, Position
from knightfast._squares import (
    Mask,
    MaskLike,
    SquareLike,
    colour,
    is_light,
    mask,
    square,
    square_name,
    squares,
)
from knightfast._squares import colour as color
from knightfast._visit import visit

__all__ = [
    "Diagram",
    "Grid",
    "KnightReport",
    "Mask",
    "MaskLike",
    "Position",
    "SquareLike",
    "all_paths",
    "attacks",
    "color",
    "colour",
    "count_paths",
    "distance",
    "distance_map",
    "draw",
    "get_include",
    "is_light",
    "mask",
    "next_squares",
    "path",
    "reachable",
    "square",
    "square_name",
    "squares",
    "visit",
]
