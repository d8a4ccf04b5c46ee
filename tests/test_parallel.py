"""Checking bodies on several cores changes neither what is said nor what is written."""

import os
import random
import subprocess
import sys

import pytest
from servers import has_ended, wait_for

pytestmark = pytest.mark.usefixtures("library")

# The compiler, told that it has so many cores and that any crate is worth them. It notes its forks.
COMPILER = """
import os, sys
from importlib import import_module
cores = int(sys.argv.pop(1))
os.sched_getaffinity = lambda process: set(range(cores))
os.register_at_fork(before=lambda: print("fork", flush=True))
from limonite.driver import parallel
parallel.NODES_PER_CORE = 1
if os.environ.get("FORKS_DIE"):
    parallel._check_all = lambda *_: os.kill(os.getpid(), 9)
if os.environ.get("FORKS_FIRST"):
    parallel.SharedBodies._claim = lambda self, owner, first=os.getpid(): os.getpid() != first
import_module(f"limonite.driver.commands.{sys.argv.pop(1)}").main()
"""
SOUND = [
    "pub fn f{n}(all: &[&str]) -> Vec<String> {{ all.iter().map(|w| w.repeat({n})).collect() }}",
    "pub fn f{n}(n: u8) -> impl Iterator<Item = u8> {{ 0..n }} fn g{n}() {{ f{n}(1).last(); }}",
    "pub async fn f{n}(n: u32) -> u32 {{ async {{ n + {n} }}.await }}",
    "pub const C{n}: usize = f{n}(); pub const fn f{n}() -> usize {{ [0u8; {n} + 1].len() }}",
    "pub fn f{n}() -> usize {{ std::array::from_fn::<u8, {{ {n} + 1 }}, _>(|_| 0).len() }}",
    "#[derive(Clone, Debug, PartialEq)] pub enum E{n} {{ A(String), B {{ b: [u8; {n}] }} }}",
    "pub fn f{n}(n: u8) -> u8 {{ let mut idle = 1; match n {{ _ => 1, 2 => 2 }} }}",
    "pub fn f{n}() -> impl Sized {{ unsafe {{ {n} }} }} fn dead{n}() {{ f{n}(); }}",
    "use std::fmt::Write as W{n}; pub fn f{n}(s: &mut String) {{ s.write_char('a').unwrap() }}",
]
WRONG = [
    "pub fn f{n}() -> u8 {{ true }}",
    "pub fn f{n}(s: String) {{ drop(s); drop(s) }}",
    "pub struct S{n}(S{n}); pub fn f{n}(s: S{n}) -> usize {{ size_of_val(&s) }}",
    "pub const C{n}: u8 = 1 / (1 - 1); pub fn f{n}() -> u8 {{ C{n} }}",
    "mod m{n} {{ pub struct S {{ hidden: u8 }} }} pub fn f{n}() {{ m{n}::S {{ hidden: 1 }}; }}",
]


def compile_on(cores, folder, *flags, env=None, words=("limonitec",), more_forks=0):
    command = [sys.executable, "-c", COMPILER, str(cores), *words, "lib.rs", "--edition=2021"]
    command += flags
    variables = {**os.environ, "MAKEFLAGS": "", "CARGO_MAKEFLAGS": "", **(env or {})}
    (output := folder / "out").unlink(missing_ok=True)
    command += [] if "interpret" in words else ["-o", output]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True)
    assert done.stdout.count(b"fork") == cores - 1 + more_forks
    return done.returncode, done.stderr.decode(), output.exists() and output.read_bytes()


def write_crate(folder, seed, wrong=(), copies=6):
    rng = random.Random(seed)
    items = [*SOUND * copies, *wrong]
    rng.shuffle(items)
    lines = [item.format(n=number) for number, item in enumerate(items)]
    (folder / "lib.rs").write_text("\n".join([*lines, "fn main() { println!(); }"]))


@pytest.mark.parametrize("flags", [["--crate-type=lib"], []], ids=["library", "program"])
def test_the_same_bytes_and_warnings(tmp_path, flags):
    write_crate(tmp_path, 1)
    alone = compile_on(1, tmp_path, *flags)
    assert alone[0] == 0 and "warning" in alone[1]
    assert compile_on(3, tmp_path, *flags) == alone
    assert compile_on(2, tmp_path, *flags, env={"FORKS_DIE": "1"}) == alone


@pytest.mark.parametrize("flags", [["--crate-type=lib"], []], ids=["library", "program"])
def test_the_same_page_of_every_stage(tmp_path, flags):
    write_crate(tmp_path, 1, copies=1)
    words = ("limonite", "explore")
    alone = compile_on(1, tmp_path, *flags, words=words)
    assert alone[0] == 0 and "warning" in alone[1]
    shared = compile_on(2, tmp_path, *flags, env={"FORKS_FIRST": "1"}, words=words, more_forks=1)
    assert shared == alone


def test_the_same_fault_when_interpreted(tmp_path):
    source = """fn read(at: usize) -> u8 { unsafe { *[1].as_ptr().add(at) } }
        fn main() { let unused = (0..2).map(|at| read(at)).max(); }"""
    (tmp_path / "lib.rs").write_text(source)
    words = ("limonite", "interpret")
    alone = compile_on(1, tmp_path, words=words)
    assert alone[0] == 1 and "warning" in alone[1] and "lib::read at" in alone[1]
    assert compile_on(2, tmp_path, env={"FORKS_FIRST": "1"}, words=words) == alone


@pytest.mark.parametrize("seed", range(len(WRONG)))
def test_the_same_errors(tmp_path, seed):
    write_crate(tmp_path, seed, [WRONG[seed]] * 4)
    alone = compile_on(1, tmp_path, "--crate-type=lib")
    assert alone[0] == 1
    assert compile_on(3, tmp_path, "--crate-type=lib") == alone


def test_an_incremental_build_keeps_what_forks_have_checked(tmp_path, limonitec):
    write_crate(tmp_path, 1)
    flags = ["--crate-type=lib", "-Cincremental=kept", "-Awarnings"]
    assert compile_on(3, tmp_path, *flags)[0] == 0
    with (tmp_path / "lib.rs").open("a") as file:
        file.write("\n")
    again = limonitec("lib.rs", "--edition=2021", *flags, "-o", "out", "-Zquery-stats")
    assert again.stderr.count("reused body") > 2 * again.stderr.count("checked body")


def test_a_location_that_only_a_fork_has_evaluated_is_not_kept(tmp_path, limonitec, run):
    source = """struct Here<T>(T);
        impl<T> Here<T> { const LINE: u32 = std::panic::Location::caller().line(); }
        fn main() { print!("{}", is_here(2)) }
        fn is_here(line: u32) -> bool { match line { Here::<u8>::LINE => true, _ => false } }"""
    (tmp_path / "lib.rs").write_text(source)
    flags = ["-Cincremental=kept", "-Awarnings"]  # a lint would evaluate it too
    assert compile_on(2, tmp_path, *flags, env={"FORKS_FIRST": "1"})[0] == 0
    assert run("./out").stdout == "true"
    (tmp_path / "lib.rs").write_text(f"\n{source}")
    limonitec("lib.rs", "--edition=2021", *flags, "-o", "out")
    assert run("./out").stdout == "false"


def test_a_fork_that_is_busy_ends_with_the_compiler():
    source = """
import os, time
from limonite.base.forks import Fork
def work():
    yield b"%d" % os.getpid()
    time.sleep(300)  # as when a constant never ends
print(int(Fork(work).next_report()))
"""
    fork = int(subprocess.check_output([sys.executable, "-c", source]))
    wait_for(lambda: has_ended(fork))
