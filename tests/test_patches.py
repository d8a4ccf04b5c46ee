"""Patch builds: which edits leave the rest of a crate unread, and that each equals a fresh one."""

import re
import subprocess

import pytest

pytestmark = pytest.mark.usefixtures("library")

PATCHED = "reused the syntax"
STATISTICS = ("checked ", "reused ", "compiled ", "answers:")
PROGRAM = """\
use std::collections::HashMap;
use std::fmt::Write;
macro_rules! double { ($e:expr) => { $e * 2 } }
macro_rules! idle { () => { 0 } }
struct Pair { left: u8, right: u8 }
trait Named { fn name(&self) -> u8 { 1 } }
impl Named for Pair {}
fn helper() -> u8 { 3 }
fn spare() -> u8 { 4 }
const fn constant() -> usize { 5 }
fn hidden() -> impl Copy { 6u8 }
fn edited(pair: &Pair, extra: u8) -> u8 {
    let mut text = String::new();
    write!(text, "{}", HashMap::<u8, u8>::new().len()).unwrap();
    /* here */
    double!(pair.left) + helper() + extra + pair.name()
}
#[expect(unused_variables)]
fn expecting() { let never = 7; }
fn later() -> u32 { let unread = 8; line!() }
fn failing(index: usize) -> u8 { [9][index] }
fn main() {
    std::panic::set_hook(Box::new(|info| println!("{}", info.location().unwrap())));
    expecting();
    print!("{} {} ", edited(&Pair { left: 1, right: 2 }, 10), later());
    print!("{} {} ", [0; constant()].len(), size_of_val(&hidden()));
    let _ = std::panic::catch_unwind(|| failing(1));
}
"""


class Crate:
    """Each build is compared with a fresh one."""

    def __init__(self, limonitec, folder, name, text, *flags):
        self.limonitec, self.folder, self.path = limonitec, folder, folder / f"{name}.rs"
        self.flags = [self.path.name, "--edition=2021", *flags]
        self.path.write_text(text)
        self.said = self.output = None
        assert self._build("-Cincremental=state")[0] == 0, self.said

    def edit(self, old, new):
        """Gives the line of the statistics that says whether the syntax was reused, if any."""
        text = self.path.read_text()
        assert text.count(old) == 1
        self.path.write_text(text.replace(old, new))
        fresh = self._build()
        assert self._build("-Cincremental=state", "-Zquery-stats") == fresh
        return next((line for line in self.statistics if "the syntax" in line), "")

    def _build(self, *flags):
        (program := self.folder / self.path.stem).unlink(missing_ok=True)
        result = self.limonitec(*self.flags, *flags)
        assert result.returncode in (0, 1), result.stderr
        lines = result.stderr.splitlines()
        self.statistics = [line for line in lines if line.startswith(STATISTICS)]
        self.said = "\n".join([line for line in lines if not line.startswith(STATISTICS)])
        self.output = subprocess.check_output([program], text=True) if program.exists() else None
        return result.returncode, self.said, self.output


@pytest.fixture
def crate(limonitec, tmp_path):
    return lambda *arguments: Crate(limonitec, tmp_path, *arguments)


@pytest.mark.parametrize("flags", [(), ("-g",), ("-O",)])
def test_what_follows_an_edit_moves_with_it(crate, flags):
    main = crate("main", PROGRAM, *flags)
    assert main.output == "16 20 5 1 main.rs:21:34\n"
    assert PATCHED in main.edit("/* here */", "// é\n\nlet extra = extra + 1;")
    assert main.output == "17 22 5 1 main.rs:23:34\n"
    assert "main.rs:22:25" in main.said
    assert PATCHED in main.edit("{ [9]", "{  [9]")
    assert main.output == "17 22 5 1 main.rs:23:35\n"


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("/* here */", "let idle = (1);", "unused_parens"),
        ("/* here */", "#[deny(unused_variables)] let idle = 1;", "error"),
        ("/* here */", "let wrong: u8 = text;", "E0308"),
        ("/* here */", "drop(text); text.len();", "E0382"),
        ("/* here */", "fn inner() {} struct Local; const N: u8 = 1;", "inner"),
        ("/* here */", "const _: u8 = 1 / 0;", "E0080"),
        ("/* here */", "macro_rules! own { () => { 1 } } own!();", ""),
        ("/* here */", 'let _ = "}\\n#[expect(unused_variables)]";', ""),
        (" + extra", "", "`extra`"),
        ("let never = 7;", "", "unfulfilled"),
        ("let never = 7;", "let (never, nor) = (7, 7);", ""),
        ("let unread = 8;", "", ""),
    ],
)
def test_an_edit_within_a_body_is_a_patch(crate, old, new, said):
    main = crate("main", PROGRAM, "--emit=metadata", "--error-format=json")
    assert PATCHED in main.edit(old, new)
    assert said in main.said


