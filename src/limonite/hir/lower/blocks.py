"""Lowering blocks and statements.

Invariant: a block's items are in scope throughout it, and are lowered where they stand; they leave
no statement behind.
"""

from __future__ import annotations

from limonite.hir import nodes as hir
from limonite.hir.lower import attributes, declarations, exprs, items, patterns, types
from limonite.hir.lower.context import Context
from limonite.resolve import api
from limonite.resolve.late.scopes import RibKind
from limonite.syntax import ast


def lower_block(cx: Context, node: ast.Block, target_id: int | None = None) -> hir.Block:
    """With `target_id`, the block has that id and a `break` may leave it."""
    scopes, run = cx.scopes, cx.run
    outer_module, depth = scopes.module, len(scopes.ribs)
    rib = scopes.push(RibKind.LOCALS)
    module = api.block_module(run.resolver, node)
    if module is not None:
        scopes.module = rib.block = module
    declarations.declare(run, [stmt.item for stmt in node.stmts if type(stmt) is ast.ItemStmt])

    stmts: list[hir.Stmt] = []
    tail = None
    for stmt in node.stmts:
        if type(stmt) is ast.ExprStmt:
            expr = exprs.lower_expr(cx, stmt.expr)
            note_attributes(cx, expr.id, stmt.attrs)
            if stmt is node.stmts[-1] and not stmt.semicolon:
                tail = expr
            else:
                stmts.append(hir.ExprStmt(cx.new_id(), stmt.span, expr, stmt.semicolon))
        elif type(stmt) is ast.LetStmt:
            stmts.append(_let(cx, stmt))
        elif type(stmt) is ast.ItemStmt:
            if type(stmt.item) is ast.MacroDef:
                scopes.push(RibKind.MACRO).macro = api.def_id_of(run.resolver, stmt.item)
            else:
                items.lower_item(run, scopes, stmt.item)

    del scopes.ribs[depth:]
    scopes.module = outer_module
    safety = hir.BlockSafety.UNSAFE if node.unsafe else hir.BlockSafety.SAFE
    if node.is_asm_label:
        safety = hir.BlockSafety.ASM_LABEL
    block_id = cx.new_id() if target_id is None else target_id
    return hir.Block(block_id, node.span, tuple(stmts), tail, safety, target_id is not None)


def note_attributes(cx: Context, node_id: int, written: list[ast.Attribute]) -> None:
    if written and (attrs := attributes.lower(cx.run, written)).all:
        cx.attrs[node_id] = hir.Attrs(attrs.all + cx.attrs.get(node_id, hir.NO_ATTRS).all)


def _let(cx: Context, node: ast.LetStmt) -> hir.Stmt:
    # The new variables come last: neither the initialiser nor the `else` block sees them.
    ty = None if node.ty is None else types.lower_ty(cx, node.ty, "the types of variables")
    init = None if node.init is None else exprs.lower_expr(cx, node.init)
    otherwise = None if node.otherwise is None else lower_block(cx, node.otherwise)
    pattern = patterns.lower_pattern(cx, node.pat, "let binding")
    lowered = hir.LetStmt(cx.new_id(), node.span, pattern, ty, init, otherwise, node.is_super)
    note_attributes(cx, lowered.id, node.attrs)
    return lowered
