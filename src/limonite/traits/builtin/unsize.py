"""`Unsize`: arrays to slices, values to trait objects, upcasts, and structs that end in those.

Invariant: the rule decides by the outermost shapes alone and leaves the rest as nested goals,
which is what lets a coercion commit to unsizing before its variables are known.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.query import Db, query
from limonite.traits import normalize, relate, select
from limonite.traits.candidates import AMBIGUOUS, CANNOT_TELL, Assumption
from limonite.traits.clauses import principal_for, projections_for
from limonite.traits.elaborate import supertrait_ids, supertraits
from limonite.traits.infer import InferCtx
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.predicates import Clause, RegionOutlives, TraitRef, TypeOutlives, unbind
from limonite.ty.queries import adt_def, type_of
from limonite.ty.term import HAS_TY_PARAM, Binder


def unsize(infer: InferCtx, goal: TraitRef) -> list[Clause] | None:
    source, target = goal.args
    if type(target) is t.TyVar:
        return CANNOT_TELL
    if type(target) is t.Dynamic:
        if type(source) is t.Dynamic:
            return _upcast(infer, source, target)
        return _to_object(infer, goal.self_ty, target)
    if type(source) is t.Array and type(target) is t.Slice:
        return [] if relate.equate(infer, source.element, target.element) else None
    if type(source) is t.Adt and type(target) is t.Adt and source.def_id is target.def_id:
        return _struct_tail(infer, goal.def_id, source, target)
    return None


def _to_object(infer: InferCtx, source: t.Ty, target: t.Dynamic) -> list[Clause]:
    goals: list[Clause] = []
    if (principal := principal_for(target, source)) is not None:
        goals.append(principal)
    goals += projections_for(target, source)
    if infer.keeps_regions:
        goals.append(TypeOutlives(source, target.region))
    traits = [*target.auto_traits, infer.search.tables.sized]
    return goals + [TraitRef(trait, (source,)) for trait in traits if trait is not None]


def _upcast(infer: InferCtx, source: t.Dynamic, target: t.Dynamic) -> list[Clause] | None:
    db = infer.db
    principal = principal_for(source, source)
    implied = () if principal is None else supertrait_ids(db, unbind(principal).head)
    if any(each not in source.auto_traits and each not in implied for each in target.auto_traits):
        return None
    wanted = principal_for(target, source)
    goals: list[Clause] = []
    if infer.keeps_regions:
        goals.append(RegionOutlives(source.region, target.region))
    if wanted is None:
        return goals
    if principal is None:
        return None
    offered = supertraits(db, principal) + projections_for(source, source)
    for clause in (wanted, *projections_for(target, source)):
        found = _follows_from(infer, clause, offered, goals)
        if found is not True:
            return None if found is False else CANNOT_TELL
    return goals


def _follows_from(
    infer: InferCtx, wanted: Clause, offered: list[Clause], goals: list[Clause]
) -> bool | None:
    """Unifies `wanted` with the one offered clause that fits; None if several do."""
    subject = unbind(wanted).head
    assumptions = [
        Assumption(clause, False) for clause in offered if unbind(clause).head is subject
    ]
    predicate = infer.enter_forall(wanted if isinstance(wanted, Binder) else Binder(wanted))
    chosen = select.choose(infer, assumptions, infer.resolve_all(predicate.args))
    if isinstance(chosen, Assumption):
        select.assume(infer, chosen, predicate.args, goals)
    infer.leave_forall()
    return None if chosen is AMBIGUOUS else chosen is not None


def _struct_tail(
    infer: InferCtx, trait: DefId, source: t.Adt, target: t.Adt
) -> list[Clause] | None:
    changing = unsizing_params(infer.db, source.def_id)
    if not changing:
        return None
    for position, (left, right) in enumerate(zip(source.args, target.args)):
        if position not in changing and not relate.equate(infer, left, right):
            return None
    tail = type_of(infer.db, adt_def(infer.db, source.def_id).variants[0].fields[-1].def_id)
    goals: list[Clause] = []
    tails = (infer.apply(tail, source.args), infer.apply(tail, target.args))
    nested = normalize.normalize(infer, TraitRef(trait, tails), goals)
    return [*goals, nested]


@query
def unsizing_params(db: Db, adt: DefId) -> frozenset[int]:
    """The type and const parameters that only a struct's last field mentions."""
    if adt.kind is not DefKind.STRUCT:
        return frozenset()
    mentioned = [
        {part.head[0] for part in walk(type_of(db, field.def_id), HAS_TY_PARAM) if not part.args}
        for field in adt_def(db, adt).variants[0].fields
    ]
    return frozenset(mentioned[-1].difference(*mentioned[:-1])) if mentioned else frozenset()
