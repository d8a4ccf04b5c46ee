"""`invalid_atomic_ordering`: an ordering that makes an atomic operation panic.

Invariant: the library marks the atomic types but not their methods, so what a method does is told
from its signature and from the intrinsic that it reaches.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, TypedBody
from limonite.ty import types as t
from limonite.ty.queries import impl_header

_RELEASING = ("Release", "AcqRel")
_ACQUIRING = ("Acquire", "AcqRel")


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        for _, name, args in cx.library_calls(body):
            if name in ("fence", "compiler_fence") and _ordering(body, args[0]) == "Relaxed":
                _report(cx, args[0], "a fence", "Relaxed")
        for call in body.nodes.of(hir.MethodCall):
            method = body.named_by(call)
            if call.args and method is not None and _is_of_atomic(cx, method):
                _check_method(cx, body, call, method)


def _is_of_atomic(cx: LintContext, method: DefId) -> bool:
    if method.crate not in cx.db.stored_crates or method.container.kind is not DefKind.IMPL:
        return False
    ty = impl_header(cx.db, method.container).self_ty
    return type(ty) is t.Adt and (cx.diagnostic_name(ty.def_id) or "").startswith("Atomic")


def _check_method(cx: LintContext, body: TypedBody, call: hir.MethodCall, method: DefId) -> None:
    orderings = [each for each in call.args if _is_ordering(cx, body.type_of(each))]
    name = _ordering(body, orderings[-1]) if orderings else None
    if name is None:
        return
    if len(orderings) == 2:
        if name in _RELEASING:
            _report(cx, orderings[1], "a failed update, which only loads,", name)
    elif body.type_of(call) is t.UNIT:
        if name in _ACQUIRING:
            _report(cx, orderings[0], "a store", name)
    elif len(call.args) == 1 and name in _RELEASING and _loads(cx, method, 2):
        _report(cx, orderings[0], "a load", name)


def _loads(cx: LintContext, function: DefId, depth: int) -> bool:
    """Whether it is at most `depth` calls away from the intrinsic that loads."""
    if cx.is_marked(function, "rustc_intrinsic"):
        return function.name == "atomic_load"
    body = cx.body(function) if depth else None
    if body is None:
        return False
    callees = [body.callee(call) for call in body.nodes.of(hir.Call)]
    return any([_loads(cx, callee, depth - 1) for callee in callees if callee is not None])


def _is_ordering(cx: LintContext, ty: t.Ty) -> bool:
    return type(ty) is t.Adt and cx.diagnostic_name(ty.def_id) == "Ordering"


def _ordering(body: TypedBody, value: hir.Expr) -> str | None:
    """The variant, if `value` names one."""
    named = body.named_by(value) if type(value) is hir.PathExpr else None
    return named.container.name if named is not None and named.kind is DefKind.CTOR else None


def _report(cx: LintContext, value: hir.Expr, operation: str, ordering: str) -> None:
    message = f"{operation} cannot have the ordering `{ordering}`"
    cx.emit(warning("invalid_atomic_ordering", value.span, message, "this will panic"))
