"""Every public name with its signature. What is listed here may be added to, but never changed."""

import argparse
import ast
import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

import knightfast as kf
from knightfast._cli import main

from support import ROOT

ROUTE = "(start, end, *, blocked=0, open_end=False)"
OPTIONS = "out=None, errors='raise', workers=1"
COLUMNS = f"*, blocked=0, open_end=False, {OPTIONS})"
RULES = "knight=None, side=None, avoid='occupied', capture=True, safe_end=True, legal=True"
POSITIONS = (
    "(fens, target=None, *, target_mask=None, moves=None, plies=None, "
    f"{RULES}, errors='raise', workers=1)"
)
TWINS = {
    **dict.fromkeys(["distance", "path", "all_paths", "count_paths"], ROUTE),
    "distance_map": "(start, *, blocked=0, open_end=False)",
}
MODULES = {
    "knightfast": {
        **TWINS,
        **dict.fromkeys(["attacks", "colour", "color", "is_light", "square_name"], "(square)"),
        **dict.fromkeys(["Diagram", "MaskLike", "SquareLike"], "a type"),
        "next_squares": ROUTE,
        "reachable": "(start, *, within=None, blocked=0)",
        "visit": "(start, stops, *, blocked=0, any_order=False)",
        "square": "(name=None, *, file=None, rank=None)",
        "mask": "(squares)",
        "squares": "(mask)",
        "get_include": "()",
        "draw": "(path=None, *, blocked=0, position=None, distances=None, flipped=False)",
        "Position": "(fen, *, moves=None, plies=None)",
    },
    "knightfast.pure": TWINS,
    "knightfast.core": {
        "distance": "(start, end, blocked=0, /)",
        "mask_distance": "(starts, ends, blocked=0, /)",
        "levels": "(starts, blocked=0, /)",
        "attacks": "(square, /)",
        "expand": "(mask, /)",
    },
    "knightfast.batch": {
        **dict.fromkeys(["distance", "count_paths", "path"], f"(start, end, {COLUMNS}"),
        **dict.fromkeys(["is_light", "square_name"], f"(square, *, {OPTIONS})"),
        **dict.fromkeys(["position_distance", "position_path", "position_count_paths"], POSITIONS),
        **dict.fromkeys(["kernel", "kernels"], "()"),
        "mask_distance": f"(starts, ends, {COLUMNS}",
        "distance_map": f"(start, {COLUMNS}",
        **{"UNREACHABLE": -1, "INVALID": -2, "NO_KNIGHT": -3, "NO_TARGET": -4, "MAX_PATH": 34},
    },
    "knightfast.numba": {
        "distance": "(start, end, blocked=0)",
        "mask_distance": "(starts, ends, blocked=0)",
    },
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
    },
    kf.Diagram: {"svg": "a property"},
}
HEADER = [
    "uint64_t kf_attacks(int square)",
    "uint64_t kf_expand(uint64_t knights)",
    "int kf_empty_distance(int start, int end)",
    "int kf_distance(int start, int end, uint64_t blocked)",
    "int kf_mask_distance(uint64_t starts, uint64_t ends, uint64_t blocked)",
    "uint64_t kf_reachable(uint64_t starts, uint64_t blocked, int within)",
    "uint64_t kf_next_squares(int start, uint64_t ends, uint64_t blocked)",
    "void kf_distance_map(uint64_t starts, uint64_t blocked, int8_t out[64])",
    "int kf_path(int start, int end, uint64_t blocked, int8_t out[KF_MAX_PATH])",
    "int64_t kf_count_paths(int start, int end, uint64_t blocked)",
]
PICTURES = "--json --board --svg"
RULE_FLAGS = "--avoid --side --plies --no-capture --unsafe-end --ignore-pins"
COMMANDS = {
    "route": f"--blocked --open-end --all --verbose {PICTURES} --fen --moves {RULE_FLAGS}",
    "colour": "--json",
    "color": "--json",
    "attacks": "--blocked --json",
    "map": f"--blocked --open-end {PICTURES}",
    "info": "--json",
    "visit": f"--any-order --blocked {PICTURES}",
    "batch": "-o --output --format --path --count --verbatim --strict --workers --target --blocked "
    "--open-end --start-column --end-column --blocked-column --fen-column --moves-column "
    + RULE_FLAGS,
    "serve": "--port",
}

# A layer imports only from those before it.
LAYERS = [
    *("_errors", "_squares", "core", "_native", "_kernels", "_paths", "_facade", "pure", "_visit"),
    *("numba", "_position", "batch", "_diagram", "_files", "_web", "_cli", "__main__", "__init__"),
]


def described(thing):
    if isinstance(thing, int):
        return thing
    if isinstance(thing, property):
        return "a property"
    if thing in (kf.Diagram, kf.MaskLike, kf.SquareLike):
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
    members = {name: described(thing) for name, thing in vars(kind).items() if name[0] != "_"}
    assert members == CLASSES[kind]


def test_the_header_and_its_cython_declarations():
    header = Path(kf.get_include(), "knightfast.h").read_text()
    assert re.findall(r"^static inline (.*);$", header, re.MULTILINE) == HEADER
    pxd = Path(kf.__file__).with_name("core.pxd").read_text()
    pointers = [re.sub(r"out\[\w+\]", "*out", line) for line in HEADER]
    assert re.findall(r" {4}(.*) noexcept", pxd) == pointers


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
    for path in (path for kind in ("py", "pyx", "pxd") for path in package.rglob(f"*.{kind}")):
        layer = LAYERS.index(path.relative_to(package).parts[0].split(".")[0])
        for top, *rest in (name.split(".") for name in imports_of(path)):
            if top == "knightfast":
                assert rest, f"{path} imports the package root"
                assert LAYERS.index(rest[0]) <= layer, f"{path} imports {rest[0]}"
