"""The C library without Python: every kernel, also on other CPUs."""

import pytest

from knightfast import batch

from support import (
    ROOT,
    SANITIZERS,
    on_x86,
    require,
    require_ability,
    require_sanitizers,
    run,
)

DRIVERS = ROOT / "tests/c"
PACKAGE = ROOT / "src/knightfast"
LIBRARY = [
    path
    for stage in ("read", "rules", "search")
    for path in sorted(PACKAGE.glob(f"_c/{stage}/*.c"))
]
WARNINGS = ["-Wall", "-Wextra", "-Werror"]


@pytest.fixture
def build(tmp_path):
    def build(compiler, *arguments):
        includes = [f"-I{PACKAGE}/_c", f"-I{PACKAGE}/include"]
        run(require(compiler), *includes, *arguments, "-o", tmp_path / "program")
        return tmp_path / "program"

    return build


# With the sanitizers, any more optimisation takes the compilers minutes over the unrolled loops.
@pytest.mark.parametrize(("compiler", "level"), [("gcc", "-Og"), ("clang", "-O0")])
def test_the_kernels_stay_within_their_buffers(build, compiler, level):
    require_sanitizers(compiler)
    program = build(compiler, level, *WARNINGS, *SANITIZERS, DRIVERS / "kernels.c", *LIBRARY)
    assert run(program).split() == batch.kernels()


def test_neon_under_an_emulator(build):
    program = build(
        "aarch64-linux-gnu-gcc", "-O3", "-static", *WARNINGS, DRIVERS / "kernels.c", *LIBRARY
    )
    assert run(require("qemu-aarch64"), program).split() == ["neon", "scalar"]


@on_x86
def test_avx512_on_emulated_intrinsics(build):
    require_ability("clang", ["-E"], "#include <simde/x86/avx512.h>", "the SIMDe headers")
    sources = [DRIVERS / "avx512_emulated.c", *(x for x in LIBRARY if x.name != "avx512.c")]
    program = build(
        "clang", "-O0", "-w", "-DONLY_KERNEL=kf_avx512", DRIVERS / "kernels.c", *sources
    )
    assert run(program) == "avx512\n"
