"""Constants as operands.

Invariant: an integer constant stays a Python `int`, so that what uses it can be folded.
"""

from __future__ import annotations

from limonite.base.span import Span
from limonite.codegen import data
from limonite.codegen.builder import POINTER, UNDEFINED, MachineType, Value
from limonite.codegen.forms import MEMORY, PAIR, SCALAR, ZERO, Form, align_at
from limonite.codegen.lower.context import Abandoned, FunctionContext, Operand
from limonite.codegen.unit import Unit
from limonite.interp import builtin_values
from limonite.interp.constants import constant_value
from limonite.mir import nodes as mir
from limonite.ty.layout.nodes import Primitive, Shape
from limonite.ty.values import ZERO_SIZED, Allocation, ConstValue, Indirect, Pointer, SliceValue


def lower_constant(fx: FunctionContext, constant: mir.Constant) -> Operand:
    form = fx.form_of[constant.ty]
    value = constant.value
    if type(value) is int and form.first[0] == "i":
        return Operand(form, value)
    if value is ZERO_SIZED:
        return Operand(form)
    return from_value(fx, evaluate(fx, constant), form)


def evaluate(fx: FunctionContext, constant: mir.Constant) -> ConstValue:
    value = constant_value(fx.db, constant, fx.form_of.args)
    if value is None:
        raise Abandoned
    return value


def from_value(fx: FunctionContext, value: ConstValue, form: Form) -> Operand:
    unit = fx.unit
    if form.kind is ZERO:
        return Operand(form)
    if isinstance(value, int):
        return Operand(form, unit.module.constant(form.first, form.size, value))
    if isinstance(value, Pointer):
        return Operand(form, _pointer(unit, value, form.first))
    if isinstance(value, SliceValue):
        return Operand(form, data.address_of(unit, value.allocation), value.length)
    assert isinstance(value, Indirect), f"{value} is no value of `{form.ty}`"
    allocation, offset, layout = value.allocation, value.offset, form.layout
    if form.kind is SCALAR and not _is_vector_of_pointers(form):
        return Operand(form, _scalar_at(unit, allocation, offset, form.first, form.size))
    if form.kind is PAIR and layout.first is not None and layout.second is not None:
        first = _scalar_at(unit, allocation, offset, form.first, layout.first.size)
        offset += form.second_offset
        second = _scalar_at(unit, allocation, offset, form.second, layout.second.size)
        return Operand(form, first, second)
    address = unit.module.displaced(data.address_of(unit, allocation), offset)
    align = align_at(allocation.align, offset)
    if form.kind is MEMORY:
        return Operand(form, address, UNDEFINED, align)
    return Operand(form, fx.b.load(form.first, address, align, None))


def _is_vector_of_pointers(form: Form) -> bool:
    lane = form.layout.first
    is_vector = form.layout.shape is Shape.VECTOR
    return is_vector and lane is not None and lane.primitive is Primitive.POINTER


def _pointer(unit: Unit, pointer: Pointer, ty: MachineType) -> Value:
    address = data.pointer_value(unit, pointer)
    return address if ty == POINTER else unit.module.address_as_integer(address)


def _scalar_at(unit: Unit, allocation: Allocation, start: int, ty: MachineType, size: int) -> Value:
    for offset, pointer in allocation.pointers:
        if offset == start:
            return _pointer(unit, pointer, ty)
    if allocation.init is not None and not any(allocation.init[start : start + size]):
        return UNDEFINED
    bits = int.from_bytes(allocation.data[start : start + size], "little")
    return unit.module.constant(ty, size, bits)


def text(fx: FunctionContext, message: str) -> tuple[Value, Value]:
    """The two halves of a `&'static str`."""
    encoded = message.encode()
    return data.address_of(fx.unit, Allocation(encoded, 1)), len(encoded)


def caller_location(fx: FunctionContext, span: Span) -> Value:
    """The `&Location` for a call at `span`, unless this function reports its own caller's."""
    if fx.caller_location is not None:
        return fx.caller_location
    unit = fx.unit
    if unit.locate is not None and (movable := unit.locate(unit, span)) is not None:
        return movable
    return data.address_of(unit, builtin_values.location_of(fx.db, span), is_anonymous=True)
