"""The slots of a trait object's vtable.

Invariant: the vtable of a trait begins with that of its first supertrait, at any depth, so an
upcast along that chain keeps its pointer. Every other supertrait with methods has a slot that
points to its own vtable. Slots are numbered from the start, so the first method's is 3.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.query import Db, provides, query
from limonite.traits import instances, solver
from limonite.traits.clauses import item_goals, principal_for
from limonite.traits.dyn_compat import is_vtable_method
from limonite.traits.elaborate import directly_implied, supertrait_ids
from limonite.traits.infer import InferCtx
from limonite.ty import queries
from limonite.ty.fold import instantiate_erased
from limonite.ty.instance import (
    VTABLE_HEADER_SLOTS,
    Instance,
    InstanceKind,
    SupertraitVtable,
    VtableEntry,
)
from limonite.ty.predicates import MONO_ENV, Clause, TraitRef
from limonite.ty.regions import ERASED
from limonite.ty.term import Binder
from limonite.ty.types import SELF, Dynamic, Ty


class Segment(Struct, frozen=True, eq=False):
    """One trait's own methods, then perhaps the pointer to its vtable."""

    trait_ref: TraitRef
    first_slot: int
    methods: tuple[DefId, ...]
    has_pointer: bool


@query
def own_methods(db: Db, trait: DefId) -> tuple[DefId, ...]:
    items = [item.def_id for item in queries.associated_items(db, trait)]
    return tuple(
        [item for item in items if item.kind is DefKind.ASSOC_FN and is_vtable_method(db, item)]
    )


def _erased(db: Db, clause: Clause) -> Clause:
    predicate = instantiate_erased(clause) if isinstance(clause, Binder) else clause
    return queries.normalize_erasing(db, MONO_ENV, predicate)


@query
def segments(db: Db, root: TraitRef) -> tuple[Segment, ...]:
    """Supertraits come before their subtraits, each once."""
    found: list[Segment] = []
    seen: set[Clause] = {root}
    next_slot = VTABLE_HEADER_SLOTS

    def visit(trait_ref: TraitRef) -> None:
        nonlocal next_slot
        is_prefix = next_slot == VTABLE_HEADER_SLOTS
        for implied in directly_implied(db, trait_ref):
            parent = _erased(db, implied)
            if type(parent) is TraitRef and parent.self_ty is root.self_ty and parent not in seen:
                seen.add(parent)
                visit(parent)
        has_methods = any(own_methods(db, each) for each in supertrait_ids(db, trait_ref.def_id))
        methods = own_methods(db, trait_ref.def_id)
        found.append(Segment(trait_ref, next_slot, methods, has_methods and not is_prefix))
        next_slot += len(methods) + found[-1].has_pointer

    visit(root)
    return tuple(found)


@provides(queries.vtable_entries)
def _vtable_entries(db: Db, trait_ref: TraitRef) -> tuple[VtableEntry, ...]:
    entries: list[VtableEntry] = []
    for segment in segments(db, trait_ref):
        entries += [_entry(db, segment.trait_ref, method) for method in segment.methods]
        if segment.has_pointer:
            entries.append(SupertraitVtable(segment.trait_ref))
    return tuple(entries)


def _entry(db: Db, trait_ref: TraitRef, method: DefId) -> Instance | None:
    args = trait_ref.args + (ERASED,) * len(queries.generics_of(db, method).own_params)
    if queries.own_predicates(db, method):
        infer = InferCtx(db, MONO_ENV)
        if solver.solve_all(infer, item_goals(infer, method, args)) is None:
            return None  # its where clauses cannot hold for this type, so nothing calls it
    if queries.fn_sig(db, method).value.inputs[0] is SELF:
        return Instance(InstanceKind.VTABLE_SHIM, method, args)
    instance = queries.resolve_instance(db, MONO_ENV, method, args)
    if instance is None:
        return None
    # A virtual call passes the caller's location exactly when the trait's method asks for it.
    declared = Instance(InstanceKind.VIRTUAL, method, args)
    if instance.kind is InstanceKind.VIRTUAL or (
        instances.takes_caller_location(db, instance)
        and not instances.takes_caller_location(db, declared)
    ):
        return Instance(InstanceKind.REIFY_SHIM, instance.def_id, instance.args)
    return instance


def _segment_of(db: Db, object_ty: Ty, wanted: Clause) -> Segment:
    assert type(object_ty) is Dynamic
    principal = principal_for(object_ty, object_ty)
    assert principal is not None
    wanted = _erased(db, wanted)
    every = segments(db, _erased(db, principal))  # type: ignore[arg-type]
    for segment in every:
        if segment.trait_ref is wanted:
            return segment
    # The two may differ in how general a bound region is.
    infer = InferCtx(db, MONO_ENV)
    return next(each for each in every if infer.can_unify(each.trait_ref, wanted))


def method_slot(db: Db, trait_ref: TraitRef, method: DefId) -> int | None:
    """`trait_ref` is for a trait object. None if the method is not in its vtable."""
    if method not in own_methods(db, trait_ref.def_id):
        return None
    segment = _segment_of(db, trait_ref.self_ty, trait_ref)
    return segment.first_slot + segment.methods.index(method)


@provides(queries.upcast_slot)
def _upcast_slot(db: Db, source: Ty, target: Ty) -> int | None:
    assert type(target) is Dynamic
    wanted = principal_for(target, source)
    if wanted is None:
        return None
    segment = _segment_of(db, source, wanted)
    return segment.first_slot + len(segment.methods) if segment.has_pointer else None
