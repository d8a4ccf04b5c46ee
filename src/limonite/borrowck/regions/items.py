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
    Assumptions,
    Origin,
    assumptions_of,
)
from limonite.borrowck.regions.demands import MAY_FAIL, Demands, unmet_bound
from limonite.borrowck.regions.gats import returned_bounds
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits.coherence.errors import drop_with_extra_bound
from limonite.traits.environment import environment_of
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import instantiate, liberate, subst, walk
from limonite.ty.generics import Variance
from limonite.ty.predicates import Clause, RegionOutlives, TraitRef, TypeOutlives, unbind
from limonite.ty.regions import ERASED, Region
from limonite.ty.term import (
    Args,
    Term,
)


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


def _demand_well_formed(demands: Demands, item: hir.Definition, trait_ref: TraitRef | None) -> None:
    db, definition = demands.cx.db, item.def_id
    clauses = queries.own_predicates(db, definition)
    for clause, span in zip(clauses, queries.predicate_spans(db, definition)):
        if clause.head is not definition:  # a trait's own `Self: Trait`
            _demand_clause(demands, clause, span)
    match item:
        case hir.FnItem():
            signature = liberate(queries.fn_sig(db, definition), definition)
            spans = [*[written.span for written in item.decl.inputs], item.decl.output_span]
            for ty, span in zip(signature.args, spans):
                demands.well_formed(ty, span)
            if item.decl.self_kind is hir.SelfKind.EXPLICIT:
                _demand_receiver(demands, signature.inputs[0], spans[0])
        case hir.AdtItem():
            for variant in item.variants:
                for field in variant.fields:
                    demands.well_formed(queries.type_of(db, field.def_id), field.ty.span)
        case hir.ImplItem():
            self_ty = goals.normalize(demands.cx, queries.type_of(db, definition))
            demands.well_formed(self_ty, item.self_ty.span)
            if trait_ref is not None:
                normal = goals.normalize(demands.cx, trait_ref)
                _demand_clause(demands, normal, item.self_ty.span, of_impl=True)
        case hir.TypeItem(ty=None) if item.bounds:
            for bound in queries.item_bounds(db, definition):
                _demand_clause(demands, bound, item.bounds[0].span)
        case hir.ConstItem() | hir.StaticItem() | hir.TypeItem() if item.ty is not None:
            demands.well_formed(queries.type_of(db, definition), item.ty.span)
            if isinstance(item, hir.TypeItem) and trait_ref is not None:
                if (declared := queries.counterpart(db, definition, trait_ref.def_id)) is not None:
                    args = _trait_args(db, definition, trait_ref)
                    for bound in queries.item_bounds(db, declared.def_id):
                        demands.bound(subst(bound, args), item.ty.span)


def _demand_clause(demands: Demands, clause: Clause, span: Span, of_impl: bool = False) -> None:
    """That the types in a bound exist, and that they meet the trait's own bounds."""
    predicate = unbind(clause)
    if not predicate.flags & MAY_FAIL:
        return
    if type(clause) is TraitRef:
        # The last is the trait itself.
        for declared in queries.own_predicates(demands.cx.db, clause.def_id)[:-1]:
            bound = subst(declared, clause.args)
            if of_impl and type(bound) is TypeOutlives:
                _demand_components(demands, bound, span)
            else:
                demands.bound(bound, span)
    for arg in predicate.args:
        demands.well_formed(arg, span)


def _demand_components(demands: Demands, bound: TypeOutlives, span: Span) -> None:
    components: list[Term] = []
    terms.components(demands.cx.db, goals.normalize(demands.cx, bound.ty), components)
    for part in components:
        if isinstance(part, Region):
            demands.bound(RegionOutlives(part, bound.region), span)
        elif isinstance(part, t.Ty):
            demands.bound(TypeOutlives(part, bound.region), span)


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


