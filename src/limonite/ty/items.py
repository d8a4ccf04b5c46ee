"""What the type system knows of data types, traits and impls.

Invariant: types here are written in the item's own parameters, and are not normalised.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.ty.predicates import TraitRef
from limonite.ty.types import Int, Ty


class FieldDef(Struct, frozen=True, eq=False):
    """Its type is `type_of(def_id)`; `field_types` gives all of a variant's."""

    def_id: DefId
    name: str  # "0", "1" and so on in a tuple struct


class VariantDef(Struct, frozen=True, eq=False):
    def_id: DefId  # for a struct or union, the type itself
    name: str
    index: int
    fields: tuple[FieldDef, ...]
    ctor: DefId | None  # None when the fields have names
    is_tuple: bool  # whether `ctor` is a function rather than a constant
    discriminant: DefId | None = None  # the anonymous constant after `=`
    non_exhaustive: bool = False


class Repr(Struct, frozen=True):
    c: bool = False
    transparent: bool = False
    simd: bool = False
    int_type: Int | None = None
    align: int | None = None
    pack: int | None = None


class AdtDef(Struct, frozen=True, eq=False):
    """A struct or union has exactly one variant."""

    def_id: DefId
    variants: tuple[VariantDef, ...]
    repr: Repr
    lang: str | None = None  # its lang item: "owned_box", "phantom_data", "unsafe_cell", ...
    non_exhaustive: bool = False
    fundamental: bool = False
    valid_range: tuple[int | None, int | None] = (None, None)  # `rustc_layout_scalar_valid_range`

    @property
    def is_enum(self) -> bool:
        return self.def_id.kind is DefKind.ENUM

    @property
    def is_union(self) -> bool:
        return self.def_id.kind is DefKind.UNION

    @property
    def is_box(self) -> bool:
        return self.lang == "owned_box"

    def variant_of(self, definition: DefId) -> VariantDef:
        """`definition` is a variant, a constructor, or the struct itself."""
        for variant in self.variants:
            if variant.def_id is definition or variant.ctor is definition:
                return variant
        raise KeyError(definition)


class AssocItem(Struct, frozen=True, eq=False):
    """`def_id.kind` tells a function, a constant and a type apart."""

    def_id: DefId
    name: str
    has_self: bool  # a method
    has_value: bool  # a body or a type, as opposed to a bare declaration in a trait
    is_default: bool  # `default fn`, which a more special impl may override


class TraitDef(Struct, frozen=True, eq=False):
    def_id: DefId
    lang: str | None
    is_auto: bool
    is_unsafe: bool
    is_alias: bool
    is_marker: bool  # `#[marker]`: its impls may overlap
    is_coinductive: bool
    is_fundamental: bool
    paren_sugar: bool


class ImplHeader(Struct, frozen=True, eq=False):
    self_ty: Ty
    trait_ref: TraitRef | None  # None for an inherent impl, and for an unresolved trait
    negative: bool = False
    reservation: bool = False
    is_unsafe: bool = False