@pytest.mark.parametrize(
    "old, new, reason",
    [
        ("/* here */", "spare();", "first to use"),
        ("/* here */", "let _ = pair.right;", "first to use"),
        ("/* here */", "idle!();", "first to use"),
        (" + helper()", "", "no longer uses"),
        ("HashMap::<u8, u8>", "String", "no longer uses"),
        (
            'write!(text, "{}",',
            "std::fmt::Write::write_char(&mut text, 'x').map(|()| ",
            "no longer uses",
        ),
        ("double!(pair.left)", "pair.left", "no longer uses"),
        ("/* here */", "impl Drop for Pair { fn drop(&mut self) {} }", "defines an impl"),
        ("/* here */", "#[macro_export] macro_rules! own { () => {} }", "defines an impl"),
        ("/* here */", "#[no_mangle] fn symbol() {}", "defines a symbol"),
        ("/* here */", "#[warn(unused_results)] text.len();", "a lint is on"),
        ("/* here */", "missing();", "an error in its syntax or its names"),
        ("/* here */", "let;", ""),
        ("/* here */", "0 } fn second(pair: &Pair, extra: u8) -> u8 {", "end of a body"),
        ("/* here */", "/*", "end of a body"),
        ("{ 5 }", "{ 50 }", "outside the bodies"),
        ("6u8", "6u64", "outside the bodies"),
        ("extra: u8", "extra: u16", "outside the bodies"),
    ],
)
def test_an_edit_that_others_can_notice_is_no_patch(crate, old, new, reason):
    main = crate("main", PROGRAM, "--emit=metadata", "--error-format=json")
    route = main.edit(old, new)
    assert route.startswith("checked the syntax again") and reason in route


def test_a_warning_that_spans_a_body_is_kept(crate):
    main = crate("main", "fn main() {}\nfn _last() {}", "--emit=metadata", "-Wmissing_docs")
    main.edit("main() {", "main() {\n")
    assert PATCHED in main.edit("_last() {", "_last() {\n")
    assert "missing_docs" in main.said


def test_a_warning_in_a_constant_of_the_signature_is_kept(crate):
    text = "fn _take(_: [u8; { let idle = 1; 2 }]) {} fn main() {}"
    main = crate("main", text, "--emit=metadata")
    main.edit("]) {}", "]) { }")
    assert "`idle`" in main.said


def test_an_impl_in_a_body_is_never_left_behind(crate):
    destructor = 'impl Drop for Item { fn drop(&mut self) { print!("gone") } }'
    main = crate("main", f"struct Item; fn _holder() {{ {destructor} }} fn main() {{ Item; }}")
    assert PATCHED not in main.edit(destructor, "")
    assert main.output == ""


def test_a_line_number_in_an_item_follows_an_edit(crate):
    main = crate("main", 'fn main() { print!("{LINE}"); }\nconst LINE: u32 = line!();')
    assert PATCHED in main.edit("{LINE}", "{LINE}!")
    assert "line number" in main.edit("; }", ";\n}")
    assert main.output == "3!"


def test_other_inputs_are_read_again(crate, tmp_path, monkeypatch):
    (tmp_path / "note").write_text("a")
    monkeypatch.setenv("WORD", "b")
    text = 'const TEXT: &str = concat!(include_str!("note"), env!("WORD"));'
    main = crate("main", text + 'fn main() { print!("{TEXT}1") }')
    (tmp_path / "note").write_text("c")
    main.edit("}1", "}2")
    monkeypatch.setenv("WORD", "d")
    main.edit("}2", "}3")
    assert main.output == "cd3"


def test_tests_are_patched(crate):
    text = "fn one() -> u8 { 1 }\n#[test] fn first() { assert_eq!(one(), 1) }"
    tests = crate("main", text, "--test", "--emit=metadata")
    assert PATCHED in tests.edit("(), 1)", '(), "1")')
    assert "E0308" in tests.said


