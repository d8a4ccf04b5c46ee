"""Built-in operators and casts, with their run-time checks.

Invariant: a check is left out only when a literal operand shows that it cannot fail.
"""

from __future__ import annotations

from limonite.base.operators import BinOp, UnOp
from limonite.base.span import Span
from limonite.mir import nodes as mir
from limonite.mir.build import places, values
from limonite.mir.build.context import Builder
from limonite.mir.nodes import AssertKind, CastKind, Operand, Rvalue
from limonite.mir.types import operand_type
from limonite.thir import nodes as thir
from limonite.ty import types as t
from limonite.ty.queries import adt_def
from limonite.ty.types import Ty

_OPERATORS: dict[BinOp, mir.BinOp] = {
    op: mir.BinOp[op.name] for op in BinOp if op not in (BinOp.AND, BinOp.OR)
}
_OVERFLOWING = {
    BinOp.ADD: (mir.BinOp.ADD_WITH_OVERFLOW, AssertKind.ADD_OVERFLOW),
    BinOp.SUB: (mir.BinOp.SUB_WITH_OVERFLOW, AssertKind.SUB_OVERFLOW),
    BinOp.MUL: (mir.BinOp.MUL_WITH_OVERFLOW, AssertKind.MUL_OVERFLOW),
}
_SHIFTS = {BinOp.SHL: AssertKind.SHL_OVERFLOW, BinOp.SHR: AssertKind.SHR_OVERFLOW}
_DIVISIONS = {
    BinOp.DIV: (AssertKind.DIVISION_BY_ZERO, AssertKind.DIV_OVERFLOW),
    BinOp.REM: (AssertKind.REMAINDER_BY_ZERO, AssertKind.REM_OVERFLOW),
}


def build_unary(cx: Builder, expr: thir.Unary, direct: bool) -> Rvalue:
    operand, ty = values.as_operand(cx, expr.operand, direct), expr.ty
    if expr.op is UnOp.NOT:
        return mir.UnaryOp(mir.UnOp.NOT, operand)
    if cx.overflow and type(ty) is t.Int:
        is_least = _equals(cx, operand, ty, ty.min, expr.span)
        cx.check(is_least, False, AssertKind.NEG_OVERFLOW, expr.span)
    return mir.UnaryOp(mir.UnOp.NEG, operand)


def build_binary(cx: Builder, expr: thir.Binary, direct: bool) -> Rvalue:
    left, right = values.as_operands(cx, expr, (expr.left, expr.right), direct)
    return apply_binary(cx, expr.op, left, right, expr.ty, expr.span)


def apply_binary(
    cx: Builder, op: BinOp, left: Operand, right: Operand, ty: Ty, span: Span
) -> Rvalue:
    if type(ty) is t.Int:
        if op in _DIVISIONS:
            _check_division(cx, op, left, right, ty, span)
        elif cx.overflow and op in _SHIFTS:
            _check_shift(cx, op, right, ty, span)
        elif cx.overflow and op in _OVERFLOWING:
            checked_op, kind = _OVERFLOWING[op]
            pair = cx.temp(t.Tuple((ty, t.BOOL)), span)
            cx.assign(pair, mir.BinaryOp(checked_op, left, right), span)
            cx.check(mir.Move(pair.field(1, t.BOOL)), False, kind, span)
            return mir.Move(pair.field(0, ty))
    return mir.BinaryOp(_OPERATORS[op], left, right)


def _literal_bits(operand: Operand) -> int | None:
    return operand.value if type(operand) is mir.Constant and type(operand.value) is int else None


def _peek(operand: Operand) -> Operand:
    """The same value, for a use that is not the last."""
    return mir.Copy(operand.place) if type(operand) is mir.Move else operand


def _equals(cx: Builder, operand: Operand, ty: t.Int, value: int, span: Span) -> Operand:
    test = mir.BinaryOp(mir.BinOp.EQ, _peek(operand), mir.Constant(ty, ty.to_bits(value)))
    return cx.compute(t.BOOL, test, span)


def _check_division(
    cx: Builder, op: BinOp, left: Operand, right: Operand, ty: t.Int, span: Span
) -> None:
    by_zero, overflow = _DIVISIONS[op]
    divisor = _literal_bits(right)
    if not divisor:
        cx.check(_equals(cx, right, ty, 0, span), False, by_zero, span)
    if ty.signed and divisor in (None, ty.to_bits(-1)):
        conditions = _equals(cx, right, ty, -1, span), _equals(cx, left, ty, ty.min, span)
        both = cx.compute(t.BOOL, mir.BinaryOp(mir.BinOp.BIT_AND, *conditions), span)
        cx.check(both, False, overflow, span)


def _check_shift(cx: Builder, op: BinOp, amount: Operand, ty: t.Int, span: Span) -> None:
    bits = _literal_bits(amount)
    if bits is not None and bits < ty.bits:
        return
    amount_ty, amount = operand_type(cx.body, amount), _peek(amount)
    assert isinstance(amount_ty, t.Int)
    if amount_ty.signed:  # so that a negative amount is too large
        amount_ty = t.INTS["u" + amount_ty.name[1:]]
        amount = cx.compute(amount_ty, mir.Cast(CastKind.INT_TO_INT, amount, amount_ty), span)
    test = mir.BinaryOp(mir.BinOp.LT, amount, mir.Constant(amount_ty, ty.bits))
    cx.check(cx.compute(t.BOOL, test, span), True, _SHIFTS[op], span)


def build_cast(cx: Builder, expr: thir.Cast, direct: bool) -> Rvalue:
    source = expr.operand.ty
    if type(source) is not t.Adt:
        operand = values.as_operand(cx, expr.operand, direct)
        return mir.Cast(_cast_kind(source, expr.ty), operand, expr.ty)
    enum = places.as_temporary(cx, expr.operand, cx.scopes.temporaries, False)
    tag_ty = adt_def(cx.db, source.def_id).repr.int_type or t.ISIZE
    tag = cx.compute(tag_ty, mir.Discriminant(enum, tag_ty), expr.span)
    return mir.Cast(CastKind.INT_TO_INT, tag, expr.ty)


def _cast_kind(source: Ty, target: Ty) -> CastKind:
    if type(source) is t.RawPtr or type(source) is t.FnPtr:
        if type(target) is not t.RawPtr:
            return CastKind.EXPOSE_PROVENANCE
        return CastKind.PTR_TO_PTR if type(source) is t.RawPtr else CastKind.FN_PTR_TO_PTR
    if type(target) is t.RawPtr:
        return CastKind.WITH_EXPOSED_PROVENANCE
    if type(source) is t.Float:
        return CastKind.FLOAT_TO_FLOAT if type(target) is t.Float else CastKind.FLOAT_TO_INT
    return CastKind.INT_TO_FLOAT if type(target) is t.Float else CastKind.INT_TO_INT
