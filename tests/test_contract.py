"""Every public name with its signature. A change to one needs its upgrade step in CHANGELOG.md."""

import argparse
import ast
import inspect
import pkgutil
import re
from functools import cached_property
from importlib import import_module
from pathlib import Path

import pytest

import knightfast as kf
from knightfast import batch, games
from knightfast._cli import main

from support import ROOT

ROUTE = "(start, end, *, blocked=0, open_end=False)"
OPTIONS = "out=None, errors='raise', workers=1"
COLUMNS = f"*, blocked=0, open_end=False, {OPTIONS})"
DISTANCES = COLUMNS.replace("out=None", "out=None, dtype=None")
TERRAIN = "avoid='occupied', capture=True, safe_end=True, legal=True"
RULES = f"knight=None, side=None, {TERRAIN}"
WORK = "errors='raise', workers=1"
CHOICE = f"filters=None, limit=None, {WORK}, progress=False, encoding=None"
POSITIONS = (
    "(fens, target=None, *, target_mask=None, moves=None, plies=None, "
    f"{RULES}, errors='raise', workers=1)"
)
TWINS = {
    **dict.fromkeys(["distance", "path", "all_paths", "count_paths"], ROUTE),
    "distance_map": "(start, *, blocked=0, open_end=False)",
}
SEARCHES = {
    "attacks": "square",
    "expand": "mask",
    "distance": "start, end, blocked=0",
    "mask_distance": "starts, ends, blocked=0",
    "distance_within": "start, end, blocked, within",
    "mask_distance_within": "starts, ends, blocked, within",
    "empty_distance": "start, end",
    "reachable": "starts, blocked=0, within=-1",
    "next_squares": "start, ends, blocked=0",
    "count_paths": "start, end, blocked=0",
}
MODULES = {
    "knightfast": {
        **TWINS,
        **dict.fromkeys(["attacks", "colour", "color", "is_light", "square_name"], "(square)"),
        **dict.fromkeys(["Diagram", "KnightReport", "MaskLike", "SquareLike"], "a type"),
        "Mask": "(bits=0)",
        "next_squares": ROUTE,
        "reachable": "(start, *, within=None, blocked=0)",
        "visit": "(start, stops, *, blocked=0, any_order=False)",
        "square": "(name=None, *, file=None, rank=None)",
        "mask": "(squares)",
        "squares": "(mask)",
        "get_include": "()",
        "draw": "(path=None, *, blocked=0, position=None, distances=None, flipped=False, "
        "start=None, targets=None, heat=None)",
        "Position": "(fen, *, moves=None, plies=None)",
        "Grid": "(width=None, height=None, *, blocked=(), leap=(1, 2))",
    },
    "knightfast.pure": TWINS,
    "knightfast.core": {
        **{name: f"({arguments}, /)" for name, arguments in SEARCHES.items()},
        "levels": "(starts, blocked=0, /)",
    },
    "knightfast.batch": {
        **dict.fromkeys(["count_paths", "path"], f"(start, end, {COLUMNS}"),
        "distance": f"(start, end, {DISTANCES}",
        **dict.fromkeys(["is_light", "square_name"], f"(square, *, {OPTIONS})"),
        **dict.fromkeys(["position_path", "position_count_paths"], POSITIONS),
        "position_next_squares": POSITIONS,
        "position_targets": (
            "(fens, target, *, side=None, moves=None, plies=None, errors='raise', workers=1)"
        ),
        "position_distance": POSITIONS.replace("errors", "dtype=None, errors"),
        **dict.fromkeys(["kernel", "kernels"], "()"),
        "mask_distance": f"(starts, ends, {DISTANCES}",
        "distance_map": f"(start, {DISTANCES}",
        **{"FREE": 0, "PINNED": 1, "IN_CHECK": 2, "MAX_PATH": 34},
        **dict.fromkeys(["Boards", "Code", "ColumnLike", "RowError", "RowTypeError"], "a type"),
        **dict.fromkeys(["PositionDistance", "PositionReport"], "a type"),
        "boards": f"(fens, *, moves=None, plies=None, {WORK})",
        "position_distance_map": f"(fens, *, moves=None, plies=None, {RULES}, dtype=None, {WORK})",
        "position_report": "(fens, target=None, *, target_mask=None, moves=None, plies=None, "
        f"{TERRAIN}, dtype=None, {WORK})",
    },
    "knightfast.numba": {name: f"({arguments})" for name, arguments in SEARCHES.items()},
    "knightfast.games": {
        "read": f"(source, *, at=None, {CHOICE})",
        "pack": f"(source, destination, *, {CHOICE})",
        "replay": f"(movetexts, *, fens=None, at=None, {WORK})",
        **dict.fromkeys(["Chunk", "Invalid", "Journeys", "Packed"], "a type"),
    },
    "knightfast.polars": {},
    "knightfast.duckdb": {"register": "(connection)"},
}
CLASSES = {
    kf.Position: {
        **dict.fromkeys(
            ["distance", "path", "all_paths", "count_paths", "next_moves"],
            f"(self, target, *, {RULES})",
        ),
        **dict.fromkeys(["occupied", "turn"], "a property"),
        "distance_map": f"(self, *, {RULES})",
        "blocked": "(self, knight, *, avoid='occupied')",
        "knights": "(self, side=None)",
        "board_fen": "(self)",
        "visit": "(self, knight, stops, *, avoid='occupied', legal=True, any_order=False)",
        "targets": "(self, target, *, side=None)",
        "report": f"(self, target=None, *, {TERRAIN})",
    },
    batch.Boards: {
        "from_bitboards": "(*, pawns, knights, bishops, rooks, queens, kings, white, turn=None, "
        "errors='raise')",
        "from_squares": "(codes, *, turn=None, errors='raise')",
        "to_squares": "(self)",
        "fens": "(self)",
        "pieces": "(self, letters)",
        "turn": "a property",
    },
    games.Chunk: {
        **dict.fromkeys(["game", "ply", "from_square", "to_square"], "a property"),
        **dict.fromkeys(["eval", "mate", "clock", "boards", "invalid"], "a property"),
        **dict.fromkeys(["turn", "move_number", "time_left", "piece", "next_piece"], "a property"),
        **dict.fromkeys(["next_from_square", "next_to_square"], "a property"),
        **dict.fromkeys(["moves", "fens", "san", "next_san"], "(self)"),
        **dict.fromkeys(["tag", "number"], "(self, name)"),
        "journeys": "(self, pause=2)",
        "to_arrow": "(self, /, *names, **columns)",
    },
    kf.Grid: {
        **dict.fromkeys(["distance", "path", "count_paths"], "(self, start, end)"),
        "distance_map": "(self, start, *, out=None, dtype=None)",
        "distances": "(self, starts, ends, *, out=None, dtype=None)",
    },
    kf.Diagram: {"svg": "a property"},
}
HEADER = [
    "uint64_t kf_attacks(int square)",
    "uint64_t kf_expand(uint64_t knights)",
    "int kf_empty_distance(int start, int end)",
    "int kf_distance(int start, int end, uint64_t blocked)",
    "int kf_mask_distance(uint64_t starts, uint64_t ends, uint64_t blocked)",
    "int kf_distance_within(int start, int end, uint64_t blocked, int within)",
    "int kf_mask_distance_within(uint64_t starts, uint64_t ends, uint64_t blocked, int within)",
    "uint64_t kf_reachable(uint64_t starts, uint64_t blocked, int within)",
    "uint64_t kf_next_squares(int start, uint64_t ends, uint64_t blocked)",
    "void kf_distance_map(uint64_t starts, uint64_t blocked, int8_t out[64])",
    "int kf_path(int start, int end, uint64_t blocked, int8_t out[KF_MAX_PATH])",
    "int64_t kf_count_paths(int start, int end, uint64_t blocked)",
]
POSITION_HEADER = [
    "kf_terrain kf_knight_terrain(const kf_position *position, int knight, kf_rules rules)",
    "int kf_position_distance(const kf_position *position, int knight, uint64_t targets, "
    "kf_rules rules)",
    "uint64_t kf_knight_forks(const kf_position *position, int knight, kf_rules rules)",
    *(
        f"uint64_t kf_{target}_squares(const kf_position *position, int white)"
        for target in ("check", "outpost", "fork")
    ),
]
QUESTION = "--json --board --svg --flipped --fen --moves --pgn --game --move"
STUDY = "--where --limit --encoding --strict --workers"
RULE_FLAGS = "--avoid --side --plies --no-capture --unsafe-end --ignore-pins"
COMMANDS = {
    "route": f"--blocked --open-end --all --verbose {QUESTION} {RULE_FLAGS}",
    "colour": "--json",
    "color": "--json",
    "attacks": "--blocked --json",
    "map": f"--blocked --open-end {QUESTION} {RULE_FLAGS}",
    "report": f"{QUESTION} {RULE_FLAGS}",
    "grid": "--size --leap --blocked --json",
    "bench": "--json",
    "info": "--json",
    "visit": f"--any-order --blocked {QUESTION} {RULE_FLAGS}",
    "batch": "-o --output --format --path --count --verbatim --strict --workers --target --blocked "
    "--open-end --start-column --end-column --blocked-column --fen-column --moves-column "
    "--where --limit --side-column --encoding --ignore-column --at --keep --within --each-knight "
    + RULE_FLAGS,
    "journeys": f"--top --min-moves --pause --json --svg {STUDY}",
    "pack": f"-o --output {STUDY}",
    "serve": "--port",
}