def _compare_with_trait(db: Db, item: DefId, trait_ref: TraitRef) -> None:
    counterpart = queries.counterpart(db, item, trait_ref.def_id)
    if counterpart is None:
        return
    declared, impl = counterpart.def_id, item.container
    args = _trait_args(db, item, trait_ref)
    promised = [subst(clause, args) for clause in queries.own_predicates(db, declared)]
    written = [*queries.predicates_of(db, impl), *promised]
    if promised or queries.own_predicates(db, item):
        demands = Demands(Assumptions(db, environment_of(db, item, written), written), item)
    else:
        demands = Demands(assumptions_of(db, impl), item)
    cx = demands.cx
    demands.universal.add_parameters(db, declared, True, late_only=True)
    demands.universal.assume_signature(cx, impl)
    span = def_span(db, item)

    def mismatch(longer: str, shorter: str, origin: Origin | None) -> Diagnostic:
        is_choice = origin is Origin.CHOICE
        wording = errors.signature_too_specific if is_choice else errors.signature_mismatch
        return wording(span, item.name, def_span(db, declared))

    demands.next(span, mismatch, same_for_types=True)
    if item.kind is DefKind.ASSOC_FN:
        expected = subst(liberate(queries.fn_sig(db, declared), declared), args)
        # The types that the impl puts for `impl Trait` imply nothing: no caller knows them.
        is_refined = bool(queries.refined_return_types(db, item))
        for ty in expected.inputs if is_refined else expected.args:
            demands.universal.assume_well_formed(cx, ty)
        demands.universal.assume_as_written(cx, expected.output)
        binder = queries.fn_sig(db, item)
        found = instantiate(binder, [cx.new_region() for _ in range(binder.count)])
        relate.subtype(cx, goals.normalize(cx, found), goals.normalize(cx, expected))
        demands.well_formed(found, span)  # it may imply no more than the trait's does
        result_span = hir_queries.item_as(db, item, hir.FnItem).decl.output_span
        for bound in returned_bounds(db, expected.output, declared):
            demands.bound(bound, result_span)
        _check_captures(db, item, declared, result_span)
    elif item.kind is DefKind.ASSOC_CONST:
        expected_ty = goals.normalize(cx, subst(queries.type_of(db, declared), args))
        relate.subtype(cx, goals.normalize(cx, queries.type_of(db, item)), expected_ty)
    _demand_own_bounds(demands, errors.stricter_outlives)
    demands.finish()


def _check_captures(db: Db, method: DefId, declared: DefId, span: Span) -> None:
    """Where the trait's `impl Trait` lists what it captures, the impl's type may hold no more."""
    own, theirs = queries.generics_of(db, method), queries.generics_of(db, declared)
    for opaque, ty in queries.refined_return_types(db, method).items():
        variances = queries.variances_of(db, opaque)[theirs.parent_count :]
        left_out: set[Term] = {
            param
            for param, variance in zip(own.identity[own.parent_count :], variances)
            if variance is Variance.BIVARIANT
        }
        if len(queries.generics_of(db, opaque).own_params) < len(theirs.late_bound):
            left_out.add(ERASED)  # as the refined type has each late-bound region that is left out
        held: list[Term] = [ty]
        for part in held:
            held += terms.captured_args(db, part)
        if left_out.intersection(held):
            db.emit(errors.captures_more_than_trait(span, def_span(db, opaque)))


def _demand_own_bounds(demands: Demands, wording: Callable[[Span, Clause], Diagnostic]) -> None:
    db, item = demands.cx.db, demands.item
    for bound, span in zip(queries.own_predicates(db, item), queries.predicate_spans(db, item)):

        def word(*_: object, span: Span = span, bound: Clause = bound) -> Diagnostic:
            return wording(span, bound)

        demands.next(span, word, same_for_types=True)
        goals.prove(demands.cx, bound)


def _check_drop_impl(db: Db, impl: DefId, ty: t.Ty) -> None:
    params = queries.generics_of(db, impl).identity
    if type(ty) is not t.Adt or not params or set(params) != set(ty.args):
        return
    written = [subst(clause, ty.args) for clause in queries.predicates_of(db, ty.def_id)]
    demands = Demands(Assumptions(db, environment_of(db, impl, written), written), impl)
    demands.universal.assume_well_formed(demands.cx, ty)

    def wording(span: Span, bound: Clause) -> Diagnostic:
        return drop_with_extra_bound(
            def_span(db, impl) if type(bound) is RegionOutlives else span, bound
        )

    _demand_own_bounds(demands, wording)
    demands.finish()
