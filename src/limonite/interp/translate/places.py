"""Places: where they are, and reading and writing them.

Invariant: an access needs the alignment of the last pointer that the place went through, whatever
field it ends at. Computing a place touches none of its memory, but must stay in bounds.
"""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from limonite.base.ids import DefKind
from limonite.interp import accesses, encoding, shapes
from limonite.interp.encoding import Conversion, Member, Value
from limonite.interp.formulas import same
from limonite.interp.translate.writer import Text, Writer, local_name
from limonite.mir import nodes as mir
from limonite.mir.types import pointee_type, projected_type
from limonite.ty import types as t
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout
from limonite.ty.queries import layout_of


class Held(Struct, frozen=True):
    """A local that is kept as a value, or a part of one."""

    layout: Layout
    value: Text
    is_checked: bool = True  # false within a union


class InMemory(Struct, frozen=True):
    """`skip` bytes after where `base` points. An access needs `base` to be aligned to `align`."""

    layout: Layout
    base: Text
    skip: int = 0
    align: int = 1
    metadata: Text | None = None


Located = Held | InMemory


def locate(w: Writer, place: mir.Place, accessed: bool = True) -> Located:
    """Without `accessed`, only its address is wanted, so the last pointer need not be aligned."""
    layout = w.routine.local_layout(place.local)
    here: Located
    if place.local in w.routine.in_memory:
        here = InMemory(layout, w.local(place.local))
    elif not layout.sized:
        here = _behind(w, w.local(place.local), layout, False)
    else:
        here = Held(layout, w.local(place.local) if layout.size else "NOTHING")
    for position, step in enumerate(place.projection):
        if type(step) is mir.Field:
            here = _field(w, here, step.index)
        elif type(step) is mir.Deref:
            is_last = mir.DEREF not in place.projection[position + 1 :]
            here = _deref(w, here, accessed or not is_last)
        elif type(step) is mir.Downcast:
            here = replace(here, layout=api.variant_layout(here.layout, step.variant))
        else:
            here = _elements(w, here, step)
    return here


def member(w: Writer, here: Located, inner: Member) -> Located:
    offset, layout = inner
    if isinstance(here, InMemory):
        metadata = None if layout.sized else here.metadata
        return InMemory(layout, here.base, here.skip + offset, here.align, metadata)
    extract, ty = encoding.extractor(w.memory, here.layout, offset, layout), here.layout.ty
    is_checked = here.is_checked and not (type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION)
    return Held(layout, w.apply(extract, here.value), is_checked)


def _field(w: Writer, here: Located, index: int) -> Located:
    db, outer = w.db, here.layout
    field = api.field_layout(db, outer, index)
    if field.sized or api.metadata_of(db, field.ty) is not api.Metadata.VTABLE:
        return member(w, here, (outer.offsets[index], field))
    # Only the vtable knows how the tail is aligned.
    assert isinstance(here, InMemory) and here.metadata is not None
    distance = w.apply(lambda vtable: shapes.tail_extent(db, outer, vtable)[0], here.metadata)
    return _moved(w, here, field, distance)


def _moved(w: Writer, here: InMemory, layout: Layout, distance: Text) -> InMemory:
    if here.align > 1:
        w.line(w.apply(w.memory.check_aligned, here.base, str(here.align)))
    moved = w.apply(w.memory.offset, here.base, f"{here.skip} + {distance}")
    return InMemory(layout, w.simple(moved), metadata=None if layout.sized else here.metadata)


def _deref(w: Writer, here: Located, must_be_aligned: bool) -> InMemory:
    pointee = layout_of(w.db, pointee_type(here.layout.ty))
    if type(here.layout.ty) is t.Adt:  # a `Box`, whose first field wraps the pointer
        has_allocator = api.field_layout(w.db, here.layout, 0).size < here.layout.size
        here = _field(w, here, 0) if has_allocator else here
    # What the library does next with the pointer checks it well enough.
    pointer = read_checked(w, here) if w.routine.is_users else read(w, here)
    return _behind(w, w.simple(pointer), pointee, must_be_aligned)


def _behind(w: Writer, pointer: Text, pointee: Layout, must_be_aligned: bool) -> InMemory:
    db, memory, align = w.db, w.memory, pointee.align if must_be_aligned else 1
    metadata = api.Metadata.NONE if pointee.sized else api.metadata_of(db, pointee.ty)
    if metadata is api.Metadata.NONE:
        return InMemory(pointee, pointer, 0, align)

    def check_by_vtable(wide: Value) -> None:
        memory.check_aligned(wide[0], shapes.size_and_align(db, pointee, wide[1])[1])

    if must_be_aligned and metadata is api.Metadata.VTABLE:
        w.line(w.apply(check_by_vtable, pointer))
    return InMemory(pointee, f"{pointer}[0]", 0, align, f"{pointer}[1]")


def length(here: Located) -> Text:
    if isinstance(here, InMemory) and here.metadata is not None:
        return here.metadata
    return str(here.layout.count)


def _elements(w: Writer, here: Located, step: mir.Projection) -> Located:
    """An element or a run of elements of an array or slice. MIR has checked the bounds."""
    stride, count = api.element_layout(w.db, here.layout).size, length(here)
    layout = layout_of(w.db, projected_type(here.layout.ty, step))
    if type(step) is mir.Subslice:
        run = member(w, here, (step.start * stride, layout))
        return (
            replace(run, metadata=f"({count} - {step.start + step.end})") if step.from_end else run
        )
    if type(step) is mir.ConstantIndex:
        if not step.from_end:
            return member(w, here, (step.offset * stride, layout))
        index = f"({count} - {step.offset})"
    else:
        assert type(step) is mir.Index
        index = read(w, locate(w, mir.Place(step.local)))
    if isinstance(here, InMemory):
        return _moved(w, here, layout, f"{index} * {stride}")
    element = w.apply(encoding.decoder(w.memory, layout), here.value, f"{index} * {stride}")
    return Held(layout, element, here.is_checked)


def address(w: Writer, here: Located) -> Text:
    """A pointer to the place, wide if it has metadata."""
    assert isinstance(here, InMemory)
    thin = w.apply(w.memory.offset, here.base, str(here.skip)) if here.skip else here.base
    return thin if here.metadata is None else f"({thin}, {here.metadata})"


def read(w: Writer, here: Located, check: Conversion = same) -> Text:
    if isinstance(here, Held):
        return w.apply(check, here.value)
    if not here.layout.sized:
        return address(w, here)
    return w.apply(accesses.loader(w.memory, here.layout, here.skip, here.align, check), here.base)


def read_checked(w: Writer, here: Located) -> Text:
    """Reads what must be a valid value of the place's type."""
    layout = here.layout
    is_known_valid = isinstance(here, Held) and here.is_checked and not layout.uninhabited
    return read(
        w, here, same if is_known_valid or not layout.sized else w.machine.checks.decoded(layout)
    )


def store(w: Writer, here: Located, value: Text) -> None:
    assert isinstance(here, InMemory)
    w.line(w.apply(accesses.storer(w.memory, here.layout, here.skip, here.align), here.base, value))


def assign(w: Writer, place: mir.Place, value: Text) -> None:
    local = place.local
    if place.projection or local in w.routine.in_memory:
        value = w.simple(value)
        store(w, locate(w, place), value)
        return
    w.line(f"{local_name(local)} = {value}")
    if value.isdigit() and local in w.routine.duties.set_once:
        w.literals[local] = value
