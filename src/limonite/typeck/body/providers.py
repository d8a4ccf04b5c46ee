"""Type checking one body from start to finish.

Invariant: the phases run in rustc's order, since each may infer what the next one relies on.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, provides
from limonite.traits.builtin.auto import captured_variables
from limonite.traits.builtin.sizedness import is_trivially_sized
from limonite.ty import types as t
from limonite.ty.term import HAS_ERROR
from limonite.typeck.body import (  # noqa: F401 - importing a module registers its rules
    assembly,
    blame,
    call,
    captures,
    cast,
    closure,
    construct,
    control,
    expr,
    method,
    opaque,
    operators,
    path,
    placeholders,
    unknowns,
    writeback,
)
from limonite.typeck.body.advice.operations import for_bound
from limonite.typeck.body.callee import erased_signature
from limonite.typeck.body.context import BodyContext, Explainers
from limonite.typeck.body.uses import Use
from limonite.typeck.body.written import written_type
from limonite.typeck.results import BodyTypes, typeck

_EXPLAINERS = Explainers(unknowns.describe_unknown, blame.refine, for_bound)


@provides(typeck)
def _typeck(db: Db, owner: DefId) -> BodyTypes:
    with db.sink.in_source_order():
        return _check_body(db, owner)


def _check_body(db: Db, owner: DefId) -> BodyTypes:
    body = hir_queries.body(db, owner)
    cx = BodyContext(db, body, opaque.defined_by(db, owner), _EXPLAINERS)
    item = hir_queries.item(db, owner)
    if isinstance(item, hir.FnItem):
        _check_function(cx, item)
    else:
        _check_constant(cx, item)
    expr.check_repeats(cx)
    writeback.apply_fallback(cx)
    cast.check_casts(cx)
    if isinstance(item, hir.FnItem):
        placeholders.report(cx, item)
    writeback.settle_operators(cx)
    if body.nested and not cx.is_tainted():
        captures.analyse_closures(cx)
    if not cx.trusted:
        operators.check_negations(cx)
        assembly.check_operands(cx)
        _check_sizes(cx)
    deferred = cx.pending.take_deferred()
    cx.results.deferred_goals = [(each.predicate, each.cause.span) for each in deferred]
    cx.report_unmet_bounds()
    if cx.pending.pending() and cx.may_report_unknowns():
        if (undecided := unknowns.describe_undecided(cx, cx.pending.pending())) is not None:
            db.emit(undecided)
    for diagnostic in () if cx.is_tainted() else cx.postponed.faults:
        db.emit(diagnostic)
    cx.pending.finish(cx.is_tainted())
    writeback.write_back(cx)
    return cx.results


def _check_function(cx: BodyContext, item: hir.FnItem) -> None:
    signature = cx.normalize(erased_signature(cx.db, cx.owner), item.span)
    if item.decl.output is not None and placeholders.in_result(cx, item):
        signature = signature.with_args((*signature.inputs, written_type(cx, item.decl.output)))
    if len(cx.body.params) > len(signature.inputs):  # the `...` of a C-variadic function
        rest = cx.infer.fresh_args(hir_queries.lang_item(cx.db, "va_list"))
        inputs = (*signature.inputs, t.Adt(hir_queries.lang_item(cx.db, "va_list"), rest))
        signature = t.FnSig(inputs, signature.output, signature.unsafe, signature.abi, True)
    closure.check_function(cx, cx.owner, signature, cx.body.params, cx.body.value, item.decl)


def _check_constant(cx: BodyContext, item: hir.Item) -> None:
    value = cx.body.value
    ty = cx.type_of(cx.owner, cx.identity, item.span)
    written = item.ty.span if isinstance(item, hir.ConstItem | hir.StaticItem) else value.span
    cx.require_sized(ty, written, "a constant or static")
    expr.check_coercible(cx, value, ty)


def _check_sizes(cx: BodyContext) -> None:
    checked = set()
    for ty, span, what in cx.postponed.sized:
        ty = cx.infer.resolve(ty)
        if (ty, span) not in checked and not ty.flags & HAS_ERROR and type(ty) is not t.TyVar:
            checked.add((ty, span))
            if not is_trivially_sized(cx.db, ty) and not cx.is_invalid_object(ty):
                cx.require(ty, "sized", span, f"{what} must have a size known at compile time")


@provides(captured_variables)
def _captured_variables(db: Db, coroutine: DefId) -> list[tuple[t.Ty, Span]]:
    captures = typeck(db, hir_queries.body_owner(coroutine)).captures.get(coroutine, ())
    return [(capture.place.base_ty, capture.span) for capture in captures]


def disjoint_captures(db: Db, closure: hir.Closure) -> list[Use]:
    """For a closure of an old edition, whose body has been checked."""
    owner = hir_queries.body_owner(closure.def_id)
    cx = BodyContext(db, hir_queries.body(db, owner), frozenset(), _EXPLAINERS)
    cx.results = typeck(db, owner)
    cx.types = cx.results.node_types
    return captures.used_parts(cx, closure)
