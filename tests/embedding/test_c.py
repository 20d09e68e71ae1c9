"""The public headers by themselves."""

import re
from pathlib import Path

import pytest

import knightfast as kf

import oracle
from support import ROOT, SANITIZERS, cases, require, require_sanitizers, run

DRIVERS = ROOT / "tests/c"
PACKAGE = ROOT / "src/knightfast"
INCLUDES = [f"-I{PACKAGE}/include"]
WARNINGS = ["-Wall", "-Wextra", "-Werror"]
STRICT = [*WARNINGS, "-Wconversion", "-Wshadow", "-pedantic"]
C99, CPP11 = ["-std=c99"], ["-std=c++11", "-xc++", "-Wold-style-cast"]


@pytest.fixture
def build(tmp_path):
    def build(compiler, *arguments):
        run(require(compiler), *INCLUDES, *arguments, "-o", tmp_path / "program")
        return tmp_path / "program"

    return build


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        ("gcc", [*C99, "-O3"]),
        ("g++", [*CPP11, "-O2"]),
        ("clang", [*C99, "-O2"]),
        ("clang++", [*CPP11, "-O2"]),
        ("gcc", [*C99, "-O1", *SANITIZERS]),
        ("clang", [*C99, "-O1", *SANITIZERS, "-DKF_DETAIL_NO_BUILTINS"]),  # the code that MSVC gets
    ],
    ids=lambda value: value if isinstance(value, str) else "".join(value)[:20],
)
def test_the_header_equals_the_oracle_without_a_warning(build, compiler, flags):
    if SANITIZERS[1] in flags:
        require_sanitizers(compiler)
    program = build(compiler, *STRICT, *flags, DRIVERS / "header.c", DRIVERS / "second_unit.c")
    lines = [
        f"{oracle.NAMES.index(case['start'])} {oracle.NAMES.index(case['end'])} "
        f"{case['blocked']} {case['distance']} {case['count']}"
        for case in cases("blocked.tsv")
    ]
    assert run(program, input="\n".join(lines)) == f"{kf.__version__} -1 34 {len(lines)}\n"


@pytest.mark.parametrize("standard", ["c++14", "c++17", "c++20"])
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_the_searches_run_at_compile_time(compiler, standard):
    flags = [f"-std={standard}", "-xc++", "-fsyntax-only"]  # header.c has the static_asserts
    assert not run(require(compiler), *flags, *STRICT, *INCLUDES, DRIVERS / "header.c")


@pytest.mark.parametrize("language", ["c", "c++"])
def test_the_header_parses_in_clangs_msvc_mode(language):
    flags = ["--target=x86_64-pc-windows-msvc", "-ffreestanding", "-fsyntax-only", f"-x{language}"]
    flags += ["-include", "knightfast_position.h", "-include", "knightfast_batch.h"]
    assert not run(require("clang"), *flags, *STRICT, *INCLUDES, DRIVERS / "second_unit.c")


def test_the_header_has_only_prefixed_names_and_no_mutable_state():
    text = Path(kf.get_include(), "knightfast.h").read_text()
    assert re.findall(r"#include (.+)", text) == ["<stdint.h>"]
    assert {name[:3] for name in re.findall(r"#define (\w+)", text)} == {"KF_"}
    declarations = re.findall(r"\bstatic (\w+) \w+ (\w+)", text)
    assert {(kind, name[:3]) for kind, name in declarations} == {
        ("inline", "kf_"),
        ("const", "kf_"),
    }
