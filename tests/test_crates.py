"""Programs of several crates: libraries, procedural macros, tests, and what cargo relies on."""

import json
import re
import subprocess

import pytest

from limonite.base.options import Options
from limonite.crates.archive import pack_crate, read_crate
from limonite.query import Db

pytestmark = pytest.mark.usefixtures("library")

BASE = """
use std::sync::atomic::{AtomicU32, Ordering};
pub static CALLS: AtomicU32 = AtomicU32::new(0);
pub trait Weigh { fn weight(&self) -> u32; }
impl Weigh for u8 { fn weight(&self) -> u32 { *self as u32 } }
pub fn total<T: Weigh>(items: &[T]) -> u32 {
    CALLS.fetch_add(1, Ordering::Relaxed);
    items.iter().map(T::weight).sum()
}
#[macro_export]
macro_rules! weigh { ($($item:expr),*) => { $crate::total(&[$($item),*]) } }
"""
MIDDLE = """
pub use base::{weigh, CALLS};
pub struct Cart;
impl base::Weigh for Cart { fn weight(&self) -> u32 { base::weigh!(1_u8, 2) } }
"""
PROGRAM = """
fn main() {
    let weight = middle::weigh!(middle::Cart, middle::Cart);
    println!("{weight} {:?}", middle::CALLS);
}
"""

MACROS = """
use proc_macro::{Ident, Span, TokenStream, TokenTree};

#[proc_macro]
pub fn hidden_depth(body: TokenStream) -> TokenStream {
    let own = TokenTree::from(Ident::new("depth", Span::mixed_site()));
    let mut out: TokenStream = "let".parse().unwrap();
    out.extend([own]);
    out.extend("= -1.5e0;".parse::<TokenStream>().unwrap());
    out.extend(body);
    out
}

#[proc_macro_attribute]
pub fn renamed(name: TokenStream, item: TokenStream) -> TokenStream {
    item.to_string().replacen("original", &name.to_string(), 1).parse().unwrap()
}

#[proc_macro_derive(Source, attributes(note))]
pub fn source(item: TokenStream) -> TokenStream {
    let text: String = item.to_string().split_whitespace().collect();
    format!("const SOURCE: &'static str = {text:?};").parse().unwrap()
}

#[proc_macro]
pub fn panics(_: TokenStream) -> TokenStream { panic!("no ore here") }

#[proc_macro]
pub fn exits(_: TokenStream) -> TokenStream { std::process::exit(3) }
"""
MACRO_USER = """
#![allow(legacy_derive_helpers)]
#[note]
#[derive(macros::Source)]
struct Seam<'a> {
    #[cfg(any())] gone: Result<u8, Vec<u8>>,
    #[cfg_attr(all(), note = r#"x"#)] kept: &'a u8,
}

#[macros::renamed(chosen)]
fn original() -> u8 { 1 << 2 }

fn main() {
    let depth = chosen();
    macros::hidden_depth!(println!("{depth} {SOURCE}"));
}
"""

TESTS = """
fn main() {}
#[test] fn passes() { println!("captured") }
mod inner {
    #[test] #[should_panic(expected = "cave")] fn collapses() { panic!("cave-in") }
    #[test] #[ignore = "too deep"] fn skipped() { unreachable!() }
    #[test] fn fails() -> Result<(), u8> { println!("shown"); Err(7) }
}
"""


def output_of(program):
    return subprocess.run([program], capture_output=True, text=True, check=True).stdout


def test_generics_statics_and_macros_cross_crates(build, tmp_path):
    build("base", BASE, "--crate-type=lib")
    build("middle", MIDDLE, "--crate-type=lib", "--extern=base=libbase.rlib")
    (tmp_path / "base.rs").unlink()
    build("program", PROGRAM, "--extern=middle", "-L.")
    assert output_of(tmp_path / "program") == "6 3\n"


def test_a_crate_file_that_cannot_be_trusted_is_refused(build, tmp_path):
    def refusal():
        flags = ("--extern=middle=libmiddle.rlib", "--emit=metadata")
        return build("program", PROGRAM, *flags, succeeds=False)

    build("base", BASE, "--crate-type=lib")
    build("middle", MIDDLE, "--crate-type=lib", "--extern=base=libbase.rlib")
    build("base", BASE + "pub struct Changed;", "--crate-type=lib")
    assert "another build of the crate `base`" in refusal()
    middle = tmp_path / "libmiddle.rlib"
    middle.write_bytes(middle.read_bytes()[:-1])
    assert "damaged" in refusal()
    middle.write_bytes(b"!<arch>\n")
    assert "not made by limonite" in refusal()


@pytest.mark.parametrize(
    "pickled",
    [
        b"cos\nmkdir\n(Vran\ntR.",
        # What one of our modules has imported, one of our functions, and a class that is not data.
        b"climonite.crates.archive\nPath\n(Vran\ntR.",
        b"climonite.base.source\nread_source\n(Vbase.rs\ntR.",
        b"climonite.expand.procedural.process\nMacroProcess\n.",
        # An assignment to an attribute of a class that is allowed.
        b"climonite.base.span\nSpan\n(N(Vsnippet\nNdtb.",
    ],
)
def test_loading_a_crate_file_runs_nothing(build, tmp_path, pickled):
    build("base", "", "--crate-type=lib")
    path = tmp_path / "libbase.rlib"
    compiled = read_crate(Db(Options(crate_name="reader")), path)
    rows = dict.fromkeys(compiled.table.rows(), pickled)
    path.write_bytes(pack_crate(compiled.header.crate, {}, [], rows))
    flags = ("--extern=base=libbase.rlib", "--emit=metadata")
    said = build("program", "use base::*; fn main() {}", *flags, succeeds=False)
    assert "stored data may not" in said
    assert not (tmp_path / "ran").exists()


