"""Optimising a program in parts."""

import re
import subprocess

import pytest

from limonite.codegen.llvm.division import divide


def function(name, callees, lines, linkage="internal", group=0):
    body = "".join(f"  call void @{each}()\n" for each in callees) + "  ; work\n" * lines
    return f"define {linkage} void @{name}() unnamed_addr #{group} {{\n{body}  ret void\n}}\n\n"


def module(size):
    return "".join([
        'module asm "nop"\n',
        '@text = private unnamed_addr constant [5 x i8] c"@left", align 1\n',
        "@count = internal thread_local(initialexec) global i8 0, align 1\n",
        function("small", ["text", "count"], 10),
        function("forced", [], 700, group=1),
        function("left", ["small", "forced"], size),
        function("right", ["small", "forced"], size),
        function("main", ["left", "right"], 1, "dso_local"),
        "attributes #0 = { nounwind }\nattributes #1 = { alwaysinline }\n",
    ])  # fmt: skip


def test_a_small_module_stays_whole():
    assert divide(module(2500)) == [module(2500)]


def test_what_is_small_is_copied_and_the_rest_is_shared():
    first, second = divide(module(8000))
    defined = [set(re.findall(r"^define .*@(\w+)", part, re.MULTILINE)) for part in (first, second)]
    assert defined == [{"small", "forced", "right"}, {"small", "forced", "left", "main"}]
    assert "define hidden void @right" in first
    assert "declare hidden void @right" in second
    assert "define internal void @left" in second
    assert "@count = hidden thread_local(initialexec) global i8 0" in first
    assert "@count = external hidden thread_local(initialexec) global" in second
    assert [part.count("@text = private") for part in (first, second)] == [1, 1]
    assert [part.count("module asm") for part in (first, second)] == [1, 0]


@pytest.mark.usefixtures("library")
def test_the_parts_of_a_program_share_its_statics(limonitec, tmp_path):
    source = """
        use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
        static TOTAL: AtomicU32 = AtomicU32::new(0);
        thread_local!(static CALLS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
        #[inline(never)]
        fn add<const N: u32>(mut values: Vec<u32>) {
            values.sort_unstable_by_key(|value| value ^ N);
            TOTAL.fetch_add(values[0], Relaxed);
            CALLS.set(CALLS.get() + 1);
        }
        fn main() {
            for add in [add::<1>, add::<2>] { add(vec![1, 2, 3]); }
            print!("{} {}", TOTAL.load(Relaxed), CALLS.get());
        }
    """
    result = limonitec("-", "-O", "--edition=2021", "--crate-name=parted", stdin=source)
    assert result.returncode == 0, result.stderr
    assert subprocess.check_output([tmp_path / "parted"]) == b"3 2"
    symbols = subprocess.check_output(["readelf", "-sW", tmp_path / "parted"], text=True)
    assert len(re.findall(r" FILE .* parted$", symbols, re.MULTILINE)) == 2
