"""`limonitedoc`: which examples are tests, what they are called, and how each is judged."""

import re

import pytest
from conftest import run_command
from projects import write

from limonite.driver.doctests.blocks import rust_blocks

SOURCE = """
    //! ```
    //! # let hidden = "3".parse::<u8>()?;
    //! assert_eq!((sums::twice(hidden), line!(), file!()), (6, 3, "lib.rs"));
    //! # Ok::<(), std::num::ParseIntError>(())
    //! ```
    #![doc(test(attr(deny(unused_mut))))]
    #[cfg(doctest)]
    #[doc = include_str!("README.md")]
    pub struct Readme;

    /// ```should_panic
    /// sums::twice(200);
    /// ```
    /// ```should_panic
    /// sums::twice(2);
    /// ```
    /// ```compile_fail
    /// sums::twice("3");
    /// ```
    /// ```no_run
    /// loop {}
    /// ```
    /// ```ignore
    /// not Rust
    /// ```
    /// ```
    /// let mut idle = 1;
    /// ```
    pub fn twice(n: u8) -> u8 { n * 2 }
    pub struct Pair<A, B>(A, B);
    impl<A, B> Pair<A, B> {
        /**
         * ```edition2015
         * #[macro_use] extern crate sums;
         * fn main() { let async = one!(); assert_eq!(module_path!(), "rust_out"); }
         * ```
         */
        pub fn new() {}
    }
    #[macro_export] macro_rules! one { () => { 1 } }
"""
README = """
    Text.

        assert!(include_str!("README.md").starts_with("Text"));
"""


@pytest.fixture
def limonitedoc(tmp_path):
    return lambda *words: run_command("limonitedoc", words, cwd=tmp_path)


def test_each_kind_of_example(tmp_path, library, limonitec, limonitedoc):
    write(tmp_path, {"lib.rs": SOURCE, "README.md": README})
    common = ["lib.rs", "--edition=2021", "--crate-name=sums", "--crate-type=lib"]
    assert limonitec(*common).returncode == 0
    words = ["--test", *common, "--extern=sums=libsums.rlib"]
    result = limonitedoc(*words)
    assert sorted(re.findall(r"(?m)^test (.* \.\.\. \w+)", result.stdout)) == [
        "README.md - Readme (line 3) ... ok",
        "lib.rs - (line 1) ... ok",
        "lib.rs - Pair<A,B>::new (line 32) ... ok",
        "lib.rs - twice (line 11) ... ok",
        "lib.rs - twice (line 14) ... FAILED",
        "lib.rs - twice (line 17) - compile fail ... ok",
        "lib.rs - twice (line 20) - compile ... ok",
        "lib.rs - twice (line 23) ... ignored",
        "lib.rs - twice (line 26) ... FAILED",
    ], result.stdout + result.stderr
    assert result.returncode == 101 and "--> lib.rs:27:5" in result.stdout
    listed = limonitedoc(*words, "--test-args", "--list --ignored")
    assert listed.stdout == "lib.rs - twice (line 23): test\n\n1 test, 0 benchmarks\n"


def test_an_interpreted_example_cannot_pass_by_undefined_behaviour(tmp_path, library, limonitedoc):
    text = """
        ```should_panic
        unsafe { std::hint::unreachable_unchecked() }
        ```
        ```
        assert!(cfg!(miri));
        ```
    """
    result = limonitedoc("--test", "--interpret", write(tmp_path, {"a.md": text}) / "a.md")
    assert "(line 1) ... FAILED" in result.stdout and "(line 4) ... ok" in result.stdout


def test_pages_are_refused(limonitedoc):
    result = limonitedoc("lib.rs", "-o", "doc")
    assert result.returncode == 1 and "writes no pages" in result.stderr


@pytest.mark.parametrize(
    ("fence", "switches"),
    [
        ("", ""),
        ("rust,no_run", "no_run"),
        ("ignore (it is slow)", "ignore"),
        ("ignore-windows,ignore", ""),
        ("ignore-linux", "ignore"),
        ("compile_fail,E0308", "compile_fail"),
        ("text,rust", ""),
        ("text", None),
        ("text,ignore", None),
        ("custom,{class=language-c}", None),
    ],
)
def test_what_a_fence_says(fence, switches):
    found = [" ".join(each.switches) for each in rust_blocks(f"> ```{fence}\n> x\n> ```")]
    assert found == ([] if switches is None else [switches])


def test_hidden_lines_and_footnotes():
    (block,) = rust_blocks("[^1]: a note\n\n    that goes on\n\n~~~\n# a\n#\n## b\n#[c]\n~~~")
    assert (block.line, block.code) == (4, "a\n\n# b\n#[c]")
