"""The folder that `--print sysroot` names: what tools expect to find around a rustc.

sccache and clippy take a compiler for rustc only by that name, so `bin/rustc` is `limonitec`.

Invariant: the one file in `lib` changes whenever the compiler does, and is the same on machines
with the same compiler. That is how sccache tells compilers apart; nothing loads it.
"""

import os
import sys
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from limonite.base.files import write_whole
from limonite.base.installation import cache_root
from limonite.driver.options.target_cfg import TARGET_TRIPLE

LIBDIR = f"lib/rustlib/{TARGET_TRIPLE}/lib"
_PACKAGE = Path(__file__).resolve().parents[2]


def sysroot() -> Path:
    """Each installation has its own."""
    place = blake2b(os.fsencode(f"{sys.prefix}\0{_PACKAGE}"), digest_size=4).hexdigest()
    return cache_root() / f"sysroot-{place}"


def prepared_sysroot() -> Path:
    """A cache that cannot be written to is left as it is."""
    folder, version = sysroot(), _version()
    mark = folder / "lib/liblimonite.so"
    with suppress(OSError):
        if not mark.exists() or mark.read_bytes() != version:
            (folder / LIBDIR).mkdir(parents=True, exist_ok=True)
            _copy_command(folder / "bin/rustc")
            write_whole(mark, version)
    return folder


def _copy_command(copy: Path) -> None:
    from shutil import which
    from sysconfig import get_path

    if command := which("limonitec", path=get_path("scripts")) or which("limonitec"):
        copy.parent.mkdir(exist_ok=True)
        write_whole(copy, Path(command).read_bytes(), is_executable=True)


def _version() -> bytes:
    digest = blake2b(f"{sys.implementation.cache_tag}".encode())
    for path in sorted([*_PACKAGE.rglob("*.py"), *_PACKAGE.rglob("*.rs")]):
        digest.update(os.fsencode(path.relative_to(_PACKAGE)) + b"\0" + path.read_bytes())
    return digest.hexdigest().encode()
