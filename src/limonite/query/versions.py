"""Which version of each layer of the cache this compiler reads.

Invariant: a layer's folder is named by a digest of everything that can change its contents, so a
stale layer is never opened.
"""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

from limonite.base.installation import PACKAGE, cache_root, source_files
from limonite.query.db import Layer

_SOURCES = {
    Layer.NAMES: (
        *("base/", "query/", "syntax/", "expand/", "crates/", "resolve/", "hir/", "support/"),
        *("driver/library/names.py", "driver/options/target_cfg.py"),  # these configure the library
    ),
    Layer.MEANING: ("ty/", "traits/", "typeck/", "thir/", "mir/", "borrowck/", "interp/"),
    Layer.CODE: ("codegen/",),
}


@cache
def layer_version(layer: Layer) -> str:
    """Covers the layer's own stages and those of every earlier layer."""
    layers = list(Layer)
    position = layers.index(layer)
    earlier = layer_version(layers[position - 1]) if position else sys.implementation.cache_tag
    digest = hashlib.blake2b(earlier.encode(), digest_size=8)
    for name in source_files():
        if name.startswith(_SOURCES[layer]):
            with open(f"{PACKAGE}/{name}", "rb", buffering=0) as file:
                digest.update(name.encode() + b"\0" + file.read())
    return digest.hexdigest()


def layer_folder(layer: Layer, library: Path) -> Path:
    """`library` is the standard library's source. A cache that holds its own copy can be moved."""
    origin = os.fsencode(str(library).removeprefix(f"{cache_root()}/"))
    place = hashlib.blake2b(origin, digest_size=4).hexdigest()
    return cache_root() / f"{layer}-{layer_version(layer)}-{place}"
