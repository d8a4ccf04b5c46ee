"""Scalars, their invalid values, and the layouts made of one or two of them.

Invariant: the target is x86-64, where every scalar is aligned to its own size.
"""

from __future__ import annotations

from msgspec.structs import replace

from limonite.ty.layout.nodes import Layout, Niche, Primitive, Scalar, Shape
from limonite.ty.types import POINTER_BITS, Ty

POINTER_SIZE = POINTER_BITS // 8
MAX_OBJECT_SIZE = (1 << 61) - 1


def align_up(offset: int, align: int) -> int:
    return offset + align - 1 & -align


def any_bits(primitive: Primitive, size: int, signed: bool = False) -> Scalar:
    return Scalar(primitive, size, signed, 0, (1 << 8 * size) - 1)


def unrestricted(scalar: Scalar) -> Scalar:
    return replace(scalar, start=0, end=scalar.mask)


def maybe_uninit(scalar: Scalar) -> Scalar:
    return replace(scalar, start=0, end=scalar.mask, maybe_uninit=True)


RAW_POINTER = any_bits(Primitive.POINTER, POINTER_SIZE)
NON_NULL_POINTER = replace(RAW_POINTER, start=1)
LENGTH = any_bits(Primitive.INT, POINTER_SIZE)


def niche_at(offset: int, scalar: Scalar) -> Niche | None:
    return Niche(offset, scalar) if scalar.spare else None


def spare_values(layout: Layout) -> int:
    return 0 if layout.niche is None else layout.niche.scalar.spare


def reserve(scalar: Scalar, count: int) -> tuple[int, Scalar] | None:
    """Makes `count` invalid values valid, and gives the first.

    The range grows towards zero, so that `None` is zero where it can be.
    """
    if count > scalar.spare:
        return None
    mask, start, end = scalar.mask, scalar.start, scalar.end
    if start > end:
        downwards = False
    elif start <= mask - end:
        downwards = count <= start
    else:
        downwards = 1 <= (end + count) & mask <= start
    if downwards:
        first = (start - count) & mask
        return first, replace(scalar, start=first)
    return (end + 1) & mask, replace(scalar, end=(end + count) & mask)


def scalar_layout(ty: Ty, scalar: Scalar) -> Layout:
    size, niche = scalar.size, niche_at(0, scalar)
    return Layout(ty=ty, size=size, align=size, shape=Shape.SCALAR, first=scalar, niche=niche)


def try_pair(layout: Layout, first: Scalar, second: Scalar, second_offset: int) -> None:
    """Makes `layout` a pair, if that is exactly how two such scalars would be laid out."""
    align = max(first.size, second.size)
    natural = align_up(first.size, second.size)
    size = align_up(natural + second.size, align)
    if (second_offset, layout.align, layout.size) == (natural, align, size):
        layout.shape, layout.first, layout.second = Shape.PAIR, first, second
        layout.second_offset = second_offset


def copy_shape(layout: Layout, source: Layout) -> None:
    layout.shape, layout.first, layout.second = source.shape, source.first, source.second
    layout.second_offset = source.second_offset
    if source.shape is Shape.VECTOR:
        layout.count = source.count
