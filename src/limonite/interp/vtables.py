"""Vtables as constant memory.

Invariant: the evaluator and every back end find a method or a supertrait by the same slots.
"""

from __future__ import annotations

from limonite.hir.queries import lang_item
from limonite.query import Db, provides
from limonite.ty import queries
from limonite.ty.fold import instantiate_erased
from limonite.ty.instance import (
    VTABLE_HEADER_SLOTS,
    Instance,
    InstanceKind,
    SupertraitVtable,
    VtableEntry,
)
from limonite.ty.layout.api import POINTER_SIZE
from limonite.ty.predicates import MONO_ENV, TraitRef
from limonite.ty.term import Binder
from limonite.ty.types import ExistentialTrait, Ty
from limonite.ty.values import Allocation, Pointer, VtableRef


def drop_glue(db: Db, ty: Ty) -> Instance:
    return Instance(InstanceKind.DROP_GLUE, lang_item(db, "drop_in_place"), (ty,))


def entries(db: Db, vtable: VtableRef) -> tuple[VtableEntry, ...]:
    """The slots after the header."""
    if vtable.principal is None:
        return ()
    trait = instantiate_erased(vtable.principal)
    return queries.vtable_entries(db, TraitRef(trait.def_id, (vtable.ty, *trait.args)))


def _slot(entry: VtableEntry) -> Pointer | int:
    if isinstance(entry, SupertraitVtable):
        trait = entry.trait_ref
        principal = Binder(ExistentialTrait(trait.def_id, trait.args[1:]))
        return Pointer(VtableRef(trait.self_ty, principal))
    return 0 if entry is None else Pointer(entry)


@provides(queries.vtable_allocation)
def _vtable_allocation(db: Db, ty: Ty, principal: Binder[ExistentialTrait] | None) -> Allocation:
    layout = queries.layout_of(db, ty)
    drop = drop_glue(db, ty) if queries.needs_drop(db, MONO_ENV, ty) else None
    slots = [_slot(drop), layout.size, layout.align]
    assert len(slots) == VTABLE_HEADER_SLOTS
    slots += [_slot(entry) for entry in entries(db, VtableRef(ty, principal))]
    numbers = [slot if isinstance(slot, int) else 0 for slot in slots]
    data = b"".join([number.to_bytes(POINTER_SIZE, "little") for number in numbers])
    pointers = [
        (index * POINTER_SIZE, slot)
        for index, slot in enumerate(slots)
        if isinstance(slot, Pointer)
    ]
    return Allocation(data, POINTER_SIZE, tuple(pointers))
