"""What must be true of any layout, on seeded random structs and enums."""

import random
from itertools import pairwise

import pytest

from limonite.ty.items import Repr
from limonite.ty.layout import scalars
from limonite.ty.layout.enums import enum_layout
from limonite.ty.layout.nodes import Primitive, Scalar
from limonite.ty.layout.structs import struct_layout
from limonite.ty.types import U8, UNIT

STRUCT_REPRS = [Repr(), Repr(), Repr(c=True), Repr(pack=2), Repr(align=16)]
ENUM_REPRS = [Repr(), Repr(), Repr(), Repr(c=True), Repr(int_type=U8)]


def random_scalar(chance):
    size = chance.choice([1, 1, 2, 4, 8, 16])
    greatest = (1 << 8 * size) - 1
    start, end = chance.choice([(0, greatest), (0, 1), (1, greatest), (greatest, 1), (5, 9)])
    return Scalar(Primitive.INT, size, False, start, end)


def random_fields(chance, depth):
    return [random_layout(chance, depth + 1) for _ in range(chance.randrange(4))]


def random_layout(chance, depth=0):
    """Checks each layout as it makes it."""
    if depth > 2 or (depth and chance.random() < 0.5):
        return scalars.scalar_layout(UNIT, random_scalar(chance))
    if chance.random() < 0.5:
        fields, repr_ = random_fields(chance, depth), chance.choice(STRUCT_REPRS)
        layout = struct_layout(UNIT, fields, repr_)
        check_fields(layout, fields, repr_, [])
        if repr_.c:
            assert list(layout.offsets) == sorted(layout.offsets)
        elif repr_ == Repr():
            assert layout.size <= struct_layout(UNIT, fields, Repr(c=True)).size
    else:
        variants = [random_fields(chance, depth) for _ in range(chance.randint(2, 4))]
        repr_ = chance.choice(ENUM_REPRS)
        layout = enum_layout(UNIT, variants, repr_, range(len(variants)))
        check_variants(layout, variants, repr_)
    assert layout.size % layout.align == 0
    assert layout.niche is None or layout.niche.offset + layout.niche.scalar.size <= layout.size
    return layout


def check_fields(layout, fields, repr_, taken):
    for offset, field in zip(layout.offsets, fields, strict=True):
        align = min(field.align, repr_.pack or field.align)
        assert offset % align == 0 and layout.align >= align
        if field.size:
            taken = [*taken, (offset, offset + field.size)]
    for (_, end), (start, _) in pairwise([*sorted(taken), (layout.size, layout.size)]):
        assert end <= start


def check_variants(layout, variants, repr_):
    tag, niche = layout.tag, layout.tag.niche
    for index, (variant, fields) in enumerate(zip(layout.variants, variants, strict=True)):
        if niche is not None and index == niche.untagged:
            check_fields(variant, fields, repr_, [])
            continue
        check_fields(variant, fields, repr_, [(tag.offset, tag.offset + tag.scalar.size)])
        bits = index if niche is None else niche.start + index - niche.first
        assert tag.scalar.allows(bits & tag.scalar.mask)


@pytest.mark.parametrize("seed", range(5))
def test_fields_are_aligned_and_overlap_nothing(seed):
    chance = random.Random(seed)
    for _ in range(200):
        random_layout(chance)


def test_reserved_values_were_invalid_and_become_valid():
    chance = random.Random(0)
    for _ in range(500):
        scalar, count = random_scalar(chance), chance.choice([1, 2, 7, 254])
        reserved = scalars.reserve(scalar, count)
        assert (reserved is None) == (count > scalar.spare)
        if reserved is not None:
            first, wider = reserved
            taken = [(first + step) & scalar.mask for step in range(count)]
            assert all(wider.allows(bits) and not scalar.allows(bits) for bits in taken)
            assert wider.spare == scalar.spare - count
