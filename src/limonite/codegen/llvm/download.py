"""Finding LLVM's shared library, and fetching conda-forge's build of it on first use.

That build has no assertions, which makes it nearly twice as fast as those on PyPI.

Invariant: a folder that is given out holds the pinned files, whole. Reading them all would take
longer than a small build, so that is done only when a file's size or time has changed.
"""

import fcntl
import hashlib
import os
from contextlib import suppress
from pathlib import Path

from limonite.base import conda
from limonite.base.files import cannot_write, write_whole
from limonite.base.installation import cache_root
from limonite.base.scratch import scratch_folder
from limonite.base.setup import SetupError

MAJOR_VERSION = 22
REMEDY = f"set LIMONITE_LLVM to a `libLLVM.so` of LLVM {MAJOR_VERSION}"

_LLVM = "libLLVM.so.22.1"
# LLVM and the libraries that it names, each under the name that the loader looks for.
FILES = {
    _LLVM: conda.Package(
        "linux-64/libllvm22-22.1.8-h474f4eb_3.conda",
        "135b8b9bfed6a20cdbda657ddb4584d483203eb0e4c29e448a60d4bcc762f391",
    ),
    "libstdc++.so.6": conda.Package(
        "linux-64/libstdcxx-16.2.0-h934c35e_7.conda",
        "fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745",
    ),
    "libgcc_s.so.1": conda.Package(
        "linux-64/libgcc-16.2.0-ha9f2e26_7.conda",
        "e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea",
    ),
    "libxml2.so.16": conda.Package(
        "linux-64/libxml2-16-2.15.4-hbdfff7e_1.conda",
        "642d5d650a5f877a13ca60b720ae88643a145a30fb7a1065fd96c370595a5e2c",
    ),
    "libiconv.so.2": conda.Package(
        "linux-64/libiconv-1.18-h0cb94f2_3.conda",
        "f943117edb9cd4d9c61cc972eee5a34291dc55ea7a6e9e38da104995841cbcb6",
    ),
    "libz.so.1": conda.Package(
        "linux-64/libzlib-1.3.2-h25fd6f3_3.conda",
        "eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736",
    ),
    "libzstd.so.1": conda.Package(
        "linux-64/zstd-1.5.7-hb78ec9c_7.conda",
        "47d682b9f6d6ec9eb1a6e6c3e75ea6273e899e78fb7fc59f81d39745009fbc60",
    ),
}
# By `files_digest`.
FILES_SHA256 = "1a7d64e10a1f616d06781d6fdec6aa02c35bf82a749d76739cb2e26ada015cae"
_CHECKED = "checked"  # the file that holds their sizes and times when they were last read


def llvm_library() -> Path:
    """Raises `SetupError`."""
    if chosen := os.environ.get("LIMONITE_LLVM"):
        return Path(chosen).absolute()
    folder = cached_folder()
    if not is_ready():
        _mend(folder)
    return folder / _LLVM


def cached_folder() -> Path:
    return cache_root() / "llvm-22.1.8"


def is_ready() -> bool:
    """Whether `llvm_library` will be quick."""
    if os.environ.get("LIMONITE_LLVM"):
        return True
    folder = cached_folder()
    try:
        return (folder / _CHECKED).read_bytes() == _stamps(folder)
    except OSError:
        return False


def files_digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for name in FILES:
        with suppress(OSError), open(folder / name, "rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _stamps(folder: Path) -> bytes:
    found = [os.stat(folder / name) for name in FILES]
    return repr([(each.st_size, each.st_mtime_ns) for each in found]).encode()


def _mend(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not is_ready() and files_digest(folder) != FILES_SHA256:
                _fetch(folder)
            with suppress(OSError):  # a read-only copy is read again each time
                write_whole(folder / _CHECKED, _stamps(folder))
        finally:
            os.close(lock)
    except OSError as failure:
        remedy = "set LIMONITE_CACHE to a writable folder with free space"
        raise SetupError(str(cannot_write(folder, failure)), remedy) from failure


def _fetch(folder: Path) -> None:
    """Each file is replaced by renaming, since a running compiler may have the old one mapped."""
    with scratch_folder("download-", folder) as scratch:
        for name, package in FILES.items():
            (conda.unpack(package, scratch, REMEDY) / "lib" / name).resolve().rename(folder / name)
