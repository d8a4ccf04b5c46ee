"""The clauses that a definition states.

Invariant: `super_predicates` never leads back to its own trait, so elaboration always ends.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, on_cycle, provides, query
from limonite.query.engine import def_span
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.predicates import Clause, RegionOutlives, TraitRef, TypeOutlives, bind
from limonite.ty.term import Binder, Term
from limonite.typeck.lower import bounds, errors, supertraits, types
from limonite.typeck.lower.arguments import named_parameter
from limonite.typeck.lower.bounds import LoweredBound
from limonite.typeck.lower.context import Lowering, parameter_terms


def _clauses(lowered: list[LoweredBound]) -> dict[Clause, Span]:
    found: dict[Clause, Span] = {}
    for binder, span in lowered:
        found.setdefault(bind(binder.value, binder.count), span)
    return found


@provides(queries.own_predicates)
def _own_predicates(db: Db, definition: DefId) -> tuple[Clause, ...]:
    return tuple(_required_clauses(db, definition))


@provides(queries.predicate_spans)
def _predicate_spans(db: Db, definition: DefId) -> tuple[Span, ...]:
    return tuple(_required_clauses(db, definition).values())


def _required_clauses(db: Db, definition: DefId) -> dict[Clause, Span]:
    """`trait T where Self::A: 'static` bounds `A`, which is for each impl alone to show."""
    stated = _stated_clauses(db, definition)
    if definition.kind is not DefKind.TRAIT:
        return stated
    identity = queries.generics_of(db, definition).identity

    def bounds_own_type(clause: Clause) -> bool:
        ty = clause.args[0]
        is_own = type(ty) is t.Projection and ty.def_id.parent is definition
        return type(clause) is TypeOutlives and is_own and ty.args == identity

    return {clause: span for clause, span in stated.items() if not bounds_own_type(clause)}


@query
def _stated_clauses(db: Db, definition: DefId) -> dict[Clause, Span]:
    item = hir_queries.definition(db, definition)
    if not isinstance(item, hir.GenericDefinition):
        return {}
    cx = Lowering(db, definition)
    lowered: list[LoweredBound] = []
    if isinstance(item, hir.TraitItem):
        lowered += bounds.lower_bounds(cx, t.SELF, item.supertraits)
    lowered += _implicit_sized_bounds(db, item)
    _check_relaxed_once(db, item)
    own_params = [param.def_id for param in item.generics.params]
    for predicate in item.generics.predicates:
        if isinstance(predicate, hir.BoundPredicate):
            may_relax = named_parameter(predicate.ty) in own_params
            lowered += bounds.lower_bounds(
                cx, predicate.ty, predicate.bounds, predicate.binder, may_relax
            )
            continue
        for bound in predicate.bounds:
            longer = types.lower_region(cx, predicate.lifetime)
            outlives = RegionOutlives(longer, types.lower_region(cx, bound))
            lowered.append((Binder(outlives), bound.span))
    if isinstance(item, hir.TraitItem):
        itself = TraitRef(definition, queries.generics_of(db, definition).identity)
        lowered.append((Binder(itself), item.span))
    return _clauses(lowered)


def _check_relaxed_once(db: Db, item: hir.GenericDefinition) -> None:
    """Lowering checks each list of bounds; this, those of one parameter in several places."""
    first: dict[DefId | None, Span] = {}
    for predicate in item.generics.predicates:
        if isinstance(predicate, hir.BoundPredicate):
            traits = [each for each in predicate.bounds if isinstance(each, hir.TraitBound)]
            relaxed = [each.span for each in traits if each.polarity is not hir.Polarity.POSITIVE]
            if relaxed and (param := named_parameter(predicate.ty)) is not None:
                if first.setdefault(param, relaxed[0]) is not relaxed[0]:
                    db.emit(errors.relaxed_twice(first[param]))


def _implicit_sized_bounds(db: Db, item: hir.GenericDefinition) -> list[LoweredBound]:
    decided = {
        named_parameter(predicate.ty)
        for predicate in item.generics.predicates
        if isinstance(predicate, hir.BoundPredicate)
        and bounds.decides_sizedness(db, predicate.bounds)
    }
    lowered: list[LoweredBound] = []
    for param in item.generics.params:
        if param.def_id.kind is DefKind.TYPE_PARAM and param.def_id not in decided:
            ty = parameter_terms(db, item.def_id)[param.def_id]
            assert isinstance(ty, t.Ty)
            lowered += bounds.implicit_sized(db, ty, param.span)
    return lowered


@provides(queries.super_predicates)
def _super_predicates(db: Db, trait: DefId) -> tuple[Clause, ...]:
    if trait.kind is DefKind.TRAIT_ALIAS:
        return queries.own_predicates(db, trait)[:-1]
    cx = Lowering(db, trait)
    lowered: list[LoweredBound] = []
    for written, binder in supertraits.written_supertraits(db, trait):
        lowered += bounds.lower_bounds(cx, t.SELF, written, binder)
    for clause, _ in lowered:
        # Asking for each supertrait's own makes a cycle among traits a cycle among queries.
        if isinstance(clause.value, TraitRef):
            queries.super_predicates(db, clause.value.def_id)
    return tuple(_clauses(lowered))


@on_cycle(queries.super_predicates)
def _own_supertrait(db: Db, trait: DefId) -> tuple[Clause, ...]:
    raise db.sink.fatal(errors.own_supertrait(def_span(db, trait), trait))


@provides(queries.item_bounds)
def _item_bounds(db: Db, alias: DefId) -> tuple[Clause, ...]:
    item = hir_queries.item(db, alias)
    assert isinstance(item, hir.TypeItem | hir.OpaqueItem)
    identity = queries.generics_of(db, alias).identity
    is_opaque = isinstance(item, hir.OpaqueItem)
    ty = types.opaque_type(alias, identity) if is_opaque else t.Projection(alias, identity)
    lowered = bounds.lower_bounds(Lowering(db, alias), ty, item.bounds, may_relax=True)
    if not bounds.decides_sizedness(db, item.bounds):
        lowered = bounds.implicit_sized(db, ty, item.span) + lowered
    clauses = list(_clauses(lowered))
    if not is_opaque and alias.container.kind is DefKind.TRAIT:
        # `trait T where Self::A: Bound` bounds `A` just as `type A: Bound` does.
        for clause in _stated_clauses(db, alias.container):
            if _is_about(clause.value if isinstance(clause, Binder) else clause, ty):
                clauses.append(clause)
    return tuple(clauses)


def _is_about(predicate: Term, ty: t.Ty) -> bool:
    subject = predicate.args[0]
    while subject is not ty and isinstance(subject, t.Projection):
        subject = subject.self_ty
    return subject is ty
