"""`deprecated` and `deprecated_in_future`: every place that names a definition.

Invariant: an associated type that only its bounds lead to is checked where types are lowered.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, Nodes, TypedBody
from limonite.resolve.api import Module
from limonite.resolve.macros import macro_of
from limonite.ty import types as t
from limonite.ty.queries import adt_def
from limonite.typeck.deprecation import lint_for

_PARAMETERS = (DefKind.TYPE_PARAM, DefKind.CONST_PARAM)


def check(cx: LintContext) -> None:
    for item in cx.items:
        _check_paths(cx, item.def_id, cx.signature(item))
    for body in cx.bodies:
        _check_paths(cx, body.owner, body.nodes)
        _check_members(cx, body)
        _check_fields(cx, body)
    for each in cx.resolver.imports:
        user = each.scope.module.def_id
        meanings = [binding.res for binding in each.bindings if binding is not None]
        if each.source is not None and meanings and type(meanings[0]) is DefId:
            _check_use(cx, user, meanings[0], each.source.span)
        elif each.target is None and isinstance(each.place, Module) and each.path:
            _check_use(cx, user, each.place.def_id, each.path[-1].span)
    for use in cx.resolver.macro_uses:
        macro = None if use.chosen is None else macro_of(cx.resolver, use.chosen)
        if macro is not None and macro.deprecation is not None:
            message = f"the macro `{macro.name}` is deprecated"
            found = warning("deprecated", use.segments[-1].span, message)
            cx.emit(found.note(macro.deprecation) if macro.deprecation else found)


def _check_paths(cx: LintContext, user: DefId, nodes: Nodes) -> None:
    for path in nodes.of(hir.Path):
        if type(path.res) is DefId and path.res.kind not in _PARAMETERS:
            _check_use(cx, user, path.res, path.segments[-1].span)


def _check_members(cx: LintContext, body: TypedBody) -> None:
    nodes, user = body.nodes, body.owner
    for call in nodes.of(hir.MethodCall):
        _check_use(cx, user, body.named_by(call), call.segment.span)
    for value in nodes.of_either(hir.PathExpr, hir.PathPat):
        if type(value.path) is hir.TypeRelative:
            _check_use(cx, user, body.named_by(value), value.path.segment.span)
    for whole in (*nodes.of_either(hir.StructExpr, hir.StructPat), *nodes.of(hir.TupleStructPat)):
        ty = body.type_of(whole)
        if type(whole.path) is hir.TypeRelative and type(ty) is t.Adt:
            variant = adt_def(cx.db, ty.def_id).variants[body.types.variants[whole.id]]
            if variant.def_id.kind is DefKind.VARIANT:
                _check_use(cx, user, variant.def_id, whole.path.segment.span)


def _check_fields(cx: LintContext, body: TypedBody) -> None:
    nodes, user = body.nodes, body.owner
    for access in nodes.of(hir.Field):
        _check_use(cx, user, body.accessed_field(access), access.span)
    for whole in nodes.of_either(hir.StructExpr, hir.StructPat):
        for part in whole.fields:
            field = body.listed_field(whole, part)
            is_variant = field is not None and field.container.kind is DefKind.VARIANT
            if not is_variant or type(whole) is hir.StructPat:
                _check_use(cx, user, field, part.span)
    for offset in nodes.of(hir.OffsetOf):
        for name, step in zip(offset.fields, body.types.offset_paths[offset.id]):
            _check_use(cx, user, body.field(*step), name.span)
    for pattern in nodes.of(hir.TupleStructPat):
        ty = body.type_of(pattern)
        if type(ty) is t.Adt:
            fields = adt_def(cx.db, ty.def_id).variants[body.types.variants[pattern.id]].fields
            for index, element in enumerate(pattern.elements):
                is_from_end = pattern.rest is not None and index >= pattern.rest
                position = index - len(pattern.elements) if is_from_end else index
                _check_use(cx, user, fields[position].def_id, element.span)


def _check_use(cx: LintContext, user: DefId, used: DefId | None, span: Span) -> None:
    found = None if used is None else lint_for(cx.db, user, used, span)
    if found is not None and cx.levels.may_fire(found.code or ""):
        cx.emit(found)
