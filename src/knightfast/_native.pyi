from collections.abc import Callable
from typing import Any, Literal, TypeAlias, final

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

MAX_PATH: int
UNREACHABLE: int
INVALID: int
NO_KNIGHT: int
NO_TARGET: int
FREE: int
PINNED: int
IN_CHECK: int

def kernel() -> str: ...
def kernels() -> list[str]: ...

# ---- One board ----

TARGETS: dict[str, int]
LETTERS: str

_Rules = tuple[object, object, object, object]

@final
class Board:
    @property
    def turn(self) -> Literal["white", "black"] | None: ...
    @property
    def occupied(self) -> int: ...
    @property
    def row(self) -> bytes: ...
    def fen(self) -> str: ...
    def pieces(self) -> dict[str, int]: ...
    def knights(self, knight: object, side: object) -> int: ...
    def targets(self, target: object, side: object) -> int: ...
    def terrain(self, knight: object, rules: _Rules) -> tuple[int, int]: ...
    def distance(self, target: object, knight: object, side: object, rules: _Rules) -> int: ...
    def best(
        self, target: object, knight: object, side: object, rules: _Rules
    ) -> list[tuple[int, int, int]]: ...
    def distance_map(self, knight: object, side: object, rules: _Rules) -> list[int]: ...
    def report(self, target: object, rules: _Rules) -> list[list[int]]: ...

def read_board(fen: object, moves: object, plies: object) -> Board: ...
def board_at(boards: NDArray[Any], row: int) -> Board: ...
def parse_fen(value: object, argument: str = "fen") -> str: ...
def parse_rules(avoid: object, capture: object, safe_end: object, legal: object) -> _Rules: ...
def parse_target(value: object, argument: str = "target") -> tuple[int, int]: ...

# ---- Columns ----

@disjoint_base
class Column:
    @property
    def shape(self) -> tuple[int, ...]: ...

@final
class ObjectColumn(Column):
    def __new__(cls, items: Any, listed: Callable[[Any], list[Any]] = ...) -> ObjectColumn: ...

@final
class ArrayColumn(Column):
    def __new__(cls, array: NDArray[Any]) -> ArrayColumn: ...

@final
class ArrowColumn(Column):
    def __new__(cls, column: object) -> ArrowColumn: ...
    @property
    def holds(self) -> str | None: ...

@final
class Form:
    def __new__(
        cls,
        arguments: list[tuple[str, str]],
        results: tuple[NDArray[Any] | None, ...],
        widens: bool,
        adapt: Callable[[str, str, Any], Any],
    ) -> Form: ...

_Values = tuple[object, ...]

def parse_dtype(dtype: object, argument: str = "dtype") -> np.dtype[Any]: ...
def widened(codes: NDArray[np.int8]) -> NDArray[np.float32]: ...
def routes(
    form: Form, values: _Values, open_end: Any, out: Any, dtype: Any, errors: Any, workers: Any
) -> NDArray[Any]: ...
def route_answers(
    form: Form, values: _Values, also_blocked: int, open_end: object, errors: object
) -> list[Any]: ...
def look_up(
    table: bytes, form: Form, values: _Values, out: object, errors: object, workers: object
) -> NDArray[Any]: ...
def boards(
    form: Form, values: _Values, plies: object, errors: object, workers: object
) -> NDArray[Any]: ...
def build_boards(form: Form, values: _Values, errors: object) -> NDArray[Any]: ...
def pieces(boards: NDArray[Any], letters: str) -> NDArray[Any]: ...
def fens(boards: NDArray[Any]) -> NDArray[Any]: ...
def positions(
    form: Form,
    values: _Values,
    plies: object,
    rules: _Rules,
    errors: object,
    workers: object,
    dtype: object = None,
    collect: Callable[[int, int, list[bytes]], None] | None = None,
) -> list[NDArray[Any]]: ...

# ---- The quotes of CSV ----

def split_cells(data: Any, separator: int, most: int, is_last: bool) -> tuple[bytes, ...]: ...
def join_cells(columns: list[Any], separator: int, is_formula: Any) -> tuple[memoryview, int]: ...

# ---- The order of stops ----

MAX_STOPS: int

def best_order(first_legs: list[int], legs: list[list[int]]) -> list[int]: ...

# ---- Other boards ----

_Point = tuple[int, int]

@final
class GridRoutes:
    tiles: bytes | None
    def __new__(
        cls, size: _Point, moves: tuple[_Point, ...] = ..., tiles: bytes | None = None
    ) -> GridRoutes: ...
    def open_tiles(self, blocked: bytes | bytearray) -> bytes: ...
    def first_outside(self, squares: Any) -> _Point | None: ...
    def cover(self, start: _Point, map: Any) -> None: ...
    def distance(self, start: _Point, end: _Point) -> int: ...
    def distances(
        self, hubs: Any, order: Any, others: Any, table: Any, backwards: bool
    ) -> None: ...
    def path(self, end: _Point, distance: int) -> list[_Point]: ...
    def count_paths(self, end: _Point, distance: int) -> int: ...

# ---- Games ----

MAX_GAME: int
MAX_PLIES: int
MOST_SOUGHT: int

_Games: TypeAlias = tuple[Any, ...]

_Texts: TypeAlias = tuple[NDArray[np.int64], bytes]

@final
class GameReader:
    def read(
        self,
        text: bytes,
        start: int,
        stop: int,
        is_last: bool,
        place: Any,
        results: int,
        names: list[bytes] | None,
    ) -> tuple[_Games, int, int, Any, int, bool]: ...
    def check(self, text: bytes, start: int, is_last: bool, table: Any) -> list[_Games]: ...

def replay(
    form: Form,
    values: _Values,
    lend_reader: Callable[[], Any],
    collect: Callable[[int, _Games], None],
    workers: int,
) -> None: ...
def find_tags(text: bytes, sizes: NDArray[np.int64]) -> tuple[list[str], NDArray[np.int64]]: ...
def tag_texts(text: bytes, encoding: Any, spans: NDArray[np.int64]) -> _Texts: ...
def split(offsets: NDArray[np.int64], data: bytes) -> list[str]: ...

@final
class Walk(Column):
    def __new__(cls, games: Any, rows: Any) -> Walk: ...
    def boards(self) -> NDArray[np.uint8]: ...
    def write(self, is_san: bool) -> _Texts: ...
