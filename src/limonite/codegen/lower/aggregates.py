"""Building structs, enums and arrays, and telling an enum's variant."""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.codegen import hints
from limonite.codegen.builder import BYTE, POINTER, UNDEFINED, WORD, MachineType, Value
from limonite.codegen.forms import MEMORY, PAIR, SCALAR, ZERO, Form, align_at, machine_type
from limonite.codegen.lower import arithmetic, values
from limonite.codegen.lower.context import FunctionContext, Operand, Place
from limonite.ty import types as t
from limonite.ty.layout.api import discriminant_of, tag_for_variant
from limonite.ty.layout.nodes import NicheEncoding, Shape, Tag

# Each part of a value that is being built, at its offset.
Parts = list[tuple[int, Operand]]


def build(
    fx: FunctionContext, form: Form, variant: int, parts: Parts, memory: Place | None
) -> Operand | None:
    """Writes the value to `memory` and returns None, or returns it for the caller to assign."""
    if form.kind is ZERO:
        return Operand(form)
    tag = form.layout.tag
    if memory is None and form.kind is not MEMORY:
        built = _in_registers(fx, form, variant, parts)
        if built is not None:
            return built
    place = memory or values.temporary(fx, form)
    b = fx.b
    for offset, part in parts:
        if part.form.kind is not ZERO:
            values.store(fx, part, b.offset(place.address, offset), align_at(place.align, offset))
    if tag is not None:
        set_discriminant(fx, place, variant)
    return None if memory else values.load(fx, place)


def _in_registers(fx: FunctionContext, form: Form, variant: int, parts: Parts) -> Operand | None:
    """None if some part is not exactly one or both of the machine values."""
    layout = form.layout
    result = Operand(form)
    for offset, part in parts:
        inner = part.form
        if inner.kind is ZERO:
            continue
        if values.has_same_parts(inner, form):
            result = values.recast(fx, part, form)
        elif form.kind is not PAIR or inner.kind is not SCALAR or layout.shape is Shape.VECTOR:
            return None
        elif not offset and layout.first is not None and inner.size == layout.first.size:
            result.first = values.reinterpret(fx, part.first, inner.first, form.first)
        elif offset and layout.second is not None and inner.size == layout.second.size:
            result.second = values.reinterpret(fx, part.first, inner.first, form.second)
        else:
            return None
    if layout.tag is not None and (bits := _tag_bits(fx, form, variant)) is not None:
        size = layout.tag.scalar.size
        if layout.tag.offset:
            result.second = fx.unit.module.constant(form.second, size, bits)
        else:
            result.first = fx.unit.module.constant(form.first, size, bits)
    return result


def from_fields(fx: FunctionContext, form: Form, fields: list[Operand]) -> Operand:
    """A struct or tuple."""
    parts = [(offset, field) for (offset, _), field in zip(form.fields(), fields)]
    built = build(fx, form, 0, parts, None)
    assert built is not None
    return built


def _tag_bits(fx: FunctionContext, form: Form, variant: int) -> int | None:
    if form.layout.variants[variant].uninhabited:
        return None
    return tag_for_variant(fx.db, form.layout, variant)


def set_discriminant(fx: FunctionContext, place: Place, variant: int) -> None:
    tag = place.form.layout.tag
    if tag is not None and (bits := _tag_bits(fx, place.form, variant)) is not None:
        ty = machine_type(tag.scalar)
        value = fx.unit.module.constant(ty, tag.scalar.size, bits)
        address = fx.b.offset(place.address, tag.offset)
        fx.b.store(ty, value, address, align_at(place.align, tag.offset))


