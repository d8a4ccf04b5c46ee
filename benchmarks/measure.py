"""Timing limonitec beside rustc. docs/performance.md describes the method.

Invariant: the two compilers take turns, so that a change in the machine's load falls on both, and
no time counts unless both programs print the same.
"""

import re
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

_TESTED = Path(__file__).resolve().parents[1] / "tests/ui/programs"
PROGRAMS = [path for path in sorted(_TESTED.glob("*.rs")) if not path.name.startswith("pitfall")]
WORKLOADS = sorted(Path(__file__).parent.resolve().glob("workloads/*.rs"))

_EDITS = 5
_RUNS = 5
_HELLOS = 9
# Between commands. Meanwhile the server gets its next worker ready, which must not slow rustc.
_PAUSE_SECONDS = 0.2
_DEBIAN_CRATES = Path("/usr/share/cargo/registry")


class BenchmarkError(Exception):
    """A command failed, or the two compilers' programs disagree."""


@dataclass(frozen=True)
class Sample:
    """Seconds by the clock."""

    name: str
    ours: float
    rustc: float

    @property
    def ratio(self) -> float:
        return self.ours / self.rustc


def mean_ratio(samples: list[Sample]) -> float:
    return geometric_mean([each.ratio for each in samples])


def run(*command: str | Path) -> tuple[float, str]:
    """How long it takes, and what it prints."""
    time.sleep(_PAUSE_SECONDS)
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise BenchmarkError(f"{done.stderr}`{' '.join(map(str, command))}` failed")
    return seconds, done.stdout


@dataclass(frozen=True)
class Bench:
    limonitec: str
    rustc: str
    folder: Path

    def first_build(self) -> float:
        """Fills the cache, if that is empty."""
        hello = self.folder / "hello.rs"
        hello.write_text('fn main() { println!("hello"); }\n')
        return run(self.limonitec, hello, "-o", self.folder / "ours")[0]

    def hello(self) -> Iterator[Sample]:
        for number in range(_HELLOS):
            source = self.folder / f"hello{number}.rs"
            source.write_text(f'fn main() {{ println!("hello {number}"); }}\n')
            yield self._build_and_compare(source)

    def check(self) -> Iterator[Sample]:
        return (self._build(each, "--emit=metadata") for each in PROGRAMS)

    def debug(self) -> Iterator[Sample]:
        return (self._build_and_compare(each) for each in PROGRAMS)

    def optimised(self) -> Iterator[Sample]:
        return (self._build_and_compare(each, "-O") for each in PROGRAMS)

    def large_crate(self) -> Iterator[Sample]:
        root = next(_DEBIAN_CRATES.glob("regex-syntax-0.6*/src/lib.rs"), None)
        if root is None:
            raise BenchmarkError("`crate` needs Debian's package librust-regex-syntax-dev")
        flags = ["--crate-type=lib", "--cap-lints=allow", "--emit=metadata"]
        for number in range(3):
            yield self._build(root, *flags, f"-Cmetadata={number}", edition=2018)

    def edit(self, moves_lines: bool) -> Iterator[Sample]:
        """One body near the top of a large crate changes. If it grows, all that follows moves."""
        crate, modules = self.folder / "whole.rs", "".join(map(as_module, PROGRAMS))
        calls = "".join([f"{each.stem}::start(); " for each in PROGRAMS])
        main = f"fn main() {{ edited(); if std::env::args().len() > 1 {{ {calls}}} }}\n"
        for number in range(_EDITS + 1):
            body = f'print!("{{}}", {number});\n' * (number + 1 if moves_lines else 1)
            crate.write_text(f"{main}fn edited() {{\n{body}}}\n{modules}")
            sample = self._build_and_compare(crate, "-Cincremental={output}.state")
            if number:
                yield Sample(f"edit {number}", sample.ours, sample.rustc)

    def run_time(self) -> Iterator[Sample]:
        for source in WORKLOADS:
            self._build(source, "-O")
            ours, rustc = zip(*[self._run_both(source) for _ in range(_RUNS)])
            yield Sample(source.stem, min(ours), min(rustc))

    def _build(self, source: Path, *flags: str, edition: int = 2021) -> Sample:
        seconds = []
        for compiler, name in ((self.limonitec, "ours"), (self.rustc, "theirs")):
            output = self.folder / name
            words = [f"--edition={edition}", "-Awarnings"]
            words += [each.format(output=output) for each in flags]
            seconds.append(run(compiler, source, "-o", output, *words)[0])
        return Sample(source.stem, *seconds)

    def _build_and_compare(self, source: Path, *flags: str) -> Sample:
        sample = self._build(source, *flags)
        self._run_both(source)
        return sample

    def _run_both(self, source: Path) -> tuple[float, float]:
        (ours, printed), (rustc, expected) = run(self.folder / "ours"), run(self.folder / "theirs")
        if printed != expected:
            raise BenchmarkError(f"the two builds of {source.name} print different things")
        return ours, rustc


def as_module(source: Path) -> str:
    text = re.sub(r"crate::(?!\w+!)", f"crate::{source.stem}::", source.read_text())
    return f"pub mod {source.stem} {{\n{text}pub fn start() {{ let _ = main(); }}\n}}\n"


# By the name that the command line takes: a title, and how it is measured.
FIGURES: dict[str, tuple[str, Callable[[Bench], Iterator[Sample]]]] = {
    "hello": ("Hello world", Bench.hello),
    "check": ("Check", Bench.check),
    "debug": ("Debug build", Bench.debug),
    "optimised": ("Optimised build", Bench.optimised),
    "crate": ("Check of a large crate", Bench.large_crate),
    "edit": ("Rebuild after adding a line", partial(Bench.edit, moves_lines=True)),
    "in-place": ("Rebuild after an edit in place", partial(Bench.edit, moves_lines=False)),
    "run": ("Run time, optimised", Bench.run_time),
}
