"""Values in registers and temporaries: decoding them at a type, and renewing their borrows.

Invariant: a temporary never changes once its value is built, so operands may share one. It has
marks unless its type is plain, and a machine value has a shadow only if its scalar needs one.
"""

from __future__ import annotations

from limonite.codegen.builder import POINTER, UNDEFINED, WORD, Unsupported, Value
from limonite.codegen.forms import MEMORY, PAIR, ZERO, Form
from limonite.codegen.lower import values
from limonite.codegen.lower.context import Operand, Place
from limonite.codegen.sanitize.context import Checker
from limonite.codegen.sanitize.runtime import LARGEST_HELD, PLAIN
from limonite.codegen.sanitize.shadows import Shadowed, bare, marks_of, shadow_of, shadowed
from limonite.codegen.sanitize.shapes import KINDS, Rule, elements_of, has_shadow
from limonite.interp.program import type_rules
from limonite.interp.program.aliasing import PointerKind
from limonite.mir.duties import is_global_box
from limonite.ty import types as t


def temporary(cx: Checker, form: Form) -> Place:
    if form.kind is not ZERO and cx.demands(form).is_plain:
        return Place(form, cx.plain.stack_slot(form.size, form.align), form.align)
    return values.temporary(cx.fx, form)


def copied(cx: Checker, value: Operand) -> Operand:
    """Of the kind MEMORY, in a new temporary."""
    place = temporary(cx, value.form)
    values.store(cx.fx, value, place.address, place.align)
    return values.load(cx.fx, place)


def with_shadows(value: Operand, first: Value, second: Value = PLAIN) -> Operand:
    """For a value that is held in machine values."""
    layout = value.form.layout
    return Operand(
        value.form,
        shadowed(value.first, first) if has_shadow(layout.first) else bare(value.first),
        shadowed(value.second, second) if has_shadow(layout.second) else bare(value.second),
    )


def settled(value: Operand) -> Operand:
    """Without the shadows that a valid value of its type has no use for."""
    form, first, second = value.form, value.first, value.second
    if form.kind is MEMORY or not (type(first) is Shadowed or type(second) is Shadowed):
        return value
    return Operand(
        form,
        first if has_shadow(form.layout.first) else bare(first),
        second if has_shadow(form.layout.second) else bare(second),
    )


def marked(cx: Checker, value: Operand, mark: int | None = None) -> Operand:
    """Of the kind MEMORY: with marks of its own, which are all `mark` if that is given."""
    size = value.form.size
    marks = cx.b.new_marks(size)
    if mark is None:
        cx.b.copy_marks(marks, marks_of(value.first), size)
    else:
        cx.runtime("fill_marks", marks, size, mark)
    return Operand(value.form, shadowed(value.first, PLAIN, marks), align=value.align)


def held_shape(cx: Checker, form: Form) -> str:
    if form.size > LARGEST_HELD:
        raise Unsupported(f"checks on a value of `{form.ty}`")
    return cx.shape(form)


def _spilled(cx: Checker, value: Operand) -> tuple[Value, Value, Value, Value]:
    """The arguments by which the run-time takes a value that is held in machine values."""
    form = value.form
    copy = cx.plain.stack_slot(form.size, form.align)
    values.store(cx.fx, value, copy, form.align)
    return held_shape(cx, form), copy, shadow_of(value.first), shadow_of(value.second)


def refuse_uninhabited(cx: Checker, form: Form) -> None:
    if form.layout.uninhabited:
        cx.refuse(f"a value of `{form.ty}` is made, but that type has none")