def discriminant(fx: FunctionContext, subject: Operand | Place, result: Form) -> Operand:
    layout = subject.form.layout
    tag = layout.tag
    if tag is None:
        if layout.uninhabited or not layout.variants:
            return Operand(result, 0)
        value = discriminant_of(fx.db, layout.ty, layout.variant)
        return Operand(result, value % (1 << result.size * 8))
    ty, bits = machine_type(tag.scalar), _read_tag(fx, subject, tag)
    if tag.niche is None:
        return Operand(result, arithmetic.resize(fx, bits, ty, result.first, tag.scalar.signed))
    if ty == POINTER:
        ty, bits = WORD, fx.b.convert("ptrtoint", POINTER, bits, WORD)
    return Operand(result, _decode_niche(fx, tag.niche, ty, bits, result.first))


def _read_tag(fx: FunctionContext, subject: Operand | Place, tag: Tag) -> Value:
    if isinstance(subject, Operand):
        if subject.form.kind is not MEMORY:
            return subject.second if tag.offset else subject.first
        subject = values.as_place(fx, subject)
    known = hints.of_scalar(tag.scalar) if fx.optimised else None
    address = fx.b.offset(subject.address, tag.offset)
    return fx.b.load(machine_type(tag.scalar), address, align_at(subject.align, tag.offset), known)


def _decode_niche(
    fx: FunctionContext, niche: NicheEncoding, ty: MachineType, tag: Value, result: MachineType
) -> Value:
    """With a niche, a variant's discriminant is its index."""
    b, span = fx.b, niche.last - niche.first
    if isinstance(tag, int):
        distance = (tag - niche.start) % (1 << int(ty[1:]))
        return niche.first + distance if distance <= span else niche.untagged
    if not span:
        return b.select(b.compare("eq", ty, tag, niche.start), result, niche.first, niche.untagged)
    relative = b.binary("sub", ty, tag, niche.start) if niche.start else tag
    variant = arithmetic.resize(fx, relative, ty, result, signed=False)
    if niche.first:
        variant = b.binary("add", result, variant, niche.first)
    if fx.optimised and niche.first <= niche.untagged <= niche.last:
        b.assume(b.compare("ne", ty, relative, niche.untagged - niche.first))
    return b.select(b.compare("ule", ty, relative, span), result, variant, niche.untagged)


def repeat(fx: FunctionContext, element: Operand, place: Place) -> None:
    """Fills the array at `place`."""
    form, b = element.form, fx.b
    if not place.form.size or (form.kind is not MEMORY and _is_undefined(element)):
        return
    byte = _repeated_byte(fx, element)
    if byte is not None:
        b.fill(place.address, place.align, byte, place.form.size)
        return
    counter = b.stack_slot(8, 8)
    again, done = b.new_label(), b.new_label()
    b.store(WORD, 0, counter, 8)
    b.jump(again)
    b.start(again)
    index = b.load(WORD, counter, 8, None)
    address = b.element(place.address, form.size, index, "inbounds nuw")
    values.store(fx, element, address, align_at(place.align, form.size))
    following = b.binary("add nuw", WORD, index, 1)
    b.store(WORD, following, counter, 8)
    b.branch(b.compare("ult", WORD, following, place.form.layout.count), again, done, None)
    b.start(done)


def _is_undefined(value: Operand) -> bool:
    return value.first is UNDEFINED and value.second is UNDEFINED


def _repeated_byte(fx: FunctionContext, element: Operand) -> Value | None:
    form, value = element.form, element.first
    if form.kind is not SCALAR:
        return None
    if form.first == BYTE:
        return value
    if isinstance(value, int):
        distinct = set(value.to_bytes(form.size, "little"))
        return distinct.pop() if len(distinct) == 1 else None
    return 0 if value == fx.unit.module.constant(form.first, form.size, 0) else None


def parts_of(form: Form, variant: int, operands: list[Operand]) -> Parts:
    """Where the operands of MIR's `Aggregate` go."""
    ty = form.ty
    if type(ty) is t.Array:
        stride = form.inner.size
        return [(index * stride, each) for index, each in enumerate(operands)]
    if type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION:
        return [(0, operands[0])]
    fields = form.fields(variant if type(ty) is t.Adt else None)
    return [(field[0], each) for field, each in zip(fields, operands)]
