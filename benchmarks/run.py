"""Time limonitec beside rustc. Both are taken from PATH."""

import argparse
import os
import resource
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import FIGURES, Bench, BenchmarkError, run
from report import Results, summary, write_docs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="*", help=f"any of {', '.join(FIGURES)}; all by default")
    parser.add_argument("--warm", action="store_true", help="use the usual cache, which flatters")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.figures) - FIGURES.keys():
        parser.error(f"there is no figure named {unknown.pop()}")
    if arguments.write and (arguments.figures or arguments.warm):
        parser.error("--write needs every figure, from an empty cache")
    if arguments.write and find_spec("matplotlib") is None:
        parser.error("--write needs matplotlib: pip install matplotlib")
    try:
        with TemporaryDirectory(prefix="limonite-benchmark-") as folder:
            results, text = _measure(arguments.figures or list(FIGURES), arguments.warm, folder)
    except (BenchmarkError, FileNotFoundError) as failure:
        sys.exit(f"error: {failure}")
    print(text, end="")
    if arguments.write:
        write_docs(results, text)


def _measure(figures: list[str], is_warm: bool, folder: str) -> tuple[Results, str]:
    # Past rustup's proxy, whose start-up would count as rustc's.
    rustc = str(Path(run("rustc", "--print=sysroot")[1].strip(), "bin", "rustc"))
    bench = Bench("limonitec", rustc, Path(folder))
    if not is_warm:
        os.environ["LIMONITE_CACHE"] = str(Path(folder, "cache"))
    seconds = bench.first_build()
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
    cold = f"The very first build takes {seconds:.0f} s, and its largest process {peak} MB."
    results: Results = {}
    for figure in figures:
        title, samples = FIGURES[figure]
        for each in samples(bench):
            results.setdefault(title, []).append(each)
            print(f"{figure} {each.name}: {each.ours:.2f} s, {each.rustc:.2f} s", file=sys.stderr)
    version = " ".join(run(rustc, "--version")[1].split()[:2])
    return results, summary(results, "The cache was warm." if is_warm else cold, version)


if __name__ == "__main__":
    main()
