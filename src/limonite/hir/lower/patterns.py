"""Lowering patterns.

Invariant: a lone name is a constant or a unit constructor if one is in scope, and otherwise a new
variable. `..` survives only as a position in its tuple or slice.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from limonite.base.ids import DefId, DefKind
from limonite.base.operators import LitKind, UnOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.lower import declarations, errors, exprs, paths
from limonite.hir.lower.context import Context
from limonite.resolve.api import Namespace
from limonite.resolve.late import errors as resolution_errors
from limonite.resolve.late import paths as resolution
from limonite.resolve.late.bindings import PatternBindings
from limonite.syntax import ast

_CONSTANTS = (DefKind.CONST, DefKind.ASSOC_CONST, DefKind.CONST_PARAM)
_UNSHADOWABLE = frozenset({*_CONSTANTS, DefKind.CTOR, DefKind.STATIC})


def lower_pattern(cx: Context, node: ast.Pat, context: str) -> hir.Pat:
    """A whole pattern, whose variables enter the innermost rib. `context` is for messages."""
    bindings = PatternBindings(cx.scopes, context)
    lowered = lower_part(cx, node, bindings)
    bindings.bring_into_scope()
    return lowered


def lower_part(cx: Context, node: ast.Pat, bindings: PatternBindings) -> hir.Pat:
    return _RULES[type(node)](cx, node, bindings)


def _name(cx: Context, node: ast.IdentPat, bindings: PatternBindings) -> hir.Pat:
    ident = node.ident
    is_bare = not (node.by_ref or node.mutable or node.sub)
    res = resolution.peek(cx.scopes, ident, Namespace.VALUE, quiet=not is_bare)
    if type(res) is DefId and res.kind in _UNSHADOWABLE:
        is_unit = res.kind is DefKind.CTOR and declarations.is_unit_constructor(cx.run, res)
        if (is_unit or res.kind in _CONSTANTS) and is_bare:
            segment = hir.PathSegment(ident.name, ident.span, None, True)
            return hir.PathPat(cx.new_id(), node.span, hir.Path(res, (segment,), ident.span))
        found = resolution.describe(res)
        cx.emit(resolution_errors.binding_shadows(ident, bindings.context, found))
    subpattern = None if node.sub is None else lower_part(cx, node.sub, bindings)
    return _binding(cx, node, bindings, subpattern)


def _binding(
    cx: Context, node: ast.IdentPat, bindings: PatternBindings, subpattern: hir.Pat | None
) -> hir.Pat:
    pattern_id = cx.new_id()
    local = bindings.bind(node.ident, pattern_id, node.by_ref, node.mutable)
    by_ref = hir.ByRef.NO
    if node.by_ref:
        by_ref = hir.ByRef.MUT if node.mutable else hir.ByRef.SHARED
    mutable = node.mutable and not node.by_ref
    return hir.BindingPat(
        pattern_id, node.span, local, node.ident.name, mutable, by_ref, subpattern
    )


def constructor_path(
    cx: Context, qself: ast.QSelf | None, path: ast.Path, span: Span, is_unit: bool
) -> hir.QPath:
    """The path of `A` (if `is_unit`) or of `A(..)`, which must be declared with that shape."""
    position = resolution.PATTERN if is_unit else resolution.TUPLE_STRUCT
    found = paths.resolve(cx, qself, path, position)
    res = found[0]
    if type(res) is DefId and res.kind is DefKind.CTOR:
        if declarations.is_unit_constructor(cx.run, res) != is_unit:
            idents = [segment.ident for segment in path.segments]
            cx.emit(resolution.wrong_kind(idents, position, path.span, res))
            found = resolution.FAILED
    return paths.lower_resolved(cx, qself, path, span, found, True, "paths")


def _path(cx: Context, node: ast.PathPat, bindings: PatternBindings) -> hir.Pat:
    path = constructor_path(cx, node.qself, node.path, node.span, is_unit=True)
    return hir.PathPat(cx.new_id(), node.span, path)


def _tuple_struct(cx: Context, node: ast.TupleStructPat, bindings: PatternBindings) -> hir.Pat:
    path = constructor_path(cx, node.qself, node.path, node.path.span, is_unit=False)
    return hir.TupleStructPat(cx.new_id(), node.span, path, *_elements(cx, node.pats, bindings))


def _tuple(cx: Context, node: ast.TuplePat, bindings: PatternBindings) -> hir.Pat:
    return hir.TuplePat(cx.new_id(), node.span, *_elements(cx, node.pats, bindings))


def _elements(
    cx: Context, written: Sequence[ast.Pat], bindings: PatternBindings
) -> tuple[tuple[hir.Pat, ...], int | None]:
    elements: list[hir.Pat] = []
    rest = None
    for pattern in written:
        if type(pattern) is not ast.RestPat:
            elements.append(lower_part(cx, pattern, bindings))
        elif rest is None:
            rest = len(elements)
        else:
            cx.emit(errors.repeated_rest(pattern.span))
    return tuple(elements), rest


def _slice(cx: Context, node: ast.SlicePat, bindings: PatternBindings) -> hir.Pat:
    before: list[hir.Pat] = []
    after: list[hir.Pat] = []
    rest = None
    for pattern in node.pats:
        if type(pattern) is ast.RestPat:
            subslice: hir.Pat = hir.WildPat(cx.new_id(), pattern.span)
        elif type(pattern) is ast.IdentPat and type(pattern.sub) is ast.RestPat:
            subslice = _binding(cx, pattern, bindings, None)
        else:
            (before if rest is None else after).append(lower_part(cx, pattern, bindings))
            continue
        if rest is None:
            rest = subslice
        else:
            cx.emit(errors.repeated_rest(pattern.span))
            after.append(subslice)
    return hir.SlicePat(cx.new_id(), node.span, tuple(before), rest, tuple(after))


def _struct(cx: Context, node: ast.StructPat, bindings: PatternBindings) -> hir.Pat:
    path = paths.lower_in_body(cx, node.qself, node.path, node.path.span, resolution.STRUCT)
    fields = []
    for field in node.fields:
        pattern = lower_part(cx, field.pat, bindings)
        fields.append(hir.PatField(cx.new_id(), field.span, field.ident, pattern, field.shorthand))
    return hir.StructPat(cx.new_id(), node.span, path, tuple(fields), node.has_rest)


def _or(cx: Context, node: ast.OrPat, bindings: PatternBindings) -> hir.Pat:
    alternatives, bound = [], []
    for pattern in node.pats:
        bindings.begin_alternative()
        alternatives.append(lower_part(cx, pattern, bindings))
        bound.append((bindings.end_alternative(), pattern.span))
    bindings.join(bound)
    return hir.OrPat(cx.new_id(), node.span, tuple(alternatives))


def _reference(cx: Context, node: ast.RefPat, bindings: PatternBindings) -> hir.Pat:
    return hir.RefPat(cx.new_id(), node.span, lower_part(cx, node.pat, bindings), node.mutable)


def _literal(cx: Context, node: ast.LitPat, bindings: PatternBindings) -> hir.Pat:
    return _constant(cx, node.expr, allows_path=False) or hir.ErrorPat(cx.new_id(), node.span)


def _range(cx: Context, node: ast.RangePat, bindings: PatternBindings) -> hir.Pat:
    start = _constant(cx, node.start, allows_path=True) if node.start else None
    end = _constant(cx, node.end, allows_path=True) if node.end else None
    if (node.start and not start) or (node.end and not end):
        return hir.ErrorPat(cx.new_id(), node.span)
    return hir.RangePat(cx.new_id(), node.span, start, end, node.inclusive)


def _constant(cx: Context, node: ast.Expr, allows_path: bool) -> hir.LitPat | hir.PathPat | None:
    """None once an error is reported. A macro can put any expression here."""
    negated = isinstance(node, ast.UnaryExpr) and node.op is UnOp.NEG
    inner = node.operand if isinstance(node, ast.UnaryExpr) and negated else node
    if isinstance(inner, ast.LitExpr):
        is_valid = inner.value.kind is not LitKind.ERROR
        return hir.LitPat(cx.new_id(), node.span, inner.value, negated) if is_valid else None
    if isinstance(node, ast.PathExpr) and allows_path:
        path = paths.lower_in_body(cx, node.qself, node.path, node.span, resolution.VALUE)
        if isinstance(path, hir.Path) and isinstance(path.res, hir.Local):
            cx.emit(errors.variable_in_range_pattern(node.span))
            return None
        if isinstance(path, hir.Path) and getattr(path.res, "kind", None) is DefKind.STATIC:
            cx.emit(errors.static_in_pattern(node.span))
            return None
        return hir.PathPat(cx.new_id(), node.span, path)
    if not isinstance(exprs.lower_expr(cx, inner), hir.ErrorExpr):
        cx.emit(errors.expression_in_pattern(node.span))
    return None


def _box(cx: Context, node: ast.BoxPat, bindings: PatternBindings) -> hir.Pat:
    lower_part(cx, node.pat, bindings)
    cx.refuse_feature("box_patterns", node.span)
    return hir.ErrorPat(cx.new_id(), node.span)


def _misplaced_rest(cx: Context, node: ast.RestPat, bindings: PatternBindings) -> hir.Pat:
    cx.emit(errors.misplaced_rest(node.span))
    return hir.ErrorPat(cx.new_id(), node.span)


def _error(cx: Context, node: ast.Pat, bindings: PatternBindings) -> hir.Pat:
    return hir.ErrorPat(cx.new_id(), node.span)


_RULES: dict[type, Callable[[Context, Any, PatternBindings], hir.Pat]] = {
    ast.IdentPat: _name,
    ast.WildPat: lambda cx, node, _: hir.WildPat(cx.new_id(), node.span),
    ast.RestPat: _misplaced_rest,
    ast.LitPat: _literal,
    ast.RangePat: _range,
    ast.PathPat: _path,
    ast.TupleStructPat: _tuple_struct,
    ast.StructPat: _struct,
    ast.TuplePat: _tuple,
    ast.SlicePat: _slice,
    ast.OrPat: _or,
    ast.RefPat: _reference,
    ast.BoxPat: _box,
    ast.ParenPat: lambda cx, node, bindings: lower_part(cx, node.pat, bindings),
    ast.MacroPat: _error,
    ast.ErrorPat: _error,
}
