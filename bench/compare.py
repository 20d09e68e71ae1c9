"""Reruns the comparison, and writes its figures and chart into docs/benchmarks.md."""

import argparse
import os
import platform
import re
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from subprocess import check_output

from knightfast import batch

PAGE = Path(__file__).parent.parent / "docs/benchmarks.md"
REPORTS = (
    "ratios",
    "questions",
    "positions",
    "fit",
    "frames",
    "pgn_speed",
    "embedding",
    "grids",
    "files",
    "reading",
)
PARTS = (*REPORTS, "stream", "sizes")
STREAM_GIGABYTES = 5


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    fields = (
        dict(re.findall(r"^(.+?)\s*: (.+)", info.read_text(), re.MULTILINE))
        if info.exists()
        else {}
    )
    processor = fields.get("model name", platform.processor() or platform.machine())
    if "cpu family" in fields:
        processor += f" (family {fields['cpu family']}, model {fields['model']})"
    compiler = check_output(["cc", "--version"], text=True).splitlines()[0]
    packages = (
        "numpy",
        "numba",
        "pyarrow",
        "polars",
        "duckdb",
        "scipy",
        "networkx",
        "chess",
        "cozy-chess-py",
        "rust-pgn-reader-python-binding",
    )
    return (
        f"{processor}, {os.cpu_count()} cores, kernels {' and '.join(batch.kernels())}; "
        f"{platform.system()}; {compiler}; Python {platform.python_version()}; "
        + ", ".join(f"{name} {version(name)}" for name in packages)
        + "."
    )


def publish(name: str, text: str) -> None:
    """Print one part, and put it between its two marks in the page."""
    print(text, end="\n\n", flush=True)
    before, _, after = PAGE.read_text("utf-8").split(mark := f"<!-- {name} -->")
    PAGE.write_text(f"{before}{mark}\n{text}\n{mark}{after}", "utf-8")


def measure(part: str, data: Path | None, most_rows: int) -> dict[str, str]:
    """Return the text for each of a part's marks."""
    if part == "sizes":
        return import_module(part).report(most_rows, PAGE.parent / "images/benchmark.svg")
    if part == "stream":
        return {part: import_module("pgn_speed").stream(data, STREAM_GIGABYTES)}
    return {part: import_module(part).report(data)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS, help="rerun some parts")
    parser.add_argument("--data", type=Path, help="a folder of real games and puzzles")
    parser.add_argument("--most-rows", type=int, default=10**8, help="100M needs 4 GB")
    args = parser.parse_args()

    publish("hardware", hardware())
    # Each part has a process of its own, so that none finds the memory or threads of another.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for part in args.only:
            for name, text in (
                pool.submit(measure, part, args.data, args.most_rows).result().items()
            ):
                publish(name, text)


if __name__ == "__main__":
    main()
