"""Stable identities of crates and definitions.

Invariant: an identity is its path and nothing else, so it is the same in every process, and two
compilations can share it. There is one object per path: compare with `is`.
"""

from __future__ import annotations

import hashlib
from enum import StrEnum

# A crate's name, then `.` and a digest of its `-C metadata` if it has any.
CrateId = str


def stable_hash(text: str) -> int:
    """64 bits that, unlike `hash`, are the same in every process."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


def crate_id(name: str, metadata: str = "") -> CrateId:
    return f"{name}.{stable_hash(metadata):016x}" if metadata else name


def crate_name(crate: CrateId) -> str:
    return crate.partition(".")[0]


class DefKind(StrEnum):
    """The values tag the segments of a stored path."""

    MOD = "m"
    BLOCK = "b"  # the anonymous module of a block that holds items; never a parent of them
    STRUCT = "S"
    UNION = "U"
    ENUM = "E"
    VARIANT = "V"
    FIELD = "d"
    CTOR = "k"  # the function or constant that a tuple or unit struct or variant also is
    TRAIT = "T"
    TRAIT_ALIAS = "Ta"
    TYPE_ALIAS = "Y"
    FOREIGN_TYPE = "Yf"
    OPAQUE_TYPE = "O"
    IMPL = "i"
    FN = "f"
    CONST = "c"
    STATIC = "s"
    ASSOC_TYPE = "aY"
    ASSOC_FN = "af"
    ASSOC_CONST = "ac"
    TYPE_PARAM = "pT"
    CONST_PARAM = "pC"
    LIFETIME_PARAM = "pL"
    CLOSURE = "cl"  # also async blocks and the bodies of async functions
    ANON_CONST = "cn"
    INLINE_CONST = "ci"
    MACRO = "M"
    USE = "u"
    EXTERN_CRATE = "x"
    FOREIGN_MOD = "F"


_KINDS = {kind.value: kind for kind in DefKind}


class DefId:
    """A definition. Get one from `crate_root`, `child` or `def_id`, never by construction."""

    __slots__ = ("crate", "disambiguator", "key", "kind", "name", "parent")

    def __init__(self, key: str) -> None:
        above, _, segment = key.rpartition("/")
        self.key = key
        self.parent: DefId | None = def_id(above) if above else None
        self.crate: CrateId = key if self.parent is None else self.parent.crate
        tag, _, numbered = segment.partition(":")
        name, _, number = numbered.partition("#")
        self.kind = _KINDS[tag] if above else DefKind.MOD
        self.name = name if above else crate_name(key)  # empty for impls, closures and the like
        self.disambiguator = int(number) if number else 0

    def child(self, kind: DefKind, name: str = "", disambiguator: int = 0) -> DefId:
        """`disambiguator` counts the earlier children of the same kind and name."""
        key = f"{self.key}/{kind}:{name}"
        return def_id(f"{key}#{disambiguator}" if disambiguator else key)

    @property
    def container(self) -> DefId:
        """The parent of something that is not a crate root."""
        assert self.parent is not None, f"{self} is a crate root"
        return self.parent

    def is_within(self, ancestor: DefId) -> bool:
        return self is ancestor or self.key.startswith(ancestor.key + "/")

    def __reduce__(self) -> tuple[object, ...]:
        return def_id, (self.key,)

    def __repr__(self) -> str:
        """A readable path, such as `core::option::{impl#0}::map`."""
        if self.parent is None:
            return self.name
        name = self.name or f"{{{self.kind.name.lower()}#{self.disambiguator}}}"
        return f"{self.parent}::{name}"


_DEFINITIONS: dict[str, DefId] = {}


def def_id(key: str) -> DefId:
    found = _DEFINITIONS.get(key)
    if found is None:
        key = unshared(key)
        found = _DEFINITIONS[key] = DefId(key)
    return found


def unshared(text: str) -> str:
    """A copy, for an interned object to keep.

    Pickle writes down which objects are the same. If an interned one shared a part with whatever
    made it first, a crate file's bytes would depend on the order in which things came to be.
    """
    return f"{text} "[:-1]


def crate_root(crate: CrateId) -> DefId:
    return def_id(crate)
