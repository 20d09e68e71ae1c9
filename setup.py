"""The two compiled modules. Everything else about the package is in pyproject.toml."""

import os
import re
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

PACKAGE = Path("src/knightfast")
HEADER = PACKAGE / "include/knightfast.h"

# No -march: a wheel must start on any CPU. Each kernel's file names its own instruction set.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-fvisibility=hidden"]


def files(*patterns: str) -> list[str]:
    return [path.as_posix() for pattern in patterns for path in sorted(PACKAGE.glob(pattern))]


def extension(name: str, sources: list[str], headers: list[str]) -> Extension:
    return Extension(
        f"knightfast.{name}",
        sources,
        include_dirs=files("include", "_c"),
        depends=headers,
        extra_compile_args=FLAGS,
    )


setup(
    version=re.findall(r'#define KF_VERSION "(.+)"', HEADER.read_text())[0],
    ext_modules=cythonize(
        [
            extension("_native", files("_native/_native.pyx", "_c/**/*.c"), files("**/*.h")),
            extension("core", files("core.pyx"), files("include/*.h")),
        ],
        build_dir="build/cython",
        include_path=["src"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "auto_pickle": False,
            "autotestdict": False,
            "freethreading_compatible": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
