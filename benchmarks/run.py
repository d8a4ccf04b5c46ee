"""Time limonitec beside rustc. Both are taken from PATH."""

import argparse
import os
import resource
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from interfaces import time_interfaces
from measure import FIGURES, Bench, BenchmarkError, run
from project import time_project
from report import Results, interfaces_table, summary, write_docs

_INTERFACES = "interfaces"
_NAMES = [*FIGURES, _INTERFACES]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="*", help=f"any of {', '.join(_NAMES)}; all by default")
    parser.add_argument("--project", type=Path, help="also time this Cargo project under cargo")
    parser.add_argument("--warm", action="store_true", help="use the usual cache, which flatters")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.figures) - set(_NAMES):
        parser.error(f"there is no figure named {unknown.pop()}")
    if arguments.write and (arguments.figures or arguments.warm or not arguments.project):
        parser.error("--write needs every figure and a project, from an empty cache")
    if arguments.write and find_spec("matplotlib") is None:
        parser.error("--write needs matplotlib: pip install matplotlib")
    try:
        with TemporaryDirectory(prefix="limonite-benchmark-") as folder:
            results, text = _measure(arguments, folder)
    except (BenchmarkError, FileNotFoundError) as failure:
        sys.exit(f"error: {failure}")
    print(text, end="")
    if arguments.write:
        write_docs(results, text)


def _measure(arguments: argparse.Namespace, folder: str) -> tuple[Results, str]:
    # Past rustup's proxy, whose start-up would count as rustc's.
    rustc = str(Path(run("rustc", "--print=sysroot")[1].strip(), "bin", "rustc"))
    bench = Bench("limonitec", rustc, Path(folder))
    if not arguments.warm:
        os.environ["LIMONITE_CACHE"] = str(Path(folder, "cache"))
    seconds = bench.first_build()
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
    prebuilding = run("limonite", "sysroot")[0]
    notes = [
        f"The very first build takes {seconds:.0f} s, and its largest process {peak} MB.",
        f"`limonite sysroot` then prebuilds the rest of the library in {prebuilding:.0f} s.",
    ]
    if arguments.warm:
        notes = ["The cache was warm."]
    bench.first_build()  # a server has started, and has had a first client
    results: Results = {}
    chosen = arguments.figures or _NAMES
    for figure in [each for each in chosen if each in FIGURES]:
        title, samples = FIGURES[figure]
        for each in samples(bench):
            results.setdefault(title, []).append(each)
            print(f"{figure} {each.name}: {each.ours:.2f} s, {each.rustc:.2f} s", file=sys.stderr)
    if arguments.project:
        name = arguments.project.resolve().name
        clean, edits, megabytes = time_project(bench, arguments.project)
        results |= {f"{name} from clean": [clean], f"{name} after an edit in place": edits}
        notes.append(f"In {name}'s build the largest process takes {megabytes} MB.")
    if _INTERFACES in chosen:
        notes += ["", *interfaces_table(time_interfaces(bench)), ""]
    version = " ".join(run(rustc, "--version")[1].split()[:2])
    return results, summary(results, "\n".join(notes), version)


if __name__ == "__main__":
    main()
