"""A function as it is called: a body, or a shim that the compiler writes, with its arguments.

Invariant: an instance names code, never a trait method that is still to be looked up.
"""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.ty.predicates import TraitRef
from limonite.ty.term import Args, Term, intern


class InstanceKind(StrEnum):
    """For a shim of a trait method, `def_id` is that method and `args[0]` is `Self`."""

    ITEM = "item"  # a function, closure, coroutine, constructor, constant or foreign function
    INTRINSIC = "intrinsic"  # as an ITEM, the same `def_id` is its fallback body
    VIRTUAL = "virtual"  # a call through vtable `slot`, which counts the header; it has no body
    VTABLE_SHIM = "vtable shim"  # takes `*mut Self` for a method that takes `self` by value
    REIFY_SHIM = "reify shim"  # a plain function that calls `FnDef(def_id, args)`
    FN_PTR_SHIM = "fn pointer shim"  # `Fn*::call*` of a function item or pointer
    CLOSURE_ONCE_SHIM = "call_once shim"  # `FnOnce::call_once` of an `Fn` or `FnMut` closure
    CLOSURE_PTR_SHIM = "closure pointer shim"  # closure `def_id`, capturing nothing, as an `fn`
    ASYNC_CLOSURE_SHIM = "async closure shim"  # builds the by-move coroutine of an async closure
    BY_MOVE_BODY = "by-move body"  # coroutine `def_id` of an async closure, owning its captures
    DROP_GLUE = "drop glue"  # `drop_in_place::<args[0]>`
    CLONE_SHIM = "clone shim"  # `Clone::clone` of a tuple, closure or function
    FN_PTR_ADDR_SHIM = "fn address shim"  # `FnPtr::addr`


class Instance(Term):
    __slots__ = ("def_id", "kind", "slot")
    kind: InstanceKind
    def_id: DefId
    slot: int

    def __new__(cls, kind: InstanceKind, def_id: DefId, args: Args, slot: int = 0) -> Instance:
        return intern(cls, (kind, def_id, slot), args)

    def _unpack(self) -> None:
        self.kind, self.def_id, self.slot = self.head


def item_instance(def_id: DefId, args: Args = ()) -> Instance:
    return Instance(InstanceKind.ITEM, def_id, args)


VTABLE_DROP, VTABLE_SIZE, VTABLE_ALIGN = range(3)
VTABLE_HEADER_SLOTS = 3


class SupertraitVtable(Struct, frozen=True):
    """A pointer to the same type's vtable for a supertrait, for upcasting."""

    trait_ref: TraitRef


VtableEntry = Instance | SupertraitVtable | None  # None: a vacant slot
