"""The regions of an impl, compared with what its trait and its type promise.

Invariant: an item of an impl is compared with its trait's assuming only what the trait's does.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.borrowck.regions import (
    errors,
    goals,
    relate,
)
from limonite.borrowck.regions.constraints import (
    assuming,
    assumptions_of,
)
from limonite.borrowck.regions.demands import Demands
from limonite.borrowck.regions.gats import returned_bounds
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits.coherence.errors import copy_with_other_fields, drop_with_extra_bound
from limonite.traits.constraints import Origin
from limonite.traits.outlives import captured_args
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import instantiate, subst
from limonite.ty.generics import Variance
from limonite.ty.predicates import (
    Clause,
    ProjectionPredicate,
    RegionOutlives,
    TraitRef,
)
from limonite.ty.regions import STATIC, LateRegion, Region
from limonite.ty.term import Args, Term
from limonite.typeck.items.compare import trait_args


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
    expected = subst(queries.liberated_signature(cx.db, declared), args)
    # The types that the impl puts for `impl Trait` imply nothing: no caller knows them.
    is_refined = bool(queries.refined_return_types(cx.db, demands.item))
    for ty in expected.inputs if is_refined else expected.args:
        demands.universal.assume_well_formed(cx, ty)
    demands.universal.assume_as_written(cx, expected.output)


def compare_with_trait(db: Db, item: DefId, trait_ref: TraitRef) -> None:
    counterpart = queries.counterpart(db, item, trait_ref.def_id)
    if counterpart is None:
        return
    declared = counterpart.def_id
    args = trait_args(db, item, trait_ref)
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
        expected = subst(queries.liberated_signature(db, declared), args)
        _assume_trait_signature(demands, declared, args)
        binder = queries.fn_sig(db, item)
        found = instantiate(binder, [cx.new_region() for _ in range(binder.count)])
        # What stands for an `impl Trait` is read off the signature, so that must be the trait's.
        compare = relate.equate if queries.refined_return_types(db, item) else relate.subtype
        compare(cx, goals.normalize(cx, found), goals.normalize(cx, expected))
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


def check_drop_impl(db: Db, impl: DefId, ty: t.Ty) -> None:
    params = queries.generics_of(db, impl).identity
    if type(ty) is not t.Adt or len(set(ty.args) & set(params)) != len(ty.args):
        return  # the impl is not for the whole type, which has been reported
    written = [subst(clause, ty.args) for clause in queries.predicates_of(db, ty.def_id)]
    # A parameter that the type does not name is whatever one of the bounds makes it.
    demands = Demands(assuming(db, impl, written), impl)
    args = [
        demands.cx.new_region() if isinstance(param, Region) and param not in ty.args else param
        for param in params
    ]
    for clause in queries.own_predicates(db, impl):
        if type(clause) is ProjectionPredicate and type(clause.term) is t.Param:
            if clause.term not in ty.args:
                args[clause.term.index] = subst(clause.alias, tuple(args))
    demands.universal.assume_well_formed(demands.cx, ty)

    def wording(span: Span, bound: Clause) -> Diagnostic:
        between_parameters = type(bound) is RegionOutlives and bound.shorter is not STATIC
        return drop_with_extra_bound(def_span(db, impl) if between_parameters else span, bound)

    _demand_own_bounds(demands, wording, tuple(args))
    demands.finish()


def check_copy_impl(db: Db, impl: DefId, written: t.Ty) -> None:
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
