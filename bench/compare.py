"""Reruns the comparison, and writes its figures and chart into docs/benchmarks.md."""

import argparse
import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

from knightfast import batch

import files
import ratios
import sizes
import workloads

PAGE = Path(__file__).parent.parent / "docs/benchmarks.md"
PARTS = ("ratios", "sizes", "files")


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
    compiler = subprocess.check_output(["cc", "--version"], text=True).splitlines()[0]
    packages = ("numpy", "numba", "pyarrow", "chess", "networkx")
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="rerun one part")
    parser.add_argument("--fens", type=Path, help="also time the FENs of a CSV or EPD file")
    parser.add_argument("--most-rows", type=int, default=sizes.SIZES[-1], help="100M needs 4 GB")
    args = parser.parse_args()
    parts = [args.only] if args.only else PARTS

    publish("hardware", hardware())
    if "ratios" in parts:
        publish("ratios", ratios.report(args.fens))
    if "sizes" in parts:
        questions = workloads.blocked(args.most_rows)
        times = sizes.measure(questions)
        sizes.draw(times, PAGE.parent / "images/benchmark.svg")
        publish("sizes", f"{sizes.as_table(times)}\n\n{sizes.scaling(questions)}")
        publish("memory", sizes.memory(questions))
    if "files" in parts:
        publish("files", files.report())


if __name__ == "__main__":
    main()
