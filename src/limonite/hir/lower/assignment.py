"""Lowering assignment. `(a, b) = value` becomes `{ let (x, y) = value; a = x; b = y; }`."""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.lower import build, declarations, errors, exprs, paths, patterns
from limonite.hir.lower.context import Context
from limonite.resolve.late import paths as resolution
from limonite.syntax import ast

_AGGREGATES = (ast.ArrayExpr, ast.StructExpr, ast.TupleExpr, ast.UnderscoreExpr)


def lower_assignment(cx: Context, node: ast.AssignExpr) -> hir.Expr:
    if not _destructures(cx, node.left):
        target = exprs.lower_expr(cx, node.left)
        value = exprs.lower_expr(cx, node.right)
        return hir.Assign(cx.new_id(), node.span, target, value, node.op_span)
    assignments: list[hir.Stmt] = []
    pattern = _pattern(cx, node.left, node.op_span, assignments)
    value = exprs.lower_expr(cx, node.right)
    split = hir.LetStmt(
        cx.new_id(), node.span, pattern, None, value, source=hir.LetSource.ASSIGNMENT
    )
    return build.block(cx, node.span, [split, *assignments], None)


def _destructures(cx: Context, target: ast.Expr) -> bool:
    if isinstance(target, ast.ParenExpr):
        return _is_rest(target.inner) or _destructures(cx, target.inner)
    if isinstance(target, ast.CallExpr):
        return _names_constructor(cx, target.callee, is_unit=False)
    return isinstance(target, _AGGREGATES) or _names_constructor(cx, target, is_unit=True)


def _names_constructor(cx: Context, node: ast.Expr, is_unit: bool) -> bool:
    """A type-relative path is assumed to, since it can be a variant but never a place."""
    if not isinstance(node, ast.PathExpr):
        return False
    res, unresolved = paths.resolve(cx, node.qself, node.path, resolution.VALUE)
    if isinstance(res, DefId) and res.kind is DefKind.CTOR:
        return declarations.is_unit_constructor(cx.run, res) == is_unit
    return unresolved > 0 or isinstance(res, hir.SelfCtor)


def _is_rest(node: ast.Expr) -> bool:
    return isinstance(node, ast.RangeExpr) and node.start is None and node.end is None


def _pattern(cx: Context, node: ast.Expr, op_span: Span, assignments: list[hir.Stmt]) -> hir.Pat:
    """The pattern for an assignee. Each place in it adds to `assignments`."""
    span = node.span
    match node:
        case ast.UnderscoreExpr():
            return hir.WildPat(cx.new_id(), span)
        case ast.ParenExpr() if _is_rest(node.inner):
            return hir.TuplePat(cx.new_id(), span, (), 0)
        case ast.ParenExpr():
            return _pattern(cx, node.inner, op_span, assignments)
        case ast.TupleExpr():
            return hir.TuplePat(cx.new_id(), span, *_list(cx, node.elements, op_span, assignments))
        case ast.ArrayExpr():
            elements, rest = _list(cx, node.elements, op_span, assignments)
            if rest is None:
                return hir.SlicePat(cx.new_id(), span, elements, None, ())
            skipped = hir.WildPat(cx.new_id(), span)
            return hir.SlicePat(cx.new_id(), span, elements[:rest], skipped, elements[rest:])
        case ast.StructExpr():
            return _struct_pattern(cx, node, op_span, assignments)
        case ast.CallExpr(callee=ast.PathExpr() as callee) if _destructures(cx, node):
            path = patterns.constructor_path(cx, callee.qself, callee.path, callee.span, False)
            elements, rest = _list(cx, node.args, op_span, assignments)
            return hir.TupleStructPat(cx.new_id(), span, path, elements, rest)
        case ast.PathExpr() if _destructures(cx, node):
            path = patterns.constructor_path(cx, node.qself, node.path, span, True)
            return hir.PathPat(cx.new_id(), span, path)
    part = build.binding(cx, "lhs", span)
    place = exprs.lower_expr(cx, node)
    assign = hir.Assign(cx.new_id(), span, place, build.use(cx, part), op_span)
    assignments.append(build.statement(cx, assign))
    return part


def _list(
    cx: Context, nodes: Sequence[ast.Expr], op_span: Span, assignments: list[hir.Stmt]
) -> tuple[tuple[hir.Pat, ...], int | None]:
    elements: list[hir.Pat] = []
    rest = None
    for node in nodes:
        if not _is_rest(node):
            elements.append(_pattern(cx, node, op_span, assignments))
        elif rest is None:
            rest = len(elements)
        else:
            cx.emit(errors.repeated_rest(node.span))
    return tuple(elements), rest


def _struct_pattern(
    cx: Context, node: ast.StructExpr, op_span: Span, assignments: list[hir.Stmt]
) -> hir.Pat:
    path = paths.lower_in_body(cx, node.qself, node.path, node.path.span, resolution.STRUCT)
    fields = []
    for field in node.fields:
        pattern = _pattern(cx, field.value, op_span, assignments)
        fields.append(hir.PatField(cx.new_id(), field.span, field.ident, pattern, field.shorthand))
    if node.base is not None:
        cx.emit(errors.base_in_assignee(node.base.span))
    has_rest = node.base is not None or node.rest is not None
    return hir.StructPat(cx.new_id(), node.span, path, tuple(fields), has_rest)
