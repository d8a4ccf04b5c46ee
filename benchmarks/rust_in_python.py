"""Rust as a Python module, beside PyO3, ctypes and Numba. See docs/rust-in-python.md.

It needs rustc, cargo, Numba, and Debian's librust-pyo3-dev. The peers take turns, each figure of a
call is the best of its rounds, and all must give the same answers.
"""

import argparse
import ctypes
import importlib
import operator
import os
import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy

import limonite

SOURCES = Path(__file__).parent / "python"
ROUNDS = 40
MANIFEST = """[package]
name = "for_pyo3"
version = "0.1.0"
edition = "2021"
[lib]
path = "for_pyo3.rs"
crate-type = ["cdylib"]
[dependencies]
pyo3 = { version = "0.17", features = ["extension-module"] }
"""
DEBIANS_CRATES = """[source.crates-io]
replace-with = "debian"
[source.debian]
directory = "/usr/share/cargo/registry"
"""
IMPORT = """import time
start = time.perf_counter()
import limonite
limonite.enable_imports()
import kernels
print(time.perf_counter() - start)"""

Peer = dict[str, Callable[..., object]]


def build_pyo3(folder: Path) -> Peer:
    (folder / ".cargo").mkdir(exist_ok=True)
    (folder / ".cargo/config.toml").write_text(DEBIANS_CRATES)
    (folder / "Cargo.toml").write_text(MANIFEST)
    if not (folder / "for_pyo3.so").exists():
        start, variables = time.perf_counter(), os.environ | {"PYO3_PYTHON": sys.executable}
        command = ["cargo", "build", "--release", "--offline", "--target-dir=target"]
        subprocess.run(command, cwd=folder, env=variables, check=True, capture_output=True)
        spent = os.times().children_user + os.times().children_system
        print(f"clean PyO3 build: {time.perf_counter() - start:.1f} s, {spent:.1f} s of CPU")
        shutil.copy(folder / "target/release/libfor_pyo3.so", folder / "for_pyo3.so")
    return vars(importlib.import_module("for_pyo3"))


def build_ctypes(folder: Path) -> Peer:
    command = ["rustc", "-O", "--edition=2021", "--crate-type=cdylib", "for_ctypes.rs"]
    subprocess.run(command, cwd=folder, check=True)
    library = ctypes.CDLL(f"{folder}/libfor_ctypes.so")
    library.add.argtypes, library.add.restype = [ctypes.c_int64] * 2, ctypes.c_int64

    def on_samples(kernel: Any, result: object) -> Callable[..., object]:
        kernel.argtypes, kernel.restype = [ctypes.c_void_p, ctypes.c_size_t], result
        return lambda samples: kernel(samples.ctypes.data, len(samples))

    return {
        "add": library.add,
        "last_level": on_samples(library.last_level, ctypes.c_double),
        "count_above": on_samples(library.count_above, ctypes.c_size_t),
    }


def build_numba() -> Peer:
    def add(a: int, b: int) -> int:
        return a + b

    def last_level(samples: list[float]) -> float:
        level = 0.0
        for sample in samples:
            level += 0.01 * (sample - level)
        return level

    def count_above(samples: list[float]) -> int:
        count = 0
        for at in range(len(samples)):
            count += samples[at] > 0.5
        return count

    compile = importlib.import_module("numba").njit
    return {each.__name__: compile(each) for each in (add, last_level, count_above)}


def time_imports(folder: Path) -> None:
    def seconds(**variables: str) -> float:
        command, environment = [sys.executable, "-c", IMPORT], os.environ | variables
        return float(subprocess.check_output(command, cwd=folder, env=environment))

    def edit() -> None:
        with (folder / "kernels.rs").open("a") as file:
            file.write(f"// {os.urandom(8).hex()}\n")

    limonite.load_source(f"// {folder}")  # which sets up the run-time, and starts the server
    edit()
    print(f"first import: {seconds():.2f} s")
    print(f"cached import: {median([seconds() for _ in range(11)]) * 1000:.0f} ms")
    edit()
    before = os.times().children_user + os.times().children_system
    alone = seconds(LIMONITE_SERVER="0")
    spent = os.times().children_user + os.times().children_system - before
    print(f"import after an edit, with no server: {alone:.2f} s, {spent:.2f} s of CPU")


def time_calls(peers: dict[str, Peer]) -> None:
    many, few = numpy.random.default_rng(1).random(1_000_000), numpy.ones(4)
    print("| |", " | ".join(peers), "|")
    for call, repeats in [
        ("add(1, 2)", 20_000),
        ("count_above(few)", 5_000),
        ("last_level(many)", 1),
        ("count_above(many)", 2),
        ("primes_below(100_000)", 2),
    ]:
        able = {name: peer for name, peer in peers.items() if call.partition("(")[0] in peer}
        scopes = {name: peer | {"many": many, "few": few} for name, peer in able.items()}
        if len({f"{eval(call, scope)}" for scope in scopes.values()}) != 1:
            sys.exit(f"the peers disagree about {call}")
        best = dict.fromkeys(able, float("inf"))
        for name in [*able] * ROUNDS:
            spent = timeit.timeit(call, number=repeats, globals=scopes[name])
            best[name] = min(best[name], spent / repeats)
        print(f"| `{call}` |", " | ".join([_shown(best.get(name)) for name in peers]), "|")


def _shown(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds * 1e9:.0f} ns" if seconds < 1e-5 else f"{seconds * 1e6:,.0f} µs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder that keeps PyO3's build between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).absolute()
        shutil.copytree(SOURCES, folder, dirs_exist_ok=True)
        sys.path.append(f"{folder}")
        peers = {"PyO3": build_pyo3(folder), "ctypes": build_ctypes(folder), "Numba": build_numba()}
        time_imports(folder)
        ours = vars(limonite.load(folder / "kernels.rs"))
        time_calls({"limonite": ours, **peers, "`operator`": {"add": operator.add}})


if __name__ == "__main__":
    main()
