"""What the commands do before they compile anything."""

import json

import pytest

from limonite.base.options import Options
from limonite.driver.process import on_big_stack, run_command
from limonite.query import query
from limonite.query.db import Db


@pytest.fixture(autouse=True)
def input_file(tmp_path):
    (tmp_path / "my-tool.rs").write_text("fn main() {}")


def test_versions(limonite, limonitec):
    assert limonite("--version").stdout.startswith("limonite ")
    assert limonitec("-V").stdout.startswith("rustc 1.95.0 (limonite ")
    assert "\nhost: x86_64-unknown-linux-gnu\nrelease: 1.95.0\n" in limonitec("-vV").stdout


def test_cfg_follows_the_flags(limonitec):
    def cfg(*flags, **how):
        return set(limonitec("--print=cfg", *flags, **how).stdout.splitlines())

    usual = cfg()
    assert {"debug_assertions", "unix", 'panic="unwind"', 'target_feature="sse2"'} <= usual
    assert usual - cfg("-O") == {"debug_assertions"}
    assert cfg("-O", "-Copt-level=0") == usual
    assert cfg("-C", "panic=abort", "--cfg", 'a="b c"') - usual == {'panic="abort"', 'a="b c"'}
    assert cfg("-Ctarget-feature=+sse4.1,-ssse3") - usual == {'target_feature="sse3"'}
    assert "target_thread_local" in cfg(env={"RUSTC_BOOTSTRAP": "1"}) - usual


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ([], "my-tool"),
        (["--crate-name", "other"], "other"),
        (["--crate-type=lib", "-Cextra-filename=-1"], "libmy_tool-1.rlib"),
        (["--emit=metadata,asm", "--emit=obj=x"], "libmy_tool.rmeta my-tool.s x"),
        (["--emit=mir,llvm-ir", "-o", "out.txt"], "out.mir out.ll"),
    ],
)
def test_output_names(limonitec, flags, names):
    assert limonitec("my-tool.rs", "--print=file-names", *flags).stdout.split() == names.split()


def test_crate_attributes_name_the_output(limonitec):
    source = '//! Docs.\n#![crate_name = "ore"]\n#![crate_type = "lib"]'
    assert limonitec("-", "--print=file-names", stdin=source).stdout == "libore.rlib\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--edition=2020"], "invalid choice"),
        (["--frobnicate"], "unrecognized arguments"),
        (["-Cfrobnicate"], "unknown codegen option"),
        (["-Copt-level=9"], "takes one of"),
        (["--cfg", "a=b"], "quotes included"),
        (["--crate-name", "a.b"], "cannot name a crate"),
        (["--crate-type=wasm"], "unknown crate type"),
        (["--emit=wasm"], "`--emit` takes"),
        (["--target=wasm32-unknown-unknown"], "only target"),
        (["-o", "my-tool.rs"], "would overwrite the input"),
        (["-o", "absent/tool"], "there is no directory"),
        (["-Clinker=no-such-linker"], "install a C compiler"),
    ],
)
def test_bad_flags(limonitec, flags, message):
    result = limonitec("my-tool.rs", *flags)
    assert result.returncode == 1
    assert result.stderr.startswith("error: ")
    assert message in result.stderr


def test_unreadable_input(limonite, tmp_path):
    (tmp_path / "latin.rs").write_bytes(b"\n// caf\xe9")
    assert "line 2 is not valid UTF-8" in limonite("check", "latin.rs").stderr
    result = limonite("run", "absent.rs", "--error-format=json")
    assert result.returncode == 1
    assert "cannot read `absent.rs`" in json.loads(result.stderr)["message"]


@query
def faulty_query(db, depth):
    return faulty_query(db, depth - 1) if depth else {}["key"]


def test_an_internal_error_shows_queries_and_no_traceback(capsys, monkeypatch):
    def command(words, sink):
        return on_big_stack(lambda: faulty_query(Db(Options()), 5000))

    monkeypatch.delenv("LIMONITE_BACKTRACE", raising=False)
    assert run_command(command, []) == 101
    stderr = capsys.readouterr().err
    assert stderr.startswith("error: internal compiler error: KeyError")
    assert "while computing faulty_query(0)" in stderr
    assert "Traceback" not in stderr
    monkeypatch.setenv("LIMONITE_BACKTRACE", "1")
    assert run_command(command, []) == 101
    assert "Traceback" in capsys.readouterr().err
