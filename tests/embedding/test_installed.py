"""The package as users get it: sdist to wheel to a fresh environment, far from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import chess
import pytest

import knightfast as kf

from support import ROOT, require, run

pytestmark = pytest.mark.installs

LITTER = shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "*.so", "__pycache__")
ROUTE = "4 (g2 → e3 → c4 → b6 → a8)\n"


class Environment:
    def __init__(self, folder):
        self.folder = folder
        self.python = folder / "venv/bin/python"
        self.knightfast = folder / "venv/bin/knightfast"
        # Unlike the flag, PIP_COMPILE also reaches the environment in which pip builds.
        self.variables = {**os.environ, "PYTHONPATH": "", "PYTHONUTF8": "1", "PIP_COMPILE": "0"}
        run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True, ignore=LITTER)

    def install(self, *requirements):
        pip = [sys.executable, "-m", "pip", "--python", self.python]
        self.run(*pip, "install", *requirements)

    def install_with_uv(self, *requirements):
        self.run(require("uv"), "pip", "install", "--python", self.python, *requirements)

    def run(self, *command, within="."):
        return run(*command, cwd=self.folder / within, env=self.variables)

    def assert_does_the_main_job(self):
        assert self.run(self.knightfast, "g2", "a8") == ROUTE
        assert "the same answers" in self.run(self.python, "demo.py")
        include = self.run(self.python, "-c", "import knightfast; print(knightfast.get_include())")
        assert include.startswith(str(self.folder))

    def assert_answers_a_file(self):
        printed = self.run(self.knightfast, "batch", "questions.csv")
        assert printed.splitlines()[0].endswith("distance,status")


@pytest.fixture(scope="module", autouse=True)
def quick_compiler(tmp_path_factory):
    """The optimiser is the slow part of a build, and all other tests run on what it makes."""
    compiler = tmp_path_factory.mktemp("compiler") / "cc"
    compiler.write_text(f'#!/bin/sh\nexec "{require("cc")}" "$@" -O0\n')
    compiler.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CC", str(compiler))
        yield


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return shutil.copytree(ROOT, tmp_path_factory.mktemp("source") / "knightfast", ignore=LITTER)


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    """`build` makes the sdist, and then the wheel from the sdist alone."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--installer", "uv", "--outdir", folder, source)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def full(wheel, tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("full"))
    environment.install_with_uv(f"{wheel}[all]", "chess", "Cython", "setuptools")
    return environment


def test_the_wheel_holds_what_callers_need_and_no_sources(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name.removeprefix("knightfast/") for name in archive.namelist()}
    needed = {"py.typed", "core.pyi", "core.pxd", "_native.pyi", "_web/static/index.html"}
    needed |= {f"include/knightfast{part}.h" for part in ("", "_position", "_batch")}
    assert needed <= names
    assert not [name for name in names if name.endswith((".c", ".pyx", ".pxi"))]


def test_the_base_install_from_a_git_url_is_light(source, tmp_path):
    git = [require("git"), "-C", source, "-c", "user.name=test", "-c", "user.email=test@invalid"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *words)
    # Older pips refuse a named requirement whose file URL has no host.
    address = f"git+file://localhost{source}@{run(*git, 'rev-parse', 'HEAD').strip()}"
    base = Environment(tmp_path)
    base.install(f"knightfast @ {address}")
    base.assert_does_the_main_job()
    installed = run(sys.executable, "-m", "pip", "--python", base.python, "freeze").splitlines()
    names = {re.match(r"[a-z]+", line)[0] for line in installed}
    assert names - {"backports"} == {"chardet", "knightfast", "numpy", "tqdm"}

    for extra, command in {
        "files": [base.knightfast, "batch", "questions.csv"],
        "web": [base.knightfast, "serve"],
        "numba": [base.python, "-c", "import knightfast.numba"],
        "polars": [base.python, "-c", "import knightfast.polars"],
        "duckdb": [base.python, "-c", "import knightfast.duckdb"],
    }.items():
        done = subprocess.run(
            command, cwd=tmp_path, env=base.variables, capture_output=True, text=True
        )
        assert done.returncode != 0
        assert f'pip install ".[{extra}]"' in done.stderr.splitlines()[-1]


def test_the_wheel_with_all_extras(full):
    full.assert_does_the_main_job()
    full.assert_answers_a_file()
    assert not full.run(full.python, "-c", "import knightfast._web.server")


def test_the_cpp_example(full):
    cmake = require("cmake")
    require("c++")
    full.run(cmake, "-S", "cpp", "-B", "cpp/build", f"-DPython_EXECUTABLE={full.python}")
    full.run(cmake, "--build", "cpp/build")
    position = kf.Position("6k1/5pp1/8/8/4N3/8/8/N3K3 w")
    moves = {
        name: position.distance("check", knight=name, avoid="attacked") for name in ("a1", "e4")
    }
    assert full.run("cpp/build/king_hunt").splitlines() == [
        f"{name}: {count} moves, bonus {40 >> count}" for name, count in moves.items()
    ]


def test_the_cython_example(full):
    full.run(full.python, "setup.py", "build_ext", "--inplace", within="cython")
    code = "from farthest import longest_route as f; print(f(0), f(0x915C1CFCDC9C1C41))"
    assert full.run(full.python, "-c", code, within="cython") == "6 33\n"


def test_the_numba_example_fresh_and_from_its_cache(full):
    for _ in range(2):
        assert full.run(full.python, "numba_caller.py") == "blocking c3 makes it 4 moves\n"
        assert list(full.folder.glob("__pycache__/numba_caller.*.nbc"))


def test_the_chess_player_brings_out_a_knight(full):
    board = chess.Board()
    for word in full.run(full.python, "chess_player.py").split():
        if not word.endswith("."):
            board.push_san(word)
    assert len(board.move_stack) == 4
    assert board.move_stack[0].from_square in (chess.B1, chess.G1)
