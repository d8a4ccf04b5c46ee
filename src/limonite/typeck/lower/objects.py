"""Lowering trait objects.

Invariant: an object type lists a value for every associated type that it can be asked for, those
that its supertraits fix included, so two spellings of one object are one type.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind, crate_root
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.traits.api import elaborate, requires_sized_self
from limonite.ty import types as t
from limonite.ty.fold import anonymize, erase_regions, instantiate, walk
from limonite.ty.predicates import (
    Predicate,
    ProjectionPredicate,
    TraitRef,
    TypeOutlives,
    bound_count,
    unbind,
)
from limonite.ty.queries import generics_of, super_predicates, trait_def
from limonite.ty.regions import ERROR_REGION, STATIC, Region, RegionVar
from limonite.ty.term import HAS_ERROR, Args, Binder
from limonite.typeck.lower import bounds, errors, supertraits, types
from limonite.typeck.lower.context import Lowering

# Stands for the erased type while the bounds are lowered as if they were on a real one.
_HIDDEN = t.Foreign(crate_root("Self"))
_ProjectionKey = Binder[t.ExistentialTrait]


def lower_object(cx: Lowering, node: hir.DynTy, implied_bound: Region | None) -> t.Ty:
    db = cx.db
    if any([not isinstance(bound.path.res, DefId) for bound in node.bounds]):
        return t.ERROR_TYPE
    traits: list[tuple[Binder[TraitRef], Span]] = []
    written: list[Binder[ProjectionPredicate]] = []
    for clause, span in _expand_aliases(db, bounds.lower_bounds(cx, _HIDDEN, node.bounds)):
        predicate = clause.value
        if isinstance(predicate, TraitRef) and predicate.self_ty is _HIDDEN:
            traits.append((Binder(predicate, clause.count), span))
        elif isinstance(predicate, ProjectionPredicate) and predicate.self_ty is _HIDDEN:
            if predicate.alias in [each.value.alias for each in written]:
                db.emit(errors.constrained_twice(span, predicate.def_id.name))
            written.append(Binder(predicate, clause.count))
    if any([bound.flags & HAS_ERROR for bound in written]):
        return t.ERROR_TYPE
    if not traits:
        db.emit(errors.object_without_trait(node.span))
        return t.ERROR_TYPE
    autos = [bound.value.def_id for bound, _ in traits if trait_def(db, bound.value.def_id).is_auto]
    principals = [(bound, span) for bound, span in traits if bound.value.def_id not in autos]
    if len(principals) > 1:
        db.emit(errors.several_principals(principals[1][1]))
        return t.ERROR_TYPE
    implied = _elaborate(db, [bound for bound, _ in traits])
    region = _object_region(cx, node.lifetime, implied, implied_bound)
    if not principals:
        return t.Dynamic(None, (), tuple(autos), region)
    bound, span = principals[0]
    if _mentions_hidden(bound.value.args[1:]):
        db.emit(errors.object_default_mentions_self(span))
        return t.ERROR_TYPE
    if not _check_supertraits(cx, bound.value.def_id, implied, span):
        return t.ERROR_TYPE
    projections = _projections(db, bound, implied, written, span)
    if projections is None:
        return t.ERROR_TYPE
    principal = _without_self(bound.value.def_id, bound.value.args, bound.count)
    return t.Dynamic(principal, projections, tuple(autos), region)


def _check_supertraits(
    cx: Lowering, principal: DefId, implied: list[Binder[Predicate]], span: Span
) -> bool:
    """Gives whether the associated types of the supertraits can be listed in an object's type."""
    for clause in implied:
        above = clause.value
        if isinstance(above, ProjectionPredicate):
            types.check_output_regions(cx, above.alias_args, above.term, span, in_constraint=True)
        elif isinstance(above, TraitRef) and above.self_ty is _HIDDEN:
            if _mentions_hidden(above.args[1:]) and _required_types(cx.db, above.def_id):
                cx.db.emit(errors.object_supertrait_mentions_self(span, principal))
                return False
    return True


def _inherited(db: Db, bound: Binder[TraitRef]) -> list[Binder[Predicate]]:
    clauses = super_predicates(db, bound.value.def_id)
    return [supertraits.inherit(Binder(unbind(each), bound_count(each)), bound) for each in clauses]


def _expand_aliases(db: Db, clauses: list[bounds.LoweredBound]) -> list[bounds.LoweredBound]:
    expanded: list[bounds.LoweredBound] = []
    for clause, span in clauses:
        predicate = clause.value
        if isinstance(predicate, TraitRef) and predicate.def_id.kind is DefKind.TRAIT_ALIAS:
            inherited = _inherited(db, Binder(predicate, clause.count))
            expanded += _expand_aliases(db, [(each, span) for each in inherited])
        else:
            expanded.append((clause, span))
    return expanded


