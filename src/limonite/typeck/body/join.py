"""Finding one type for several values, such as the branches of an `if`.

Invariant: each value added so far has been coerced to `Join.merged`.
"""

from __future__ import annotations

from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.ty import types as t
from limonite.ty.term import HAS_ERROR, Binder
from limonite.typeck.body import coerce, mismatch
from limonite.typeck.body.context import BodyContext, Join
from limonite.typeck.results import Adjust, Adjustment


def add_value(cx: BodyContext, join: Join, value: hir.Expr, ty: t.Ty) -> None:
    merged: t.Ty | None
    if (ty.flags | join.merged.flags) & HAS_ERROR:
        merged = t.ERROR_TYPE
    elif join.reached and join.body is None and _differ_in_binders(cx, join.merged, ty):
        merged = None
    elif join.reached:
        merged = _least_upper_bound(cx, join.values, join.merged, value, ty)
    else:
        merged = coerce.attempt(cx, value, ty, join.expected)
    if merged is None:
        _report(cx, join, value, ty)
    else:
        join.merged, join.reached = merged, True
        join.values.append(value)


def add_unit(cx: BodyContext, join: Join) -> bool:
    """For a path that brings no value, such as a missing `else`. False if it does not fit."""
    join.reached = True
    return cx.infer.unify(join.merged, t.UNIT)


def _report(cx: BodyContext, join: Join, value: hir.Expr, ty: t.Ty) -> None:
    diagnostic = mismatch.describe(cx, value, join.merged, ty)
    if diagnostic is not None:
        if join.values and not diagnostic.labels:
            earlier = join.values[-1]
            while type(earlier) is hir.Block and earlier.tail is not None:
                earlier = earlier.tail
            diagnostic.label(earlier.span, "expected because of this")
        cx.db.emit(diagnostic)
    join.merged, join.reached = t.ERROR_TYPE, True


def give_up(cx: BodyContext, join: Join, found: t.Ty, span: Span) -> None:
    cx.report_mismatch(join.merged, found, span)
    join.merged, join.reached = t.ERROR_TYPE, True


def _least_upper_bound(
    cx: BodyContext, earlier: list[hir.Expr], earlier_ty: t.Ty, new: hir.Expr, new_ty: t.Ty
) -> t.Ty | None:
    earlier_ty, new_ty = cx.resolve(earlier_ty), cx.resolve(new_ty)
    if earlier_ty is new_ty and not (type(new_ty) is t.Ref and new_ty.mutable):
        return earlier_ty
    if type(earlier_ty) in _FUNCTIONS and type(new_ty) in _FUNCTIONS:
        mark = cx.infer.snapshot()
        if cx.infer.unify(earlier_ty, new_ty) and not cx.infer.leaked(mark):
            return earlier_ty
        cx.infer.rollback(mark)
        return _common_pointer(cx, earlier, earlier_ty, new, new_ty)
    if new.id not in cx.results.adjustments:
        steps = coerce.find(cx, new_ty, earlier_ty, new.span)
        if steps is not None:
            coerce.apply(cx, new, steps)
            return earlier_ty
    steps = coerce.find(cx, earlier_ty, new_ty, new.span)
    if steps is None:
        return None
    for value in earlier:
        coerce.apply(cx, value, list(steps))
    return new_ty


_FUNCTIONS = (t.FnDef, t.Closure)


def _differ_in_binders(cx: BodyContext, earlier: t.Ty, new: t.Ty) -> bool:
    """Such function pointers have no common type, even where one is a subtype of the other."""
    earlier = cx.infer.shallow(earlier)
    if type(earlier) is not t.FnPtr or type(new) is not t.FnPtr:
        return False
    if earlier.signature.value.unsafe != new.signature.value.unsafe:
        return False
    mark = cx.infer.snapshot()
    differ = cx.infer.unify(earlier, new) and cx.infer.leaked(mark)
    cx.infer.rollback(mark)
    return differ


def _common_pointer(
    cx: BodyContext, earlier: list[hir.Expr], earlier_ty: t.Ty, new: hir.Expr, new_ty: t.Ty
) -> t.Ty | None:
    """Different functions, and closures that capture nothing, meet as a function pointer."""
    first = coerce.pointer_signature(cx, earlier_ty, new.span)
    second = coerce.pointer_signature(cx, new_ty, new.span)
    if first is None or second is None:
        return None
    if first.value.unsafe or second.value.unsafe:
        first, second = coerce.as_unsafe(first), coerce.as_unsafe(second)
    signature: Binder[t.FnSig] = second if second.count < first.count else first
    if not cx.infer.sub(first if signature is second else second, signature):
        return None
    pointer = t.FnPtr(signature)
    for value, ty in [*[(value, earlier_ty) for value in earlier], (new, new_ty)]:
        kind = Adjust.REIFY_FN_POINTER if type(ty) is t.FnDef else Adjust.CLOSURE_FN_POINTER
        coerce.apply(cx, value, [Adjustment(kind, pointer)])
    return pointer
