"""Temporary lifetime extension: which temporaries live as long as a `let` statement's variables.

Invariant: the rules look at syntax alone, as in the Reference's "Destructors" chapter. They run
before the initialiser is built, and leave their findings in `Context.extended`.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.operators import UnOp
from limonite.hir import nodes as hir
from limonite.thir.build.context import Context


def extend_for_let(cx: Context, statement: hir.LetStmt) -> None:
    if statement.init is None or (statement.is_super and statement.id not in cx.extended):
        return
    extend_borrows(cx, statement.init, statement.id)
    if _binds_by_ref(statement.pat):
        _extend_operand(cx, statement.init, statement.id)


def extend_borrows(cx: Context, node: hir.Expr, scope: int) -> None:
    """`node` is an extending expression: what it borrows, directly or in its parts, lives on."""
    parts: tuple[hir.Expr | None, ...] | list[hir.Expr] = ()
    if type(node) is hir.AddrOf:
        _extend_operand(cx, node.operand, scope)
        parts = (node.operand,)
    elif type(node) is hir.Call:
        if _is_constructor(node.callee):
            parts = node.args
    elif type(node) is hir.Block:
        parts = (node.tail,)
        for statement in node.stmts:
            if type(statement) is hir.LetStmt and statement.is_super:
                cx.extended[statement.id] = scope
    elif type(node) is hir.Tuple or type(node) is hir.Array:
        parts = node.elements
    elif type(node) is hir.StructExpr:
        parts = [field.value for field in node.fields]
    elif type(node) is hir.Cast:
        parts = (node.operand,)
    elif type(node) is hir.If:
        parts = (node.then, node.otherwise)
    elif type(node) is hir.Match:
        parts = [arm.body for arm in node.arms]
    for part in parts:
        if part is not None:
            extend_borrows(cx, part, scope)


def _is_constructor(callee: hir.Expr) -> bool:
    if type(callee) is not hir.PathExpr or type(callee.path) is not hir.Path:
        return False
    named = callee.path.res
    return type(named) is hir.SelfCtor or (type(named) is DefId and named.kind is DefKind.CTOR)


def _extend_operand(cx: Context, node: hir.Expr, scope: int) -> None:
    """Extends the value that the place `node` is a part of."""
    while True:
        if type(node) is hir.Field or type(node) is hir.Index:
            node = node.base
        elif type(node) is hir.Unary and node.op is UnOp.DEREF:
            node = node.operand
        else:
            cx.extended[node.id] = scope
            if type(node) is not hir.AddrOf:
                return
            node = node.operand


def _binds_by_ref(pattern: hir.Pat) -> bool:
    parts: list[hir.Pat] | tuple[hir.Pat, ...] = ()
    if type(pattern) is hir.BindingPat:
        return pattern.by_ref is not hir.ByRef.NO
    if type(pattern) is hir.TuplePat or type(pattern) is hir.TupleStructPat:
        parts = pattern.elements
    elif type(pattern) is hir.StructPat:
        parts = [field.pat for field in pattern.fields]
    elif type(pattern) is hir.SlicePat:
        parts = [*pattern.before, *([pattern.rest] if pattern.rest else []), *pattern.after]
    elif type(pattern) is hir.OrPat:
        parts = pattern.alternatives
    return any([_binds_by_ref(part) for part in parts])
