"""The compiled modules. Everything else about the package is in pyproject.toml."""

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


def extension(pyx: Path) -> Extension:
    """One module for each .pyx file, with the C files that lie beside it."""
    is_native = pyx.stem == "_native"
    library = PACKAGE.glob("_c/**/*.c") if is_native else pyx.parent.glob("*.c")
    return Extension(
        "knightfast._native"
        if is_native
        else ".".join(pyx.relative_to("src").with_suffix("").parts),
        sources=[path.as_posix() for path in [pyx, *sorted(library)]],
        include_dirs=[HEADER.parent.as_posix(), PACKAGE.as_posix(), f"{PACKAGE.as_posix()}/_c"],
        depends=[path.as_posix() for path in sorted(PACKAGE.rglob("*.h"))],
        extra_compile_args=FLAGS,
    )


setup(
    version=re.findall(r'#define KF_VERSION "(.+)"', HEADER.read_text())[0],
    ext_modules=cythonize(
        [extension(pyx) for pyx in sorted(PACKAGE.rglob("*.pyx"))],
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
