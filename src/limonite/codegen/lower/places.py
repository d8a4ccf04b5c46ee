"""MIR's places and operands.

Invariant: a local that `analysis` left out of memory is assigned before it is read, and its
slot then holds its value. A local of the kind MEMORY always has memory.
"""

from __future__ import annotations

from limonite.codegen.builder import WORD, Value
from limonite.codegen.forms import MEMORY, Form, align_at
from limonite.codegen.lower import constants, debug_checks, values
from limonite.codegen.lower.context import FunctionContext, Operand, Place
from limonite.mir import nodes as mir
from limonite.mir.types import place_type
from limonite.mir.visit import Use
from limonite.ty import types as t


def local_form(fx: FunctionContext, local: mir.Local) -> Form:
    return fx.form_of[fx.body.locals[local].ty]


def local_slot(fx: FunctionContext, local: mir.Local) -> Operand | Place:
    slot = fx.slots[local]
    if slot is None:
        slot = fx.slots[local] = values.temporary(fx, local_form(fx, local))
    return slot


def locate(fx: FunctionContext, place: mir.Place, use: Use = Use.COPY) -> Operand | Place:
    """Its value if that is in registers, or else its memory. `use` decides the debug checks."""
    current = fx.slots[place.local] or local_slot(fx, place.local)
    variant = None
    for position, step in enumerate(place.projection):
        if type(step) is mir.Field:
            offset, field = current.form.fields(variant)[step.index]
            variant = None
            if isinstance(current, Place):
                current = values.field_place(fx, current, offset, field)
            else:
                current = values.field_of(fx, current, offset, field)
        elif type(step) is mir.Deref:
            pointer = values.load(fx, current) if isinstance(current, Place) else current
            current = values.dereference(fx, pointer)
            if fx.has_debug_checks and type(pointer.form.ty) is t.RawPtr:
                _check_pointer(fx, place, position, current, use)
        elif type(step) is mir.Downcast:
            variant = step.variant
        else:
            sequence = current if isinstance(current, Place) else values.as_place(fx, current)
            current = part_of_sequence(fx, sequence, step)
    return current


def _check_pointer(
    fx: FunctionContext, place: mir.Place, position: int, pointee: Place, use: Use
) -> None:
    """`pointee` is what the step at `position` led to."""
    if not position and fx.body.locals[place.local].kind is mir.LocalKind.STATIC_REF:
        return
    if use in (Use.COPY, Use.STORE) or mir.DEREF in place.projection[position + 1 :]:
        debug_checks.check_pointer(fx, pointee, None)
    elif use is Use.SHARED_BORROW:  # which stands for `&mut` too
        debug_checks.check_pointer(fx, pointee, fx.form_of[place_type(fx.body, place)])


def part_of_sequence(fx: FunctionContext, sequence: Place, step: mir.Projection) -> Place:
    if type(step) is mir.Index:
        return element(fx, sequence, read(fx, mir.Place(step.local)).first)
    if type(step) is mir.ConstantIndex:
        index: Value = step.offset
        if step.from_end:
            index = fx.b.binary("sub nuw", WORD, length_of(sequence), step.offset)
        return element(fx, sequence, index)
    assert type(step) is mir.Subslice
    first = element(fx, sequence, step.start)
    if sequence.form.sized:
        end = sequence.form.layout.count - step.end if step.from_end else step.end
        array = t.Array(first.form.ty, t.usize_value(end - step.start))
        return Place(fx.forms[array], first.address, first.align)
    length = fx.b.binary("sub nuw", WORD, sequence.metadata, step.start + step.end)
    return Place(sequence.form, first.address, first.align, length)


def length_of(sequence: Place) -> Value:
    return sequence.form.layout.count if sequence.form.sized else sequence.metadata


def element(fx: FunctionContext, sequence: Place, index: Value) -> Place:
    form = sequence.form.inner
    address = fx.b.element(sequence.address, form.size, index, "inbounds nuw")
    return Place(form, address, align_at(sequence.align, form.size))


def address_of(fx: FunctionContext, place: mir.Place, use: Use = Use.RAW_BORROW) -> Place:
    """For a local without memory, that of a copy."""
    found = locate(fx, place, use)
    return found if isinstance(found, Place) else values.as_place(fx, found)


def read(fx: FunctionContext, place: mir.Place) -> Operand:
    found = locate(fx, place)
    return values.load(fx, found) if isinstance(found, Place) else found


def operand(fx: FunctionContext, source: mir.Operand, use: Use = Use.COPY) -> Operand:
    if isinstance(source, mir.Constant):
        return constants.lower_constant(fx, source)
    place = source.place
    found = (not place.projection and fx.slots[place.local]) or locate(fx, place, use)
    return values.load(fx, found) if isinstance(found, Place) else found


def destination(fx: FunctionContext, place: mir.Place) -> tuple[Form, Place | None]:
    """The form of a place that is about to be written, and its memory if it has any."""
    if not place.projection:
        local = place.local
        slot = fx.slots[local]
        if type(slot) is Place:
            return slot.form, slot
        form = fx.form_of[fx.body.locals[local].ty]
        if not form.sized or (form.kind is not MEMORY and not fx.analysis.in_memory[local]):
            return form, None
    memory = address_of(fx, place, Use.STORE)
    return memory.form, memory


def assign(fx: FunctionContext, place: mir.Place, memory: Place | None, value: Operand) -> None:
    """`memory` is what `destination` gave."""
    if memory is not None:
        values.store(fx, value, memory.address, memory.align)
    elif value.form.sized:
        fx.slots[place.local] = value
    else:  # an unsized argument on its way to another call stays where it is
        fx.slots[place.local] = values.as_place(fx, value)
