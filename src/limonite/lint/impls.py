"""Impls that surprise: those hidden in a body, and those that the language gets around."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all
from limonite.lint.context import LintContext
from limonite.syntax import ast
from limonite.traits.api import supertrait_ids
from limonite.ty import queries
from limonite.ty import types as t

_PARAMETERS = (DefKind.TYPE_PARAM, DefKind.CONST_PARAM)


def check_placement(cx: LintContext) -> None:
    for item in cx.all_items:
        if type(item) is not hir.ImplItem or item.def_id.container.kind is DefKind.MOD:
            continue
        if (body := _body_around(item.def_id)) is not None:
            paths = [
                path
                for part in (item.self_ty, item.trait)
                if part
                for path in find_all(part, hir.Path)
            ]
            named = [path.res for path in paths if isinstance(path.res, DefId)]
            if not any(
                [_body_around(each) is body for each in named if each.kind not in _PARAMETERS]
            ):
                message = "this impl is inside a body, but holds everywhere"
                found = warning("non_local_definitions", item.span, message)
                cx.emit(found.help("move it out, to where its type or its trait is defined"))
    for macro in cx.syntax.of(ast.MacroDef):
        definition = cx.resolver.definitions[macro]
        is_exported = "macro_export" in [attribute.name for attribute in macro.attrs]
        if is_exported and _body_around(definition, through_unnamed=False) is not None:
            message = "this macro is defined inside a body, but exported from the crate's root"
            cx.emit(warning("non_local_definitions", macro.span, message))


def _body_around(definition: DefId, through_unnamed: bool = True) -> DefId | None:
    """A `const _` is not one: it is how macros hide their helpers."""
    holder = definition.parent
    while holder is not None:
        is_unnamed = through_unnamed and holder.kind is DefKind.CONST and holder.name == "_"
        if holder.kind is not DefKind.MOD and not is_unnamed:
            return holder
        holder = holder.parent
    return None


def check_library_traits(cx: LintContext) -> None:
    for item in cx.items:
        if type(item) is hir.ImplItem and item.trait and isinstance(item.trait.res, DefId):
            trait = item.trait.res
            if trait is hir_queries.find_lang_item(cx.db, "deref"):
                _check_deref(cx, item)
            elif item.items and cx.diagnostic_name(trait) == "Eq":
                span = hir_queries.item(cx.db, item.items[0]).span
                message = "the methods of `Eq` are only for its derive to write"
                cx.emit(warning("internal_eq_trait_method_impls", span, message))


def _check_deref(cx: LintContext, impl: hir.ImplItem) -> None:
    source = queries.impl_header(cx.db, impl.def_id).self_ty
    for member in impl.items:
        target = queries.type_of(cx.db, member)
        if type(source) is t.Dynamic and type(target) is t.Dynamic:
            if source.principal is not None and target.principal is not None:
                above = supertrait_ids(cx.db, source.principal.value.def_id)
                if target.principal.value.def_id in above:
                    message = f"a coercion to `{target}` upcasts, and does not call this impl"
                    cx.emit(warning("deref_into_dyn_supertrait", impl.self_ty.span, message))
