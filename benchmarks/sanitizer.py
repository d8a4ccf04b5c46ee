"""How much slower a `--sanitize` build is than rustc's debug build. See docs/interpreter.md.

Each workload is scaled down to about 50 ms of the debug build by replacing some of its numbers.
Those in `checked/` are small already. Times are CPU seconds of the programs alone, and all must
print the same. `--heaps` compares peak memory instead.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

WORKLOADS = Path(__file__).parent / "workloads"
CHECKED = Path(__file__).parent / "checked"
SMALL = ["shared_nodes", "shortest_paths", "word_index", "worker_pool"]
HEAPS = [
    *("bytes", "boxes", "boxes_on_a_thread", "strings", "counted", "list_of_boxes"),
    *("linked_list", "hash_map", "b_tree", "threads", "long_loop"),
]
SCALED_DOWN = {
    "bytecode_loop": {"4_000_000": "100_000"},
    "dynamic_dispatch": {"3_000_000": "120_000"},
    "hash_map_shopping": {"5_000_000": "55_000"},
    "iterator_kernels": {"130_000": "200"},
    "orbit_simulation": {"2_000_000": "40_000"},
    "sorting_records": {
        "4u64": "1u64",
        "base + 1_000_000": "base + 120_000",
        "400_000": "48_000",
        "100_000": "12_000",
        "200_000": "24_000",
    },
    "text_round_trip": {"800u64": "20u64"},
    "tree_rewriting": {"black_box(400)": "black_box(40)"},
}
MODELS: tuple[list[str], ...] = ([], ["-Zmiri-tree-borrows"])


def measured(program: Path, *arguments: str) -> tuple[float, int, bytes]:
    """Its CPU time, its peak memory in MB, and what it prints."""
    with subprocess.Popen([program, *arguments], stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{program.name} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10, printed


def slowdowns(name: str, folder: Path) -> list[float]:
    text = ((CHECKED if name in SMALL else WORKLOADS) / f"{name}.rs").read_text()
    for large, small in SCALED_DOWN.get(name, {}).items():
        text = text.replace(large, small)
    source, program = folder / f"{name}.rs", folder / name
    source.write_text(text)
    words = ["--edition=2021", str(source), "-o", str(program)]
    subprocess.run(["rustc", *words], check=True)
    native, _, expected = min([measured(program) for _ in range(3)])
    ratios, peaks = [], []
    for flags in MODELS:
        subprocess.run(["limonite", "build", "--sanitize", *flags, *words], check=True)
        seconds, peak, printed = measured(program)
        if printed != expected:
            sys.exit(f"{name}: the checked program prints something else")
        ratios.append(seconds / native)
        peaks.append(peak)
    cells = [f"{native * 1000:.0f} ms", *[f"{each:.0f}" for each in ratios], f"{max(peaks)} MB"]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return ratios


def compare_heaps(shapes: list[str], folder: Path) -> None:
    words = ["--edition=2021", str(CHECKED / "heaps.rs"), "-o"]
    subprocess.run(["rustc", *words, folder / "native"], check=True)
    subprocess.run(["limonite", "build", "--sanitize", *words, folder / "checked"], check=True)
    print("| Heap | Debug build | Checked |")
    print("| --- | --- | --- |")
    for shape in shapes:
        native, checked = [measured(folder / name, shape)[1] for name in ("native", "checked")]
        print(f"| {shape} | {native} MB | {checked} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD")
    parser.add_argument("--heaps", action="store_true")
    arguments = parser.parse_args()
    if arguments.heaps:
        with tempfile.TemporaryDirectory() as folder:
            compare_heaps(arguments.names or HEAPS, Path(folder))
        return
    names = arguments.names or [*SCALED_DOWN, *SMALL]
    print("| Workload | Debug build | Stacked Borrows | Tree Borrows | Peak memory |")
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        columns = zip(*[slowdowns(name, Path(folder)) for name in names])
    means = " | ".join([f"{geometric_mean(column):.0f}" for column in columns])
    print(f"| geometric mean | | {means} | |")


if __name__ == "__main__":
    main()
