"""Moving values between registers and memory, and taking them apart.

Invariant: nothing here reads MIR.
"""

from __future__ import annotations

from limonite.codegen import hints
from limonite.codegen.builder import POINTER, UNDEFINED, WORD, MachineType, Value
from limonite.codegen.forms import MEMORY, PAIR, SCALAR, ZERO, Form, align_at
from limonite.codegen.lower import unsized
from limonite.codegen.lower.context import FunctionContext, Operand, Place
from limonite.ty.layout.nodes import Primitive, Scalar, Shape
from limonite.ty.types import Adt

_NO_HINTS = (None, None)


def temporary(fx: FunctionContext, form: Form) -> Place:
    if form.kind is ZERO:
        return Place(form, fx.unit.module.constant(POINTER, 8, form.align), form.align)
    return Place(form, fx.b.stack_slot(form.size, form.align), form.align)


def load(fx: FunctionContext, place: Place) -> Operand:
    form = place.form
    kind = form.kind
    if kind is MEMORY:
        return Operand(form, place.address, place.metadata, place.align)
    if kind is ZERO:
        return Operand(form)
    b = fx.b
    first_hints, second_hints = hints.of_loads(form) if fx.optimised else _NO_HINTS
    first = b.load(form.first, place.address, place.align, first_hints)
    if kind is SCALAR:
        return Operand(form, first)
    offset = form.second_offset
    address = b.offset(place.address, offset)
    second = b.load(form.second, address, align_at(place.align, offset), second_hints)
    return Operand(form, first, second)


def store(fx: FunctionContext, value: Operand, address: Value, align: int) -> None:
    form, b = value.form, fx.b
    kind = form.kind
    if kind is MEMORY:
        if value.first != address:
            b.copy(address, align, value.first, value.align, form.size)
    elif kind is not ZERO:
        if value.first is not UNDEFINED:
            b.store(form.first, value.first, address, align)
        if kind is PAIR and value.second is not UNDEFINED:
            offset = form.second_offset
            b.store(form.second, value.second, b.offset(address, offset), align_at(align, offset))


def copy_to_temporary(fx: FunctionContext, value: Operand) -> Place:
    place = temporary(fx, value.form)
    store(fx, value, place.address, place.align)
    return place


def as_place(fx: FunctionContext, value: Operand) -> Place:
    """Where the value is, or a copy of it."""
    if value.form.kind is MEMORY:
        return Place(value.form, value.first, value.align, value.second)
    return copy_to_temporary(fx, value)


def pointer_to(place: Place, form: Form) -> Operand:
    return Operand(form, place.address, place.metadata)


def dereference(fx: FunctionContext, pointer: Operand) -> Place:
    """Of a reference, raw pointer or `Box`."""
    pointee = pointer.form.inner
    if pointer.form.kind is MEMORY or (type(pointer.form.ty) is Adt and _has_allocator(pointer)):
        pointer = field_of(fx, pointer, *pointer.form.fields()[0])
    return Place(pointee, pointer.first, pointee.align, pointer.second)


def _has_allocator(box: Operand) -> bool:
    return box.form.fields()[0][1].size != box.form.size


def field_place(fx: FunctionContext, place: Place, offset: int, field: Form) -> Place:
    align = align_at(place.align, offset)
    if field.sized:
        return Place(field, fx.b.offset(place.address, offset), align)
    distance = unsized.tail_offset(fx, place.form, offset, field, place.metadata)
    return Place(field, fx.b.offset(place.address, distance), align, place.metadata)


def field_of(fx: FunctionContext, value: Operand, offset: int, field: Form) -> Operand:
    form, kind = value.form, field.kind
    if kind is ZERO:
        return Operand(field)
    if form.kind is PAIR and kind is SCALAR:
        if not offset and field.size == _size_of(form.layout.first):
            return Operand(field, reinterpret(fx, value.first, form.first, field.first))
        if offset == form.second_offset and field.size == _size_of(form.layout.second):
            return Operand(field, reinterpret(fx, value.second, form.second, field.first))
    elif kind is not MEMORY and has_same_parts(form, field):
        return recast(fx, value, field)
    elif form.kind is ZERO:  # a field of a variant that cannot exist
        return undefined(fx, field)
    return load(fx, field_place(fx, as_place(fx, value), offset, field))