def test_procedural_macros(build, tmp_path):
    build("macros", MACROS, "--crate-type=proc-macro", "--extern=proc_macro")
    build("program", MACRO_USER, "--extern=macros=libmacros.so")
    expected = """4 #[note]structSeam<'a>{#[note=r#"x"#]kept:&'au8,}\n"""
    assert output_of(tmp_path / "program") == expected

    faulty = "macros::exits!(); macros::panics!(); fn main() {}"
    errors = build("program", faulty, "--extern=macros=libmacros.so", succeeds=False)
    assert "exit status 3" in errors
    assert "no ore here" in errors


def test_limonite_test_runs_the_tests(limonite, tmp_path):
    (tmp_path / "mine.rs").write_text(TESTS)
    result = limonite("test", "mine.rs")
    assert result.returncode == 101, result.stderr
    assert "2 passed; 1 failed; 1 ignored" in result.stdout
    assert "inner::skipped ... ignored, too deep" in result.stdout
    assert "shown" in result.stdout
    assert "captured" not in result.stdout

    result = limonite("test", "mine.rs", "--", "--skip", "fails", "inner")
    assert result.returncode == 0
    assert "1 passed; 0 failed; 1 ignored; 0 measured; 2 filtered out" in result.stdout


def test_dep_info_and_artifact_notices(build, tmp_path):
    (tmp_path / "part.rs").write_text('pub const TEXT: &str = include_str!("a text");')
    (tmp_path / "a text").write_text("ore")
    source = 'pub mod part; pub const SET: Option<&str> = option_env!("NOT_SET");'
    json_flags = ("--error-format=json", "--json=artifacts")
    notices = build("mine", source, "--crate-type=lib", "--emit=dep-info,metadata", *json_flags)
    artifacts = [json.loads(line)["artifact"] for line in notices.splitlines()]
    assert artifacts == ["mine.d", "libmine.rmeta"]
    lines = (tmp_path / "mine.d").read_text().splitlines()
    assert "libmine.rmeta: mine.rs part.rs a\\ text" in lines
    assert "# env-dep:NOT_SET" in lines


def test_undeclared_cfg_conditions_draw_a_warning(limonitec):
    source = """
        #[cfg(any(feature = "deep", feature = "depe", unix, linux))] pub fn dig() {}
        #[allow(unexpected_cfgs)] pub fn rest() -> bool { cfg!(sunday) }
    """
    flags = ("-", "--crate-type=lib", "--emit=metadata", "--error-format=short")
    said = limonitec(*flags, '--check-cfg=cfg(feature, values("deep"))', stdin=source).stderr
    assert re.findall("unexpected `cfg` condition (.*?`.*?`)", said) == [
        "value: `depe`",
        "name: `linux`",
    ]
    assert "takes `cfg(" in limonitec(*flags, "--check-cfg=values()", stdin=source).stderr


def test_cargos_question_about_the_target(limonitec):
    types = [f"--crate-type={each}" for each in ("bin", "rlib", "dylib", "proc-macro")]
    result = limonitec("-", "--crate-name=___", "--print=file-names", *types, "--print=crate-name")
    assert result.stdout.split() == ["___", "lib___.rlib", "lib___.so", "lib___.so", "___"]
    assert not result.stderr


def test_a_large_crate_file_is_read_in_part_and_checked_where_it_is_read(build, tmp_path):
    build("base", f'pub const TEXT: &str = "{"ore " * 200_000}";', "--crate-type=lib")
    path, flags = tmp_path / "libbase.rlib", ["--extern=base=libbase.rlib"]
    program = 'fn main() { print!("{}", base::TEXT.matches("ore").count()) }'
    build("program", program, *flags)
    assert output_of(tmp_path / "program") == "200000"
    path.write_bytes(path.read_bytes().replace(b"ore ore", b"ore are"))
    assert "damaged" in build("program", program, *flags, succeeds=False)


def test_a_crate_that_was_only_checked_serves_checks(build):
    source = """pub const fn twice(value: usize) -> usize { value * 2 }
        pub async fn wait(held: [u8; 7]) -> u8 { async {}.await; held[0] }
        pub fn evens() -> impl Iterator<Item = u8> { (0..9).map(|each| each * 2) }"""
    program = """const fn size<T>(_: fn([u8; 7]) -> T) -> usize { size_of::<T>() }
        const _: () = assert!(low::twice(2) == 4 && size(low::wait) > 7);
        fn main() { low::evens().count(); }"""
    build("low", source, "--crate-type=lib", "--emit=metadata")
    build("main", program, "--extern=low", "-L.", "--emit=metadata")
    assert "`low` was only checked" in build("main", program, "--extern=low", "-L.", succeeds=False)
    build("low", source, "--crate-type=lib")
    build("main", program, "--extern=low", "-L.")


def test_a_dependency_s_body_serves_again_once_it_has_been_compiled(build, run):
    library = """pub const fn double(n: usize) -> usize { n * 2 }
        pub fn adder(n: usize) -> impl Fn(usize) -> usize { move |m| n + m }
        pub fn late<T>() -> usize { const { double(size_of::<T>()) } }"""
    build("sums", library, "--crate-type=lib", "-g")
    program = """fn later() -> usize { sums::late::<u32>() }
        fn main() { print!("{} {}", sums::double(sums::adder(1)(2)), later()) }"""
    build("main", program, "--extern=sums=libsums.rlib", "-g")
    assert run("./main").stdout == "6 8"
