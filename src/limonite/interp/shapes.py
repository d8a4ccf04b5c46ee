"""What layouts say about values: their variant, their fields, and their size when it is dynamic.

Invariant: a tag is treated as one more member of its enum, beside the fields.
"""

from __future__ import annotations

from limonite.interp import encoding
from limonite.interp.encoding import Constructor, Conversion, Member, Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.machine import Machine, vtable_at
from limonite.interp.memory import MAX_SIZE
from limonite.query import Db, query
from limonite.traits.api import monomorphize
from limonite.ty import types as t
from limonite.ty.fold import instantiate_erased
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout
from limonite.ty.layout.scalars import scalar_layout, unrestricted
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import layout_of
from limonite.ty.values import VtableRef

_REMEMBERED_TAGS = 16  # beyond one a variant: an untagged variant has any number


def check_vtable(db: Db, pointer: Value, ty: t.Dynamic) -> VtableRef:
    vtable = vtable_at(pointer)
    if not _is_vtable_for(db, vtable, ty):
        trait = "no trait" if vtable.principal is None else f"`{vtable.principal.value}`"
        raise UndefinedBehaviour(f"a `{ty}` has the vtable of `{vtable.ty}` for {trait}")
    return vtable


@query
def _is_vtable_for(db: Db, vtable: VtableRef, ty: t.Dynamic) -> bool:
    """The trait, its arguments and its associated types must all agree."""
    if vtable.principal is None or ty.principal is None:
        return vtable.principal is ty.principal
    if instantiate_erased(vtable.principal) is not instantiate_erased(ty.principal):
        return False
    for bound in [instantiate_erased(each) for each in ty.projections]:
        projection = t.Projection(bound.def_id, (vtable.ty, *bound.own_args))
        if monomorphize(db, MONO_ENV, projection, ()) is not bound.term:
            return False
    return True


def members(db: Db, layout: Layout) -> list[Member]:
    """The fields of a struct or of one variant, or the elements of an array."""
    if type(layout.ty) is t.Array:
        element = api.element_layout(db, layout)
        return [(index * element.size, element) for index in range(layout.count)]
    return [(offset, layout_of(db, ty)) for offset, ty in zip(layout.offsets, layout.field_types)]


def tag_member(layout: Layout) -> Member:
    assert layout.tag is not None
    return layout.tag.offset, scalar_layout(layout.ty, unrestricted(layout.tag.scalar))


def constructor(machine: Machine, layout: Layout, variant: int = 0) -> Constructor:
    """Makes a value of one variant from its fields."""
    db = machine.db
    is_coroutine = type(layout.ty) is t.Coroutine  # made from its captures, which no state lists
    fields = members(db, layout if is_coroutine else api.variant_layout(layout, variant))
    return encoding.assembler(machine.memory, layout, fields, tag_of_variant(db, layout, variant))


def tag_of_variant(db: Db, layout: Layout, variant: int) -> tuple[Member, int] | None:
    bits = api.tag_for_variant(db, layout, variant)
    return None if bits is None else (tag_member(layout), bits)


def field_extractors(machine: Machine, layout: Layout) -> list[Conversion]:
    fields = members(machine.db, layout)
    return [encoding.extractor(machine.memory, layout, *field) for field in fields]


def variant_with_tag(machine: Machine, layout: Layout, tag: Value) -> int:
    """`tag` is what `tag_member` holds; it is ignored if there is none."""
    variant: int | None = layout.variant
    if layout.tag is not None:
        niche = layout.tag.niche
        if type(tag) is int:
            variant = api.variant_for_tag(machine.db, layout, tag)
        elif niche is not None and niche.start == 0 and not machine.memory.may_be_null(tag):
            variant = niche.untagged
        else:
            variant = api.variant_for_tag(machine.db, layout, machine.memory.address(tag))
    if variant is None:
        raise UndefinedBehaviour(f"a value of `{layout.ty}` has the tag of no variant")
    if layout.uninhabited or api.variant_layout(layout, variant).uninhabited:
        raise UndefinedBehaviour(f"a value of `{layout.ty}` is of a variant that cannot exist")
    return variant


def by_variant(machine: Machine, layout: Layout, answers: list[Value]) -> Conversion:
    """From a tag to its variant's answer. It remembers the commonest tags."""
    known: dict[int, Value] = {}
    niche = None if layout.tag is None else layout.tag.niche
    # Where only null is spare, as in an `Option<&T>`, any other pointer needs no more thought.
    is_nullable = niche is not None and niche.start == 0 and niche.first == niche.last
    is_nullable = is_nullable and machine.memory.has_addresses

    def find(tag: Value) -> Value:
        if type(tag) is int:
            if tag in known:
                return known[tag]
        elif is_nullable and niche is not None and tag.address:
            return answers[niche.untagged]
        answer = answers[variant_with_tag(machine, layout, tag)]
        if type(tag) is int and len(known) <= len(layout.variants) + _REMEMBERED_TAGS:
            known[tag] = answer
        return answer

    return find


def discriminant_with_tag(machine: Machine, layout: Layout) -> Conversion:
    db, count = machine.db, len(layout.variants) or 1
    ty = api.discriminant_type(db, layout.ty)
    values = [ty.to_bits(api.discriminant_of(db, layout.ty, index)) for index in range(count)]
    return by_variant(machine, layout, values)


def size_and_align(db: Db, layout: Layout, metadata: Value) -> tuple[int, int]:
    ty = layout.ty
    if layout.sized or type(ty) is t.Foreign:
        return layout.size, layout.align
    if type(ty) is t.Dynamic:
        hidden = layout_of(db, vtable_at(metadata).ty)
        return hidden.size, hidden.align
    if layout.offsets:
        offset, tail_size, tail_align = tail_extent(db, layout, metadata)
        align = max(layout.align, tail_align)
        size = api.align_up(offset + tail_size, align)
    else:
        size, align = api.element_layout(db, layout).size * metadata, layout.align
    if size > MAX_SIZE:
        raise UndefinedBehaviour(f"a value of `{ty}` is larger than `isize::MAX` bytes")
    return size, align


def tail_extent(db: Db, layout: Layout, metadata: Value) -> tuple[int, int, int]:
    """The offset, size and alignment of an unsized struct's last field."""
    size, align = size_and_align(db, api.field_layout(db, layout, -1), metadata)
    align = min(align, api.packing(db, layout.ty) or align)
    return api.align_up(layout.offsets[-1], align), size, align
