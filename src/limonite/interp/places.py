"""Places: where they are, and reading and writing them.

Invariant: an access needs the alignment of the last pointer that the place went through, whatever
field it ends at. Computing a place touches none of its memory, but must stay in bounds.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from limonite.base.ids import DefKind
from limonite.interp import encoding, shapes
from limonite.interp.encoding import NOTHING, Conversion, Member, Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.routine import Getter, Routine, Slots
from limonite.mir import nodes as mir
from limonite.mir.types import pointee_type, projected_type
from limonite.ty import types as t
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout
from limonite.ty.queries import layout_of

Setter = Callable[[Slots, Value], None]


class Held(Struct, frozen=True):
    """A local that is kept as a value, or a part of one."""

    layout: Layout
    get: Getter
    is_checked: bool = True  # false within a union


class InMemory(Struct, frozen=True):
    """`skip` bytes after where `base` points."""

    layout: Layout
    base: Getter
    skip: int = 0
    metadata: Getter | None = None


Located = Held | InMemory


def locate(routine: Routine, place: mir.Place, accessed: bool = True) -> Located:
    """Without `accessed`, only its address is wanted, so the last pointer need not be aligned."""
    layout, slot = routine.local_layout(place.local), itemgetter(place.local)
    here: Located
    if not layout.sized:
        here = _behind(routine, slot, layout, False)
    elif place.local in routine.survey.in_memory:
        here = InMemory(layout, slot)
    else:
        here = Held(layout, slot if layout.size else lambda slots: NOTHING)
    for position, step in enumerate(place.projection):
        if type(step) is mir.Field:
            here = _field(routine, here, step.index)
        elif type(step) is mir.Deref:
            is_last = mir.DEREF not in place.projection[position + 1 :]
            here = _deref(routine, here, accessed or not is_last)
        elif type(step) is mir.Downcast:
            here = replace(here, layout=api.variant_layout(here.layout, step.variant))
        else:
            here = _elements(routine, here, step)
    return here


def member(routine: Routine, here: Located, inner: Member) -> Located:
    offset, layout = inner
    if isinstance(here, InMemory):
        metadata = None if layout.sized else here.metadata
        return InMemory(layout, here.base, here.skip + offset, metadata)
    get, extract = here.get, encoding.extractor(routine.memory, here.layout, offset, layout)
    ty = here.layout.ty
    is_checked = here.is_checked and not (type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION)
    return Held(layout, converted(get, extract), is_checked)


def converted(get: Getter, convert: Conversion) -> Getter:
    return get if convert is encoding.same else lambda slots: convert(get(slots))


def _field(routine: Routine, here: Located, index: int) -> Located:
    db, outer = routine.db, here.layout
    field = api.field_layout(db, outer, index)
    if field.sized or api.metadata_of(db, field.ty) is not api.Metadata.VTABLE:
        return member(routine, here, (outer.offsets[index], field))
    # Only the vtable knows how the tail is aligned.
    assert isinstance(here, InMemory) and here.metadata is not None
    vtable = here.metadata
    return _moved(
        routine, here, field, lambda slots: shapes.tail_extent(db, outer, vtable(slots))[0]
    )


def _moved(routine: Routine, here: InMemory, layout: Layout, distance: Getter) -> InMemory:
    base, skip, offset = here.base, here.skip, routine.memory.offset
    metadata = None if layout.sized else here.metadata
    return InMemory(layout, lambda slots: offset(base(slots), skip + distance(slots)), 0, metadata)


def _deref(routine: Routine, here: Located, must_be_aligned: bool) -> InMemory:
    pointee = layout_of(routine.db, pointee_type(here.layout.ty))
    if type(here.layout.ty) is t.Adt:  # a `Box`, whose first field wraps the pointer
        here = _field(routine, here, 0)
    return _behind(routine, reader(routine, here), pointee, must_be_aligned)


def _behind(routine: Routine, pointer: Getter, pointee: Layout, must_be_aligned: bool) -> InMemory:
    is_wide = not pointee.sized and api.metadata_of(routine.db, pointee.ty) is not api.Metadata.NONE
    data: Getter = (lambda slots: pointer(slots)[0]) if is_wide else pointer
    db, align, check_aligned = routine.db, pointee.align, routine.memory.check_aligned

    def aligned_by_vtable(slots: Slots) -> Value:
        found, vtable = pointer(slots)
        check_aligned(found, shapes.size_and_align(db, pointee, vtable)[1])
        return found

    def aligned(slots: Slots) -> Value:
        found = data(slots)
        check_aligned(found, align)
        return found

    base = aligned if must_be_aligned and align > 1 else data
    if must_be_aligned and is_wide and api.metadata_of(db, pointee.ty) is api.Metadata.VTABLE:
        base = aligned_by_vtable
    return InMemory(pointee, base, 0, (lambda slots: pointer(slots)[1]) if is_wide else None)


def length(here: Located) -> Getter:
    count = here.layout.count
    if isinstance(here, InMemory) and here.metadata is not None:
        return here.metadata
    return lambda slots: count


def _elements(routine: Routine, here: Located, step: mir.Projection) -> Located:
    """An element or a run of elements of an array or slice."""
    stride, count = api.element_layout(routine.db, here.layout).size, length(here)
    layout = layout_of(routine.db, projected_type(here.layout.ty, step))
    if type(step) is mir.Subslice:
        run, removed = member(routine, here, (step.start * stride, layout)), step.start + step.end
        return replace(run, metadata=lambda slots: count(slots) - removed) if step.from_end else run
    index: Getter
    if type(step) is mir.ConstantIndex:
        offset = step.offset
        if not step.from_end:
            return member(routine, here, (offset * stride, layout))
        index = lambda slots: count(slots) - offset  # noqa: E731
    else:
        assert type(step) is mir.Index
        index = reader(routine, locate(routine, mir.Place(step.local)))

    def distance(slots: Slots) -> Value:
        position = index(slots)
        if not 0 <= position < count(slots):
            raise UndefinedBehaviour(f"index {position} is out of bounds for length {count(slots)}")
        return position * stride

    if isinstance(here, InMemory):
        return _moved(routine, here, layout, distance)
    get, decode = here.get, encoding.decoder(routine.memory, layout)
    return Held(layout, lambda slots: decode(get(slots), distance(slots)), here.is_checked)


def address(routine: Routine, here: Located) -> Getter:
    """A pointer to the place, wide if it has metadata."""
    assert isinstance(here, InMemory)
    base, skip, metadata, offset = here.base, here.skip, here.metadata, routine.memory.offset
    thin: Getter = (lambda slots: offset(base(slots), skip)) if skip else base
    return thin if metadata is None else lambda slots: (thin(slots), metadata(slots))


def reader(routine: Routine, here: Located) -> Getter:
    if isinstance(here, Held):
        return here.get
    if not here.layout.sized:
        return address(routine, here)
    base, skip, size = here.base, here.skip, here.layout.size
    decode, for_reading = encoding.decoder(routine.memory, here.layout), routine.memory.for_reading

    def read(slots: Slots) -> Value:
        pointer = base(slots)
        return decode(*for_reading(pointer, skip, size)) if size else NOTHING

    return read


def writer(routine: Routine, here: Located) -> Setter:
    assert isinstance(here, InMemory)
    base, skip, size = here.base, here.skip, here.layout.size
    encode, for_writing = encoding.encoder(here.layout), routine.memory.for_writing

    def write(slots: Slots, value: Value) -> None:
        pointer = base(slots)
        if size:
            allocation, offset = for_writing(pointer, skip, size)
            encode(allocation, offset, value)

    return write


def is_held(routine: Routine, place: mir.Place) -> bool:
    """Whether assigning to the place just fills its slot."""
    return not place.projection and place.local not in routine.survey.in_memory


def setter(routine: Routine, place: mir.Place) -> Setter:
    if not is_held(routine, place):
        return writer(routine, locate(routine, place))
    local = place.local

    def fill(slots: Slots, value: Value) -> None:
        slots[local] = value

    return fill
