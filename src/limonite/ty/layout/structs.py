"""Placing the fields of a struct, tuple, closure, union or enum variant.

Invariant: the order is the one that rustc chooses, since programs can see sizes and offsets.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.ty.items import Repr
from limonite.ty.layout import scalars
from limonite.ty.layout.nodes import Layout, LayoutError, LayoutProblem, Niche, Shape
from limonite.ty.layout.scalars import align_up, spare_values
from limonite.ty.types import Ty

PLAIN = Repr()
Fields = Sequence[Layout]


def struct_layout(ty: Ty, fields: Fields, repr_: Repr = PLAIN, tail_stays: bool = False) -> Layout:
    """With `tail_stays`, the last field may be unsized for other arguments, so it stays last."""
    order = list(range(len(fields)))
    if len(fields) < 2 or not _may_reorder(repr_):
        return _place(ty, fields, order, repr_)
    if tail_stays:
        return _place(ty, fields, [*_niche_first(fields[:-1], repr_), order[-1]], repr_)
    layout = _place(ty, fields, _niche_first(fields, repr_), repr_)
    if layout.niche is None:
        return layout
    # An enum fits its other variants on one side of the niche, so an edge is the best place.
    before = layout.niche.offset
    after = layout.size - before - layout.niche.scalar.size
    if before and after:
        other = _place(ty, fields, _niche_last(fields, repr_), repr_, last_niche=True)
        if other.niche is not None and other.niche.offset > max(before, after):
            return other
    return layout


def prefixed_layout(ty: Ty, fields: Fields, repr_: Repr, prefix: int, prefix_align: int) -> Layout:
    """Fields that follow a tag. The least aligned come first, to use the room after it."""
    order = list(range(len(fields)))
    if _may_reorder(repr_):
        groups = _alignment_groups(fields, repr_, niche_last=False)
        order.sort(key=lambda index: (groups[index], spare_values(fields[index])))
    return _place(ty, fields, order, repr_, align_up(prefix, prefix_align), prefix_align)


def _may_reorder(repr_: Repr) -> bool:
    return not repr_.c and repr_.int_type is None


def _alignment_groups(fields: Fields, repr_: Repr, niche_last: bool) -> list[int]:
    """The alignment to sort each field by: a `[u8; 4]` packs as well as a `u32` does."""
    if repr_.pack is not None:
        return [min(field.align, repr_.pack) for field in fields]
    most_spare = max([spare_values(field) for field in fields], default=0)
    most_aligned = max([field.align for field in fields], default=1)
    groups = []
    for field in fields:
        extent = max(field.size, field.align)
        group = extent & -extent
        if most_spare and not niche_last:
            group = min(group, most_aligned)
        elif most_spare and spare_values(field) == most_spare:
            group = field.align
        groups.append(group)
    return groups


def _niche_first(fields: Fields, repr_: Repr) -> list[int]:
    groups = _alignment_groups(fields, repr_, niche_last=False)

    def rank(index: int) -> tuple[int, int, int]:
        niche = fields[index].niche
        return -groups[index], -spare_values(fields[index]), niche.offset if niche else 0

    return sorted(range(len(fields)), key=rank)


def _niche_last(fields: Fields, repr_: Repr) -> list[int]:
    groups = _alignment_groups(fields, repr_, niche_last=True)

    def rank(index: int) -> tuple[int, int, int]:
        field, niche = fields[index], fields[index].niche
        after = field.size - niche.offset - niche.scalar.size if niche else 0
        return -groups[index], spare_values(field), -after

    return sorted(range(len(fields)), key=rank)


def _place(
    ty: Ty,
    fields: Fields,
    order: list[int],
    repr_: Repr,
    offset: int = 0,
    align: int = 1,
    last_niche: bool = False,
) -> Layout:
    offsets = [0] * len(fields)
    niche, most_spare, sized = None, 0, True
    for index in order:
        field = fields[index]
        if not sized:
            raise LayoutError(ty, LayoutProblem.UNSIZED_FIELD)
        sized = field.sized
        field_align = min(field.align, repr_.pack or field.align)
        offset = offsets[index] = align_up(offset, field_align)
        align = max(align, field_align)
        if field.niche is not None:
            spare = field.niche.scalar.spare
            if spare > most_spare or (last_niche and spare == most_spare):
                niche, most_spare = Niche(offset + field.niche.offset, field.niche.scalar), spare
        offset += field.size
    align = max(align, repr_.align or 1)
    layout = Layout(
        ty=ty,
        size=align_up(offset, align),
        align=align,
        shape=Shape.MEMORY,
        sized=sized,
        uninhabited=True in [field.uninhabited for field in fields],
        offsets=tuple(offsets),
        field_types=tuple([field.ty for field in fields]),
        niche=niche,
    )
    if sized:
        _choose_shape(layout, fields, repr_)
    return layout


def occupants(layout: Layout, fields: Fields) -> list[tuple[int, Layout]]:
    """The fields that take room, each after its offset."""
    return [(offset, field) for offset, field in zip(layout.offsets, fields) if field.size]


def _choose_shape(layout: Layout, fields: Fields, repr_: Repr) -> None:
    present = occupants(layout, fields)
    if len(present) == 1:
        offset, only = present[0]
        fills = (offset, only.size, only.align) == (0, layout.size, layout.align)
        # To C, a struct of one scalar is not that scalar.
        if fills and (only.shape is Shape.PAIR or not repr_.c):
            scalars.copy_shape(layout, only)
    elif len(present) == 2:
        (start, low), (offset, high) = sorted(present, key=lambda pair: pair[0])
        if start == 0 and low.shape is Shape.SCALAR and high.shape is Shape.SCALAR:
            assert low.first is not None and high.first is not None
            scalars.try_pair(layout, low.first, high.first, offset)


def union_layout(ty: Ty, fields: Fields, repr_: Repr) -> Layout:
    align = max([field.align for field in fields], default=1)
    align = max(min(align, repr_.pack or align), repr_.align or 1)
    layout = Layout(
        ty=ty,
        size=align_up(max([field.size for field in fields], default=0), align),
        align=align,
        shape=Shape.MEMORY,
        offsets=(0,) * len(fields),
        field_types=tuple([field.ty for field in fields]),
    )
    present = [field for field in fields if field.size]
    forms = {
        (
            field.shape,
            field.size,
            field.first and scalars.maybe_uninit(field.first),
            field.second and scalars.maybe_uninit(field.second),
        )
        for field in present
    }
    if len(forms) == 1 and not repr_.c and present[0].align == align:
        scalars.copy_shape(layout, present[0])
        _, _, layout.first, layout.second = forms.pop()
    return layout
