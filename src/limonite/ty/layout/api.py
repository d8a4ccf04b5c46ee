"""Questions about layouts that the interpreter and the back ends share.

Invariant: types are normalised, with regions erased, and all of these may raise `LayoutError`.
"""

from __future__ import annotations

from enum import StrEnum

from limonite.base.ids import DefId, DefKind
from limonite.query import Db, Layer, declared, query
from limonite.ty import types as t
from limonite.ty.layout.nodes import Layout, LayoutError, LayoutProblem
from limonite.ty.layout.scalars import POINTER_SIZE, align_up
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import adt_def, discriminants, field_types, layout_of

__all__ = [
    "POINTER_SIZE",
    "Metadata",
    "align_up",
    "discriminant_of",
    "discriminant_type",
    "element_layout",
    "field_layout",
    "may_be_unsized",
    "metadata_of",
    "packing",
    "sole_field",
    "tag_for_variant",
    "unsized_tail",
    "variant_for_tag",
    "variant_layout",
]


@declared(Layer.MEANING)
def may_be_unsized(db: Db, struct: DefId) -> bool:
    """Whether its last field is unsized for some arguments."""
    raise NotImplementedError


class Metadata(StrEnum):
    """What a pointer carries beside its address."""

    NONE = "none"
    LENGTH = "length"
    VTABLE = "vtable"


_UNSIZED = {t.Slice: Metadata.LENGTH, t.Str: Metadata.LENGTH, t.Dynamic: Metadata.VTABLE}


@query
def unsized_tail(db: Db, ty: t.Ty) -> t.Ty | None:
    """The slice, `str`, trait object or extern type that `ty` ends in; None if it is sized."""
    kind = type(ty)
    if kind in _UNSIZED or kind is t.Foreign:
        return ty
    if type(ty) is t.Tuple and ty.elements:
        return unsized_tail(db, ty.elements[-1])
    if type(ty) is t.Adt and ty.def_id.kind is DefKind.STRUCT and may_be_unsized(db, ty.def_id):
        return unsized_tail(db, field_types(db, MONO_ENV, ty, 0)[-1])
    if kind is t.Param or kind is t.Projection or kind is t.Opaque:
        raise LayoutError(ty, LayoutProblem.GENERIC)
    return None


def metadata_of(db: Db, pointee: t.Ty) -> Metadata:
    tail = unsized_tail(db, pointee)
    return Metadata.NONE if tail is None else _UNSIZED.get(type(tail), Metadata.NONE)


def field_layout(db: Db, layout: Layout, index: int) -> Layout:
    return layout_of(db, layout.field_types[index])


def variant_layout(layout: Layout, variant: int) -> Layout:
    """A struct is its own only variant."""
    return layout.variants[variant] if layout.variants else layout


def element_layout(db: Db, layout: Layout) -> Layout:
    """Of an array, slice or `str`."""
    ty = layout.ty
    return layout_of(db, ty.element if isinstance(ty, t.Array | t.Slice) else t.U8)


def sole_field(db: Db, layout: Layout) -> int | None:
    """The field that a wrapper wraps: the only one that has a size or an alignment."""
    fields = [layout_of(db, ty) for ty in layout.field_types]
    found = [index for index, field in enumerate(fields) if not field.is_1zst]
    return found[0] if len(found) == 1 else None


def packing(db: Db, ty: t.Ty) -> int | None:
    """The cap that `repr(packed)` puts on the alignment of a type's fields."""
    return adt_def(db, ty.def_id).repr.pack if type(ty) is t.Adt else None


def discriminant_type(db: Db, ty: t.Ty) -> t.Int:
    if type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM:
        return adt_def(db, ty.def_id).repr.int_type or t.ISIZE
    return t.U32 if type(ty) is t.Coroutine else t.U8


def discriminant_of(db: Db, ty: t.Ty, variant: int) -> int:
    """Negative where the type's is. In an enum with a niche it is the variant's index."""
    if type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM:
        values = discriminants(db, ty.def_id)
        return values[variant] if values else 0
    return variant


def tag_for_variant(db: Db, layout: Layout, variant: int) -> int | None:
    """The bits to write at `layout.tag`; None if the variant is told without writing any."""
    tag = layout.tag
    if tag is None or layout.variants[variant].uninhabited:
        return None
    if tag.niche is None:
        return discriminant_of(db, layout.ty, variant) & tag.scalar.mask
    if variant == tag.niche.untagged:
        return None
    return (tag.niche.start + variant - tag.niche.first) & tag.scalar.mask


def variant_for_tag(db: Db, layout: Layout, bits: int) -> int | None:
    """None if the bits are the tag of no variant."""
    tag = layout.tag
    assert tag is not None
    if tag.niche is None:
        return _variants_by_tag(db, layout.ty).get(bits)
    variant = tag.niche.first + ((bits - tag.niche.start) & tag.scalar.mask)
    if variant > tag.niche.last:
        return tag.niche.untagged
    return None if variant == tag.niche.untagged else variant


@query
def _variants_by_tag(db: Db, ty: t.Ty) -> dict[int | None, int]:
    layout = layout_of(db, ty)
    return {tag_for_variant(db, layout, index): index for index in range(len(layout.variants))}
