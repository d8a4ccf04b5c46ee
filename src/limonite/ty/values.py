"""The results of constant evaluation, as code generation and other constants see them.

Invariant: these are finished and never change. They hold no address: a pointer is what it points
into, and an offset.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.ty.instance import Instance
from limonite.ty.term import Binder
from limonite.ty.types import ExistentialTrait, Ty


class Allocation(Struct, frozen=True, eq=False):
    """Constant memory. Cycles pass only through a `StaticRef`."""

    data: bytes  # zero under pointers and where uninitialised
    align: int
    pointers: tuple[tuple[int, Pointer], ...] = ()  # by increasing offset
    init: bytes | None = None  # one 0 or 1 for each byte; None when all are initialised
    mutable: bool = False
    # Set for memory nested in a static, which must have exactly one copy: its owner and number.
    identity: tuple[DefId, int] | None = None


class StaticRef(Struct, frozen=True):
    def_id: DefId


class VtableRef(Struct, frozen=True):
    ty: Ty
    principal: Binder[ExistentialTrait] | None


class TypeIdRef(Struct, frozen=True):
    """Provenance of the words of a `TypeId`. At run time such a pointer is just its offset."""

    ty: Ty


PointerTarget = Allocation | StaticRef | Instance | VtableRef | TypeIdRef


class Pointer(Struct, frozen=True):
    target: PointerTarget
    offset: int = 0


class ZeroSized(Struct, frozen=True):
    pass


class SliceValue(Struct, frozen=True):
    """A wide reference to all of `allocation`, as a string literal is."""

    allocation: Allocation
    length: int


class Indirect(Struct, frozen=True):
    """A value of any other shape: its bytes are in `allocation`."""

    allocation: Allocation
    offset: int = 0


ZERO_SIZED = ZeroSized()

# An `int` is a scalar's bits, never negative; a float is its bits too.
ConstValue = int | Pointer | ZeroSized | SliceValue | Indirect
