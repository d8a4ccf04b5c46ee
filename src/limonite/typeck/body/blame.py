"""Pointing an unmet bound of a call at the argument that is to blame for it.

Invariant: this changes only where a failure is reported, never whether it is.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.visit import find_all
from limonite.traits.fulfill import Cause, Obligation
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.generics import ParamKind
from limonite.ty.predicates import unbind
from limonite.ty.queries import adt_def, fn_sig, generics_of, type_of
from limonite.ty.term import HAS_TY_PARAM, Term
from limonite.typeck.body.context import BodyContext

# Each operand of a call or struct expression, with the type that the item declares for it.
_Operands = list[tuple[hir.Expr, t.Ty]]


def refine(cx: BodyContext, failure: Obligation) -> None:
    cause, bound = failure.cause, failure.root.written
    if cause.item is None or cause.node is None or bound is None:
        return
    user = _user_of(cx, cause.node)
    if user is None or cause.span.is_desugaring("await"):
        return
    params = _parameters_in(cx, cause.item, unbind(bound))
    span = _written_argument(cx, user, cause.item, unbind(bound).args[0])
    operands = _operands(cx, user, cause.item)
    for param in params:
        blamed = [operand for operand, declared in operands if param in walk(declared)]
        if span is None and len(blamed) == 1:
            span = _within(blamed[0], cause.span)
    for param in params:
        span = span or _written_argument(cx, user, cause.item, param)
    if span is not None:
        failure.cause = Cause(span, cause.item, None, cause.note)


def _user_of(cx: BodyContext, node: int) -> hir.Numbered | None:
    """The expression with this id, or if it is called, the call."""
    for each in find_all(cx.body, hir.Numbered):
        if each.id == node or (type(each) is hir.Call and each.callee.id == node):
            return each
    return None


def _parameters_in(cx: BodyContext, item: DefId, bound: Term) -> list[Term]:
    """The likeliest culprits first: the bounded type, the item's own, its parent's, `Self`."""
    inherited = generics_of(cx.db, item).parent_count
    params = [part for part in walk(bound, HAS_TY_PARAM) if isinstance(part, t.Param)]
    params.sort(key=lambda it: (it is t.SELF, it is not bound.args[0], it.index < inherited))
    if bound.args[0] is t.SELF and t.SELF in params:
        params.insert(0, t.SELF)
    return list(params)


def _operands(cx: BodyContext, user: hir.Numbered, item: DefId) -> _Operands:
    if isinstance(user, hir.StructExpr):
        fields = adt_def(cx.db, item).variants[cx.results.variants[user.id]].fields
        indices = cx.results.field_indices
        return [
            (field.value, type_of(cx.db, fields[indices[field.id]].def_id))
            for field in user.fields
            if field.id in indices
        ]
    if isinstance(user, hir.Call | hir.MethodCall) and type(type_of(cx.db, item)) is t.FnDef:
        inputs = fn_sig(cx.db, item).value.inputs
        return list(zip(user.args, inputs[isinstance(user, hir.MethodCall) :]))
    return []


def _within(operand: hir.Expr, call: Span) -> Span:
    span = operand.header_span if isinstance(operand, hir.Closure) else operand.span
    while span.ctxt is not call.ctxt and span.ctxt.expansion is not None:
        span = span.ctxt.expansion.call_site
    return span if span.ctxt is call.ctxt else operand.span


def _written_argument(cx: BodyContext, user: hir.Numbered, item: DefId, param: Term) -> Span | None:
    """Where a turbofish or `<T as Trait>` gives `param` its value."""
    if not isinstance(param, t.Param):
        return None
    named = user.callee if isinstance(user, hir.Call) else user
    if isinstance(named, hir.MethodCall):
        segment = named.segment
    elif isinstance(named, hir.PathExpr | hir.StructExpr):
        path = named.path
        if param is t.SELF:
            written = path.qself if isinstance(path, hir.Path) else path.base
            return None if written is None else written.span
        segment = path.segments[-1] if isinstance(path, hir.Path) else path.segment
    else:
        return None
    generics = generics_of(cx.db, item)
    own = generics.params if item.kind is DefKind.CTOR else generics.own_params
    indices = [each.index for each in own if each.kind is not ParamKind.LIFETIME]
    given = () if segment.args is None else segment.args.args
    for index, arg in zip(indices, [arg for arg in given if not isinstance(arg, hir.Lifetime)]):
        if index == param.index and not isinstance(arg, hir.InferTy):
            return arg.span
    return None
