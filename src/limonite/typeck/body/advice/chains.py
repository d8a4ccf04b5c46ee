"""Advice on the last call of an iterator chain: what type of item each earlier call gives."""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import lang_item
from limonite.hir.visit import find_all
from limonite.traits import api
from limonite.traits.fulfill import Obligation
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.predicates import Clause, TraitRef
from limonite.ty.queries import associated_items
from limonite.typeck.body.advice import edits, library
from limonite.typeck.body.context import BodyContext


def trace_items(
    cx: BodyContext, diagnostic: Diagnostic, failure: Obligation, goal: TraitRef
) -> None:
    method = failure.cause.item
    if method is None or library.known_name(cx, method.container) != "Iterator":
        return
    call = _call_around(cx, method, failure.cause.span)
    steps = [] if call is None else _steps(cx, call.receiver, method.container)
    if not steps or steps[-1][1] not in walk(goal):
        return
    before, changer = None, None
    for node, item in steps:
        span = node.segment.span if type(node) is hir.MethodCall else node.span
        if item is not before:
            verb = "are" if before is None else "become"
            diagnostic.label(span, f"the items {verb} `{item}` here")
            before, changer = item, node
    if before is t.UNIT and type(changer) is hir.MethodCall and changer.args:
        _suggest_value(cx, diagnostic, changer.args[-1])
    elif type(before) is t.Ref:
        _suggest_copies(cx, diagnostic, steps[-1][0], before, goal)


def _call_around(cx: BodyContext, method: DefId, span: Span) -> hir.MethodCall | None:
    """`span` is its name, or a type that is given to it."""
    calls = [
        call
        for call in find_all(cx.body, hir.MethodCall)
        if call.segment.name == method.name and call.span.file is span.file
        if call.segment.span.lo <= span.lo < call.span.hi
    ]
    return max(calls, key=lambda call: call.segment.span.lo, default=None)


def _steps(cx: BodyContext, node: hir.Expr, iterator: DefId) -> list[tuple[hir.Expr, t.Ty]]:
    """Each expression of the chain that is an iterator, first to last, with its item's type."""
    item = _item_type(cx, cx.infer.resolve(cx.types[node.id]), iterator)
    if item is None:
        return []
    earlier = _steps(cx, node.receiver, iterator) if type(node) is hir.MethodCall else []
    return [*earlier, (node, item)]


def _item_type(cx: BodyContext, ty: t.Ty, iterator: DefId) -> t.Ty | None:
    if type(ty) is t.TyVar or not library.may_implement(cx, ty, iterator):
        return None
    declared = next(each for each in associated_items(cx.db, iterator) if each.name == "Item")
    mark = cx.infer.snapshot()
    goals: list[Clause] = []
    item: t.Ty = api.normalize(cx.infer, t.Projection(declared.def_id, (ty,)), goals)
    is_known = api.try_prove(cx.infer, goals) is not None
    item = cx.infer.resolve(item)
    cx.infer.rollback(mark)
    return item if is_known and type(item) is not t.TyVar else None


def _suggest_value(cx: BodyContext, diagnostic: Diagnostic, closure: hir.Expr) -> None:
    if type(closure) is hir.Closure and type(body := closure.body) is hir.Block:
        if body.tail is None and body.stmts and body.stmts[-1].span.snippet().endswith(";"):
            semicolon = body.stmts[-1].span.last_character()
            diagnostic.suggest("without this `;`, the closure gives a value", semicolon, "")


def _suggest_copies(
    cx: BodyContext, diagnostic: Diagnostic, last: hir.Expr, item: t.Ref, goal: TraitRef
) -> None:
    changed = goal.with_args(tuple(item.pointee if arg is item else arg for arg in goal.args))
    if changed is not goal and api.may_hold(cx.infer, changed):
        if library.may_implement(cx, item.pointee, lang_item(cx.db, "clone")):
            edits.rewrite(diagnostic, "clone the items", last, "{}.cloned()")