# A layer imports only from those before it.
LAYERS = [
    *(
        "_errors",
        "_squares",
        "_workers",
        "_inputs",
        "_outputs",
        "core",
        "_native",
        "_paths",
        "_facade",
        "pure",
    ),
    *("_visit", "_grid", "numba", "_position", "batch", "games", "_frames", "polars", "duckdb"),
    *("_diagram", "_tables", "_files", "_web", "_cli", "__main__", "__init__"),
]
CALLED = (kf.Position, kf.Grid, kf.Mask)  # users make no other class themselves


def described(thing):
    if isinstance(thing, int):
        return thing
    if isinstance(thing, property | cached_property):
        return "a property"
    if not inspect.isroutine(thing) and thing not in CALLED and not hasattr(thing, "py_func"):
        return "a type"
    parameters = inspect.signature(thing).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


@pytest.mark.parametrize("name", MODULES)
def test_modules(name):
    module = import_module(name)
    assert {each: described(getattr(module, each)) for each in module.__all__} == MODULES[name]


def test_there_is_no_other_public_module():
    found = {each.name for each in pkgutil.iter_modules(kf.__path__) if each.name[0] != "_"}
    assert {"knightfast", *(f"knightfast.{name}" for name in found)} == set(MODULES)
    assert not found & set(kf.__all__)
    assert re.fullmatch(r"\d+\.\d+\.\d+", kf.__version__)


