"""The errors and lints that take more than one file or crate to provoke, each beside its remedy."""

import json

import pytest

pytestmark = pytest.mark.usefixtures("library")

LIBRARY = ("--crate-type=lib", "-L.")


@pytest.fixture
def errors(tmp_path, limonitec):
    """Compiles source text as the library NAME, and gives the code of each error."""

    def errors(name, source, *flags):
        (tmp_path / f"{name}.rs").write_text(source)
        kind = [] if any(flag.startswith("--crate-type") for flag in flags) else LIBRARY
        result = limonitec(f"{name}.rs", "--edition=2021", "--error-format=json", *kind, *flags)
        records = [json.loads(line) for line in result.stderr.splitlines()]
        codes = [
            each["code"]["code"] for each in records if each["code"] and each["level"] == "error"
        ]
        assert result.returncode == (1 if codes else 0), result.stderr
        return codes

    return errors


def test_a_dependency_that_was_built_again(errors):
    assert errors("base", "pub fn old() {}") == []
    assert errors("middle", "pub extern crate base;") == []
    assert errors("base", "pub fn new() {}") == []
    assert errors("top", "extern crate middle;") == ["E0460"]
    assert errors("middle", "pub extern crate base;") == []
    assert errors("top", "extern crate middle;") == []


def test_two_candidates_for_one_crate(errors):
    for build in ("a", "b"):
        assert errors("base", "", f"-Cmetadata={build}", f"-Cextra-filename=-{build}") == []
    assert errors("top", "extern crate base;") == ["E0464"]
    assert errors("top", "extern crate base;", "--extern=base=libbase-a.rlib") == []


def test_a_crate_that_cannot_be_told_from_its_user(errors):
    assert errors("base", "") == []
    assert errors("base", "extern crate base;", "-oother.rlib") == ["E0519"]
    assert errors("base", "extern crate base;", "-oother.rlib", "-Cmetadata=other") == []


def test_a_damaged_crate(errors, tmp_path):
    (tmp_path / "libbase.rlib").write_text("no archive")
    assert errors("top", "extern crate base;") == ["E0786"]


def test_a_module_in_two_files(errors, tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "mod.rs").touch()
    assert errors("top", "mod inner;") == []
    (tmp_path / "inner.rs").touch()
    assert errors("top", "mod inner;") == ["E0761"]


def test_a_condition_that_was_not_declared(errors):
    flags = ("--check-cfg=cfg(fast)", "-Dunexpected_cfgs")
    assert errors("top", "#[cfg(fats)] fn f() {}", *flags) == ["unexpected_cfgs"]
    assert errors("top", "#[cfg(fast)] fn f() {}", *flags) == []


def test_an_included_file_with_more_than_an_expression(errors, tmp_path):
    source = 'pub const DEPTH: u8 = include!("depth.txt");'
    (tmp_path / "depth.txt").write_text("1 2")
    assert errors("top", source) == ["incomplete_include"]
    (tmp_path / "depth.txt").write_text("1")
    assert errors("top", source) == []


def test_a_condition_that_the_target_decides(errors):
    assert errors("top", "", "--cfg=windows") == ["explicit_builtin_cfgs_in_flags"]
    assert errors("top", "", "--cfg=doors") == []


def test_a_dependency_that_is_never_named(errors):
    assert errors("base", "") == []
    flags = ("--extern=base", "-Dunused_crate_dependencies")
    assert errors("top", "", *flags) == ["unused_crate_dependencies"]
    assert errors("top", "use base as _;", *flags) == []


def test_a_module_that_is_named_like_a_crate_root(errors, tmp_path):
    (tmp_path / "lib.rs").touch()
    assert errors("top", "mod lib;", "-Dwarnings") == ["special_module_name"]
    assert errors("top", '#[path = "lib.rs"] mod lib;', "-Dwarnings") == []


def test_a_helper_attribute_that_is_named_like_a_builtin_one(errors):
    derive = """
        use proc_macro::TokenStream;
        #[proc_macro_derive(Nothing, attributes(%s))]
        pub fn nothing(_: TokenStream) -> TokenStream { TokenStream::new() }"""
    flags = ("--crate-type=proc-macro", "--extern=proc_macro", "--emit=metadata", "-Dwarnings")
    assert errors("top", derive % "ignore", *flags) == ["ambiguous_derive_helpers"]
    assert errors("top", derive % "skip", *flags) == []


def test_a_linker_that_warns(errors):
    flags = ("--crate-type=bin", "-Dlinker_messages")
    assert errors("top", "fn main() {}", *flags, "-Clink-arg=-zunheard") == ["linker_messages"]
    assert errors("top", "fn main() {}", *flags) == []


def test_unstable_syntax_that_is_configured_away(tmp_path, limonitec):
    """This lint is a warning at every level."""
    (tmp_path / "top.rs").write_text("#[cfg(false)] auto trait Plain {}")
    result = limonitec("top.rs", *LIBRARY, "--emit=metadata", "--error-format=json")
    first = json.loads(result.stderr.splitlines()[0])
    assert (result.returncode, first["code"]["code"]) == (0, "unstable_syntax_pre_expansion")
