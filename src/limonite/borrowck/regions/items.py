"""The regions of items, apart from their bodies.

Invariant: an item may assume its where clauses and what the types in its signature imply.
"""

from __future__ import annotations

from functools import partial

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.borrowck.regions import (
    gats,
    goals,
    impls,
    relate,
    terms,
)
from limonite.borrowck.regions.constraints import (
    NO_REASON,
    assumptions_of,
)
from limonite.borrowck.regions.demands import Demands, unmet_bound
from limonite.borrowck.regions.gats import returned_bounds
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.traits.elaborate import elaborate
from limonite.traits.outlives import components, outlives_clause
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.predicates import (
    Clause,
    ProjectionPredicate,
    TraitRef,
    TypeOutlives,
    unbind,
)
from limonite.ty.term import (
    HAS_ALIAS,
    Term,
)
from limonite.typeck.items.compare import bounds_on_value, repeats_declaration, trait_args
from limonite.typeck.items.well_formed import defining_span, is_shared, trait_bounds
from limonite.typeck.items.where_clauses import unbounded_types


def check_item_regions(db: Db, definition: DefId) -> None:
    """For an item whose signature has no other error."""
    item = hir_queries.item(db, definition)
    if not isinstance(item, hir.GenericDefinition | hir.StaticItem):
        return
    if definition.kind is DefKind.TYPE_ALIAS or definition.kind is DefKind.FOREIGN_TYPE:
        return
    if isinstance(item, hir.FnItem) and repeats_declaration(db, definition):
        if not unbounded_types(db, item):
            return
    impl = definition if definition.kind is DefKind.IMPL else definition.container
    header = queries.impl_header(db, impl) if impl.kind is DefKind.IMPL else None
    trait_ref = None if header is None or header.negative else header.trait_ref
    demands = Demands(assumptions_of(db, definition), definition)
    _demand_well_formed(demands, item, trait_ref)
    if demands.cx.outlives:
        demands.cx.reason = NO_REASON
        demands.universal.assume_signature(demands.cx, definition)
    demands.finish()
    if definition.kind is DefKind.ASSOC_TYPE and definition.container.kind is DefKind.TRAIT:
        gats.check_required_bounds(db, definition)
    if trait_ref is None:
        return
    if definition is not impl:
        impls.compare_with_trait(db, definition, trait_ref)
    elif queries.trait_def(db, trait_ref.def_id).lang == "drop":
        impls.check_drop_impl(db, impl, trait_ref.self_ty)
    elif queries.trait_def(db, trait_ref.def_id).lang == "copy":
        impls.check_copy_impl(db, impl, trait_ref.self_ty)


def _demand_well_formed(demands: Demands, item: hir.Definition, trait_ref: TraitRef | None) -> None:
    db, definition = demands.cx.db, item.def_id
    clauses = queries.own_predicates(db, definition)
    for clause, span in zip(clauses, queries.predicate_spans(db, definition)):
        if clause.head is not definition:  # a trait's own `Self: Trait`
            _demand_clause(demands, clause, span)
    if isinstance(item, hir.GenericDefinition):
        for unbounded, span in unbounded_types(db, item):
            demands.well_formed(unbounded, span)
    match item:
        case hir.FnItem():
            signature = queries.liberated_signature(db, definition)
            spans = [*[written.span for written in item.decl.inputs], item.decl.output_span]
            for ty, span in zip(signature.args, spans):
                if ty.flags & HAS_ALIAS:
                    demands.normal_well_formed(ty, span)
                else:
                    demands.well_formed(ty, span, is_assumed=True)
            if definition.container.kind is DefKind.TRAIT:  # otherwise the hidden type shows it
                for bound in returned_bounds(db, signature.output, definition):
                    _demand_clause(demands, bound, item.decl.output_span)
            if item.decl.self_kind is hir.SelfKind.EXPLICIT:
                _demand_receiver(demands, signature.inputs[0], spans[0])
        case hir.AdtItem():
            for variant in item.variants:
                for field in variant.fields:
                    demands.well_formed(queries.type_of(db, field.def_id), field.ty.span)
        case hir.ImplItem():
            demands.normal_well_formed(queries.type_of(db, definition), item.self_ty.span)
            if trait_ref is not None:
                _demand_of_impl(demands, item, trait_ref)
        case hir.TypeItem(ty=None) if item.bounds:
            for bound in queries.item_bounds(db, definition):
                _demand_clause(demands, bound, item.bounds[0].span)
        case hir.ConstItem() | hir.StaticItem() | hir.TypeItem() if item.ty is not None:
            demands.well_formed(queries.type_of(db, definition), item.ty.span)
            if isinstance(item, hir.StaticItem) and is_shared(item):
                _demand_trait(demands, queries.type_of(db, definition), "sync", item.ty.span)
            if isinstance(item, hir.TypeItem) and trait_ref is not None:
                if (declared := queries.counterpart(db, definition, trait_ref.def_id)) is not None:
                    args = trait_args(db, definition, trait_ref)
                    for bound in bounds_on_value(db, declared.def_id, args, definition):
                        demands.bound(bound, item.ty.span)


def _demand_trait(demands: Demands, ty: t.Ty, lang: str, span: Span) -> None:
    if (trait := hir_queries.find_lang_item(demands.cx.db, lang)) is not None:
        demands.bound(TraitRef(trait, (ty,)), span)


def _demand_clause(demands: Demands, clause: Clause, span: Span) -> None:
    """That the types in a bound exist, and that they meet the trait's own bounds."""
    predicate = unbind(clause)
    if type(predicate) is TraitRef:
        for bound in trait_bounds(demands.cx.db, predicate):
            if not bound.escape:
                demands.bound(bound, span)
    elif type(predicate) is ProjectionPredicate:
        demands.bounds_of(predicate.alias, span)
        if predicate.term.escape:
            demands.well_formed(predicate.term, span)
    for arg in predicate.args:
        if not arg.escape:  # otherwise it is checked where the bound is used
            demands.well_formed(arg, span)


def _demand_of_impl(demands: Demands, impl: hir.ImplItem, trait_ref: TraitRef) -> None:
    """What the supertraits imply is demanded too, or two impls could vouch for each other."""
    cx = demands.cx
    demands.next(impl.self_ty.span, partial(unmet_bound, impl.self_ty.span))
    normal = goals.normalize(cx, trait_ref)
    for bound in elaborate(cx.db, trait_bounds(cx.db, normal)):
        span = defining_span(cx.db, impl, normal, unbind(bound)) or impl.self_ty.span
        if type(bound) is TypeOutlives and type(bound.ty) is not t.Projection:
            found: list[Term] = []
            components(cx.db, bound.ty, found)
            for part in found:
                demands.bound(outlives_clause(part, bound.region), span)
        else:
            demands.bound(bound, span)
    for arg in normal.args:
        demands.well_formed(arg, impl.self_ty.span)


def _demand_receiver(demands: Demands, receiver: t.Ty, span: Span) -> None:
    """`self: &Name<'a>` must name the impl's own type, regions included."""
    cx, impl = demands.cx, demands.item.container
    if impl.kind is DefKind.IMPL:
        demands.next(span, partial(unmet_bound, span))
        own = goals.normalize(cx, queries.type_of(cx.db, impl))
        for part in walk(goals.normalize(cx, receiver)):
            if terms.erased(part) is terms.erased(own):
                relate.equate(cx, part, own)
                return