def _elaborate(db: Db, traits: list[Binder[TraitRef]]) -> list[Binder[Predicate]]:
    found: list[Binder[Predicate]] = list(traits)
    seen = {anonymize(clause) for clause in found}
    for clause in found:
        if isinstance(clause.value, TraitRef) and clause.value.self_ty is _HIDDEN:
            for inherited in _inherited(db, Binder(clause.value, clause.count)):
                if anonymize(inherited) not in seen:
                    seen.add(anonymize(inherited))
                    found.append(inherited)
    return found


def _object_region(
    cx: Lowering, lifetime: hir.Lifetime, implied: list[Binder[Predicate]], outer: Region | None
) -> Region:
    if lifetime.res is not hir.LifetimeKind.OBJECT_DEFAULT:
        return types.lower_region(cx, lifetime)
    declared = []
    for clause in implied:
        if isinstance(clause.value, TypeOutlives) and clause.value.ty is _HIDDEN:
            if clause.value.region.escape != 1:
                declared.append(instantiate(Binder(clause.value.region), ()))
    if STATIC in declared:
        return STATIC
    if len(set(declared)) > 1:
        cx.db.emit(errors.ambiguous_object_region(lifetime.span))
    if declared:
        return declared[0]
    if outer is types.NO_DEFAULT:
        if not cx.can_infer:
            cx.db.emit(errors.no_default_object_region(lifetime.span))
            return ERROR_REGION
        outer = None
    elif type(outer) is RegionVar:  # in a body, an elided lifetime is no default
        outer = None
    return outer or cx.infer_region(lifetime.span)


def _mentions_hidden(terms: Args) -> bool:
    return any([_HIDDEN in walk(term) for term in terms])


def _without_self(definition: DefId, args: Args, count: int) -> _ProjectionKey:
    return anonymize(Binder(t.ExistentialTrait(definition, args[1:]), count))


def _projections(
    db: Db,
    principal: Binder[TraitRef],
    implied: list[Binder[Predicate]],
    written: list[Binder[ProjectionPredicate]],
    span: Span,
) -> tuple[Binder[t.ExistentialProjection], ...] | None:
    values: dict[_ProjectionKey, Binder[ProjectionPredicate]] = {}
    for clause in [*implied, *written]:
        value = clause.value
        if isinstance(value, ProjectionPredicate) and value.self_ty is _HIDDEN:
            if not _mentions_hidden((value.term,)):
                key = _without_self(value.def_id, value.alias_args, clause.count)
                values[key] = values[erase_regions(key)] = Binder(value, clause.count)
    found: list[Binder[t.ExistentialProjection]] = []
    missing = []
    for clause in _declared_supertraits(db, principal):
        trait = clause.value
        if not isinstance(trait, TraitRef) or trait.self_ty is not _HIDDEN:
            continue
        for item in _required_types(db, trait.def_id):
            key = _without_self(item, trait.args, clause.count)
            given = values.get(key) or values.get(erase_regions(key))
            if given is None:
                missing.append(item)
                continue
            own_args = given.value.alias_args[1:]
            projection = t.ExistentialProjection(item, own_args, given.value.term)
            found.append(anonymize(Binder(projection, given.count)))
    for bound in written:  # even one that the object does not need tells types apart
        value = bound.value
        if not hir_queries.generics(db, value.def_id).params:
            projection = t.ExistentialProjection(value.def_id, value.alias_args[1:], value.term)
            if value.def_id not in [each.value.def_id for each in found]:
                found.append(anonymize(Binder(projection, bound.count)))
    if missing:
        db.emit(errors.object_lacks_types(span, missing))
        return None
    return tuple(found)


def _declared_supertraits(db: Db, principal: Binder[TraitRef]) -> list[Binder[Predicate]]:
    """Two stay two where the arguments make them equal, as they would after a substitution."""
    trait = principal.value.def_id
    own = TraitRef(trait, generics_of(db, trait).identity)
    return [
        supertraits.inherit(Binder(unbind(clause), bound_count(clause)), principal)
        for clause in elaborate(db, [own])
    ]


def _required_types(db: Db, trait: DefId) -> list[DefId]:
    """Its associated types, but for those that exist only `where Self: Sized`, and generic ones."""
    required = []
    for item in hir_queries.item_as(db, trait, hir.TraitItem).items:
        if item.kind is DefKind.ASSOC_TYPE:
            generics = hir_queries.generics(db, item)
            if generics.params:
                continue
            if not (generics.predicates and requires_sized_self(db, item)):
                required.append(item)
    return required
