"""MIR's operators, for one operand type at a time.

Invariant: integers arrive and leave as their bits, never negative.
"""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable

from limonite.interp import floats
from limonite.interp.encoding import Conversion, Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.formulas import formula, same
from limonite.interp.machine import Machine
from limonite.mir.nodes import BinOp, UnOp
from limonite.ty import types as t
from limonite.ty.queries import layout_of

Binary = Callable[[Value, Value], Value]

_SURROGATES = range(0xD800, 0xE000)
_ORDERINGS: dict[BinOp, tuple[str, Binary]] = {
    BinOp.EQ: ("==", operator.eq),
    BinOp.NE: ("!=", operator.ne),
    BinOp.LT: ("<", operator.lt),
    BinOp.LE: ("<=", operator.le),
    BinOp.GT: (">", operator.gt),
    BinOp.GE: (">=", operator.ge),
}
_BITWISE = {BinOp.BIT_AND: "&", BinOp.BIT_OR: "|", BinOp.BIT_XOR: "^"}
_WRAPPING = {BinOp.ADD: "+", BinOp.SUB: "-", BinOp.MUL: "*"}
_CHECKED = {
    BinOp.ADD_WITH_OVERFLOW: "+",
    BinOp.SUB_WITH_OVERFLOW: "-",
    BinOp.MUL_WITH_OVERFLOW: "*",
}


def integer_type(ty: t.Ty) -> t.Int:
    """The integer that an integer, `bool` or `char` is held as."""
    if type(ty) is t.PatternType:
        return integer_type(ty.base)
    return ty if type(ty) is t.Int else t.U32 if ty is t.CHAR else t.U8


def valid_bits(ty: t.Ty, bits: int) -> int:
    """Of a `bool` or a `char`."""
    if bits > (1 if ty is t.BOOL else sys.maxunicode) or bits in _SURROGATES:
        raise UndefinedBehaviour(f"{bits:#x} is not a value of `{ty}`")
    return bits


def bits_checker(machine: Machine, ty: t.Ty) -> Conversion:
    """For an operand, as only a valid `bool` or `char` has a meaning."""
    if machine.checks.validates or (ty is not t.BOOL and ty is not t.CHAR):
        return same
    return lambda bits: bits if bits <= 1 else valid_bits(ty, bits)


def binary(machine: Machine, op: BinOp, ty: t.Ty, right_ty: t.Ty) -> Binary:
    operation, check = _operation(machine, op, ty, right_ty), bits_checker(machine, ty)
    return operation if check is same else lambda left, right: operation(check(left), check(right))


def _operation(machine: Machine, op: BinOp, ty: t.Ty, right_ty: t.Ty) -> Binary:
    if op in _ORDERINGS:
        return _comparison(machine, op, ty)
    if type(ty) is t.Float:
        return floats.operation(floats.format_of(ty), op)
    if type(ty) is t.RawPtr:
        return pointer_offset(machine, layout_of(machine.db, ty.pointee).size, right_ty)
    return integer_operation(op, integer_type(ty))


def pointer_offset(machine: Machine, stride: int, count_ty: t.Ty) -> Binary:
    offset, sign = machine.memory.offset, -integer_type(count_ty).min
    return lambda pointer, count: offset(pointer, ((count ^ sign) - sign) * stride)


def _comparison(machine: Machine, op: BinOp, ty: t.Ty) -> Binary:
    symbol, compare = _ORDERINGS[op]
    key: Conversion
    if type(ty) is t.Float:
        key = floats.format_of(ty).decode
    elif isinstance(ty, t.RawPtr | t.FnPtr):
        key = address = machine.memory.address
        if layout_of(machine.db, ty).second is not None:
            key = lambda wide: (address(wide[0]), address(wide[1]))  # noqa: E731
    elif integer_type(ty).signed and op not in (BinOp.EQ, BinOp.NE):
        sign = -integer_type(ty).min
        return formula(f"1 if {{0}} ^ {sign} {symbol} {{1}} ^ {sign} else 0", 2)
    else:
        return formula(f"1 if {{0}} {symbol} {{1}} else 0", 2)
    return lambda left, right: 1 if compare(key(left), key(right)) else 0


def _number(ty: t.Int, argument: int) -> str:
    """The text of the number that an argument's bits stand for."""
    return f"(({{{argument}}} ^ {-ty.min}) - {-ty.min})" if ty.signed else f"{{{argument}}}"


def integer_operation(op: BinOp, ty: t.Int) -> Binary:
    mask, left, right = ty.to_bits(-1), _number(ty, 0), _number(ty, 1)
    if op in _BITWISE:
        text = f"{{0}} {_BITWISE[op]} {{1}}"
    elif op in _WRAPPING:
        text = f"{{0}} {_WRAPPING[op]} {{1}} & {mask}"
    elif op in _CHECKED:
        exact = f"(exact := {left} {_CHECKED[op]} {right})"
        text = f"({exact} & {mask}, 0 if {ty.min} <= exact <= {ty.max} else 1)"
    elif op is BinOp.SHL:
        text = f"{{0}} << ({{1}} & {ty.bits - 1}) & {mask}"
    elif op is BinOp.SHR:
        text = f"{left} >> ({{1}} & {ty.bits - 1}) & {mask}"
    else:
        return _division(ty, wants_remainder=op is BinOp.REM)
    return formula(text, 2)


def _division(ty: t.Int, wants_remainder: bool) -> Binary:
    mask, sign, greatest = ty.to_bits(-1), -ty.min, ty.max

    def apply(left: int, right: int) -> int:
        if not right:
            raise UndefinedBehaviour("an integer is divided by zero")
        if not sign:
            return left % right if wants_remainder else left // right
        dividend, divisor = (left ^ sign) - sign, (right ^ sign) - sign
        quotient = abs(dividend) // abs(divisor)
        if (dividend < 0) != (divisor < 0):
            quotient = -quotient
        if quotient > greatest:
            raise UndefinedBehaviour(f"`{ty}::MIN` is divided by -1")
        return (dividend - quotient * divisor if wants_remainder else quotient) & mask

    return apply


def unary(op: UnOp, ty: t.Ty) -> Conversion:
    if type(ty) is t.Float:
        flipped = floats.format_of(ty).sign
    else:
        flipped = 1 if ty is t.BOOL else integer_type(ty).to_bits(-1)
        if op is UnOp.NEG:
            return formula(f"-{{0}} & {flipped}", 1)
    return formula(f"{{0}} ^ {flipped}", 1)
