"""The work of checking a program grows no faster than the program. Calls are counted, not timed."""

import itertools
import threading

import pytest

from limonite.driver.commands.limonitec import limonitec
from limonite.driver.process import run_command

# The text between backticks is repeated, with `@` as its number.
SHAPES = {
    "ranges": "pub fn f(x: u32) -> u32 { match x { `@0..=@6 => @,` _ => 0 } }",
    "ranges and values": "pub fn f(x: u32) -> u32 { match x { `@0..=@6 => @, @8 => 1,` _ => 0 } }",
    "comparisons": "#[derive(PartialEq, PartialOrd)] pub enum E { `V@(u8),` }",
    "tests of one variant": "pub enum E { `V@,` } `pub fn f@(e: E) { if let E::V@ = e {} }`",
    "conversions": "pub struct V; `pub struct S@; impl From<S@> for V {"
    " fn from(_: S@) -> V { V } } pub fn f@() -> V { V::from(S@) }`",
    "impls by constant": "pub trait T { const N: u8 = 0; } pub struct C<const N: usize>;"
    " `impl T for C<@> {} pub const K@: u8 = <C<@> as T>::N;`",
    "blanket impls": "pub trait T<A> {} `pub struct S@; impl<X> T<S@> for X {}`",
    "inherent impls": "pub struct C<const N: usize>; `impl C<@> { pub fn f@() {} }`",
}


@pytest.fixture
def calls(library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda process: {0})  # a fork's calls go uncounted

    def calls(template, count, job="--emit=metadata"):
        parts = template.split("`")
        parts[1::2] = [
            "".join(part.replace("@", str(number)) + "\n" for number in range(count))
            for part in parts[1::2]
        ]
        (tmp_path / "grown.rs").write_text("".join(parts))
        counter = itertools.count()
        threading.setprofile(lambda *event: next(counter))
        try:
            words = ["grown.rs", "--crate-type=lib", job, "-Awarnings"]
            assert run_command(limonitec, words) == 0
        finally:
            threading.setprofile(None)
        return next(counter)

    return calls


def cost_of_each(calls, template, low, high, *job):
    return (calls(template, high, *job) - calls(template, low, *job)) / (high - low)


@pytest.mark.parametrize("template", SHAPES.values(), ids=SHAPES)
def test_work_is_linear(calls, template):
    calls(template, 20)  # fills what the process keeps between compilations
    early, late = cost_of_each(calls, template, 20, 40), cost_of_each(calls, template, 140, 160)
    assert 0 < late < 1.2 * early


def test_renaming_the_variables_of_macros_is_linear(calls):
    macro = "macro_rules! m { ($e:expr) => { let x = $e; let _y = x; } }"
    template, job = macro + "pub fn f(x: u8) { `m!(x);` }", "-Zunpretty=expanded"
    calls(template, 20, job)
    early, late = [cost_of_each(calls, template, low, low + 20, job) for low in (20, 300)]
    assert 0 < late < 1.2 * early


def test_a_table_of_literals_is_not_run(calls):
    table = 'pub static T: &[(u32, &str)] = &[`(@, "x"),` %s];'
    laid_out, computed = table % '(0, "")', table % '(0 + 0, "")'
    calls(computed, 40)
    assert cost_of_each(calls, laid_out, 40, 80) < 0.7 * cost_of_each(calls, computed, 40, 80)
