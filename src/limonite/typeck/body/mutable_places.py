"""Going back over a place that turns out to be changed, or borrowed mutably.

Invariant: a place is first checked as if it were only read. This swaps each `Deref` and `Index` in
it for the mutable trait, where the type has that.
"""

from __future__ import annotations

from limonite.base.operators import UnOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import find_lang_item
from limonite.traits import api
from limonite.traits.fulfill import Cause
from limonite.ty import types as t
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import adt_def
from limonite.ty.regions import ERASED
from limonite.typeck.body import callee, errors
from limonite.typeck.body.context import BodyContext
from limonite.typeck.results import Adjust, Adjustment


def make_mutable(cx: BodyContext, node: hir.Expr) -> None:
    path = [node]
    while True:
        if type(node) is hir.Field or type(node) is hir.Index:
            node = node.base
        elif type(node) is hir.Unary and node.op is UnOp.DEREF:
            node = node.operand
        else:
            break
        path.append(node)
    results = cx.results
    in_union = False
    for node in reversed(path):
        source = cx.infer.shallow(cx.types[node.id])
        if not cx.trusted and type(source) is t.Adt and adt_def(cx.db, source.def_id).is_union:
            in_union = True
        steps = results.adjustments.get(node.id, [])
        for position, step in enumerate(steps):
            if step.kind is Adjust.OVERLOADED_DEREF and not step.mutable:
                if _require_deref_mut(cx, source, node.span, in_union):
                    steps[position] = Adjustment(step.kind, step.target, True)
            source = step.target
        if node.id in results.resolutions:
            if type(node) is hir.Index:
                _use_mutable_method(cx, node, node.base, "index_mut")
            elif type(node) is hir.Unary and node.op is UnOp.DEREF:
                _use_mutable_method(cx, node, node.operand, "deref_mut")


def _require_deref_mut(cx: BodyContext, ty: t.Ty, span: Span, in_union: bool) -> bool:
    trait = find_lang_item(cx.db, "deref_mut")
    ty = cx.infer.resolve(ty)
    if trait is None or not api.may_hold(cx.infer, TraitRef(trait, (ty,))):
        return False  # the borrow checker will say that the place is not mutable
    cx.pending.add(TraitRef(trait, (ty,)), Cause(span))
    if in_union and type(ty) is t.Adt and adt_def(cx.db, ty.def_id).lang == "manually_drop":
        cx.db.emit(errors.implicit_union_deref(span))
    return True


def _use_mutable_method(cx: BodyContext, node: hir.Expr, base: hir.Expr, name: str) -> None:
    if cx.results.resolutions[node.id].name == name:
        return
    args = tuple([arg for arg in cx.results.node_args[node.id] if isinstance(arg, t.Ty)])
    method = callee.operator_method(cx, name, name, args, node.span)
    if method is None:
        return
    callee.record(cx, node.id, method)
    steps = cx.results.adjustments[base.id]
    for position, step in enumerate(steps):
        if step.kind in (Adjust.BORROW, Adjust.UNSIZE) and isinstance(step.target, t.Ref):
            target = t.Ref(ERASED, step.target.pointee, True)
            steps[position] = Adjustment(step.kind, target, step.kind is Adjust.BORROW)
