"""The two compiled modules. Everything else about the package is in pyproject.toml."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path("src/knightfast")
HEADER = PACKAGE / "include/knightfast.h"
MACROS = [  # so that a wheel runs on NumPy 1.26 too, whose API is that of 1.25
    (name, "NPY_1_25_API_VERSION") for name in ("NPY_TARGET_VERSION", "NPY_NO_DEPRECATED_API")
]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "auto_pickle": False,
    "autotestdict": False,
    "freethreading_compatible": True,
}


def files(*patterns: str) -> list[str]:
    return [path.as_posix() for pattern in patterns for path in sorted(PACKAGE.glob(pattern))]


def extension(name: str, sources: list[str], headers: list[str]) -> Extension:
    folders = [*files("include", "_c"), numpy.get_include()]
    return Extension(f"knightfast.{name}", sources, folders, MACROS, depends=headers)


def configure(compiler, debug: bool) -> list[str]:
    """Return its flags. There is no -march: each kernel's file names its own instruction set."""
    if compiler.compiler_type == "msvc":
        if not compiler.initialized:
            compiler.initialize()
        compiler.cc = os.environ.get("CC", compiler.cc)  # clang-cl, for the vector kernels
        return ["/std:c11"]
    # Left to vectorise a board's four masks, GCC moves them in and out of vectors at every move.
    flags = ["-fvisibility=hidden", "-fno-tree-slp-vectorize"]
    flags += ["-Og"] if debug else ["-O3", "-g0"]
    if compiler.compiler_type == "mingw32" or "mingw32-gcc" in compiler.compiler_so[0]:
        flags.append("-Wa,-muse-unaligned-vector-move")  # GCC cannot align Windows' stack for AVX
    return flags


class Build(build_ext):
    """Runs Cython only when there is something to compile, and the compiler on every core."""

    def build_extensions(self) -> None:
        flags, compile_in_turn = configure(self.compiler, self.debug), self.compiler.compile

        def compile_side_by_side(sources, **options):
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return [*pool.map(lambda source: compile_in_turn([source], **options)[0], sources)]

        self.compiler.compile = compile_side_by_side
        for module in self.extensions:
            (in_c,) = cythonize(
                module,
                build_dir="build/cython",
                include_path=["src"],
                compiler_directives=DIRECTIVES,
            )
            module.sources, module.extra_compile_args = in_c.sources, flags
        super().build_extensions()


setup(
    version=re.findall(r'#define KF_VERSION "(.+)"', HEADER.read_text())[0],
    ext_modules=[
        extension("_native", files("_native/_native.pyx", "_c/**/*.c"), files("**/*.h")),
        extension("core", files("core.pyx"), files("include/*.h")),
    ],
    cmdclass={"build_ext": Build},
)
