"""Places and locals: where they are, and reading and writing them.

Invariant: an access needs the alignment of the last pointer that the place went through, whatever
field it ends at. The run-time is asked first, and the real access then assumes no alignment.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.codegen.builder import POINTER, UNDEFINED, WORD, WORD_SIZE, Value
from limonite.codegen.forms import MEMORY, PAIR, ZERO, Form
from limonite.codegen.lower import places, unsized
from limonite.codegen.lower import values as plain_values
from limonite.codegen.lower.context import Operand, Place
from limonite.codegen.sanitize import constants, values
from limonite.codegen.sanitize.context import Checker, Home, InMemory
from limonite.codegen.sanitize.runtime import PLAIN
from limonite.codegen.sanitize.shadows import bare, marks_of, shadow_of, shadowed
from limonite.codegen.sanitize.shapes import has_shadow
from limonite.mir import nodes as mir
from limonite.mir.duties import last_pointer
from limonite.ty import types as t

# A private place is its value, or a temporary.
Located = InMemory | Operand | Place

_SLOT_ALIGN = 16
_ANY_POINTER = t.RawPtr(t.UNIT, False)


# Locals


def needs_home(cx: Checker, local: mir.Local) -> bool:
    """Whether it is in the program's memory."""
    if local not in cx.duties.addressed:
        return False
    form = places.local_form(cx.fx, local)
    if form.kind is ZERO or not form.sized:
        return False
    return local in cx.duties.borrowed or not cx.demands(form).is_plain


def _slack(cx: Checker, form: Form) -> int:
    """The user's locals are aligned only as they ask, but by luck, as in the interpreter."""
    return max(_SLOT_ALIGN - form.align, 0) if cx.is_users else 0


def _space(cx: Checker, form: Form) -> Value:
    slack = _slack(cx, form)
    return cx.plain.stack_slot(form.size + slack, form.align + slack)


def new_home(cx: Checker, form: Form) -> Home:
    return Home(len(cx.homes), _space(cx, form), UNDEFINED)


def push_temporary(cx: Checker, here: Operand | Place) -> InMemory:
    """Copies a private value to the program's memory, until the next `pop_temporary`."""
    form = here.form
    value = here if isinstance(here, Operand) else plain_values.load(cx.fx, here)
    extent = (form.size, form.align, _slack(cx, form))
    tag, address = cx.runtime("push_temporary", _space(cx, form), *extent)
    copy = InMemory(form, shadowed(address, tag))
    write(cx, copy, value)
    return copy


def allocate(cx: Checker, home: Home, form: Form) -> Value:
    extent = (form.size, form.align, _slack(cx, form))
    tag, address = cx.runtime("allocate", cx.b.frame, home.index, home.space, *extent)
    return shadowed(address, tag)


def make_live(cx: Checker, local: mir.Local) -> None:
    """One that has storage markers."""
    home, b = cx.homes[local], cx.plain
    pointer = allocate(cx, home, places.local_form(cx.fx, local))
    b.store(WORD, shadow_of(pointer), home.pointer, WORD_SIZE)
    b.store(POINTER, pointer, b.offset(home.pointer, WORD_SIZE), WORD_SIZE)


def _local(cx: Checker, local: mir.Local) -> Located:
    fx, b = cx.fx, cx.plain
    if (home := cx.homes.get(local)) is not None:
        pointer = home.pointer
        if local in cx.duties.marked:
            address = b.load(POINTER, b.offset(pointer, WORD_SIZE), WORD_SIZE, None)
            pointer = shadowed(address, b.load(WORD, pointer, WORD_SIZE, None))
        return InMemory(places.local_form(fx, local), pointer)
    slot = fx.slots[local] or _private_slot(cx, local)
    if isinstance(slot, Operand):
        return slot if slot.form.sized else InMemory(slot.form, slot.first, metadata=slot.second)
    if local not in cx.shadow_slots:
        return slot
    layout, kept = slot.form.layout, cx.shadow_slots[local]
    shadows = [
        b.load(WORD, b.offset(kept, index * WORD_SIZE), WORD_SIZE, None)
        if has_shadow(it)
        else PLAIN
        for index, it in enumerate((layout.first, layout.second))
    ]
    return values.with_shadows(plain_values.load(fx, slot), *shadows)


def _private_slot(cx: Checker, local: mir.Local) -> Operand | Place:
    """For a local that is assigned more than once, or never."""
    fx = cx.fx
    form = places.local_form(fx, local)
    if form.kind is ZERO:
        return Operand(form)
    address = cx.plain.stack_slot(form.size, form.align)
    if form.kind is MEMORY and not cx.demands(form).is_plain:
        address = shadowed(address, PLAIN, cx.b.new_marks(form.size))
    elif has_shadow(form.layout.first) or has_shadow(form.layout.second):
        cx.shadow_slots[local] = cx.plain.stack_slot(2 * WORD_SIZE, WORD_SIZE)
    slot = fx.slots[local] = Place(form, address, form.align)
    return slot


