"""Optimising a program in parts."""

import re
import subprocess
import sys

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


def test_an_edit_leaves_the_other_parts_as_they_are():
    def parts(first_callees, numbers):
        constants = [f"const.{number}" for number in numbers]
        names = [f"large{index}" for index in range(len(constants))]
        callees = [first_callees, *[["outside"]] * (len(names) - 1)]
        return divide(
            "".join([
                *[f'@{name} = private unnamed_addr constant [1 x i8] c"{at % 10}", align 1\n'
                  for at, name in enumerate(constants)],
                *[function(name, [*called, constant], 20_000)
                  for name, called, constant in zip(names, callees, constants)],
                function("main", names, 1, "dso_local"),
                *[f"declare void @{name}() #0\n" for name in {"outside", *first_callees}],
                "attributes #0 = { nounwind }\n",
            ]),
            is_for_edits=True,
        )  # fmt: skip

    before, after = parts(["outside"], range(12)), parts(["new"], range(1, 13))
    assert len(before) == len(after) == 13
    (changed,) = set(after) - set(before)
    assert "declare void @new()" in changed
    assert "@outside" not in changed


# The compiler, to which any program is large.
DIVIDING = """
from limonite.codegen.llvm import division
division._SMALL_TEXT, division._WORTH_KEEPING, division._KEPT_PART = 0, 0, 1
from limonite.driver.commands.limonitec import main
main()
"""


@pytest.mark.usefixtures("library")
def test_only_the_parts_that_an_edit_changes_are_optimised_again(run, tmp_path):
    source = """
        static mut NAMES: &mut [&str] = &mut ["kept"];
        #[inline(never)]
        fn sorted(mut values: Vec<u32>) -> Vec<u32> { values.sort_unstable_by_key(|n| !n); values }
        fn main() {
            unsafe { NAMES[0] = "changed" };
            print!("{:?} {}", sorted(vec![1, 2]), unsafe { NAMES[0] });
        }
    """

    def build(text):
        (tmp_path / "main.rs").write_text(text)
        flags = ["-O", "--edition=2021", "-Cincremental=state", "-Zquery-stats"]
        said = run(sys.executable, "-c", DIVIDING, "main.rs", *flags).stderr
        reused, count = map(int, re.search(r"optimised parts: (\d+) of (\d+)", said).groups())
        return run("./main").stdout, reused, count

    output, reused, count = build(source)
    assert (output, reused) == ("[2, 1] changed", 0)
    assert count > 3
    assert build(source.replace("[1, 2]", "[3, 4]")) == ("[4, 3] changed", count - 1, count)
    (kept,) = tmp_path.glob("state/*.optimised")
    kept.write_bytes(kept.read_bytes()[:-1])
    assert build(source) == (output, 0, count)
