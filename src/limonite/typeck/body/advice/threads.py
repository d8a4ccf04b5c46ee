"""Advice on a value that cannot go to another thread: which variable it is, and what to use."""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId
from limonite.hir import nodes as hir
from limonite.traits.fulfill import Obligation
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.predicates import TraitRef
from limonite.typeck.body.advice import library
from limonite.typeck.body.context import BodyContext
from limonite.typeck.results import Capture, CaptureMode

_VERBS = {"Send": "sent to another thread", "Sync": "shared between threads"}
_INSTEAD = {
    "Rc": "`std::sync::Arc` counts its references safely across threads",
    "RcWeak": "`std::sync::Weak` is its counterpart for threads",
    "Cell": "share an atomic type or a `std::sync::Mutex` instead",
    "RefCell": "share a `std::sync::Mutex` or `RwLock` instead",
    "MutexGuard": "share the `Mutex` itself, and lock it in the thread that needs it",
}


def explain(
    cx: BodyContext,
    diagnostic: Diagnostic,
    failure: Obligation,
    goals: tuple[TraitRef, TraitRef],
    node: hir.Expr | None,
) -> bool:
    """`goals` are the one that was asked for, and the innermost that fails."""
    root, leaf = goals
    lacking = library.known_name(cx, leaf.def_id)
    asked = library.known_name(cx, root.def_id)
    if lacking not in _VERBS or asked not in _VERBS or diagnostic.code is None:
        return False
    reason = f"`{leaf.self_ty}` is not `{lacking}`"
    taker = failure.cause.item
    needs = f"`{taker.name}` needs" if taker is not None and taker.name else "it takes"
    if captures := _guilty_captures(cx, root.self_ty, root.def_id):
        last = captures[-1]
        verb = _VERBS["Sync" if last.mode is CaptureMode.SHARED else asked]
        diagnostic.message = f"`{last.name}` cannot be {verb}, as {reason}"
        diagnostic.span_label = f"{needs} a closure that can be {_VERBS[asked]}"
        diagnostic.remarks[:] = [each for each in diagnostic.remarks if "{closure" not in each.text]
        for capture in captures:
            how = "takes" if capture.mode is CaptureMode.VALUE else "borrows"
            ty = cx.infer.resolve(capture.place.ty)
            what = "another closure" if type(ty) is t.Closure else f"a `{ty}`"
            diagnostic.label(capture.span, f"the closure {how} `{capture.name}`, {what}, here")
    elif type(node) is hir.PathExpr and cx.infer.resolve(cx.types[node.id]) is root.self_ty:
        diagnostic.message = f"`{node.span.snippet()}` cannot be {_VERBS[asked]}, as {reason}"
        diagnostic.span_label = f"{needs} a value that is `{asked}`"
    instead = _INSTEAD.get(library.known_name(cx, leaf.self_ty) or "")
    if instead is not None:
        diagnostic.help(instead)
    return instead is not None


def _guilty_captures(cx: BodyContext, ty: t.Ty, trait: DefId) -> list[Capture]:
    """From a closure within `ty`, through those that it captures, to the variable at fault."""
    for closure in walk(ty):
        if type(closure) is t.Closure and closure.def_id in cx.results.captures:
            held = cx.infer.resolve(closure.upvars_ty).args
            for capture, part in zip(cx.results.captures[closure.def_id], held):
                if isinstance(part, t.Ty) and not library.may_implement(cx, part, trait):
                    return [capture, *_guilty_captures(cx, part, trait)]
    return []