@pytest.mark.parametrize("kind", CLASSES)
def test_classes(kind):
    members = {name: described(getattr(kind, name)) for name in vars(kind) if name[0] != "_"}
    assert members == CLASSES[kind]


@pytest.mark.parametrize(
    ("name", "functions"), [("knightfast.h", HEADER), ("knightfast_position.h", POSITION_HEADER)]
)
def test_the_headers(name, functions):
    header = Path(kf.get_include(), name).read_text("utf-8")
    found = re.findall(r"^(?:KF_CONSTEXPR )?static inline ([^;{]*);", header, re.MULTILINE)
    assert [" ".join(each.split()) for each in found] == functions


def test_a_headers_details_stay_in_it():
    files = [path for path in ROOT.glob("src/**/*") if path.suffix in (".h", ".c", ".pyx", ".pxi")]
    owners = {}
    for path in files:
        for name in re.findall(r"\bkf_detail_\w+", path.read_text("utf-8"), re.IGNORECASE):
            assert path.parent.name == "include", f"{path} uses {name}"
            assert owners.setdefault(name, path) == path, name
    assert owners


@pytest.mark.parametrize("name", COMMANDS)
def test_the_commands_flags(name):
    commands = argparse.ArgumentParser().add_subparsers()
    for module in main.COMMAND_MODULES:
        module.register(commands)
    assert set(commands.choices) == set(COMMANDS)
    flags = {flag for action in commands.choices[name]._actions for flag in action.option_strings}
    assert flags == {"-h", "--help", *COMMANDS[name].split()}


def imports_of(path):
    if path.suffix == ".py":
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield node.module
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
    else:
        yield from re.findall(r"^from (\S+) c?import", path.read_text(), re.MULTILINE)


def test_imports_point_one_way_and_never_at_the_root():
    package = ROOT / "src/knightfast"
    for path in (
        path for kind in ("py", "pyx", "pxd", "pxi") for path in package.rglob(f"*.{kind}")
    ):
        layer = LAYERS.index(path.relative_to(package).parts[0].split(".")[0])
        for top, *rest in (name.split(".") for name in imports_of(path)):
            if top == "knightfast":
                assert rest, f"{path} imports the package root"
                assert LAYERS.index(rest[0]) <= layer, f"{path} imports {rest[0]}"
