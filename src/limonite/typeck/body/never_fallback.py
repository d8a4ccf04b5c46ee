"""The lints about a type that only diverging code gives, and so only a default decides.

Invariant: they run just before that default is taken, and infer nothing.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.base.operators import UnOp
from limonite.hir import nodes as hir
from limonite.hir.visit import find_all
from limonite.query.engine import def_span
from limonite.traits import api
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.predicates import Clause
from limonite.ty.queries import fn_sig
from limonite.ty.term import HAS_TY_INFER, Term, flags_of
from limonite.typeck.body import errors
from limonite.typeck.body.context import BodyContext


def check(cx: BodyContext, open_variables: set[Term]) -> None:
    """`open_variables` are those that will take the default."""

    def is_affected(term: Term) -> bool:
        resolved = cx.infer.resolve(term)
        return not open_variables.isdisjoint(walk(resolved, HAS_TY_INFER))

    affected = {
        node for node, ty in cx.types.items() if ty.flags & HAS_TY_INFER and is_affected(ty)
    }
    for node, args in cx.results.node_args.items():
        if flags_of(args) & HAS_TY_INFER and any(map(is_affected, args)):
            affected.add(node)
    for each in find_all(cx.body, hir.Numbered) if affected else ():
        if each.id in affected and not each.span.is_desugaring("await") and _is_unsafe(cx, each):
            cx.db.emit(errors.fallback_reaches_unsafe(each.span))
    if cx.crate.edition < 2024:
        goals = [each.predicate for each in cx.pending.pending() if is_affected(each.predicate)]
        if goals and _hold_with(cx, goals, open_variables, t.UNIT):
            if not _hold_with(cx, goals, open_variables, t.NEVER):
                cx.db.emit(errors.depends_on_unit_fallback(def_span(cx.db, cx.owner)))


def _is_unsafe(cx: BodyContext, node: hir.Numbered) -> bool:
    """Whether it names an unsafe function, or reads through a raw pointer or from a union."""
    ty = cx.infer.shallow(cx.types.get(node.id, t.UNIT))
    if type(node) is hir.PathExpr and type(getattr(node.path, "res", None)) is not hir.Local:
        return type(ty) is t.FnDef and fn_sig(cx.db, ty.def_id).value.unsafe
    if type(node) is hir.MethodCall:
        method = cx.results.resolutions.get(node.id)
        return method is not None and fn_sig(cx.db, method).value.unsafe
    if type(node) is hir.Unary and node.op is UnOp.DEREF:
        return type(cx.infer.shallow(cx.types[node.operand.id])) is t.RawPtr
    if type(node) is hir.Field:
        base = cx.infer.shallow(cx.results.adjusted_type(node.base.id))
        return type(base) is t.Adt and base.def_id.kind is DefKind.UNION
    return False


def _hold_with(cx: BodyContext, goals: list[Clause], variables: set[Term], default: t.Ty) -> bool:
    mark = cx.infer.snapshot()
    for variable in variables:
        cx.infer.unify(variable, default)
    may_hold = api.try_prove(cx.infer, goals) is not None
    cx.infer.rollback(mark)
    return may_hold