def _set_local(cx: Checker, local: mir.Local, value: Operand) -> None:
    fx, b = cx.fx, cx.plain
    if not fx.analysis.in_memory[local] or not value.form.sized or value.form.kind is ZERO:
        fx.slots[local] = value
        return
    slot = fx.slots[local] or _private_slot(cx, local)
    assert isinstance(slot, Place)
    plain_values.store(fx, value, slot.address, slot.align)
    if (kept := cx.shadow_slots.get(local)) is not None:
        for index, part in enumerate((value.first, value.second)[: 1 + (slot.form.kind is PAIR)]):
            b.store(WORD, shadow_of(part), b.offset(kept, index * WORD_SIZE), WORD_SIZE)


# Projections


def locate(cx: Checker, place: mir.Place, is_accessed: bool = True) -> tuple[Located, bool]:
    """With whether a private place is within a union, and so may hold anything."""
    here, variant, is_in_union = _local(cx, place.local), None, False
    for position, step in enumerate(place.projection):
        if type(step) is mir.Field:
            ty = here.form.ty
            is_in_union = is_in_union or (type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION)
            here, variant = _field(cx, here, *here.form.fields(variant)[step.index]), None
        elif type(step) is mir.Deref:
            needs_alignment = is_accessed or mir.DEREF in place.projection[position + 1 :]
            here, is_in_union = (
                behind(cx, _pointer_in(cx, here, is_in_union), needs_alignment),
                False,
            )
        elif type(step) is mir.Downcast:
            variant = step.variant
        else:
            here = _elements(cx, here, step)
    return here, is_in_union


def _as_private(cx: Checker, here: Operand | Place) -> Place:
    return here if isinstance(here, Place) else plain_values.as_place(cx.fx, here)


def _after(cx: Checker, here: InMemory, distance: Value) -> Value:
    if isinstance(here.skip, int) and isinstance(distance, int):
        return here.skip + distance
    return cx.plain.binary("add", WORD, here.skip, distance) if here.skip else distance


def _field(cx: Checker, here: Located, offset: int, field: Form) -> Located:
    fx = cx.fx
    if isinstance(here, InMemory):
        distance: Value = offset
        if not field.sized:
            if offset and fx.forms.pointer_to(field.ty).second == POINTER:
                measure(cx, here.form, here.base, here.metadata, is_accessed=False)
            distance = unsized.tail_offset(fx, here.form, offset, field, here.metadata)
        return InMemory(field, here.base, _after(cx, here, distance), here.align, here.metadata)
    if isinstance(here, Place):
        return plain_values.field_place(fx, here, offset, field)
    if here.form.kind is MEMORY and field.kind is not MEMORY:
        return plain_values.field_place(fx, _as_private(cx, here), offset, field)
    return plain_values.field_of(fx, here, offset, field)


def _pointer_in(cx: Checker, here: Located, is_in_union: bool) -> Operand:
    """The reference, raw pointer or `Box` that is at a place, without any allocator."""
    form = here.form
    pointer_form = cx.fx.forms.pointer_to(form.inner.ty)
    if type(form.ty) is t.Adt and form.fields()[0][1].size != form.size:
        here = _field(cx, here, *form.fields()[0])
    elif isinstance(here, InMemory) and not cx.is_users and pointer_form.kind is not PAIR:
        # What the library does next with the pointer checks it well enough.
        here = InMemory(cx.fx.forms[_ANY_POINTER], here.base, here.skip, here.align)
    pointer = read(cx, here, is_in_union)
    return Operand(pointer_form, pointer.first, pointer.second)


def measure(cx: Checker, form: Form, address: Value, metadata: Value, is_accessed: bool) -> None:
    """Checks the metadata of an unsized value."""
    arguments = values.wide(cx, address, metadata, form)
    cx.runtime("measure", cx.pointee(form), int(is_accessed), *arguments)


def behind(cx: Checker, pointer: Operand, needs_alignment: bool = True) -> InMemory:
    pointee = pointer.form.inner
    if needs_alignment and pointer.form.second == POINTER:
        measure(cx, pointee, pointer.first, pointer.second, is_accessed=True)
    align = pointee.align if needs_alignment else 1
    return InMemory(pointee, pointer.first, 0, align, pointer.second)


def _elements(cx: Checker, here: Located, step: mir.Projection) -> Located:
    """An element or a run of elements of an array or slice. MIR has checked the bounds."""
    fx = cx.fx
    if type(step) is mir.Index:
        step = mir.Index(bind(cx, read(cx, _local(cx, step.local))).place.local)
    if not isinstance(here, InMemory):
        return places.part_of_sequence(fx, _as_private(cx, here), step)
    # The part of a sequence that is at address 0 tells the distance.
    part = places.part_of_sequence(fx, Place(here.form, "null", 1, here.metadata), step)
    distance = (
        0 if part.address == "null" else cx.plain.convert("ptrtoint", POINTER, part.address, WORD)
    )
    return InMemory(part.form, here.base, _after(cx, here, distance), here.align, part.metadata)


