"""Rules on the shape of declarations that need no solver: representations, fields, foreign items.

Invariant: runs once on each of a user's items, after its signature has been lowered.
"""

from __future__ import annotations

from limonite.base.diagnostics import error
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.crates.api import has_feature
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.generics import ParamKind
from limonite.ty.items import AdtDef
from limonite.ty.layout.nodes import LayoutError, LayoutProblem
from limonite.ty.predicates import MONO_ENV
from limonite.ty.term import HAS_ERROR, HAS_TY_PARAM
from limonite.typeck import errors

_MAY_HAVE_DEFAULTS = (
    DefKind.STRUCT,
    DefKind.ENUM,
    DefKind.UNION,
    DefKind.TYPE_ALIAS,
    DefKind.TRAIT,
    DefKind.TRAIT_ALIAS,
)


def check_declaration(db: Db, definition: DefId) -> None:
    item = hir_queries.item(db, definition)
    if isinstance(item, hir.GenericDefinition):
        _check_parameters(db, item)
    if isinstance(item, hir.AdtItem):
        adt = queries.adt_def(db, definition)
        _check_field_names(db, item)
        _check_hints(db, item, adt)
        if adt.is_enum:
            _check_enum(db, item, adt)
    elif definition.kind is DefKind.TYPE_ALIAS:
        _check_alias_uses_parameters(db, definition)


def _check_parameters(db: Db, item: hir.GenericDefinition) -> None:
    is_foreign = hir_queries.is_foreign(item.def_id)
    for param in item.generics.params:
        kind = param.def_id.kind
        if is_foreign and kind is not DefKind.LIFETIME_PARAM:
            db.emit(errors.generic_foreign_item(item.span))
        if kind is DefKind.CONST_PARAM and param.ty is not None:
            ty = queries.type_of(db, param.def_id)
            if not isinstance(ty, t.Int | t.Bool | t.Char) and not ty.flags & HAS_ERROR:
                message = f"a const parameter must be an integer, `bool` or `char`, not `{ty}`"
                db.emit(error(None, param.ty.span, message))
        if param.default is not None and item.def_id.kind not in _MAY_HAVE_DEFAULTS:
            message = "a parameter can have a default only on a type or a trait"
            is_lint = kind is DefKind.TYPE_PARAM and not isinstance(item, hir.TypeItem)
            lint = "invalid_type_param_default" if is_lint else None
            db.emit(error(lint, param.span, message))


def _check_alias_uses_parameters(db: Db, alias: DefId) -> None:
    ty = queries.type_of(db, alias)
    if ty.flags & HAS_ERROR:
        return
    used = walk(ty, HAS_TY_PARAM)
    for param in queries.generics_of(db, alias).params:
        if param.kind is ParamKind.TYPE and param.as_term() not in used:
            written = hir_queries.generic_param(db, param.def_id)
            span = None if written is None else written.span
            db.emit(errors.unused_alias_parameter(span, param.name))


def _check_field_names(db: Db, item: hir.AdtItem) -> None:
    for variant in item.variants:
        seen: dict[tuple[str, object], Span] = {}
        for field in variant.fields:
            name = field.def_id.name
            first = seen.setdefault((name, field.name_span.ctxt.opaque), field.span)
            if first is not field.span:
                db.emit(errors.repeated_field(field.span, name, first))


def _check_hints(db: Db, item: hir.AdtItem, adt: AdtDef) -> None:
    hints = item.attrs.items("repr")
    names = [hint.name for hint in hints]
    integers = [name for name in names if name in t.INTS]
    has_fields = any([variant.fields for variant in adt.variants])
    if adt.repr.transparent and len(hints) > 1:
        db.emit(errors.transparent_with_others(hints[0].span))
    elif "Rust" in names and (adt.repr.c or integers):
        db.emit(errors.conflicting_reprs(hints[0].span))
    elif len(integers) > 1 or (adt.repr.c and integers and adt.is_enum and not has_fields):
        db.emit(error("conflicting_repr_hints", hints[0].span, "these representations conflict"))
    elif adt.repr.transparent and adt.is_union:
        if not has_feature(db, db.local_crate, "transparent_unions"):
            db.emit(errors.transparent_union(item.span))
    if adt.repr.pack is None:
        return
    packs = {hint.items[0].value if hint.items else 1 for hint in hints if hint.name == "packed"}
    if len(packs) > 1:
        db.emit(errors.packed_twice(item.span))
    elif adt.repr.align is not None:
        db.emit(errors.packed_and_aligned(item.span))
    elif _holds_aligned(db, adt, set()):
        db.emit(errors.packed_holds_aligned(item.span))


def _holds_aligned(db: Db, adt: AdtDef, seen: set[DefId]) -> bool:
    seen.add(adt.def_id)
    for field in () if adt.is_enum else adt.variants[0].fields:
        ty = queries.type_of(db, field.def_id)
        if isinstance(ty, t.Adt) and ty.def_id not in seen:
            inner = queries.adt_def(db, ty.def_id)
            if not inner.is_enum and (inner.repr.align or _holds_aligned(db, inner, seen)):
                return True
    return False


def _check_enum(db: Db, item: hir.AdtItem, adt: AdtDef) -> None:
    hints = item.attrs.items("repr")
    if not adt.variants and hints:
        db.emit(errors.repr_of_empty_enum(hints[0].span))
    if adt.repr.transparent and len(adt.variants) != 1:
        db.emit(errors.transparent_enum(item.span))
    if adt.repr.int_type is None and any([variant.discriminant for variant in adt.variants]):
        if any([variant.shape is not hir.VariantShape.UNIT for variant in item.variants]):
            db.emit(errors.discriminants_without_repr(item.span))


def check_representation(db: Db, definition: DefId) -> None:
    """What needs constants and layouts, and so comes after the bodies are checked."""
    if definition.kind is DefKind.STATIC and hir_queries.is_foreign(definition):
        _check_foreign_static(db, definition)
    if definition.kind not in (DefKind.STRUCT, DefKind.ENUM):
        return
    adt = queries.adt_def(db, definition)
    if adt.is_enum:
        queries.discriminants(db, definition)
    ty = queries.type_of(db, definition)
    if adt.repr.transparent and adt.variants and isinstance(ty, t.Adt):
        fields = queries.field_types(db, queries.revealed_env(db, definition), ty, 0)
        if len([field for field in fields if not _is_trivial(db, field)]) > 1:
            db.emit(errors.transparent_with_several_fields(hir_queries.item(db, definition).span))


def _check_foreign_static(db: Db, static: DefId) -> None:
    ty = queries.normalize_erasing(db, MONO_ENV, queries.type_of(db, static))
    try:
        queries.layout_of(db, ty)
    except LayoutError as failure:
        if failure.problem is LayoutProblem.TOO_LARGE:
            message = "this extern static is too large for the target"
            db.emit(error(None, hir_queries.item(db, static).span, message))


def _is_trivial(db: Db, ty: t.Ty) -> bool:
    try:
        layout = queries.layout_of(db, ty)
    except LayoutError:
        return False
    return layout.sized and layout.size == 0 and layout.align == 1
