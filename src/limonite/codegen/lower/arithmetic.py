"""Operators on integers, floats and pointers.

Invariant: an operation on known integers gives a known integer, whose bits are never negative.
"""

from __future__ import annotations

import operator
from collections.abc import Callable

from limonite.codegen.builder import BYTE, MachineType, Value
from limonite.codegen.forms import PAIR, Form
from limonite.codegen.lower.context import FunctionContext, Operand
from limonite.mir.nodes import BinOp, UnOp
from limonite.ty.types import BOOL

# For unsigned integers and pointers, signed integers, and floats.
_INSTRUCTIONS = {
    BinOp.ADD: ("add", "add", "fadd"),
    BinOp.SUB: ("sub", "sub", "fsub"),
    BinOp.MUL: ("mul", "mul", "fmul"),
    BinOp.DIV: ("udiv", "sdiv", "fdiv"),
    BinOp.REM: ("urem", "srem", "frem"),
    BinOp.BIT_XOR: ("xor", "xor", ""),
    BinOp.BIT_AND: ("and", "and", ""),
    BinOp.BIT_OR: ("or", "or", ""),
    BinOp.SHL: ("shl", "shl", ""),
    BinOp.SHR: ("lshr", "ashr", ""),
}
_PREDICATES = {
    BinOp.EQ: ("eq", "eq", "oeq"),
    BinOp.NE: ("ne", "ne", "une"),
    BinOp.LT: ("ult", "slt", "olt"),
    BinOp.LE: ("ule", "sle", "ole"),
    BinOp.GT: ("ugt", "sgt", "ogt"),
    BinOp.GE: ("uge", "sge", "oge"),
}
WRAPPING = {
    BinOp.ADD_WITH_OVERFLOW: BinOp.ADD,
    BinOp.SUB_WITH_OVERFLOW: BinOp.SUB,
    BinOp.MUL_WITH_OVERFLOW: BinOp.MUL,
}
_FOLDERS: dict[BinOp, Callable[[int, int], int]] = {
    BinOp.ADD: operator.add,
    BinOp.SUB: operator.sub,
    BinOp.MUL: operator.mul,
    BinOp.BIT_XOR: operator.xor,
    BinOp.BIT_AND: operator.and_,
    BinOp.BIT_OR: operator.or_,
    BinOp.SHL: operator.lshift,
    BinOp.SHR: operator.rshift,
    BinOp.EQ: operator.eq,
    BinOp.NE: operator.ne,
    BinOp.LT: operator.lt,
    BinOp.LE: operator.le,
    BinOp.GT: operator.gt,
    BinOp.GE: operator.ge,
}
_STRICT = {BinOp.LE: BinOp.LT, BinOp.GE: BinOp.GT}


def instruction(op: BinOp, form: Form) -> str:
    return _INSTRUCTIONS[op][2 if form.is_float else form.signed]


def predicate(op: BinOp, form: Form) -> str:
    return _PREDICATES[op][2 if form.is_float else form.signed]


def _meaning(bits: int, width: int, signed: bool) -> int:
    return bits - (1 << width) if signed and bits >> width - 1 else bits


def fold(op: BinOp, form: Form, left: int, right: int) -> int | None:
    """`form` is that of `left`; a shift's amount is in range."""
    width = form.size * 8
    left, right = _meaning(left, width, form.signed), _meaning(right, width, form.signed)
    if op in _FOLDERS:
        return _FOLDERS[op](left, right) % (1 << width)
    if right > 0 and left >= 0 and (op is BinOp.DIV or op is BinOp.REM):
        return left // right if op is BinOp.DIV else left % right
    return None


def binary(fx: FunctionContext, op: BinOp, left: Operand, right: Operand) -> Value:
    """Any operator but those with an overflow flag."""
    form, first, second, b = left.form, left.first, right.first, fx.b
    if form.kind is PAIR:
        return _compare_wide(fx, op, left, right)
    if op is BinOp.OFFSET:
        return b.element(first, form.inner.size, second, "inbounds")
    if op is BinOp.SHL or op is BinOp.SHR:
        second = resize(fx, second, right.form.first, form.first, signed=False)
        limit = form.size * 8 - 1
        is_known = isinstance(second, int)
        second = int(second) & limit if is_known else b.binary("and", form.first, second, limit)
    if type(second) is int:
        if type(first) is int and (folded := fold(op, form, first, second)) is not None:
            return folded
        if op is BinOp.BIT_AND and not second:
            return 0
    elif first == 0 and op is BinOp.BIT_AND:
        return 0
    if op in _PREDICATES:
        return b.compare(predicate(op, form), form.first, first, second)
    return b.binary(instruction(op, form), form.first, first, second)


def _compare_wide(fx: FunctionContext, op: BinOp, left: Operand, right: Operand) -> Value:
    """By address, and then by metadata."""
    form, b = left.form, fx.b
    by_metadata = b.compare(_PREDICATES[op][0], form.second, left.second, right.second)
    by_address = b.compare(_PREDICATES[_STRICT.get(op, op)][0], form.first, left.first, right.first)
    same_address = b.compare("eq", form.first, left.first, right.first)
    return b.select(same_address, BYTE, by_metadata, by_address)


def with_overflow(
    fx: FunctionContext, op: BinOp, left: Operand, right: Operand
) -> tuple[Value, Value]:
    """`op` is ADD, SUB or MUL."""
    form, first, second, b = left.form, left.first, right.first, fx.b
    if type(first) is int and type(second) is int:
        width, signed = form.size * 8, form.signed
        exact = _FOLDERS[op](_meaning(first, width, signed), _meaning(second, width, signed))
        wrapped = exact % (1 << width)
        return wrapped, int(exact != _meaning(wrapped, width, signed))
    # The optimiser understands these two better as plain comparisons.
    if not form.signed and op is BinOp.SUB:
        difference = b.binary("sub", form.first, first, second)
        return difference, b.compare("ult", form.first, first, second)
    if not form.signed and op is BinOp.ADD:
        total = b.binary("add", form.first, first, second)
        return total, b.compare("ult", form.first, total, first)
    return b.checked(f"{'s' if form.signed else 'u'}{op.lower()}", form.first, first, second)


def unary(fx: FunctionContext, op: UnOp, operand: Operand) -> Value:
    form, value = operand.form, operand.first
    if form.is_float:
        return fx.b.negate_float(form.first, value)
    ones = 1 if form.ty is BOOL else (1 << form.size * 8) - 1
    if isinstance(value, int):
        return value ^ ones if op is UnOp.NOT else -value & ones
    if op is UnOp.NOT:
        return fx.b.binary("xor", form.first, value, ones)
    return fx.b.binary("sub", form.first, 0, value)


def resize_bits(bits: int, width: int, new_width: int, signed: bool) -> int:
    return _meaning(bits, width, signed) % (1 << new_width)


def resize(
    fx: FunctionContext, value: Value, source: MachineType, target: MachineType, signed: bool
) -> Value:
    """An integer, at another width."""
    if source == target:
        return value
    width, new_width = int(source[1:]), int(target[1:])
    if isinstance(value, int):
        return resize_bits(value, width, new_width, signed)
    op = "trunc" if new_width < width else "sext" if signed else "zext"
    return fx.b.convert(op, source, value, target)
