"""Numbers against the limits of their types: `overflowing_literals` and `unused_comparisons`."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.operators import BinOp, Literal, LitKind, UnOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, TypedBody
from limonite.thir.scalars import float_bits, infinity_bits
from limonite.ty import types as t

_LINT = "overflowing_literals"
_MIRRORED = {BinOp.LT: BinOp.GT, BinOp.LE: BinOp.GE, BinOp.GT: BinOp.LT, BinOp.GE: BinOp.LE}


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        negations = _negations(body)
        as_char = {
            cast.operand: cast for cast in body.nodes.of(hir.Cast) if body.type_of(cast) is t.CHAR
        }
        for node in body.nodes.of(hir.Lit):
            literal, ty = node.literal, body.type_of(node)
            if node in as_char and isinstance(literal.value, int) and ty is t.U8:
                if literal.value > t.U8.max:
                    message = "only a `u8` can be cast to `char`, and this does not fit one"
                    found = warning(_LINT, as_char[node].span, message)
                    cx.emit(found.help(f"write the character as `'\\u{{{literal.value:X}}}'`"))
            else:
                _check_literal(cx, literal, ty, negations.get(node, node).span, node in negations)
        for pattern in body.nodes.of(hir.LitPat):
            _check_literal(
                cx, pattern.literal, body.type_of(pattern), pattern.span, pattern.negated
            )
        for comparison in body.nodes.of(hir.Binary):
            if comparison.op in _MIRRORED and _is_always_the_same(body, comparison):
                message = "the limits of the type decide this comparison"
                cx.emit(warning("unused_comparisons", comparison.span, message))


def _negations(body: TypedBody) -> dict[hir.Expr, hir.Expr]:
    """By operand. Of `--x`, only the outer one."""
    found: dict[hir.Expr, hir.Expr] = {}
    for node in body.nodes.of(hir.Unary):
        if node.op is UnOp.NEG and node not in found:
            found[node.operand] = node
    return found


def _check_literal(cx: LintContext, literal: Literal, ty: t.Ty, span: Span, negated: bool) -> None:
    message = "this literal is out of range for `{}`"
    if type(ty) is t.Int and literal.kind is LitKind.INT and isinstance(literal.value, int):
        value = -literal.value if negated and ty.signed else literal.value
        if not ty.min <= value <= ty.max:
            wrapped = ty.from_bits(ty.to_bits(value))
            found = warning(_LINT, span, message.format(ty), f"it would become `{wrapped}`")
            cx.emit(found.note(f"the range of `{ty}` is `{ty.min}..={ty.max}`"))
    elif type(ty) is t.Float and float_bits(str(literal.value), ty) == infinity_bits(ty):
        cx.emit(warning(_LINT, span, message.format(ty), f"it would become `{ty}::INFINITY`"))


def _is_always_the_same(body: TypedBody, node: hir.Binary) -> bool:
    op, variable, limit = node.op, node.left, node.right
    if type(variable) is hir.Lit:
        op, variable, limit = _MIRRORED[op], limit, variable
    ty = body.type_of(variable)
    if type(limit) is not hir.Lit or type(ty) is not t.Int or limit.literal.kind is not LitKind.INT:
        return False
    value = limit.literal.value
    assert isinstance(value, int)
    if op in (BinOp.LT, BinOp.GE):
        return not ty.min < value <= ty.max
    return not ty.min <= value < ty.max
