"""Where the cache lives, and which version of each layer this compiler reads.

Invariant: a layer's folder is named by a digest of everything that can change its contents, so a
stale layer is never opened.
"""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

from limonite.query.db import Layer

_PACKAGE = Path(__file__).resolve().parent.parent
_SOURCES = {
    Layer.NAMES: (
        *("base/", "query/", "syntax/", "expand/", "crates/", "resolve/", "hir/", "support/"),
        *("driver/library/names.py", "driver/options/target_cfg.py"),  # these configure the library
    ),
    Layer.MEANING: ("ty/", "traits/", "typeck/", "thir/", "mir/", "borrowck/", "interp/"),
    Layer.CODE: ("codegen/",),
}


def cache_root() -> Path:
    if chosen := os.environ.get("LIMONITE_CACHE"):
        return Path(chosen).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("limonite")


@cache
def layer_version(layer: Layer) -> str:
    """Covers the layer's own stages and those of every earlier layer."""
    layers = list(Layer)
    position = layers.index(layer)
    earlier = layer_version(layers[position - 1]) if position else sys.implementation.cache_tag
    digest = hashlib.blake2b(earlier.encode(), digest_size=8)
    for name in _source_files():
        if name.startswith(_SOURCES[layer]):
            with open(f"{_PACKAGE}/{name}", "rb", buffering=0) as file:
                digest.update(name.encode() + b"\0" + file.read())
    return digest.hexdigest()


@cache
def installation() -> bytes:
    """Changes whenever any part of the compiler may have. It reads no file, so it is quick."""
    facts = [sys.version, str(_PACKAGE)]
    for name in _source_files():
        status = os.stat(f"{_PACKAGE}/{name}")
        facts.append(f"{name} {status.st_size} {status.st_mtime_ns}")
    return hashlib.blake2b(os.fsencode("\n".join(facts)), digest_size=16).digest()


@cache
def _source_files() -> list[str]:
    """From the package's folder. Every run pays for this, and `pathlib` takes thrice as long."""
    found, root = [], f"{_PACKAGE}/"
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name != "__pycache__"]
        prefix = os.path.join(folder, "").removeprefix(root)
        found += [prefix + name for name in names if name.endswith((".py", ".rs"))]
    return sorted(found)


def layer_folder(layer: Layer, library: Path) -> Path:
    """`library` is the standard library's source. A cache that holds its own copy can be moved."""
    origin = os.fsencode(str(library).removeprefix(f"{cache_root()}/"))
    place = hashlib.blake2b(origin, digest_size=4).hexdigest()
    return cache_root() / f"{layer}-{layer_version(layer)}-{place}"
