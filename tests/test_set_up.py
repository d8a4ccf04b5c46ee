"""Finding and fetching the library's source and LLVM, against a channel served by the test."""

import hashlib
import io
import os
import sys
import tarfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from limonite.base import conda
from limonite.base.setup import SetupError
from limonite.codegen.llvm import download
from limonite.driver.host import require_supported_platform
from limonite.driver.library import rust_src


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """A stand-in for both packages, on a local channel, with an empty cache."""
    path = tmp_path / "channel" / "noarch" / "rust-src-1-0.tar.bz2"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:bz2") as package:
        for name in ("lib/rustlib/src/rust/library/core/src/lib.rs", "lib/libLLVM.so.22.1"):
            member = tarfile.TarInfo(name)
            member.size = 4
            package.addfile(member, io.BytesIO(b"core"))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(conda, "CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        monkeypatch.setattr(conda, "RETRY_SECONDS", (0, 0))
        served = conda.Package(f"noarch/{path.name}", hashlib.sha256(path.read_bytes()).hexdigest())
        monkeypatch.setattr(rust_src, "PACKAGE", served)
        monkeypatch.setattr(download, "FILES", {"libLLVM.so.22.1": served})
        whole = hashlib.sha256(hashlib.sha256(b"core").digest()).hexdigest()
        monkeypatch.setattr(download, "FILES_SHA256", whole)
        monkeypatch.delenv("LIMONITE_LLVM", raising=False)
        monkeypatch.setenv("LIMONITE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("LIMONITE_RUST_SRC", raising=False)
        yield path
        server.shutdown()


def test_racing_fetches_leave_one_copy_that_needs_no_network(archive):
    with ThreadPoolExecutor() as pool:
        (library,) = set(pool.map(lambda _: rust_src.library_source(), range(4)))
    assert (library / "core/src/lib.rs").read_text() == "core"
    assert list(library.parent.iterdir()) == [library]
    archive.unlink()
    assert rust_src.library_source() == library


def test_a_failed_download_says_what_to_do(archive):
    archive.unlink()
    with pytest.raises(SetupError, match="cannot download") as failure:
        rust_src.library_source()
    assert "LIMONITE_RUST_SRC" in failure.value.remedy


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_bytes(b"half")])
def test_a_download_that_fails_once_is_tried_again(archive, monkeypatch, spoil):
    whole = archive.read_bytes()
    spoil(archive)
    monkeypatch.setattr(time, "sleep", lambda _: archive.write_bytes(whole))
    assert (rust_src.library_source() / "core/src/lib.rs").read_text() == "core"


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("cord")])
def test_a_damaged_copy_is_fetched_again(archive, monkeypatch, spoil):
    library = rust_src.library_source()
    monkeypatch.setattr(rust_src, "LIBRARY_SHA256", rust_src.folder_digest(library))
    spoil(library / "core/src/lib.rs")
    rust_src.mend_library()
    assert (library / "core/src/lib.rs").read_text() == "core"
    archive.unlink()
    rust_src.mend_library()  # a whole one needs no network


def test_an_altered_download_is_not_kept(archive):
    archive.write_bytes(archive.read_bytes() + b"!")
    with pytest.raises(SetupError, match="SHA-256"):
        rust_src.library_source()
    assert rust_src.needs_download()


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.write_text("cord")])
def test_a_damaged_llvm_is_fetched_again(archive, spoil):
    spoil(download.llvm_library())
    assert not download.is_ready()
    assert download.llvm_library().read_text() == "core"


def test_a_copied_llvm_needs_no_network(archive):
    library = download.llvm_library()
    archive.unlink()
    os.utime(library, (1, 1))
    assert download.llvm_library() == library and download.is_ready()


def test_a_failed_download_of_llvm_says_what_to_do(archive):
    archive.unlink()
    with pytest.raises(SetupError, match="cannot download") as failure:
        download.llvm_library()
    assert "LIMONITE_LLVM" in failure.value.remedy


def test_a_wrong_llvm(library, limonite, tmp_path):
    env = {"LIMONITE_LLVM": tmp_path / "absent.so", "LIMONITE_SERVER": "0"}
    result = limonite("run", "-", stdin="fn main() {}", env=env)
    assert result.returncode == 1
    assert "cannot load LLVM" in result.stderr and "LIMONITE_LLVM" in result.stderr


def test_a_wrong_library_folder(limonite, tmp_path):
    env = {"LIMONITE_RUST_SRC": tmp_path}
    assert "is not Rust's `library` folder" in limonite("sysroot", env=env).stderr
    for crate in ("core", "alloc", "std"):
        (tmp_path / crate / "src").mkdir(parents=True)
        (tmp_path / crate / "src/lib.rs").write_text("// another version")
    result = limonite("sysroot", env=env)
    assert result.returncode == 1
    assert "is not Rust 1.95.0's library" in result.stderr


def test_no_c_compiler(limonite, tmp_path):
    result = limonite("run", "-", stdin="fn main() {}", env={"PATH": tmp_path})
    assert result.returncode == 1
    assert "the linker `cc` was not found" in result.stderr


def test_an_unsupported_platform(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(os, "uname", lambda: os.uname_result(("Darwin", "", "", "", "arm64")))
    with pytest.raises(SetupError, match="darwin on arm64"):
        require_supported_platform()
