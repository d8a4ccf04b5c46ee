"""MIR's operators, for one operand type at a time.

Invariant: integers arrive and leave as their bits, never negative.
"""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from functools import partial

from limonite.interp import floats
from limonite.interp.encoding import Conversion, Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.machine import Machine
from limonite.mir.nodes import BinOp, UnOp
from limonite.ty import types as t
from limonite.ty.queries import layout_of

Binary = Callable[[Value, Value], Value]

_SURROGATES = range(0xD800, 0xE000)
_ORDERINGS: dict[BinOp, Binary] = {
    BinOp.EQ: operator.eq,
    BinOp.NE: operator.ne,
    BinOp.LT: operator.lt,
    BinOp.LE: operator.le,
    BinOp.GT: operator.gt,
    BinOp.GE: operator.ge,
}
_BITWISE: dict[BinOp, Binary] = {
    BinOp.BIT_AND: operator.and_,
    BinOp.BIT_OR: operator.or_,
    BinOp.BIT_XOR: operator.xor,
}
_WRAPPING: dict[BinOp, Binary] = {
    BinOp.ADD: operator.add,
    BinOp.SUB: operator.sub,
    BinOp.MUL: operator.mul,
}
_CHECKED: dict[BinOp, Binary] = {
    BinOp.ADD_WITH_OVERFLOW: operator.add,
    BinOp.SUB_WITH_OVERFLOW: operator.sub,
    BinOp.MUL_WITH_OVERFLOW: operator.mul,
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


def binary(machine: Machine, op: BinOp, ty: t.Ty, right_ty: t.Ty) -> Binary:
    if op in _ORDERINGS:
        return _comparison(machine, _ORDERINGS[op], ty)
    if type(ty) is t.Float:
        return floats.lifted(floats.format_of(ty), floats.OPERATIONS[op])
    if type(ty) is t.RawPtr:
        return pointer_offset(machine, layout_of(machine.db, ty.pointee).size, right_ty)
    return integer_operation(op, integer_type(ty))


def pointer_offset(machine: Machine, stride: int, count_ty: t.Ty) -> Binary:
    offset, number = machine.memory.offset, integer_type(count_ty).from_bits
    return lambda pointer, count: offset(pointer, number(count) * stride)


def _comparison(machine: Machine, compare: Binary, ty: t.Ty) -> Binary:
    key: Conversion
    if type(ty) is t.Float:
        key = floats.format_of(ty).decode
    elif isinstance(ty, t.RawPtr | t.FnPtr):
        address = machine.memory.address

        def key(pointer: Value) -> Value:
            return (
                [address(each) for each in pointer] if type(pointer) is tuple else address(pointer)
            )
    elif ty is t.BOOL or ty is t.CHAR:
        key = partial(valid_bits, ty)
    elif integer_type(ty).signed:
        sign = -integer_type(ty).min
        return lambda left, right: 1 if compare(left ^ sign, right ^ sign) else 0
    else:
        return lambda left, right: 1 if compare(left, right) else 0
    return lambda left, right: 1 if compare(key(left), key(right)) else 0


def integer_operation(op: BinOp, ty: t.Int) -> Binary:
    mask, widest_shift, number = ty.to_bits(-1), ty.bits - 1, ty.from_bits
    if op in _BITWISE:
        return _BITWISE[op]
    if op in _WRAPPING:
        wrapping = _WRAPPING[op]
        return lambda left, right: wrapping(left, right) & mask
    if op in _CHECKED:
        return _with_overflow(_CHECKED[op], ty)
    if op is BinOp.SHL:
        return lambda left, right: left << (right & widest_shift) & mask
    if op is BinOp.SHR:
        return lambda left, right: number(left) >> (right & widest_shift) & mask
    return _division(ty, wants_remainder=op is BinOp.REM)


def _with_overflow(exact: Binary, ty: t.Int) -> Binary:
    mask, least, greatest = ty.to_bits(-1), ty.min, ty.max
    sign = -least  # `(bits ^ sign) - sign` extends the sign, if there is one

    def apply(left: int, right: int) -> tuple[int, int]:
        result = exact((left ^ sign) - sign, (right ^ sign) - sign)
        return result & mask, 0 if least <= result <= greatest else 1

    return apply


def _division(ty: t.Int, wants_remainder: bool) -> Binary:
    mask, sign, greatest = ty.to_bits(-1), -ty.min, ty.max

    def apply(left: int, right: int) -> int:
        if not right:
            raise UndefinedBehaviour("an integer is divided by zero")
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
            return lambda bits: -bits & flipped
    return lambda bits: bits ^ flipped
