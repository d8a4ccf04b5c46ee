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
    Layer.NAMES: ("base", "query", "syntax", "expand", "crates", "resolve", "hir", "support"),
    Layer.MEANING: ("ty", "traits", "typeck", "thir", "mir", "interp"),
    Layer.CODE: ("codegen",),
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
    for package in _SOURCES[layer]:
        for path in sorted((_PACKAGE / package).rglob("*")):
            if path.suffix in (".py", ".rs"):
                digest.update(path.name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()


def layer_folder(layer: Layer, library: Path) -> Path:
    """`library` is the standard library's source, whose paths the stored spans hold."""
    place = hashlib.blake2b(f"{library}\0{_PACKAGE}".encode(), digest_size=4).hexdigest()
    return cache_root() / f"{layer}-{layer_version(layer)}-{place}"
