"""Small constructors for the HIR that desugarings make.

Invariant: they build only what a program could have written, so later stages need no case for it.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.ids import DefKind
from limonite.base.span import Ident, Span
from limonite.hir import nodes as hir
from limonite.hir.lower import types
from limonite.hir.lower.context import Context


def note_use(cx: Context, local: int) -> None:
    for closure in cx.closures:
        if local < closure.first_id:
            closure.upvars[local] = None


def binding(cx: Context, name: str, span: Span, mutable: bool = False) -> hir.BindingPat:
    """A variable that no written name can reach."""
    pattern_id = cx.new_id()
    return hir.BindingPat(pattern_id, span, pattern_id, name, mutable)


def local(cx: Context, local_id: int, name: str, span: Span) -> hir.Expr:
    note_use(cx, local_id)
    path = hir.Path(hir.Local(local_id), (hir.PathSegment(name, span),), span)
    return hir.PathExpr(cx.new_id(), span, path)


def use(cx: Context, variable: hir.BindingPat, span: Span | None = None) -> hir.Expr:
    return local(cx, variable.local, variable.name, span or variable.span)


def unit(cx: Context, span: Span) -> hir.Expr:
    return hir.Tuple(cx.new_id(), span, ())


def block(cx: Context, span: Span, stmts: Sequence[hir.Stmt], tail: hir.Expr | None) -> hir.Block:
    return hir.Block(cx.new_id(), span, tuple(stmts), tail)


def unsafe_block(cx: Context, span: Span, tail: hir.Expr) -> hir.Block:
    return hir.Block(cx.new_id(), span, (), tail, hir.BlockSafety.COMPILER_UNSAFE)


def statement(cx: Context, expr: hir.Expr) -> hir.Stmt:
    return hir.ExprStmt(cx.new_id(), expr.span, expr, True)


def arm(cx: Context, pattern: hir.Pat, body: hir.Expr) -> hir.Arm:
    return hir.Arm(cx.new_id(), body.span, pattern, None, body)


def borrow(cx: Context, span: Span, operand: hir.Expr, mutable: bool = False) -> hir.Expr:
    return hir.AddrOf(cx.new_id(), span, operand, mutable)


def lang_path(cx: Context, lang_item: str, span: Span) -> hir.Path:
    """A function, struct, variant or trait's method, with all its generic arguments inferred."""
    def_id = cx.run.lang_item(lang_item, span)
    named = [def_id.container, def_id] if def_id.kind is DefKind.ASSOC_FN else [def_id]
    segments = [hir.PathSegment(each.name, span, None, True) for each in named]
    return hir.Path(def_id, tuple(segments), span)


def lang_ty(cx: Context, lang_item: str, span: Span) -> hir.Ty:
    def_id = cx.run.lang_item(lang_item, span)
    return types.named_ty(cx, def_id, def_id.name, span, infer=True)


def call_lang(cx: Context, lang_item: str, span: Span, *args: hir.Expr) -> hir.Expr:
    callee = hir.PathExpr(cx.new_id(), span, lang_path(cx, lang_item, span))
    return hir.Call(cx.new_id(), span, callee, args)


def call_inherent(cx: Context, lang_type: str, name: str, span: Span, *args: hir.Expr) -> hir.Expr:
    """`Type::name(args)`, where the type is a lang item."""
    segment = hir.PathSegment(name, span, None, True)
    path = hir.TypeRelative(lang_ty(cx, lang_type, span), segment, span)
    return hir.Call(cx.new_id(), span, hir.PathExpr(cx.new_id(), span, path), args)


def variant_pattern(
    cx: Context, lang_item: str, span: Span, payload: hir.Pat | None = None
) -> hir.Pat:
    """`Variant { 0: payload }` or `Variant {}`."""
    fields = [] if payload is None else [hir.PatField(cx.new_id(), span, Ident("0", span), payload)]
    return hir.StructPat(cx.new_id(), span, lang_path(cx, lang_item, span), tuple(fields), False)
