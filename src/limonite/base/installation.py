"""Which compiler this is, and where its cache lives.

Invariant: this imports nothing else of the compiler, so finding a product in the cache is quick.
"""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
# The variables that change what the same installation makes of the same source and flags.
SETTINGS = ("RUSTC_BOOTSTRAP", "LIMONITE_RUST_SRC", "LIMONITE_LLVM")


def cache_root() -> Path:
    if chosen := os.environ.get("LIMONITE_CACHE"):
        return Path(chosen).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("limonite")


@cache
def installation() -> bytes:
    """Changes whenever any part of the compiler may have. It reads no file, so it is quick."""
    facts = [sys.version, str(PACKAGE)]
    for name in source_files():
        status = os.stat(f"{PACKAGE}/{name}")
        facts.append(f"{name} {status.st_size} {status.st_mtime_ns}")
    return hashlib.blake2b(os.fsencode("\n".join(facts)), digest_size=16).digest()


@cache
def source_files() -> list[str]:
    """From the package's folder. Every run pays for this, and `pathlib` takes thrice as long."""
    found, root = [], f"{PACKAGE}/"
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name != "__pycache__"]
        prefix = os.path.join(folder, "").removeprefix(root)
        found += [prefix + name for name in names if name.endswith((".py", ".rs"))]
    return sorted(found)
