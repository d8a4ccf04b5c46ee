"""The commands, from a source file to what they make of it."""

import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("library")

LIBRARIES = {"inventory.rs", "signals.rs"}  # other tests analyse or import these
EXAMPLES = [
    path
    for path in sorted((Path(__file__).parent.parent / "examples").glob("*.rs"))
    if path.name not in LIBRARIES
]
HELLO = 'fn main() { println!("hello"); }'


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_examples_run(limonite, example):
    result = limonite("run", example)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout


def test_run_passes_on_arguments_input_and_status(limonite, tmp_path):
    (tmp_path / "echo.rs").write_text("""
        fn main() {
            let words: Vec<String> = std::env::args().skip(1).collect();
            print!("{words:?} {}", std::io::read_to_string(std::io::stdin()).unwrap());
            std::process::exit(7);
        }
    """)
    result = limonite("run", "echo.rs", "--", "-O", "a b", "--", stdin="typed")
    assert (result.returncode, result.stdout) == (7, '["-O", "a b", "--"] typed')
    assert [path.name for path in tmp_path.iterdir()] == ["echo.rs"]


def test_a_program_from_stdin(limonitec, tmp_path):
    assert limonitec("-", stdin=HELLO).returncode == 0
    assert subprocess.check_output([tmp_path / "rust_out"]) == b"hello\n"


def test_every_kind_of_output(limonitec, tmp_path):
    kinds = "--emit=metadata,mir,llvm-ir,asm,obj,link"
    result = limonitec("-", "--crate-name=hi", "--out-dir=out", kinds, stdin=HELLO)
    assert result.returncode == 0, result.stderr
    written = {path.name for path in (tmp_path / "out").iterdir()}
    assert written == {"libhi.rmeta", "hi.mir", "hi.ll", "hi.s", "hi.o", "hi"}


def test_check_reports_errors_and_writes_nothing(limonite, tmp_path):
    assert limonite("check", "-", stdin=HELLO).returncode == 0
    result = limonite("check", "-", "--error-format=short", stdin="fn main() { absent }")
    assert result.returncode == 1
    assert result.stderr.startswith("<anon>:1:13: error[E0425]")
    assert result.stderr.endswith("error: aborting due to 1 previous error\n")
    assert not list(tmp_path.iterdir())


def test_default_editions(limonite, limonitec):
    source = "fn main() { let async = 1; }"
    assert limonitec("-", "--emit=metadata", stdin=source).returncode == 0
    assert limonite("check", "-", stdin=source).returncode == 1


def test_features_need_rustc_bootstrap(limonite):
    source = "#![feature(never_type)] fn main() {}"
    assert "E0554" in limonite("check", "-", stdin=source).stderr
    assert limonite("check", "-", stdin=source, env={"RUSTC_BOOTSTRAP": "1"}).returncode == 0
