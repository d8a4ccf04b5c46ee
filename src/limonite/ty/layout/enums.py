"""Enums and coroutines: where the tag goes, and what it holds.

Invariant: every variant gets a layout with the size, alignment and shape of the whole.
"""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from limonite.ty.items import Repr
from limonite.ty.layout import scalars
from limonite.ty.layout.nodes import Layout, NicheEncoding, Primitive, Scalar, Shape, Tag
from limonite.ty.layout.scalars import align_up, spare_values
from limonite.ty.layout.structs import PLAIN, Fields, occupants, prefixed_layout, struct_layout
from limonite.ty.types import ISIZE, Ty

_INTEGER_SIZES = (1, 2, 4, 8, 16)
_C_INT_SIZE = 4


def enum_layout(ty: Ty, variants: Sequence[Fields], repr_: Repr, values: Sequence[int]) -> Layout:
    """`values` are the variants' discriminants."""
    is_fixed = repr_.c or repr_.int_type is not None
    present = [index for index, fields in enumerate(variants) if repr_.c or not _is_absent(fields)]
    if not present or (len(present) == 1 and not is_fixed):
        return _untagged(ty, variants, repr_, present)
    best = _with_tag(ty, variants, repr_, values)
    filled = None if is_fixed else _with_niche(ty, variants, repr_, present)
    if filled is not None and (filled.size, -spare_values(filled)) < (
        best.size,
        -spare_values(best),
    ):
        best = filled
    return _unify_variants(best)


def _is_uninhabited(fields: Fields) -> bool:
    return True in [field.uninhabited for field in fields]


def _is_absent(fields: Fields) -> bool:
    """An uninhabited variant still needs room for the fields written before that is noticed."""
    return _is_uninhabited(fields) and all([field.is_1zst for field in fields])


def _whole(ty: Ty, parts: list[Layout]) -> Layout:
    align = max([part.align for part in parts])
    return Layout(
        ty=ty,
        size=align_up(max([part.size for part in parts]), align),
        align=align,
        shape=Shape.MEMORY,
        uninhabited=all([part.uninhabited for part in parts]),
        variants=tuple(parts),
    )


def _unify_variants(layout: Layout) -> Layout:
    for index, part in enumerate(layout.variants):
        part.size, part.align, part.variant, part.niche = layout.size, layout.align, index, None
        scalars.copy_shape(part, layout)
    return layout


def _untagged(ty: Ty, variants: Sequence[Fields], repr_: Repr, present: list[int]) -> Layout:
    parts = tuple([struct_layout(ty, fields, repr_) for fields in variants])
    if present:
        layout = replace(parts[present[0]], variant=present[0], variants=parts)
    else:
        layout = Layout(
            ty=ty, size=0, align=1, shape=Shape.MEMORY, uninhabited=True, variants=parts
        )
    return _unify_variants(layout)


def _with_niche(
    ty: Ty, variants: Sequence[Fields], repr_: Repr, present: list[int]
) -> Layout | None:
    """Tells the other variants by invalid values of a field of the largest."""
    parts = [struct_layout(ty, fields, repr_) for fields in variants]
    largest = max(range(len(parts)), key=lambda index: (parts[index].size, index))
    host, niche = parts[largest], parts[largest].niche
    others = [index for index in present if index != largest]
    if niche is None:
        return None
    reserved = scalars.reserve(niche.scalar, others[-1] - others[0] + 1)
    if reserved is None:
        return None
    start, tag = reserved
    layout = _whole(ty, parts)
    for part in parts:
        if part is not host and part.size > niche.offset:
            shift = align_up(niche.offset + tag.size, part.align)
            if shift + part.size > layout.size:
                return None
            part.offsets = tuple([offset + shift for offset in part.offsets])
    layout.tag = Tag(niche.offset, tag, NicheEncoding(largest, others[0], others[-1], start))
    layout.niche = scalars.niche_at(niche.offset, tag)
    is_alone = sum([part.size for part in parts]) == host.size
    if is_alone and (host.size, host.align) == (layout.size, layout.align):
        if host.shape is Shape.SCALAR:
            layout.shape, layout.first = Shape.SCALAR, tag
        elif host.first is not None and host.second is not None:
            first = scalars.maybe_uninit(host.first) if niche.offset else tag
            second = tag if niche.offset else scalars.maybe_uninit(host.second)
            scalars.try_pair(layout, first, second, host.second_offset)
    return layout


def _valid_range(values: list[int], repr_: Repr) -> tuple[int, int]:
    """The range, perhaps wrapping, that leaves out the longest run of unused values."""
    if not values:
        return 0, 0
    ordered = sorted(set(values))
    greatest = (repr_.int_type or ISIZE).max

    def gap(neighbours: tuple[int, int]) -> int:
        low, high = neighbours
        return high - low if low <= high else (greatest - (low - high)) % (1 << 128)

    pairs = list(zip(ordered, [*ordered[1:], ordered[0]]))
    end, start = max(reversed(pairs), key=gap)
    return start, end


