"""How much slower `limonite interpret` is than a native debug build. See docs/interpreter.md.

Each workload is scaled down by replacing some of its numbers. Natively it is then too quick to
time, so there it is repeated. Times are CPU seconds, and both must print the same.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

WORKLOADS = Path(__file__).parent / "workloads"
SCALED_DOWN = {
    "bytecode_loop": {"4_000_000": "500"},
    "dynamic_dispatch": {"3_000_000": "300"},
    "hash_map_shopping": {"5_000_000": "500"},
    "iterator_kernels": {"130_000": "1"},
    "orbit_simulation": {"2_000_000": "100"},
    "sorting_records": {
        "4u64": "1u64",
        "base + 1_000_000": "base + 500",
        "400_000": "200",
        "100_000": "50",
        "200_000": "100",
    },
}
NATIVE_REPEATS = 300


def cpu_time(*command: str | Path) -> tuple[float, str]:
    """How long it takes, and what it prints."""
    before = os.times()
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    after = os.times()
    spent = after.children_user + after.children_system
    return spent - before.children_user - before.children_system, printed


def measure(name: str, folder: Path, flags: list[str]) -> str:
    text = (WORKLOADS / f"{name}.rs").read_text()
    for large, small in SCALED_DOWN[name].items():
        text = text.replace(large, small)
    once, repeated, program = folder / "once.rs", folder / "repeated.rs", folder / "repeated"
    once.write_text(text)
    loop = f"fn main() {{ for _ in 0..{NATIVE_REPEATS} {{ work() }} }}"
    repeated.write_text(text.replace("fn main()", "fn work()") + loop)
    cpu_time("limonite", "build", "--edition=2021", repeated, "-o", program)
    native, expected = cpu_time(program)
    interpreted, printed = cpu_time("limonite", "interpret", "--edition=2021", *flags, once)
    if printed * NATIVE_REPEATS != expected:
        sys.exit(f"{name}: the interpreter prints something else")
    native /= NATIVE_REPEATS
    return (
        f"| {name} | {native * 1000:.2f} ms | {interpreted:.1f} s | {interpreted / native:,.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `interpret`.")
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", default=list(SCALED_DOWN))
    chosen, flags = parser.parse_known_args()
    print("| Workload | Native | Interpreted | Slowdown |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen.names:
            print(measure(name, Path(folder), flags), flush=True)


if __name__ == "__main__":
    main()
