"""Both header-only files, through `from knightfast.core cimport`."""

import re
import sys
from pathlib import Path

import pytest

import knightfast as kf

from support import require, run

PACKAGE = Path(kf.__file__).parent

CALLER = """
from knightfast.core cimport *

# White: knight b1, king e1, pawn d3. Black: king e8, rook a8, pawn b4.
cdef kf_position position = kf_position(
    pawns=0x2080000, knights=2, bishops=0, rooks=0x0100000000000000, queens=0,
    kings=0x1000000000000010, white=0x80012,
)
cdef kf_rules rules = KF_DEFAULT_RULES
print(<object>rules == dict(avoid=KF_AVOID_OCCUPIED, capture=1, safe_end=1, legal=1))
cdef int moves
with nogil:
    rules.avoid = KF_AVOID_PAWNS
    moves = kf_position_distance(&position, 1, kf_fork_squares(&position, 1), rules)
print(moves, kf_knight_terrain(&position, 1, rules).blocked)
print(kf_check_squares(&position, 1), kf_outpost_squares(&position, 1))
print(kf_distance_within(14, 56, 0, 4), kf_mask_distance_within(1, 2, 0, 2))
print(f"{KF_VERSION_MAJOR}.{KF_VERSION_MINOR}.{KF_VERSION_PATCH}")
"""

BUILD = """
import knightfast, setuptools
from Cython.Build import cythonize
caller = setuptools.Extension(
    "caller", ["caller.pyx"], include_dirs=[knightfast.get_include()], extra_compile_args=["-O0"]
)
setuptools.setup(ext_modules=cythonize([caller]), script_args=["build_ext", "--inplace"])
"""


@pytest.mark.parametrize("header", ["knightfast.h", "knightfast_position.h"])
def test_every_public_function_is_declared(header):
    def functions(pattern, path):
        found = re.findall(pattern, path.read_text())
        return {" ".join(re.sub(r"(\w+)\[\w+\]", r"*\1", each).split()) for each in found}

    public = functions(r"inline (\w+ kf_(?!detail|internal)[^)]+)\);", PACKAGE / "include" / header)
    declared = functions(r"(\w+ kf_\w+\([^)]+)\) noexcept", PACKAGE / "core.pxd")
    assert public
    assert public <= {each.replace("( ", "(") for each in declared}


def test_a_cython_module_calls_both(tmp_path):
    require("cc", "cl")
    (tmp_path / "caller.pyx").write_text(CALLER)
    run(sys.executable, "-c", BUILD, cwd=tmp_path)
    position = kf.Position("r3k3/8/8/8/1p6/3P4/8/1N2K3 w")
    moves, blocked = position.distance("c7", avoid="pawns"), position.blocked("b1", avoid="pawns")
    assert run(sys.executable, "-c", "import caller", cwd=tmp_path).splitlines() == [
        "True",
        f"{moves} {blocked}",
        f"{kf.mask('c7 d6 f6 g7')} {kf.mask('c4 e4')}",
        "4 -1",
        kf.__version__,
    ]
