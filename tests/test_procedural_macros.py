"""Tokens on their way through procedural macros. Each `.stdout` is that of rustc's build."""

import subprocess
from pathlib import Path

import pytest
from conftest import run_command

FOLDER = Path(__file__).with_name("procedural")


@pytest.fixture(scope="module")
def extern(library, tmp_path_factory):
    """The flag that brings in the macros."""
    crate = tmp_path_factory.mktemp("macros") / "libmacros.so"
    built = run_command("limonitec", [FOLDER / "macros.rs", "--crate-type=proc-macro", "-o", crate])
    assert built.returncode == 0, built.stderr
    return f"--extern=macros={crate}"


@pytest.mark.parametrize("name", [path.stem for path in sorted(FOLDER.glob("*.stdout"))])
def test_a_program_prints_what_rustcs_build_does(extern, limonitec, tmp_path, name):
    program = tmp_path / name
    built = limonitec(f"{name}.rs", "--edition=2024", extern, "-o", program, cwd=FOLDER)
    assert built.returncode == 0, built.stderr
    expected = (FOLDER / f"{name}.stdout").read_text(encoding="utf-8")
    assert subprocess.check_output([program], encoding="utf-8") == expected


def test_an_attribute_that_is_also_a_later_derives_helper_is_ambiguous(extern, build):
    source = "use macros::*; #[keep] #[derive(Definer)] struct Unit; fn main() {}"
    assert "E0659" in build("main", source, extern, succeeds=False)


def test_a_mixed_site_local_is_hidden_from_the_caller(extern, build):
    source = "fn main() { macros::mixed!(let hidden = 1;); hidden; }"
    assert "E0425" in build("main", source, extern, succeeds=False)


def test_a_module_hides_a_tool(extern, build):
    source = """
        mod rustfmt { pub use macros::shown as skip; }
        #[rustfmt::skip(MADE)] struct Unit;
        fn main() { let _ = MADE; }"""
    build("main", source, extern)


def test_a_derive_is_checked_against_the_type_that_an_attribute_leaves(extern, build):
    source = """
        #[derive(Clone)] #[macros::replaced_by(struct Text(String);)] #[repr(packed)]
        struct Text(String);
        fn main() {}"""
    assert "E0507" in build("main", source, extern, "--emit=metadata", succeeds=False)
