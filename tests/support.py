"""Helpers that several test files use."""

import csv
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SANITIZERS = ["-g1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs a compiler for x86-64")


def cases(name):
    """The rows of a table in tests/cases."""
    with open(ROOT / "tests/cases" / name, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def require(*programs):
    """The path of the first of `programs` that is installed. Skips without one, except in CI."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for program in programs:
        if found := shutil.which(program, path=path):
            return found
    return missing(" or ".join(programs))


def missing(tool):
    if os.environ.get("KNIGHTFAST_TEST_EVERYTHING"):
        pytest.fail(f"{tool} is not installed, and this run may skip nothing")
    pytest.skip(f"needs {tool}")


def run(*command, **options):
    """Run a program that must succeed, and return what it printed."""
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def require_ability(compiler, flags, source, what):
    """Skip unless the compiler has a library that is packaged apart from it."""
    command = [require(compiler), *flags, "-xc", "-", "-o", os.devnull]
    if subprocess.run(command, input=source, text=True, capture_output=True).returncode:
        missing(what)


def require_sanitizers(compiler):
    require_ability(compiler, SANITIZERS, "int main(void) {}", f"{compiler}'s sanitizer libraries")
