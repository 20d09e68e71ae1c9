"""Runs a libFuzzer target under the sanitizers."""

import os
import re
import subprocess

from support import ROOT, SANITIZERS, require, require_sanitizers, run

PACKAGE = ROOT / "src/knightfast"


def fuzz(sources, seeds, runs, folder):
    """A short, seeded run from some bytes; KNIGHTFAST_FUZZ_SECONDS makes it a long one."""
    require_sanitizers("clang")
    flags = ["-O0", *SANITIZERS, "-fsanitize=fuzzer", f"-I{PACKAGE}/_c", f"-I{PACKAGE}/include"]
    run(require("clang"), *flags, *sources, "-o", folder / "program")
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)

    seconds = os.environ.get("KNIGHTFAST_FUZZ_SECONDS")
    length = f"-max_total_time={seconds}" if seconds else f"-runs={runs}"
    command = [folder / "program", "-seed=1", length, corpus]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    print(*done.stderr.splitlines()[-40 if done.returncode else -2 :], sep="\n")
    assert done.returncode == 0
    assert re.search(r"Done \d+ runs", done.stderr)