def decoded(cx: Checker, value: Operand) -> Operand:
    """Checks what may be no valid value of its type."""
    form, is_plain = value.form, cx.demands(value.form).is_plain
    if form.kind is ZERO:
        refuse_uninhabited(cx, form)
        return value
    if form.kind is not MEMORY:
        is_known = shadow_of(value.first) == PLAIN and type(value.second) is not Shadowed
        if is_plain and is_known and (form.kind is not PAIR or value.second is not UNDEFINED):
            return value
        if is_plain and form.size > LARGEST_HELD:
            return settled(value)
        if cx.demands(form).is_address:
            pointer = shadow_of(value.first), value.first
            return with_shadows(value, *cx.runtime("decode_address", cx.shape(form), *pointer))
        return with_shadows(value, *cx.runtime("decode_held", *_spilled(cx, value)))
    source = marks_of(value.first)
    if source is None:
        if is_plain:
            return value
        source = marks_of(marked(cx, value).first)
        assert source is not None
    target = cx.b.new_marks(form.size)
    cx.runtime("decode_memory", cx.shape(form), value.first, source, target)
    address = bare(value.first) if is_plain else shadowed(value.first, PLAIN, target)
    return Operand(form, address, align=value.align)


def transmuted(cx: Checker, value: Operand, target: Form) -> Operand:
    """As a program asks for it: any reference in the result is a new borrow."""
    source = value.form
    result = values.transmute(cx.fx, value, target)
    if source.kind is not MEMORY and values.has_same_parts(source, target) and not is_loose(source):
        rules = {part.rule for part in cx.demands(target).parts}
        if rules <= {Rule.NUMBER, Rule.POINTER} and not is_loose(target):
            return settled(result)
    return renewed(cx, decoded(cx, result))


def is_loose(form: Form) -> bool:
    """Whether a machine value of it that is no pointer may have a shadow."""
    first, second = form.layout.first, form.layout.second
    return bool((first and first.maybe_uninit) or (second and second.maybe_uninit))


def renewed(cx: Checker, value: Operand, protects: bool = False) -> Operand:
    """Checks each reference and `Box` in a value again, and gives it a new tag."""
    form = value.form
    if not cx.demands(form).has_borrows:
        return value
    if type(form.ty) is t.Ref or is_global_box(cx.db, form.ty):
        return borrowed(cx, value, type_rules.pointer_kind(form.ty), protects)
    if form.kind is not MEMORY:
        return with_shadows(value, *cx.runtime("renew_held", *_spilled(cx, value), int(protects)))
    value = marked(cx, value)
    cx.runtime(
        "renew_memory", cx.shape(form), value.first, marks_of(value.first) or 0, int(protects)
    )
    return value


def wide(cx: Checker, address: Value, metadata: Value, pointee: Form) -> list[Value]:
    """The arguments by which the run-time takes a pointer that may have metadata."""
    if pointee.sized or type(pointee.ty) is t.Foreign:
        return [shadow_of(address), address, PLAIN, 0]
    is_vtable = cx.fx.forms.pointer_to(pointee.ty).second == POINTER
    word = cx.plain.convert("ptrtoint", POINTER, metadata, WORD) if is_vtable else metadata
    return [shadow_of(address), address, shadow_of(metadata), word]


def borrowed(cx: Checker, pointer: Operand, kind: PointerKind, protects: bool = False) -> Operand:
    pointee, how = pointer.form.inner, KINDS.index(kind) + len(KINDS) * protects
    address = pointer.first
    if (elements := elements_of(cx.db, pointee.layout)) is not None:
        (stride, traits), count = elements, 1 if pointee.sized else pointer.second
        name, arguments = (
            "borrow_elements",
            [how | traits, shadow_of(address), address, stride, count],
        )
    else:
        name, arguments = "borrow", [how, *wide(cx, address, pointer.second, pointee)]
    (tag,) = cx.runtime(name, cx.pointee(pointee), *arguments)
    return Operand(pointer.form, shadowed(pointer.first, tag), pointer.second)


def share(cx: Checker, value: Operand) -> None:
    """Unchecked code is about to get it."""
    if value.form.kind is MEMORY and (marks := marks_of(value.first)) is not None:
        cx.runtime("share_marks", marks, value.form.size)
    for part in (value.first, value.second):
        if not isinstance(shadow := shadow_of(part), int):
            cx.runtime("share", shadow)