def address_of(cx: Checker, place: mir.Place) -> Place:
    """A pointer to a place that is not accessed here."""
    here, _ = locate(cx, place, is_accessed=False)
    if not isinstance(here, InMemory):  # it has no bytes, or only its length is wanted
        return plain_values.temporary(cx.fx, here.form)
    if here.skip != 0 and type(last_pointer(cx.fx.body, place)) is t.RawPtr:
        cx.runtime("project", shadow_of(here.base), here.base, here.skip)
    return Place(here.form, cx.b.offset(here.base, here.skip), 1, here.metadata)


# Reading and writing


def access(here: InMemory) -> tuple[Value, Value, Value, int]:
    """The first arguments of each of the run-time's reads and writes."""
    return shadow_of(here.base), here.base, here.skip, here.align


def real_place(cx: Checker, here: InMemory) -> Place:
    return Place(here.form, cx.plain.element(bare(here.base), 1, here.skip, ""), 1)


def _check_alignment(cx: Checker, here: InMemory) -> None:
    if here.align > 1:
        cx.runtime("aligned", shadow_of(here.base), here.base, here.align)


def read(cx: Checker, here: Located, is_in_union: bool = False) -> Operand:
    """What must be a valid value of the place's type."""
    fx, form = cx.fx, here.form
    if form.kind is ZERO:
        if isinstance(here, InMemory):
            _check_alignment(cx, here)
        values.refuse_uninhabited(cx, form)
        return Operand(form)
    if isinstance(here, InMemory):
        return _read_memory(cx, here)
    if isinstance(here, Place):
        if not is_in_union and cx.demands(form).is_plain:
            here = Place(form, bare(here.address), here.align)
        value = plain_values.load(fx, here)
        here = values.copied(cx, value) if form.kind is MEMORY and not is_in_union else value
    if is_in_union or form.layout.uninhabited:
        return values.decoded(cx, here)
    return values.settled(here)


def _read_memory(cx: Checker, here: InMemory) -> Operand:
    fx, form = cx.fx, here.form
    if not form.sized:  # an argument on its way to another call stays where it is
        return Operand(form, cx.b.offset(here.base, here.skip), here.metadata, form.align)
    demands, marks = cx.demands(form), None
    shadows: list[Value] = []
    if demands.is_plain:
        cx.runtime("read_plain", *access(here), form.size)
    elif form.kind is MEMORY:
        marks = cx.b.new_marks(form.size)
        cx.runtime("read_memory", *access(here), cx.shape(form), marks)
    else:
        name = "read_pointer" if demands.is_address else "read_held"
        shadows += cx.runtime(name, *access(here), values.held_shape(cx, form))
    value = plain_values.load(fx, real_place(cx, here))
    if form.kind is not MEMORY:
        return values.with_shadows(value, *shadows) if shadows else value
    copy = cx.plain.stack_slot(form.size, form.align)
    cx.plain.copy(copy, form.align, value.first, 1, form.size)
    return Operand(form, copy if marks is None else shadowed(copy, PLAIN, marks), align=form.align)


def check_write(cx: Checker, here: InMemory, value: Operand) -> None:
    form, marks = here.form, marks_of(value.first)
    if form.kind is ZERO:
        _check_alignment(cx, here)
    elif cx.demands(form).is_plain or (form.kind is MEMORY and marks is None):
        cx.runtime("write_plain", *access(here), form.size)
    elif marks is not None:
        cx.runtime("write_memory", *access(here), form.size, marks)
    elif form.kind is PAIR:
        shadows = shadow_of(value.first), shadow_of(value.second)
        cx.runtime("write_pair", *access(here), cx.shape(form), *shadows)
    else:
        cx.runtime("write_scalar", *access(here), form.size, shadow_of(value.first))


def write(cx: Checker, here: InMemory, value: Operand) -> None:
    check_write(cx, here, value)
    plain_values.store(cx.fx, value, real_place(cx, here).address, 1)


def assign(cx: Checker, place: mir.Place, value: Operand) -> None:
    value = values.settled(value)
    if not place.projection and place.local not in cx.homes:
        _set_local(cx, place.local, value)
        return
    here, _ = locate(cx, place)
    if isinstance(here, InMemory):
        write(cx, here, value)
    elif isinstance(here, Place):
        plain_values.store(cx.fx, value, here.address, here.align)


def operand(cx: Checker, source: mir.Operand) -> Operand:
    if isinstance(source, mir.Constant):
        return constants.operand(cx, source)
    return read(cx, *locate(cx, source.place))


def bind(cx: Checker, value: Operand | Place) -> mir.Move:
    """An operand for the ordinary lowering, which will find this value in it."""
    cx.fx.slots.append(value)
    return mir.Move(mir.Place(len(cx.fx.slots) - 1))