def _tag_integer(start: int, end: int, repr_: Repr) -> tuple[int, bool]:
    """The least size that holds the discriminants, and whether it is signed."""
    if repr_.int_type is not None:
        return repr_.int_type.bits // 8, repr_.int_type.signed
    signed = min(start, end) < 0
    bits = max([(~value if value < 0 else value).bit_length() for value in (start, end)]) + signed
    least = _C_INT_SIZE if repr_.c else 1
    return next(size for size in _INTEGER_SIZES if size >= least and 8 * size >= bits), signed


def _with_tag(ty: Ty, variants: Sequence[Fields], repr_: Repr, values: Sequence[int]) -> Layout:
    possible = [
        value for value, fields in zip(values, variants) if repr_.c or not _is_uninhabited(fields)
    ]
    start, end = _valid_range(possible, repr_)
    size, signed = _tag_integer(start, end, repr_)
    payload_align = size
    if repr_.c:  # the variants form a union after the tag
        payload_align = max([size, *[field.align for fields in variants for field in fields]])
    parts = [prefixed_layout(ty, fields, repr_, size, payload_align) for fields in variants]
    layout = _whole(ty, parts)
    if not repr_.c and repr_.int_type is None:
        size = _widen_tag(parts, variants, size)
    mask = (1 << 8 * size) - 1
    tag = Scalar(Primitive.INT, size, signed, start & mask, end & mask)
    layout.tag, layout.niche = Tag(0, tag, None), scalars.niche_at(0, tag)
    if size == layout.size:
        layout.shape, layout.first = Shape.SCALAR, tag
    elif (payload := _common_payload(parts, variants)) is not None:
        scalars.try_pair(layout, tag, *payload)
    return layout


def _widen_tag(parts: list[Layout], variants: Sequence[Fields], size: int) -> int:
    """Grows the tag over the padding that follows it in every variant."""
    leading = []
    for part, fields in zip(parts, variants):
        placed = [pair for pair in zip(part.offsets, fields) if not pair[1].is_1zst]
        if placed:
            leading.append(min([(offset, field.align) for offset, field in placed])[1])
    wider = min(leading, default=size)
    if wider <= size or wider not in _INTEGER_SIZES:
        return size
    for part in parts:
        part.offsets = tuple([wider if offset <= size else offset for offset in part.offsets])
    return wider


def _common_payload(parts: list[Layout], variants: Sequence[Fields]) -> tuple[Scalar, int] | None:
    """The one scalar, and its offset, that can stand for every variant's data."""
    common: Scalar | None = None
    common_offset, always_set = 0, True
    for part, fields in zip(parts, variants):
        present = occupants(part, fields)
        if not present:
            always_set = False
            continue
        offset, field = present[0]
        scalar = field.first
        if len(present) > 1 or field.shape is not Shape.SCALAR or scalar is None:
            return None
        always_set = always_set and not scalar.maybe_uninit
        if common is not None:
            floats = [each.primitive is Primitive.FLOAT for each in (common, scalar)]
            if (offset, scalar.size) != (common_offset, common.size) or floats[0] != floats[1]:
                return None
        if common is None or scalar.primitive is Primitive.POINTER:
            common, common_offset = scalar, offset
    if common is None:
        return None
    return (scalars.unrestricted if always_set else scalars.maybe_uninit)(common), common_offset


def coroutine_layout(
    ty: Ty, captures: Fields, saved: Fields, states: Sequence[Sequence[int]]
) -> Layout:
    """The captures, the tag and the locals of several states, then each state's other locals."""
    saved = [replace(local, niche=None, uninhabited=False, shape=Shape.MEMORY) for local in saved]
    uses = [local for state in states for local in state]
    shared = [local for local in range(len(saved)) if uses.count(local) > 1]
    tag_size, _ = _tag_integer(0, len(states) - 1, PLAIN)
    tag = Scalar(Primitive.INT, tag_size, False, 0, len(states) - 1)
    header = [*captures, scalars.scalar_layout(ty, tag), *[saved[local] for local in shared]]
    prefix = struct_layout(ty, header)
    shared_offsets = dict(zip(shared, prefix.offsets[len(captures) + 1 :]))
    parts = []
    for state in states:
        own = [local for local in state if local not in shared_offsets]
        fields = [saved[local] for local in own]
        part = prefixed_layout(ty, fields, PLAIN, prefix.size, prefix.align)
        offsets = shared_offsets | dict(zip(own, part.offsets))
        part.offsets = tuple([offsets[local] for local in state])
        part.field_types = tuple([saved[local].ty for local in state])
        parts.append(part)
    layout = _whole(ty, parts)
    layout.uninhabited = prefix.uninhabited
    layout.offsets = prefix.offsets[: len(captures)]
    layout.field_types = prefix.field_types[: len(captures)]
    layout.tag = Tag(prefix.offsets[len(captures)], tag, None)
    return _unify_variants(layout)
