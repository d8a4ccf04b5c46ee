"""Getting the module for a file, a text or a project: from the cache, or else by building it.

Invariant: what is loaded was built from the source as it is now. A module that is in the cache is
loaded without importing any of the compiler.
"""

from __future__ import annotations

import os
import re
import sys
import time
from _thread import RLock
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from limonite.base.installation import SETTINGS
from limonite.extension import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from limonite.extension.build import Library

# What these name is read by the compiler or the linker without being listed.
_UNSEEN_INPUTS = ("-l", "-L", "--extern", "@")
_STARTING = RLock()  # a library starts once, and Python code runs while it does
_LOADED: dict[tuple[str, str], ModuleType] = {}


def crate_name(stem: str) -> str:
    name = re.sub(r"\W", "_", stem)
    return name if name.isidentifier() else f"_{name}"


def naming_words(root: Path) -> list[str]:
    """None if the file's name will do, which leaves room for `#![crate_name]`."""
    name = crate_name(root.stem)
    return [] if name == root.stem.replace("-", "_") else [f"--crate-name={name}"]


def load_file(path: Path, name: str, words: list[str]) -> ModuleType:
    """`path` is absolute. Raises `OSError` or `BuildError`, as the others do."""

    def library(scratch: Path) -> Library:
        from limonite.extension.build import Library

        return Library(root=path, words=[*naming_words(path), *words])

    return obtain(key_for(words, name, f"{path}", path.read_bytes()), name, library)[0]


def load_text(
    text: str, name: str, shown_as: str, words: list[str], shared: dict[str, Path] | None = None
) -> tuple[ModuleType, cache.Kept]:
    """Messages call its file `shown_as`."""

    def library(scratch: Path) -> Library:
        from limonite.extension.build import Library

        root = scratch / f"{name}.rs"
        root.write_text(text, encoding="utf-8", errors="surrogatepass", newline="")
        renaming = f"--remap-path-prefix={root}={shown_as}"
        return Library(root=root, words=[renaming, *words], shared=shared or {})

    others = [path.name for path in (shared or {}).values()]
    return obtain(key_for(words, name, shown_as, text, others), name, library)


def key_for(words: list[str], *source: object) -> str:
    is_unseen = any([word.startswith(_UNSEEN_INPUTS) or "link-arg" in word for word in words])
    settings = [os.environ.get(name) for name in SETTINGS]
    return cache.key_of(words, source, settings, os.urandom(16) if is_unseen else None)


def obtain(
    key: str,
    name: str,
    library: Callable[[Path], Library],
    environment: Mapping[str, str] = os.environ,
) -> tuple[ModuleType, cache.Kept]:
    """`library` is given a temporary folder, and is called only if a build is needed."""
    if (kept := cache.find(key, environment)) is not None:
        return start(kept.products["extension"], name), kept
    from limonite.base.scratch import scratch_folder
    from limonite.extension.build import build_module
    from limonite.surface.nodes import SHARED_CFG, LeftOut

    with scratch_folder() as scratch:
        source = library(scratch)
        started = time.time_ns()
        built = build_module(source, name, scratch)
        surface, products = built.surface, {"extension": built.extension}
        if f"--cfg={SHARED_CFG}" in source.words:
            # By this suffix the compiler knows that the crate's statics live in another library,
            # and refuses to make a second copy of one that can change.
            products["crate"] = built.crate.rename(built.crate.with_suffix(".so"))
        members = surface.modules[0].members
        facts: dict[str, object] = {
            "names": surface.rust_names,
            "left_out": {each.name: each.reason for each in members if isinstance(each, LeftOut)},
            "warnings": [each["rendered"] for each in built.warnings],
        }
        files = [path for path in surface.files if not path.startswith(bytes(scratch) + b"/")]
        variables = {each: environment.get(each) for each in surface.variables}
        kept = cache.keep(key, cache.Kept(products, facts), started, files, variables)
        return start(kept.products["extension"], name), kept


def start(library: Path, name: str) -> ModuleType:
    """The system loads a library once, so the same build always gives the same module."""
    if "t" in sys.abiflags:  # its objects have another layout
        raise ImportError("Rust modules need a build of Python that has the GIL")
    path = f"{library}"
    with _STARTING:
        if (path, name) not in _LOADED:
            loader = ExtensionFileLoader(name, path)
            spec = ModuleSpec(name, loader, origin=path)
            spec.has_location = True
            module = module_from_spec(spec)
            loader.exec_module(module)
            _LOADED[path, name] = module
        return _LOADED[path, name]
