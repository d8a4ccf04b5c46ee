"""Definitions and their signatures.

Invariant: an item holds neither a body nor another item, only their `DefId`s, so each is stored
and loaded alone. Variants and fields are the exception: they are inside their ADT.
"""

from __future__ import annotations

from enum import StrEnum

from limonite.base.ids import DefId
from limonite.base.span import Ident, Span
from limonite.hir.nodes.attributes import Attrs
from limonite.hir.nodes.types import AnonConst, Bound, FnDecl, Generics, Node, Path, Ty

# The module that something is confined to, or None for `pub`.
Visibility = DefId | None


class Definition(Node, frozen=True):
    def_id: DefId  # also gives the name and the kind
    span: Span  # the header, without the body
    name_span: Span
    visibility: Visibility  # inherited where it is not written: variants, items of traits
    attrs: Attrs


class GenericDefinition(Definition, frozen=True):
    generics: Generics


class FnItem(GenericDefinition, frozen=True):
    """A FN (perhaps foreign) or an ASSOC_FN.

    The output of an `async fn` is an `OpaqueTy` bounded by `Future<Output = T>`.
    """

    decl: FnDecl
    has_body: bool
    abi: str = "Rust"  # for a foreign function, that of its block
    unsafe: bool = False  # also a foreign function that is not marked `safe`
    is_const: bool = False
    is_async: bool = False
    is_default: bool = False  # `default fn`: it may be specialized
    param_names: tuple[Ident | None, ...] = ()  # None where the pattern is more than a name
    child_count: int = 0  # the body numbers its lifetimes and constants from here


class ConstItem(GenericDefinition, frozen=True):
    """A CONST or an ASSOC_CONST."""

    ty: Ty
    has_body: bool
    is_default: bool = False


class StaticItem(Definition, frozen=True):
    ty: Ty
    has_body: bool  # false when foreign
    mutable: bool
    unsafe: bool = False  # foreign, and not marked `safe`


class TypeItem(GenericDefinition, frozen=True):
    """A TYPE_ALIAS, ASSOC_TYPE or FOREIGN_TYPE. In a trait, `ty` is the default."""

    ty: Ty | None
    bounds: tuple[Bound, ...] = ()
    is_default: bool = False


class FieldDef(Definition, frozen=True):
    """The fields of a tuple struct are named "0", "1" and so on."""

    ty: Ty


class VariantShape(StrEnum):
    STRUCT = "struct"
    TUPLE = "tuple"
    UNIT = "unit"


class Variant(Definition, frozen=True):
    shape: VariantShape
    fields: tuple[FieldDef, ...]
    ctor: DefId | None  # None for `VariantShape.STRUCT`
    discriminant: AnonConst | None = None


class AdtItem(GenericDefinition, frozen=True):
    """A STRUCT, UNION or ENUM. The first two have one variant, with the ADT's own `def_id`."""

    variants: tuple[Variant, ...]


class TraitItem(GenericDefinition, frozen=True):
    """A TRAIT, or a TRAIT_ALIAS with its bounds as `supertraits`."""

    supertraits: tuple[Bound, ...]
    items: tuple[DefId, ...]
    unsafe: bool = False
    is_auto: bool = False
    is_const: bool = False


class ImplItem(GenericDefinition, frozen=True):
    """In a trait's impl, each of `items` matches the trait's item of the same kind and name."""

    trait: Path | None
    self_ty: Ty
    items: tuple[DefId, ...]
    unsafe: bool = False
    negative: bool = False
    is_const: bool = False
    is_default: bool = False


class OpaqueOrigin(StrEnum):
    RETURN = "return"
    ASYNC_FN = "async fn"
    ALIAS = "alias"


class OpaqueItem(Definition, frozen=True):
    """An OPAQUE_TYPE. Its parent is the function or alias that writes it, even when nested.

    It captures every type and const parameter in scope, and `lifetimes`, which follows the rules
    of the edition, of `async`, of traits and of `use<..>`. Its bounds name those very parameters.
    """

    origin: OpaqueOrigin
    bounds: tuple[Bound, ...]
    lifetimes: tuple[DefId, ...]


class AnonConstRole(StrEnum):
    ARRAY_LENGTH = "array length"
    REPEAT_COUNT = "repeat count"  # may name the generic parameters around it
    DISCRIMINANT = "discriminant"  # its parent is the variant
    GENERIC_ARG = "generic argument"
    PARAM_DEFAULT = "parameter default"  # its parent is the const parameter
    PATTERN_BOUND = "bound of a pattern type"


class AnonConstItem(Definition, frozen=True):
    role: AnonConstRole
    ty: Ty | None = None  # for `PATTERN_BOUND`, the base type


class ModItem(Definition, frozen=True):
    """A MOD. The crate root's attributes are the crate's."""


class ForeignModItem(Definition, frozen=True):
    abi: str
    items: tuple[DefId, ...]


Item = (
    FnItem
    | ConstItem
    | StaticItem
    | TypeItem
    | AdtItem
    | TraitItem
    | ImplItem
    | OpaqueItem
    | AnonConstItem
    | ModItem
    | ForeignModItem
)
