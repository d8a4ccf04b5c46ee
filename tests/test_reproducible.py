"""The same input gives the same bytes, and so a build can be shared through sccache."""

import os
import re
import socket
from pathlib import Path
from shutil import which

import pytest

from limonite.base.installation import cache_root

pytestmark = pytest.mark.usefixtures("library")

LIBRARY = """
#![allow(unused)] #![deny(unsafe_code)] #![doc = "Seams."]
pub static NAMES: &[&str] = &["coal", "iron"];
#[macro_export] macro_rules! twice { ($value:expr) => { [$value, $value] } }
pub fn describe<T: std::fmt::Debug>(value: T) -> String { format!("{value:?} in {}", file!()) }
"""
# The length makes instances that no earlier compilation has put in the cache.
PROGRAM = "fn main() {{ dep::describe((dep::twice!(vec![[0u8; {length}]]), dep::NAMES)); {more} }}"


@pytest.mark.parametrize("flags", ["", "-O", "-g --remap-path-prefix=HERE=/work"])
def test_whatever_the_folder_and_the_cache_hold(limonitec, tmp_path, flags):
    length = 1_000_000 + int.from_bytes(os.urandom(3))

    def outputs(name, more=""):
        (folder := tmp_path / name).mkdir()
        (folder / "dep.rs").write_text(LIBRARY)
        (folder / "main.rs").write_text(PROGRAM.format(length=length, more=more))
        common = ["--edition=2021", "-Awarnings", *flags.replace("HERE", str(folder)).split()]
        for words in (
            ["dep.rs", "--crate-type=rlib,cdylib,staticlib"],
            ["main.rs", "--extern=dep=libdep.rlib"],
        ):
            result = limonitec(*words, *common, cwd=folder, env={"PYTHONHASHSEED": len(name)})
            assert result.returncode == 0, result.stderr
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    packs = "code-*/packs/*.o"
    before = set(cache_root().glob(packs))
    first = outputs("first")
    # With those instances forgotten, another program is the first to need them.
    for file in set(cache_root().glob(packs)) - before:
        if length.to_bytes(4, "little") in file.read_bytes():
            file.unlink(missing_ok=True)
    outputs("another", f"Box::new(vec![[0u8; {length}]].pop());")
    second = outputs("in-the-end")
    assert [name for name in first if first[name] != second[name]] == []


def test_rustdoc_and_clippy_are_told_why_they_cannot_read_a_crate(build, tmp_path):
    build("dep", "", "--crate-type=lib", "--emit=metadata")
    data = (tmp_path / "libdep.rmeta").read_bytes()
    assert data.startswith(b"rust\0\0\0\x0a") and data.endswith(b"rust-end-file")
    version, rest = data[17:][: data[16]], data[17 + data[16] :]
    assert b"rustdoc and clippy cannot read" in version and rest[0] == 0xC1


@pytest.mark.skipif(not (which("sccache") and which("cargo")), reason="needs sccache and cargo")
def test_a_second_cargo_build_is_served_by_sccache(limonitec, run, tmp_path):
    package = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
    (tmp_path / "dep/src").mkdir(parents=True)
    (tmp_path / "dep/Cargo.toml").write_text(package.format("dep"))
    (tmp_path / "dep/src/lib.rs").write_text(LIBRARY)
    (tmp_path / "src").mkdir()
    (tmp_path / "Cargo.toml").write_text(package.format("main") + "[dependencies]\ndep.path='dep'")
    (tmp_path / "src/main.rs").write_text('fn main() { print!("{}", dep::describe(7)) }')
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    env = os.environ | {
        "RUSTC": str(Path(limonitec("--print=sysroot").stdout.strip(), "bin/rustc")),
        "RUSTC_WRAPPER": "sccache",
        "CARGO_INCREMENTAL": "0",
        "SCCACHE_DIR": str(tmp_path / "shared"),
        "SCCACHE_SERVER_PORT": str(port),
    }
    try:
        for _ in range(2):
            run("cargo", "clean", env=env)
            result = run("cargo", "run", "--offline", env=env)
            assert result.stdout == "7 in dep/src/lib.rs", result.stderr
    finally:
        statistics = run("sccache", "--stop-server", env=env).stdout
    assert re.search(r"Cache hits +1\n", statistics), statistics
