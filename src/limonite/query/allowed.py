"""What stored data may name.

Invariant: it can make plain values of the compiler's own data classes, and do nothing else. That is
why a crate file from anywhere is safe to load.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable
from enum import Enum, EnumType
from functools import partial
from importlib import import_module
from typing import Any

from limonite.base.ids import DefId
from limonite.base.source import SourceFile
from limonite.base.span import Expansion, SyntaxContext

# Records and enumerations of these packages may be made, and terms.
_DATA_PACKAGES = frozenset({
    "base", "syntax", "expand", "crates", "resolve", "hir", "ty", "traits", "typeck", "thir", "mir",
    "borrowck", "interp", "codegen", "lint",
})  # fmt: skip
_DATA_BASES = frozenset({"msgspec.Struct", "enum.Enum", "limonite.ty.term.Term"})
# The other things that a `__reduce__` gives.
_NAMED = frozenset({
    "builtins.bytearray", "builtins.frozenset", "builtins.range", "builtins.set",
    "msgspec._utils.rebuild",
    "limonite.base.ids.def_id",
    "limonite.base.source.LibraryFile", "limonite.base.source.SourceFile",
    "limonite.base.span.ROOT", "limonite.base.span.SyntaxContext",
    "limonite.ty.term.intern",
})  # fmt: skip


def find_allowed(module: str, name: str) -> Any:
    """Raises `UnpicklingError` for anything else."""
    if (module, name) == ("builtins", "getattr"):
        found: Any = _enum_member
    elif f"{module}.{name}" in _NAMED:
        found = getattr(import_module(module), name)
    else:
        found = _data_class(module, name)
    if found is None:
        raise pickle.UnpicklingError(f"stored data may not name {module}.{name}")
    if not isinstance(found, type):
        return sealed(found) if callable(found) else found
    if module != "builtins":
        _seal_class(found)
    return found


def _enum_member(enumeration: object, name: str) -> Enum:
    """Early releases of Python 3.11 store a member as a call of `getattr`."""
    if isinstance(enumeration, EnumType) and name in enumeration.__members__:
        member: Enum = enumeration[name]
        return member
    raise pickle.UnpicklingError("stored data may not read attributes")


def _data_class(module: str, name: str) -> type | None:
    root, _, below = module.partition(".")
    if root != "limonite" or below.partition(".")[0] not in _DATA_PACKAGES:
        return None
    found = getattr(import_module(module), name, None)
    if not isinstance(found, type) or found.__module__ != module:
        return None
    bases = [f"{base.__module__}.{base.__name__}" for base in found.__mro__]
    return None if _DATA_BASES.isdisjoint(bases) else found


def sealed(function: Callable[..., Any]) -> Callable[..., Any]:
    """What stored data gets in place of a function: it can be called, and no more."""
    return _SealedFunction(function)


class _SealedFunction(partial[Any]):
    pass


def _seal_class(cls: type) -> None:
    """Pickle assigns to the attributes of any object, a class too, that has no `__setstate__`."""
    cls.__setstate__ = staticmethod(_refuse_state)  # type: ignore[attr-defined]


def _refuse_state(state: object) -> None:
    raise pickle.UnpicklingError("stored data may not change an object that it has made or named")


# Stored data can get hold of these without naming their classes.
for _class in (_SealedFunction, DefId, Expansion, SourceFile, SyntaxContext):
    _seal_class(_class)
