"""The names that a crate makes public, and how Rust and Python spell them.

Invariant: a name is listed only if another crate could write it, without ambiguity.
"""

from __future__ import annotations

import keyword
import unicodedata

from limonite.base.ids import CrateId, DefId, DefKind, crate_root
from limonite.resolve import lookup
from limonite.resolve.api import Namespace, Resolver
from limonite.resolve.modules import Binding

# Python itself gives these a meaning in a module or a class, which a Rust item could not have.
_RESERVED = frozenset(
    f"__{word}__"
    for word in (
        *("abstractmethods", "all", "annotations", "base", "bases", "class", "debug", "del"),
        *("dict", "dir", "doc", "file", "getattribute", "init", "loader", "match_args", "module"),
        *("mro", "name", "new", "package", "path", "qualname", "slots", "spec"),
        *("rust_classes", "rust_flush", "rust_install", "rust_new", "rust_variant"),
    )
)


class PythonNames:
    """Those of one module, class or parameter list. The first to ask for a name gets it."""

    def __init__(self, *taken: str) -> None:
        self._taken = set(taken)

    def claim(self, wanted: str) -> str:
        name = unicodedata.normalize("NFKC", wanted)  # as Python does to what its users write
        if not name.isidentifier():  # a number, or letters that are newer than this Python
            name = "_" + "".join([each if f"_{each}".isidentifier() else "_" for each in name])
        while keyword.iskeyword(name) or name in _RESERVED or name in self._taken:
            name += "_"
        self._taken.add(name)
        return name


def raw(name: str) -> str:
    """As Rust of any edition can write it."""
    return name if name.isdecimal() else f"r#{name}"


def public_names(resolver: Resolver, module: DefId) -> list[tuple[str, DefId]]:
    """Values come first, so that a function keeps a name that it shares with a module."""
    sources = [module]
    for source in sources:
        globs = resolver.graph.module(source).globs
        sources += {each.target for each in globs if each.visibility is None} - set(sources)
    found = []
    for namespace in (Namespace.VALUE, Namespace.TYPE, Namespace.MACRO):
        keys = [key for each in sources for key in resolver.graph.module(each).bindings[namespace]]
        for name in sorted({key for key in keys if isinstance(key, str) and key.strip("_")}):
            holder = resolver.graph.module(module)
            binding = lookup.in_module(resolver, holder, name, namespace, module)
            if isinstance(binding, Binding) and binding.visibility is None and not binding.rival:
                if isinstance(binding.res, DefId) and binding.res.kind is not DefKind.CTOR:
                    found.append((name, binding.res))
    return found


def public_paths(resolver: Resolver, crate: CrateId) -> dict[DefId, tuple[str, ...]]:
    """The shortest path to each of its public definitions, and to those that it exports again."""
    paths: dict[DefId, tuple[str, ...]] = {crate_root(crate): ()}
    modules = [crate_root(crate)]
    for module in modules:
        names = public_names(resolver, module)
        for name, definition in sorted(names, key=lambda entry: entry[0] != entry[1].name):
            if definition not in paths and definition.crate not in resolver.db.stored_crates:
                paths[definition] = (*paths[module], name)
                if definition.kind is DefKind.MOD:
                    modules.append(definition)
    return paths


def library_item(resolver: Resolver, path: str) -> DefId:
    """A type or trait of the standard library, such as "core::fmt::Debug"."""
    crate, *names = path.split("::")
    found = crate_root(crate)
    for name in names:
        module = resolver.graph.module(found)
        binding = lookup.in_module(resolver, module, name, Namespace.TYPE, found)
        assert isinstance(binding, Binding) and isinstance(binding.res, DefId), path
        found = binding.res
    return found
