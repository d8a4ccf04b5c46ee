"""Struct expressions: `Point { x, y }` and `Point { x, ..origin }`.

Invariant: each field that is written and exists has its index recorded.
"""

from __future__ import annotations

from limonite.hir import nodes as hir
from limonite.ty import types as t
from limonite.ty.items import FieldDef, VariantDef
from limonite.ty.queries import adt_def
from limonite.typeck import stability
from limonite.typeck.body import errors, expr, members, path
from limonite.typeck.body.advice.members import suggest_field
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.expectation import Expectation, wanted_type
from limonite.typeck.body.rules import rule


@rule(hir.StructExpr)
def _struct(cx: BodyContext, node: hir.StructExpr, expected: Expectation) -> t.Ty:
    found = path.check_struct(cx, node.id, node.path)
    if found is None or _has_duplicate_fields(cx, found[1]):
        for field in node.fields:
            expr.check(cx, field.value, t.ERROR_TYPE)
        if node.base is not None:
            expr.check(cx, node.base)
        return t.ERROR_TYPE
    ty, variant = found
    if is_sealed(cx, variant):
        cx.db.emit(errors.non_exhaustive_literal(node.span, variant.name))
    wanted = wanted_type(cx, expected)
    if type(wanted) is t.Adt:
        cx.infer.sub(ty, wanted)
    is_union = adt_def(cx.db, ty.def_id).is_union
    if is_union and len(node.fields) != 1:
        cx.db.emit(errors.union_literal_fields(node.path.span))
    given = _check_fields(cx, node, ty, variant)
    if node.base is not None:
        _check_base(cx, node, node.base, ty, variant)
    elif given is not None and not is_union and len(given) < len(variant.fields):
        missing = [field for index, field in enumerate(variant.fields) if index not in given]
        _check_omitted(cx, node, ty, missing)
    cx.require_sized(ty, node.span, "a struct expression")
    return ty


def _has_duplicate_fields(cx: BodyContext, variant: VariantDef) -> bool:
    """That is reported with the declaration, and leaves it unclear what a name means."""
    has_fewer_names = len(members.fields_by_name(cx.db, variant)) < len(variant.fields)
    if has_fewer_names:
        cx.db.sink.promise_error()
    return has_fewer_names


def is_sealed(cx: BodyContext, variant: VariantDef) -> bool:
    """Whether `#[non_exhaustive]` keeps this crate from knowing all of its fields."""
    return variant.non_exhaustive and variant.def_id.crate != cx.owner.crate


def _check_fields(
    cx: BodyContext, node: hir.StructExpr, ty: t.Adt, variant: VariantDef
) -> set[int] | None:
    """The indices of the fields that are given, or None if one of them is wrong."""
    given: set[int] = set()
    all_valid = True
    for field in node.fields:
        name = field.name
        found = members.fields_by_name(cx.db, variant).get(name.name)
        if found is None:
            diagnostic = errors.unknown_field_in_literal(name.span, name.name, variant)
            names = [each.name for each in variant.fields]
            field_ty = cx.fail(suggest_field(diagnostic, name, names))
        elif found[0] in given:
            field_ty = cx.fail(errors.field_given_twice(name.span, name.name))
        else:
            given.add(found[0])
            cx.results.field_indices[field.id] = found[0]
            stability.check_use(cx.db, cx.owner, found[1].def_id, name.span)
            field_ty = cx.type_of(found[1].def_id, ty.args, field.span)
        all_valid = all_valid and field_ty is not t.ERROR_TYPE
        expr.check_coercible(cx, field.value, field_ty)
    return given if all_valid else None


def _check_base(
    cx: BodyContext, node: hir.StructExpr, base: hir.Expr, ty: t.Adt, variant: VariantDef
) -> None:
    mark = cx.db.error_mark()
    expr.check_exactly(cx, base, ty)
    if cx.db.failed_since(mark) and cx.resolve(cx.types.get(base.id, ty)) is not cx.resolve(ty):
        if cx.resolve(cx.types[base.id]).head is ty.def_id and cx.db.options.unstable_features:
            stability.require_feature(cx.db, cx.owner, "type_changing_struct_update", base.span)
    adt = adt_def(cx.db, ty.def_id)
    if adt.is_enum or adt.is_union:
        cx.db.emit(errors.update_needs_struct(base.span))
    types = [cx.type_of(field.def_id, ty.args, node.span) for field in variant.fields]
    cx.results.update_field_types[node.id] = tuple(types)


def _check_omitted(
    cx: BodyContext, node: hir.StructExpr, ty: t.Adt, missing: list[FieldDef]
) -> None:
    span = node.path.span
    if all(cx.can_see(field.def_id, span) for field in missing):
        cx.db.emit(errors.missing_fields(node, [field.name for field in missing], ty))
    else:
        cx.db.emit(errors.literal_with_private_fields(span, ty))
