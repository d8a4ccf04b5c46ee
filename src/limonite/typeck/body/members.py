"""Finding fields and variants by name, in time that does not grow with their number."""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.query import Db, query
from limonite.ty import types as t
from limonite.ty.items import FieldDef, VariantDef
from limonite.ty.queries import adt_def


@query
def fields_by_name(db: Db, variant: VariantDef) -> dict[str, tuple[int, FieldDef]]:
    found: dict[str, tuple[int, FieldDef]] = {}
    for index, field in enumerate(variant.fields):
        found.setdefault(field.name, (index, field))
    return found


@query
def _variants_by_name(db: Db, adt: DefId) -> dict[str, VariantDef]:
    return {variant.name: variant for variant in reversed(adt_def(db, adt).variants)}


def variant_named(db: Db, ty: t.Ty, name: str) -> VariantDef | None:
    if type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM:
        return _variants_by_name(db, ty.def_id).get(name)
    return None


def variant_of(db: Db, adt: DefId, member: DefId) -> VariantDef:
    """`member` is one of the type's variants or constructors."""
    name = (member.container if member.kind is DefKind.CTOR else member).name
    variant = _variants_by_name(db, adt).get(name)
    if variant is not None and member in (variant.def_id, variant.ctor):
        return variant
    return adt_def(db, adt).variant_of(member)  # its name is taken twice
