"""Method calls: applying what `probe` chose to the receiver and the arguments.

Invariant: the receiver is unified with the type of `self` before the signature is normalised, so
associated types in it are worked out from what the receiver tells.
"""

from __future__ import annotations

from limonite.hir import nodes as hir
from limonite.hir.queries import find_lang_item
from limonite.traits import api
from limonite.traits.fulfill import Cause
from limonite.ty import types as t
from limonite.ty.fold import subst
from limonite.ty.regions import ERASED
from limonite.ty.term import HAS_ERROR, HAS_INFER, Args, flags_of
from limonite.typeck import stability
from limonite.typeck.body import call, callee, coerce, errors, expr, probe, written
from limonite.typeck.body.autoderef import Autoderef
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.expectation import Expectation
from limonite.typeck.body.probe import Finish, Pick
from limonite.typeck.body.rules import rule
from limonite.typeck.lower.arguments import lower_arguments
from limonite.typeck.results import Adjust, Adjustment


@rule(hir.MethodCall)
def _method_call(cx: BodyContext, node: hir.MethodCall, expected: Expectation) -> t.Ty:
    receiver_ty = cx.known(expr.check(cx, node.receiver), node.receiver.span)
    segment = node.segment
    pick = None
    if not receiver_ty.flags & HAS_ERROR:
        pick = probe.find(cx, receiver_ty, segment.name, segment.span, node.traits, True)
    bound = None if pick is None else pick.candidate.bound
    if pick is None or (bound is not None and cx.is_invalid_object(bound.self_ty)):
        call.check_unusable_arguments(cx, node.args)
        return t.ERROR_TYPE
    method = _confirm(cx, node, pick, receiver_ty)
    callee.record(cx, node.id, method)
    call.check_arguments(cx, segment.span, node.args, method.inputs[1:], method.output, expected)
    return method.output


def _confirm(cx: BodyContext, node: hir.MethodCall, pick: Pick, ty: t.Ty) -> callee.Callee:
    candidate, span = pick.candidate, node.segment.span
    item, infer = candidate.item, cx.infer
    ty = _adjust_receiver(cx, node.receiver, pick, ty)
    bound = candidate.bound
    parent_args = infer.fresh_args(item.container, span) if bound is None else bound.args
    args = _arguments(cx, node, pick, parent_args)
    assert candidate.receiver is not None
    cx.demand_subtype(cx.normalize(subst(candidate.receiver, args), span), ty, node.receiver.span)
    if flags_of(args) & HAS_INFER:
        args = infer.resolve_all(args)
    method = callee.instantiate(cx, item, args, span)
    if not cx.trusted:
        stability.check_use(cx.db, cx.owner, item, span)
        if item.parent is find_lang_item(cx.db, "drop"):
            cx.db.emit(errors.explicit_destructor(span))
        if candidate.is_object and api.requires_sized_self(cx.db, item):
            cx.db.emit(errors.not_callable_on_object(span, item.name))
            return method
    cx.pending.add_bounds(item, args, Cause(span, item, node.id))
    return method


def _arguments(cx: BodyContext, node: hir.MethodCall, pick: Pick, parent_args: Args) -> Args:
    item, segment = pick.candidate.item, node.segment
    if segment.args is None:
        return lower_arguments(cx.lowering, item, parent_args, None, span=segment.span)
    args = lower_arguments(cx.annotating, item, parent_args, segment, in_method_call=True)
    written.record_user_args(cx, node.id, item, args[len(parent_args) :], inferred=parent_args)
    return parent_args + written.adopt_args(cx, args[len(parent_args) :], segment.span)


def _adjust_receiver(cx: BodyContext, receiver: hir.Expr, pick: Pick, ty: t.Ty) -> t.Ty:
    steps: list[Adjustment] = []
    if pick.derefs:
        chain = Autoderef(cx, ty, receiver.span)
        for _ in range(pick.derefs):
            chain.advance()
        steps, ty = chain.commit(), chain.ty
    if pick.finish is Finish.TO_CONST_POINTER:
        assert isinstance(ty, t.RawPtr)
        ty = t.RawPtr(ty.pointee, False)
        steps.append(Adjustment(Adjust.MUT_TO_CONST_POINTER, ty))
    elif pick.finish is not Finish.NOTHING:
        mutable = pick.finish is Finish.BORROW_MUT
        pointee, ty = ty, t.Ref(ERASED, ty, mutable)
        steps.append(Adjustment(Adjust.BORROW, ty, mutable, mutable))
        if pick.unsize:
            assert isinstance(pointee, t.Array)
            ty = t.Ref(ERASED, t.Slice(pointee.element), mutable)
            steps.append(Adjustment(Adjust.UNSIZE, ty))
    coerce.apply(cx, receiver, steps)
    return ty
