"""The regions of items, apart from their bodies.

Invariant: an item may assume its where clauses and what the types in its signature imply. An item
of an impl is compared with its trait's assuming only what the trait's does.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.borrowck.regions import (
    errors,
    gats,
    goals,
    relate,
    terms,
)
from limonite.borrowck.regions.constraints import (
    assuming,
    assumptions_of,
)
from limonite.borrowck.regions.demands import Demands, unmet_bound
from limonite.borrowck.regions.gats import returned_bounds
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits.coherence.errors import copy_with_other_fields, drop_with_extra_bound
from limonite.traits.constraints import Origin
from limonite.traits.elaborate import elaborate
from limonite.traits.outlives import captured_args, components, outlives_clause
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import instantiate, liberate, subst, walk
from limonite.ty.generics import Variance
from limonite.ty.predicates import (
    Clause,
    ProjectionPredicate,
    RegionOutlives,
    TraitRef,
    TypeOutlives,
    unbind,
)
from limonite.ty.regions import STATIC, LateRegion
from limonite.ty.term import (
    Args,
    Term,
)
from limonite.typeck.items.compare import bounds_on_value
from limonite.typeck.items.well_formed import defining_span, is_shared, trait_bounds
from limonite.typeck.items.where_clauses import unbounded_types


def check_item_regions(db: Db, definition: DefId) -> None:
    """For an item whose signature has no other error."""
    item = hir_queries.item(db, definition)
    if not isinstance(item, hir.GenericDefinition | hir.StaticItem):
        return
    if definition.kind is DefKind.TYPE_ALIAS or definition.kind is DefKind.FOREIGN_TYPE:
        return
    impl = definition if definition.kind is DefKind.IMPL else definition.container
    header = queries.impl_header(db, impl) if impl.kind is DefKind.IMPL else None
    trait_ref = None if header is None or header.negative else header.trait_ref
    demands = Demands(assumptions_of(db, definition), definition)
    demands.universal.assume_signature(demands.cx, definition)
    _demand_well_formed(demands, item, trait_ref)
    demands.finish()
    if definition.kind is DefKind.ASSOC_TYPE and definition.container.kind is DefKind.TRAIT:
        gats.check_required_bounds(db, definition)
    if trait_ref is None:
        return
    if definition is not impl:
        _compare_with_trait(db, definition, trait_ref)
    elif queries.trait_def(db, trait_ref.def_id).lang == "drop":
        _check_drop_impl(db, impl, trait_ref.self_ty)
    elif queries.trait_def(db, trait_ref.def_id).lang == "copy":
        _check_copy_impl(db, impl, trait_ref.self_ty)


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
            signature = liberate(queries.fn_sig(db, definition), definition)
            spans = [*[written.span for written in item.decl.inputs], item.decl.output_span]
            for ty, span in zip(signature.args, spans):
                demands.normal_well_formed(ty, span)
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
                    args = _trait_args(db, definition, trait_ref)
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
        demands.well_formed(predicate.alias, span)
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


def _trait_args(db: Db, item: DefId, trait_ref: TraitRef) -> Args:
    generics = queries.generics_of(db, item)
    return trait_ref.args + generics.identity[generics.parent_count :]


def _promised_by_trait(db: Db, item: DefId, declared: DefId, args: Args) -> Demands:
    """Demands on an impl's item that assume only what its trait's callers have shown."""
    impl = item.container
    promised = [subst(clause, args) for clause in queries.own_predicates(db, declared)]
    if promised:
        demands = Demands(assuming(db, item, [*queries.predicates_of(db, impl), *promised]), item)
    else:
        demands = Demands(assumptions_of(db, impl), item)
    demands.universal.add_parameters(db, declared, True, late_only=True)
    demands.universal.assume_signature(demands.cx, impl)
    return demands


def _assume_trait_signature(demands: Demands, declared: DefId, args: Args) -> None:
    if declared.kind is not DefKind.ASSOC_FN:
        return
    cx = demands.cx
    expected = subst(liberate(queries.fn_sig(cx.db, declared), declared), args)
    # The types that the impl puts for `impl Trait` imply nothing: no caller knows them.
    is_refined = bool(queries.refined_return_types(cx.db, demands.item))
    for ty in expected.inputs if is_refined else expected.args:
        demands.universal.assume_well_formed(cx, ty)
    demands.universal.assume_as_written(cx, expected.output)


def _compare_with_trait(db: Db, item: DefId, trait_ref: TraitRef) -> None:
    counterpart = queries.counterpart(db, item, trait_ref.def_id)
    if counterpart is None:
        return
    declared = counterpart.def_id
    args = _trait_args(db, item, trait_ref)
    if queries.own_predicates(db, item):
        demands = _promised_by_trait(db, item, declared, args)
        _assume_trait_signature(demands, declared, args)
        _demand_own_bounds(
            demands, errors.stricter_outlives, queries.generics_of(db, item).identity
        )
        if not demands.finish():
            return
    demands = _promised_by_trait(db, item, declared, args)
    cx = demands.cx
    span = def_span(db, item)

    def mismatch(longer: str, shorter: str, origin: Origin | None) -> Diagnostic:
        is_choice = origin is Origin.CHOICE
        wording = errors.signature_too_specific if is_choice else errors.signature_mismatch
        return wording(span, item.name, def_span(db, declared))

    demands.next(span, mismatch, same_for_types=True)
    if item.kind is DefKind.ASSOC_FN:
        result_span = hir_queries.item_as(db, item, hir.FnItem).decl.output_span
        if not _check_captures(db, item, declared, result_span):
            return
        expected = subst(liberate(queries.fn_sig(db, declared), declared), args)
        _assume_trait_signature(demands, declared, args)
        binder = queries.fn_sig(db, item)
        found = instantiate(binder, [cx.new_region() for _ in range(binder.count)])
        relate.subtype(cx, goals.normalize(cx, found), goals.normalize(cx, expected))
        demands.well_formed(found, span)  # it may imply no more than the trait's does
        for bound in returned_bounds(db, expected.output, declared):
            demands.bound(bound, result_span)
    elif item.kind is DefKind.ASSOC_CONST:
        expected_ty = goals.normalize(cx, subst(queries.type_of(db, declared), args))
        relate.subtype(cx, goals.normalize(cx, queries.type_of(db, item)), expected_ty)
    demands.finish()


def _check_captures(db: Db, method: DefId, declared: DefId, span: Span) -> bool:
    """Where the trait's `impl Trait` lists what it captures, the impl's type may hold no more."""
    own, theirs = queries.generics_of(db, method), queries.generics_of(db, declared)
    for opaque, ty in queries.refined_return_types(db, method).items():
        variances = queries.variances_of(db, opaque)[theirs.parent_count :]
        left_out: set[Term] = {
            param
            for param, variance in zip(own.identity[own.parent_count :], variances)
            if variance is Variance.BIVARIANT
        }
        held: list[Term] = [ty]
        for part in held:
            held += captured_args(db, part)
        # A late-bound region stays in the refined type only if the trait's does not capture it.
        if any(part in left_out or type(part) is LateRegion for part in held):
            db.emit(errors.captures_more_than_trait(span, def_span(db, opaque)))
            return False
    return True


def _demand_own_bounds(
    demands: Demands, wording: Callable[[Span, Clause], Diagnostic], args: Args
) -> None:
    db, item = demands.cx.db, demands.item
    for bound, span in zip(queries.own_predicates(db, item), queries.predicate_spans(db, item)):

        def word(*_: object, span: Span = span, bound: Clause = bound) -> Diagnostic:
            return wording(span, bound)

        demands.next(span, word, same_for_types=True)
        goals.prove(demands.cx, subst(bound, args))


def _check_drop_impl(db: Db, impl: DefId, ty: t.Ty) -> None:
    params = queries.generics_of(db, impl).identity
    if type(ty) is not t.Adt or len(set(ty.args) & set(params)) != len(ty.args):
        return  # the impl is not for the whole type, which has been reported
    written = [subst(clause, ty.args) for clause in queries.predicates_of(db, ty.def_id)]
    # A parameter that the type does not name is whatever one of the bounds makes it.
    args = list(params)
    for clause in queries.own_predicates(db, impl):
        if type(clause) is ProjectionPredicate and type(clause.term) is t.Param:
            if clause.term not in ty.args:
                args[clause.term.index] = subst(clause.alias, tuple(args))
    demands = Demands(assuming(db, impl, written), impl)
    demands.universal.assume_well_formed(demands.cx, ty)

    def wording(span: Span, bound: Clause) -> Diagnostic:
        between_parameters = type(bound) is RegionOutlives and bound.shorter is not STATIC
        return drop_with_extra_bound(def_span(db, impl) if between_parameters else span, bound)

    _demand_own_bounds(demands, wording, tuple(args))
    demands.finish()


def _check_copy_impl(db: Db, impl: DefId, written: t.Ty) -> None:
    """A field may be `Copy` for only some regions."""
    demands = Demands(assumptions_of(db, impl), impl)
    demands.universal.assume_signature(demands.cx, impl)
    ty = goals.normalize(demands.cx, written)
    if type(ty) is not t.Adt:
        return
    copy = hir_queries.lang_item(db, "copy")
    span = hir_queries.item_as(db, impl, hir.ImplItem).self_ty.span
    for variant in queries.adt_def(db, ty.def_id).variants:
        for field in variant.fields:

            def word(*_: object, field: DefId = field.def_id) -> Diagnostic:
                return copy_with_other_fields(span, ty, [def_span(db, field)])

            demands.next(span, word, same_for_types=True)
            field_ty = subst(queries.type_of(db, field.def_id), ty.args)
            goals.prove(demands.cx, TraitRef(copy, (field_ty,)))
    demands.finish()
