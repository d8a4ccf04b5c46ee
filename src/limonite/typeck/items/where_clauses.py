"""Whether an item's bounds, where clauses and parameter defaults make sense.

Invariant: a clause is checked while assuming the item's other clauses, unless it names no
parameter: then nothing that a user of the item chooses could make it true, so it must hold alone.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits import api
from limonite.traits.clauses import is_outlives
from limonite.traits.fulfill import Cause, Fulfillment
from limonite.traits.infer import InferCtx
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst, walk
from limonite.ty.predicates import EMPTY_ENV, Clause, TraitRef
from limonite.ty.term import (
    HAS_BOUND_VARS,
    HAS_FREE_REGION,
    HAS_PARAM,
    HAS_PROJECTION,
    HAS_TY_PARAM,
    Term,
)
from limonite.typeck.items import errors, well_formed
from limonite.typeck.lower.context import Lowering
from limonite.typeck.lower.types import lower_type


def check_where_clauses(pending: Fulfillment, item: hir.GenericDefinition) -> None:
    db, definition = pending.infer.db, item.def_id
    clauses = queries.own_predicates(db, definition)
    for clause, span in zip(clauses, queries.predicate_spans(db, definition)):
        if clause.head is definition:  # a trait's own `Self: Trait`
            continue
        if clause.flags & HAS_PROJECTION:  # the whole item relies on what this normalises to
            pending.normalize(erase_regions(clause), Cause(item.span))
        well_formed.check_bound(pending, clause, span)
        if type(clause) is TraitRef and clause.def_id.crate == definition.crate:
            api.check_impls_end(pending.infer, erase_regions(clause), span)
        if type(clause) is TraitRef and clause.flags & HAS_FREE_REGION:
            pending.add(erase_regions(clause), Cause(span))  # another may differ only in regions
        if not _is_under_binder(item, span):
            _check_if_global(pending, clause, span)
    for ty, span in unbounded_types(db, item):
        well_formed.require(pending, ty, span)
        if _needs_well_formed(ty, definition):
            db.emit(errors.clause_needs_itself(span, definition.name))
    _check_defaults(pending, item)


def _is_under_binder(item: hir.GenericDefinition, span: Span) -> bool:
    """`where for<'a> String: Copy` is the accepted way to write a bound that may be false."""
    return any(
        bound.span == span and bool(predicate.binder or bound.binder)
        for predicate in item.generics.predicates
        if isinstance(predicate, hir.BoundPredicate)
        for bound in predicate.bounds
        if isinstance(bound, hir.TraitBound)
    )


def _check_if_global(pending: Fulfillment, written: Clause, span: Span) -> None:
    db = pending.infer.db
    if written.args[0].flags & HAS_PARAM:  # so do all the clauses that it implies
        return
    alone = Fulfillment(InferCtx(db, EMPTY_ENV))
    for clause in api.elaborate(db, [written]):
        if not clause.flags & (HAS_PARAM | HAS_BOUND_VARS) and not is_outlives(clause):
            alone.add(erase_regions(clause), Cause(span))
    alone.finish()


def unbounded_types(db: Db, item: hir.GenericDefinition) -> list[tuple[t.Ty, Span]]:
    """`where Type:` states no clause, but its type must still exist."""
    found = []
    for predicate in item.generics.predicates:
        if isinstance(predicate, hir.BoundPredicate) and not predicate.bounds:
            cx = Lowering(db, item.def_id)
            cx.binders.append([param.def_id for param in predicate.binder])
            found.append((lower_type(cx, predicate.ty), predicate.ty.span))
    return found


def _needs_well_formed(ty: Term, adt: DefId) -> bool:
    """Whether `ty` is well formed only if the data type `adt` is."""
    if type(ty) is t.Adt and ty.def_id is adt:
        return not ty.escape
    is_plain = isinstance(ty, t.Adt | t.Ref | t.RawPtr | t.Tuple | t.Slice | t.Array)
    return is_plain and True in [_needs_well_formed(arg, adt) for arg in ty.args]


def _check_defaults(pending: Fulfillment, item: hir.GenericDefinition) -> None:
    """A default that names no parameter must exist, and meet the bounds that are on it alone."""
    db = pending.infer.db
    generics = queries.generics_of(db, item.def_id)
    args = list(generics.identity)
    for param in generics.own_params:
        if param.has_default:
            default = queries.param_default(db, param.def_id)
            if not default.flags & HAS_PARAM:
                well_formed.require(pending, default, def_span(db, param.def_id))
                args[param.index] = default
    if tuple(args) == generics.identity:
        return
    clauses = queries.own_predicates(db, item.def_id)
    for clause, span in zip(clauses, queries.predicate_spans(db, item.def_id)):
        params = [part for part in walk(clause) if isinstance(part, t.Param | t.ConstParam)]
        applied = subst(clause, tuple(args))
        is_open = applied.flags & (HAS_TY_PARAM | HAS_FREE_REGION | HAS_BOUND_VARS)
        if len(params) == 1 and not is_open and applied not in clauses:
            pending.add(applied, Cause(span, note="the parameter's default must meet its bounds"))
