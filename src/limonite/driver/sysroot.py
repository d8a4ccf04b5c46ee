"""The folder that `--print sysroot` names.

Invariant: the shared libraries in its `lib` change whenever the compiler does. That is how sccache
tells one compiler from another; nothing loads them.
"""

from pathlib import Path

from limonite.driver.target_cfg import TARGET_TRIPLE
from limonite.query.versions import cache_root

_LIBDIR = f"lib/rustlib/{TARGET_TRIPLE}/lib"


def sysroot() -> Path:
    return cache_root()


def target_libdir() -> Path:
    return sysroot() / _LIBDIR
