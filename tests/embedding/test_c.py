"""The C code by itself: the header, the kernels on other CPUs, and the fuzz target."""

import os
import platform
import re
import subprocess
from pathlib import Path

import pytest

import knightfast as kf
from knightfast import batch

import oracle
import position_oracle
from support import ROOT, cases, missing, require, run

DRIVERS = ROOT / "tests/c"
PACKAGE = ROOT / "src/knightfast"
KERNELS = sorted(PACKAGE.glob("_kernels/*.c"))
INCLUDES = [f"-I{PACKAGE}", f"-I{PACKAGE}/include"]
WARNINGS = ["-Wall", "-Wextra", "-Werror"]
STRICT = [*WARNINGS, "-Wconversion", "-Wshadow", "-pedantic"]
SANITIZERS = ["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
C99, CPP11 = ["-std=c99"], ["-std=c++11", "-xc++", "-Wold-style-cast"]

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs a compiler for x86-64")


@pytest.fixture
def build(tmp_path):
    def build(compiler, *arguments):
        run(require(compiler), *INCLUDES, *arguments, "-o", tmp_path / "program")
        return tmp_path / "program"

    return build


def require_ability(compiler, flags, source, what):
    """Skip unless the compiler has a library that is packaged apart from it."""
    command = [require(compiler), *flags, "-xc", "-", "-o", os.devnull]
    if subprocess.run(command, input=source, text=True, capture_output=True).returncode:
        missing(what)


def require_sanitizers(compiler):
    require_ability(compiler, SANITIZERS, "int main(void) {}", f"{compiler}'s sanitizer libraries")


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


@pytest.mark.parametrize("language", ["c", "c++"])
def test_the_header_parses_in_clangs_msvc_mode(language):
    flags = ["--target=x86_64-pc-windows-msvc", "-ffreestanding", "-fsyntax-only", f"-x{language}"]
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


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_kernels_stay_within_their_buffers(build, compiler):
    require_sanitizers(compiler)
    program = build(compiler, "-O1", *WARNINGS, *SANITIZERS, DRIVERS / "kernels.c", *KERNELS)
    assert run(program).split() == batch.kernels()


def test_neon_under_an_emulator(build):
    program = build(
        "aarch64-linux-gnu-gcc", "-O3", "-static", *WARNINGS, DRIVERS / "kernels.c", *KERNELS
    )
    assert run(require("qemu-aarch64"), program).split() == ["neon", "scalar"]


@on_x86
def test_dispatch_on_emulated_older_cpus(build):
    emulator = require("qemu-x86_64")
    program = build("gcc", "-O3", *WARNINGS, DRIVERS / "kernels.c", *KERNELS)
    for cpu, kernels in {
        "qemu64": ["scalar"],
        "SandyBridge": ["scalar"],  # AVX without AVX2
        "Haswell,-xsave": ["scalar"],  # AVX2, but the system does not save its registers
        "Haswell": ["avx2", "scalar"],
    }.items():
        assert run(emulator, "-cpu", cpu, program).split() == kernels, cpu


@on_x86
def test_avx512_on_emulated_intrinsics(build):
    require_ability("clang", ["-E"], "#include <simde/x86/avx512.h>", "the SIMDe headers")
    sources = [DRIVERS / "avx512_emulated.c", *(x for x in KERNELS if x.name != "avx512.c")]
    program = build(
        "clang", "-O1", "-w", "-DONLY_KERNEL=kf_avx512", DRIVERS / "kernels.c", *sources
    )
    assert run(program) == "avx512\n"


def test_fuzzing_the_parser_finds_nothing(build, tmp_path):
    """A short, seeded run; KNIGHTFAST_FUZZ_SECONDS makes it a long one."""
    require_sanitizers("clang")
    program = build("clang", "-O1", *SANITIZERS, "-fsanitize=fuzzer", DRIVERS / "fuzz_position.c")
    seeds = [case["fen"] for case in cases("positions.tsv")] + ["Q~7/8/8/8/8/8/8/N7[qn] b;"]
    for board, moves in position_oracle.games(45):
        seeds.append(board.fen() + "\n" + " ".join(move.uci() for move in moves))
    (corpus := tmp_path / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed)

    seconds = os.environ.get("KNIGHTFAST_FUZZ_SECONDS")
    length = f"-max_total_time={seconds}" if seconds else "-runs=100000"
    done = subprocess.run(
        [program, "-seed=1", length, corpus], cwd=tmp_path, capture_output=True, text=True
    )
    print(*done.stderr.splitlines()[-40 if done.returncode else -2 :], sep="\n")
    assert done.returncode == 0
    assert re.search(r"Done \d+ runs", done.stderr)
