"""What makes a project's build out of date, and what must not."""

import os
import subprocess

import pytest
from projects import library as package
from projects import manifest, write

from limonite.project.build.inputs import is_same, observe
from limonite.project.build.watching import Patterns

pytestmark = pytest.mark.usefixtures("registry")

NAMES = ["a.c", ".env", "logs/a.log", "logs/kept.log", "data/deep/b.c", "target/x", "inner/a.c"]


@pytest.mark.parametrize(
    ("in_git", "patterns", "watched"),
    [
        (False, Patterns(), "a.c logs/a.log logs/kept.log data/deep/b.c"),
        (False, Patterns(exclude=("logs/", "/a.c", "!.env")), ".env data/deep/b.c"),
        (True, Patterns(), "a.c .env logs/kept.log data/deep/b.c"),
        (True, Patterns(exclude=("*.c",)), ".env logs/kept.log"),
        (True, Patterns(include=("logs", ".env")), ".env logs/a.log logs/kept.log"),
    ],
)
def test_the_files_of_a_script_that_names_none(tmp_path, in_git, patterns, watched):
    write(tmp_path, dict.fromkeys([*NAMES, "Cargo.toml", "inner/Cargo.toml"], ""))
    if in_git:
        write(tmp_path, {".gitignore": "*.log"})
        for words in (["init", "-q"], ["add", "-f", "Cargo.toml", "logs/kept.log"]):
            subprocess.run(["git", *words], cwd=tmp_path, check=True)

    def is_watched(name):
        before = observe(str(tmp_path), ".", False, package=patterns)
        write(tmp_path, {name: "changed"})
        return not is_same(str(tmp_path), before)

    assert list(filter(is_watched, [*NAMES, "Cargo.toml"])) == [*watched.split(), "Cargo.toml"]


def test_a_watched_folder_has_its_links_and_its_empty_folders(tmp_path):
    write(tmp_path, {"assets/a": "", "elsewhere/b": ""})
    (tmp_path / "assets/link").symlink_to("../elsewhere")
    (tmp_path / "assets/loop").symlink_to(".")
    for change in (lambda: write(tmp_path, {"elsewhere/b": "new"}), (tmp_path / "assets/e").mkdir):
        before = observe(str(tmp_path), "assets", True)
        assert is_same(str(tmp_path), before)
        change()
        assert not is_same(str(tmp_path), before)


def test_files_of_one_size_and_time_are_told_apart(tmp_path, monkeypatch):
    write(tmp_path, {"first/a.rs": "1", "second/a.rs": "2"})
    real, times = os.stat, {"st_mtime_ns": 0, "st_ctime_ns": 0}
    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", lambda path: os.stat_result(tuple(real(path)), times))
        answer = is_same(f"{tmp_path}/second", observe(f"{tmp_path}/first", "a.rs", True))
    assert not answer


def test_a_scripts_output_and_a_modules_rival(tmp_path, library, limonite):
    script = """
        fn main() {
            std::fs::write(std::env::var("OUT_DIR").unwrap() + "/n", "1").unwrap();
            println!("cargo::rerun-if-changed=build.rs");
        }
    """
    main = 'mod m; fn main() { print!("{}", include!(concat!(env!("OUT_DIR"), "/n"))) }'
    files = {"Cargo.toml": manifest("app"), "build.rs": script, "src/main.rs": main, "src/m.rs": ""}
    write(tmp_path, files)
    assert limonite("run").stdout == "1"
    (made,) = tmp_path.glob("target/limonite/units/*/out/n")
    made.write_text("2")  # as a script would that outlived a killed build
    assert limonite("run").stdout == "1"
    assert "E0761" in limonite("run", write(tmp_path, {"src/m/mod.rs": ""})).stderr


def test_a_variable_that_a_shell_would_drop(tmp_path, library, limonite):
    check = 'assert!(option_env!("a.b").is_some());'
    package(tmp_path, "my-app", source=f"//! ```\n//! {check}\n//! ```")
    test = '#[test] fn t() { assert!(env!("CARGO_BIN_EXE_my-app").ends_with("/my-app")); }'
    write(tmp_path, {"src/main.rs": "fn main() {}", "tests/t.rs": test})
    result = limonite("test", env={"a.b": "set"})
    assert (result.returncode, result.stdout.count("1 passed")) == (0, 2), result.stderr


def test_updating_a_package_that_is_also_a_folder(tmp_path, registry, limonite):
    registry.publish("log", "1.0.0")
    package(tmp_path, "app", '[workspace]\n[dependencies]\nlog = "1"\nnear.path = "near"')
    package(tmp_path / "near", "near")
    assert limonite("update").returncode == 0
    (lock := tmp_path / "Cargo.lock").chmod(0o640)
    registry.publish("log", "1.1.0")
    assert limonite("update", "near").returncode == 0 and "1.1.0" not in lock.read_text()
    assert limonite("update", "./near").returncode == 0 and "1.1.0" in lock.read_text()
    assert lock.stat().st_mode & 0o777 == 0o640


def test_two_programs_of_one_name(tmp_path, library, limonite):
    write(tmp_path, {"Cargo.toml": '[workspace]\nmembers = ["a", "b"]'})
    for name in "ab":
        write(tmp_path / name, {"Cargo.toml": manifest(name), "src/bin/x.rs": "fn main() {}"})
    assert "both make `target/debug/x`" in limonite("build").stderr