def undefined(fx: FunctionContext, form: Form) -> Operand:
    return load(fx, temporary(fx, form)) if form.kind is MEMORY else Operand(form)


def _size_of(scalar: Scalar | None) -> int:
    return 0 if scalar is None else scalar.size


def has_same_parts(one: Form, other: Form) -> bool:
    """Whether the machine values of one can be reinterpreted, one by one, as the other's."""
    if one.kind is not other.kind or one.size != other.size:
        return False
    if one.first == other.first and one.second == other.second:
        return True
    first, second = one.layout, other.layout
    return (
        first.shape is second.shape is not Shape.VECTOR
        and one.second_offset == other.second_offset
        and _size_of(first.first) == _size_of(second.first)
        and _size_of(first.second) == _size_of(second.second)
    )


def recast(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    """`has_same_parts` holds."""
    form = value.form
    first = reinterpret(fx, value.first, form.first, target.first)
    if form.kind is PAIR:
        return Operand(target, first, reinterpret(fx, value.second, form.second, target.second))
    return Operand(target, first)


def reinterpret(
    fx: FunctionContext, value: Value, source: MachineType, target: MachineType
) -> Value:
    """The same bits as another type of the same size. An integer gains no provenance."""
    if source == target or value is UNDEFINED:
        return value
    b = fx.b
    if source == POINTER:
        return reinterpret(fx, b.convert("ptrtoint", POINTER, value, WORD), WORD, target)
    if target != POINTER:
        return b.convert("bitcast", source, value, target)
    if isinstance(value, int):
        return fx.unit.module.constant(POINTER, 8, value)
    null = fx.unit.module.constant(POINTER, 8, 0)
    return b.element(null, 1, reinterpret(fx, value, source, WORD), "")


def transmute(fx: FunctionContext, value: Operand, target: Form) -> Operand:
    """The sizes are equal."""
    source = value.form
    if target.kind is ZERO:
        return Operand(target)
    if source.kind is MEMORY:
        return load(fx, Place(target, value.first, value.align))
    if has_same_parts(source, target):
        result = recast(fx, value, target)
        if fx.optimised and source.layout.first != target.layout.first:
            _assume_valid(fx, value)
            _assume_valid(fx, result)
        return result
    if source.kind is target.kind is SCALAR and _is_bitwise(source) and _is_bitwise(target):
        return Operand(target, fx.b.convert("bitcast", source.first, value.first, target.first))
    align = max(source.align, target.align)
    slot = fx.b.stack_slot(source.size, align)
    store(fx, value, slot, align)
    return load(fx, Place(target, slot, align))


def _is_bitwise(form: Form) -> bool:
    """Whether it is all number: no pointer, and no padding after its last lane."""
    scalar = form.layout.first
    if scalar is None or scalar.primitive is Primitive.POINTER:
        return False
    return scalar.size * max(form.layout.count, 1) == form.size


def _assume_valid(fx: FunctionContext, value: Operand) -> None:
    """Tells the optimiser the range that a transmute would otherwise hide."""
    form, b = value.form, fx.b
    scalar = form.layout.first
    if scalar is None or isinstance(value.first, int) or value.first is UNDEFINED:
        return
    if not hints.is_restricted(scalar) or form.layout.shape is Shape.VECTOR:
        return
    if scalar.primitive is Primitive.INT:
        distance: Value = value.first
        if scalar.start:
            distance = b.binary("sub", form.first, distance, scalar.start)
        span = (scalar.end - scalar.start) % (1 << scalar.size * 8)
        b.assume(b.compare("ule", form.first, distance, span))
    elif scalar.primitive is Primitive.POINTER and 0 < scalar.start <= scalar.end:
        b.assume(b.compare("ne", POINTER, value.first, fx.unit.module.constant(POINTER, 8, 0)))
