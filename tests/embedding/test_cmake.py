"""The C library as outside projects get it, by CMake and by pkg-config."""

import itertools
import os
import shutil
from functools import cache
from typing import NamedTuple

import chess
import pytest

import knightfast as kf
from knightfast import core

import position_oracle
from support import ROOT, on_x86, require, require_sanitizers, run

OUTSIDE = ROOT / "tests/embedding/outside"
SANITIZERS = "-DSANITIZERS=-fsanitize=address,undefined;-fno-sanitize-recover=all"
WARNINGS = "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror"
AVOID = ["occupied", "pawns", "attacked", "losing"]
TARGETS = ["check", "outpost", "fork"]


def compilers(name):
    cpp = {"gcc": "g++", "clang": "clang++"}[name]
    return [f"-DCMAKE_C_COMPILER={require(name)}", f"-DCMAKE_CXX_COMPILER={require(cpp)}"]


def build(source, folder, *settings):
    run(require("cmake"), "-S", source, "-B", folder, *settings)
    run(require("cmake"), "--build", folder)
    return folder


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An install, moved after it was made."""
    folder = tmp_path_factory.mktemp("install")
    build(ROOT, folder / "build", *compilers("gcc"), WARNINGS, "-DCMAKE_INSTALL_LIBDIR=lib")
    run(require("cmake"), "--install", folder / "build", "--prefix", folder / "first")
    shutil.rmtree(folder / "build")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def caller(prefix, tmp_path_factory):
    """The outside program, built with the flags that pkg-config gives."""
    variables = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    query = [require("pkg-config"), f"knightfast = {kf.__version__}", "--cflags", "--libs"]
    program = tmp_path_factory.mktemp("pkg-config") / "caller"
    flags = run(*query, env=variables).split()
    run(require("gcc"), "-O1", OUTSIDE / "caller.c", *flags, "-o", program)
    return program


class Question(NamedTuple):
    board: chess.Board
    knight: int
    rules: dict

    def line(self, white=chess.WHITE):
        kinds = [getattr(self.board, f"{name}s") for name in chess.PIECE_NAMES[1:]]
        avoid, *switches = self.rules.values()
        numbers = [
            *kinds,
            self.board.occupied_co[white],
            self.knight,
            AVOID.index(avoid),
            *switches,
        ]
        return " ".join(f"{number:d}" for number in numbers)


@cache
def questions():
    choices = itertools.cycle(itertools.product(AVOID, *[[True, False]] * 3))
    names = ["avoid", "capture", "safe_end", "legal"]
    return [
        Question(board, knight, dict(zip(names, next(choices), strict=True)))
        for board in position_oracle.boards()[::3]
        for knight in chess.scan_forward(board.knights)
    ]


def ask(program, lines):
    """For each line: the squares and distance of each of TARGETS, the blockers and the landings."""
    defaults, *answers = run(program, input="\n".join(lines)).splitlines()
    assert defaults == "0 1 1 1"
    return [[*map(int, answer.split())] for answer in answers]


@cache
def all_answers(program):
    return ask(program, [question.line() for question in questions()])


def test_by_pkg_config_it_answers_as_python_does(caller):
    answers = all_answers(caller)
    for (board, knight, rules), (*found, blocked, landings) in zip(
        questions(), answers, strict=True
    ):
        position, side = kf.Position(board), chess.COLOR_NAMES[board.color_at(knight)]
        for target, squares, moves in zip(TARGETS, found[::2], found[1::2], strict=True):
            names = [chess.SQUARE_NAMES[square] for square in chess.scan_forward(squares)]
            assert names == position.targets(target, side=side)
            right = position.distance(target, knight=knight, side=side, **rules)
            assert moves == (-1 if right is None else right)
            ends, named = squares & landings, position.distance(set(names), knight=knight, **rules)
            by_terrain = core.mask_distance(1 << knight, ends, blocked & ~ends)
            assert by_terrain == (-1 if named is None else named)


def test_an_install_holds_only_what_is_public(prefix):
    assert sorted(path.name for path in (prefix / "include").iterdir()) == [
        "knightfast.h",
        "knightfast_batch.h",
        "knightfast_position.h",
    ]


@on_x86
def test_the_installed_library_chooses_its_kernels_on_emulated_older_cpus(prefix, tmp_path):
    emulator, program = require("qemu-x86_64"), tmp_path / "program"
    private = ROOT / "src/knightfast/_c"
    sources = [ROOT / "tests/c/kernels.c", *private.glob("read/*.c"), *private.glob("rules/*.c")]
    flags = ["-Og", f"-I{private}", f"-I{prefix}/include", f"-L{prefix}/lib", "-lknightfast_batch"]
    run(require("gcc"), *sources, *flags, "-o", program)
    for cpu, kernels in {
        "qemu64": ["scalar"],
        "SandyBridge": ["scalar"],  # AVX without AVX2
        "Haswell,-xsave": ["scalar"],  # AVX2, but the system does not save its registers
        "Haswell": ["avx2", "scalar"],
    }.items():
        assert run(emulator, "-cpu", cpu, program).split() == kernels, cpu


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_find_package_in_each_language_under_the_sanitizers(prefix, caller, compiler, tmp_path):
    require_sanitizers(compiler)
    build(OUTSIDE, tmp_path, *compilers(compiler), SANITIZERS, f"-DCMAKE_PREFIX_PATH={prefix}")
    for program in ("c99", "cpp11", "cpp17"):
        assert all_answers(tmp_path / program) == all_answers(caller)


def test_fetch_content_in_a_debug_build(caller, tmp_path):
    settings = [WARNINGS, "-DCMAKE_BUILD_TYPE=Debug", f"-DKNIGHTFAST_SOURCE={ROOT}"]
    build(OUTSIDE, tmp_path, *compilers("clang"), *settings)
    assert all_answers(tmp_path / "cpp17") == all_answers(caller)
    run(require("cmake"), "--install", tmp_path, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()


def test_clang_cl_gets_the_vector_kernels(tmp_path):
    """They are only compiled here. `make test-windows` runs them."""
    flags = ["--driver-mode=cl", "--target=x86_64-pc-windows-msvc", "/c", "/W3", "/WX"]
    flags += [
        "/clang:-ffreestanding",
        f"/I{OUTSIDE.with_name('freestanding')}",
        f"/I{kf.get_include()}",
    ]
    sources = [
        ROOT / f"src/knightfast/_c/search/{name}.c" for name in ("dispatch", "avx2", "avx512")
    ]
    run(require("clang"), *flags, "--", *sources, cwd=tmp_path)
    for kernel in ("avx2", "avx512"):
        for name in (kernel, "dispatch"):
            assert f"kf_{kernel}".encode() in (tmp_path / f"{name}.obj").read_bytes()


def upside_down(question):
    """The question as an engine with a8 = 0 numbers it."""
    board, knight, rules = question
    return Question(board.transform(chess.flip_vertical), knight ^ 56, rules)


def turned_back(answer):
    return [
        chess.flip_vertical(value) if is_mask else value
        for value, is_mask in zip(answer, [1, 0, 1, 0, 1, 0, 1, 1], strict=True)
    ]


def test_with_a8_as_0_the_searches_need_no_change():
    for board, knight, _ in questions():
        flipped = chess.flip_vertical(board.occupied)
        for end in range(knight % 7, 64, 7):
            here, there = (knight, end, board.occupied), (knight ^ 56, end ^ 56, flipped)
            assert core.distance(*here) == core.distance(*there)
            assert core.count_paths(*here) == core.count_paths(*there)


def test_with_a8_as_0_the_position_rules_need_the_colours_swapped(caller):
    some = [question for question in questions() if question.rules["avoid"] != "losing"]
    right = ask(caller, [question.line() for question in some])
    for white in chess.COLORS:
        found = ask(caller, [upside_down(question).line(white) for question in some])
        assert ([*map(turned_back, found)] == right) == (white == chess.BLACK)


def test_with_a8_as_0_a_tie_in_an_exchange_falls_the_other_way(caller):
    """Either queen can take on g3, but only the one on f4 uncovers the bishop."""
    rules = {"avoid": "losing", "capture": True, "safe_end": True, "legal": True}
    question = Question(chess.Board("8/8/3BN3/6q1/5q2/8/8/8 w"), chess.E6, rules)
    right, found = ask(caller, [question.line(), upside_down(question).line(chess.BLACK)])
    assert right[-1] ^ turned_back(found)[-1] == chess.BB_G3


def evaluation(board):
    """The example engine's score for White."""
    position, total = kf.Position(board), 0
    for square, piece in board.piece_map().items():
        worth = [100, 300, 300, 500, 900, 0][piece.piece_type - 1]
        for target, most in {"outpost": 40, "fork": 80}.items() if piece.symbol() in "Nn" else ():
            side = chess.COLOR_NAMES[piece.color]
            moves = position.distance(target, knight=square, side=side, avoid="losing")
            worth += 0 if moves is None else most >> moves
        total += worth if piece.color else -worth
    return total


def engines_choice(board):
    position, scores = kf.Position(board), {}
    for move in sorted(
        board.generate_legal_moves(board.knights),
        key=lambda move: (move.from_square, move.to_square),
    ):
        if position.distance(move.to_square, knight=move.from_square, avoid="losing") == 1:
            after = board.copy()
            after.push(move)
            scores[f"{move} scores {evaluation(after)}\n"] = evaluation(after)
    return max(scores, key=scores.get, default="no knight has a safe move\n")


def test_the_engine_example_by_add_subdirectory(tmp_path):
    flags = "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wconversion -Werror"
    build(ROOT / "examples/engine", tmp_path, *compilers("gcc"), flags)
    assert not list(tmp_path.rglob("*knightfast_batch.a"))
    boards = [board for board in position_oracle.boards()[::15] if board.turn == chess.WHITE]
    played = [run(tmp_path / "engine", board.fen()) for board in boards]
    assert played == [*map(engines_choice, boards)]
    assert len(set(played)) > len(played) / 2
