"""What a path or a lifetime inside an item means.

Invariant: plain data that is safe to store. A definition stands for itself, as its `DefId`.
"""

from enum import StrEnum

from msgspec import Struct

from limonite.base.ids import DefId


class Local(Struct, frozen=True, gc=False):
    """A variable: the id of the pattern that binds it."""

    id: int


class PrimTy(Struct, frozen=True, gc=False):
    name: str  # "u8", "str", "f64", ...


class SelfTyParam(Struct, frozen=True, gc=False):
    """`Self` in a trait or trait alias."""

    trait: DefId


class SelfTyAlias(Struct, frozen=True, gc=False):
    """`Self` in an impl, struct, enum or union: the type of `item`."""

    item: DefId
    forbid_generic: bool = False  # in an anonymous constant, where it may hold no parameter


class SelfCtor(Struct, frozen=True, gc=False):
    """`Self` as a value: the constructor of the impl's self type."""

    impl: DefId


class ErrorRes(Struct, frozen=True, gc=False):
    """Reported already."""


Res = DefId | Local | PrimTy | SelfTyParam | SelfTyAlias | SelfCtor | ErrorRes
ERROR_RES = ErrorRes()


class LifetimeKind(StrEnum):
    """The meanings of a lifetime that is not a parameter."""

    STATIC = "static"
    INFER = "infer"  # elided in a body
    OBJECT_DEFAULT = "object default"  # the bound that a `dyn` type did not write
    ERROR = "error"


LifetimeRes = DefId | LifetimeKind
