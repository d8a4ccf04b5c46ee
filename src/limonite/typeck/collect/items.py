"""The records of data types, traits and impls.

Invariant: only an impl's header lowers a type; the rest is read from HIR and attributes.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, provides
from limonite.ty import queries
from limonite.ty.items import AdtDef, AssocItem, FieldDef, ImplHeader, Repr, TraitDef, VariantDef
from limonite.ty.types import INTS
from limonite.typeck.lower.bounds import lower_trait_ref
from limonite.typeck.lower.context import Lowering


@provides(queries.adt_def)
def _adt_def(db: Db, adt: DefId) -> AdtDef:
    item = hir_queries.item_as(db, adt, hir.AdtItem)
    attrs = item.attrs
    return AdtDef(
        adt,
        tuple([_variant(variant, index, item) for index, variant in enumerate(item.variants)]),
        _repr(attrs),
        lang=attrs.text("lang"),
        non_exhaustive=attrs.has("non_exhaustive"),
        fundamental=attrs.has("fundamental"),
        valid_range=(
            _number(attrs.get("rustc_layout_scalar_valid_range_start")),
            _number(attrs.get("rustc_layout_scalar_valid_range_end")),
        ),
    )


def _variant(variant: hir.Variant, index: int, adt: hir.AdtItem) -> VariantDef:
    holder = adt if variant.def_id is adt.def_id else variant
    return VariantDef(
        variant.def_id,
        variant.def_id.name,
        index,
        tuple([FieldDef(field.def_id, field.def_id.name) for field in variant.fields]),
        variant.ctor,
        is_tuple=variant.shape is hir.VariantShape.TUPLE,
        discriminant=None if variant.discriminant is None else variant.discriminant.def_id,
        non_exhaustive=holder.attrs.has("non_exhaustive"),
    )


def _number(attr: hir.Attr | None) -> int | None:
    """The 8 of `align(8)`."""
    if attr is None or not attr.items or not isinstance(attr.items[0].value, int):
        return None
    return attr.items[0].value


def _repr(attrs: hir.Attrs) -> Repr:
    hints = attrs.items("repr")
    names = [hint.name for hint in hints]
    aligns = [_number(hint) or 1 for hint in hints if hint.name == "align"]
    packs = [_number(hint) or 1 for hint in hints if hint.name == "packed"]
    return Repr(
        c="C" in names,
        transparent="transparent" in names,
        simd="simd" in names,
        int_type=next((INTS[name] for name in names if name in INTS), None),
        align=max(aligns, default=None),
        pack=min(packs, default=None),
    )


@provides(queries.trait_def)
def _trait_def(db: Db, trait: DefId) -> TraitDef:
    item = hir_queries.item_as(db, trait, hir.TraitItem)
    attrs = item.attrs
    return TraitDef(
        trait,
        lang=attrs.text("lang"),
        is_auto=item.is_auto,
        is_unsafe=item.unsafe,
        is_alias=trait.kind is DefKind.TRAIT_ALIAS,
        is_marker=attrs.has("marker"),
        is_coinductive=item.is_auto or attrs.has("rustc_coinductive"),
        is_fundamental=attrs.has("fundamental"),
        paren_sugar=attrs.has("rustc_paren_sugar"),
    )


@provides(queries.impl_header)
def _impl_header(db: Db, impl: DefId) -> ImplHeader:
    item = hir_queries.item_as(db, impl, hir.ImplItem)
    self_ty = queries.type_of(db, impl)
    trait_ref = None
    if item.trait is not None and isinstance(item.trait.res, DefId):
        trait_ref = lower_trait_ref(Lowering(db, impl), self_ty, item.trait, False)
    reservation = item.attrs.has("rustc_reservation_impl")
    return ImplHeader(self_ty, trait_ref, item.negative, reservation, item.unsafe)


@provides(queries.associated_items)
def _associated_items(db: Db, container: DefId) -> tuple[AssocItem, ...]:
    holder = hir_queries.item(db, container)
    assert isinstance(holder, hir.TraitItem | hir.ImplItem)
    return tuple([_associated_item(hir_queries.item(db, member)) for member in holder.items])


def _associated_item(item: hir.Item) -> AssocItem:
    assert isinstance(item, hir.FnItem | hir.ConstItem | hir.TypeItem)
    has_self = isinstance(item, hir.FnItem) and item.decl.self_kind is not hir.SelfKind.NONE
    has_value = item.ty is not None if isinstance(item, hir.TypeItem) else item.has_body
    return AssocItem(item.def_id, item.def_id.name, has_self, has_value, item.is_default)