def test_a_patched_library_serves_its_users(crate, limonitec, run, tmp_path):
    text = """\
pub fn first() -> u32 { let add = |n| n + 1; fn inner() -> u32 { 1 } add(inner()) }
#[macro_export] macro_rules! lost { () => { $crate::missing() } }
pub fn pick<T: Copy>(all: &[T]) -> T { all[7] }
"""
    library = crate("numbers", text, "--crate-type=lib")
    assert PATCHED in library.edit(
        "let add = |n| n + 1; fn inner() -> u32 { 1 }",
        """
        let add = |n| n + [20][0]; static BASE: u32 = 2; fn inner() -> u32 { BASE }
    """,
    )

    def compile_user(body):
        (tmp_path / "user.rs").write_text(f"fn main() {{ {body} }}")
        return limonitec("user.rs", "--edition=2021", "--extern=numbers=libnumbers.rlib")

    assert compile_user('print!("{}", numbers::first()); numbers::pick(&[1]);').returncode == 0
    ran = run("./user")
    assert ran.stdout == "22" and "numbers.rs:5:40" in ran.stderr
    said = compile_user("numbers::pick(&[String::new()]);").stderr
    assert re.search(r"numbers\.rs:5:\d+", said) and "pub fn pick<T: Copy>" in said


def test_a_procedural_macro_is_asked_again(crate, build, tmp_path):
    """It may read a file without saying so."""
    macros = """extern crate proc_macro; use proc_macro::TokenStream;
        #[proc_macro] pub fn read(_: TokenStream) -> TokenStream {
            std::fs::read_to_string("number").unwrap().parse().unwrap()
        }"""
    build("macros", macros, "--crate-type=proc-macro")
    (tmp_path / "number").write_text("1")
    text = 'const N: u8 = macros::read!(); fn main() { print!("{N}a") }'
    main = crate("main", text, "--extern=macros=libmacros.so")
    assert PATCHED in main.edit("}a", "}b")
    (tmp_path / "number").write_text("2")
    assert "procedural macro" in main.edit("}b", "}c")
    assert main.output == "2c"


@pytest.mark.parametrize(
    "old, new, output",
    [
        ("/* second */ macros::next!()", "macros::next!() + 10", "0 11 2"),
        ("/* first */ macros::next!()", "9", "9 0 1"),
        ("/* second */", "macros::next!() +", "0 3 3"),
    ],
)
def test_a_procedural_macro_may_remember_its_calls(crate, build, old, new, output):
    macros = """extern crate proc_macro; use proc_macro::TokenStream; use std::sync::atomic::*;
        #[proc_macro] pub fn next(_: TokenStream) -> TokenStream {
            static CALLS: AtomicU8 = AtomicU8::new(0);
            CALLS.fetch_add(1, Ordering::Relaxed).to_string().parse().unwrap()
        }
        #[proc_macro] pub fn same(given: TokenStream) -> TokenStream { given }"""
    build("macros", macros, "--crate-type=proc-macro")
    text = """const _: () = macros::same!(());
        fn first() -> u8 { /* first */ macros::next!() }
        fn second() -> u8 { /* second */ macros::next!() }
        fn third() -> u8 { macros::next!() }
        fn main() { print!("{} {} {}", first(), second(), macros::same!(third())) }"""
    main = crate("main", text, "--extern=macros=libmacros.so")
    assert PATCHED in main.edit("third()))", "third() + 0))")
    main = crate("main", text, "--extern=macros=libmacros.so")
    assert "procedural macro" in main.edit(old, new)
    assert main.output == output


def test_a_file_that_is_two_modules_is_not_patched(crate, tmp_path):
    (tmp_path / "part.rs").write_text("pub fn number() -> u8 { 1 }")
    text = """macro_rules! same { ($item:item) => { $item } }
        mod part; same! { #[path = "part.rs"] mod copy; }
        fn main() { print!("{} {}", part::number(), copy::number()) }"""
    main = crate("main", text)
    (tmp_path / "part.rs").write_text("pub fn number() -> u8 { 2 }")
    main.edit("{} {}", "{} {}")
    assert main.output == "2 2"


def test_the_impls_of_a_crate_count_only_while_it_is_named(crate, build):
    impl = "impl PartialEq<Other> for u8 { fn eq(&self, _: &Other) -> bool { true } }"
    build("other", f"pub struct Other; {impl}", "--crate-type=lib")
    text = "fn edited() { /* here */ } fn main() { edited(); let _ = 1u8 == Default::default(); }"
    main = crate("main", text, "--extern=other=libother.rlib", "--emit=metadata")
    assert "first to use" in main.edit("/* here */", "let _ = other::Other;")
    assert "E0283" in main.said
    assert PATCHED in main.edit("let _ = other::Other;", "")
    assert main.said == ""
