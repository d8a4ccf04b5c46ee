"""Lints on what a crate shows to others: `private_interfaces`, `missing_docs` and their like."""

from __future__ import annotations

from typing import Any

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.impls import trait_impls
from limonite.lint.context import LintContext, known_size
from limonite.lint.imports import leaves_of
from limonite.query import Db
from limonite.resolve.api import describe, is_at_least
from limonite.syntax import ast
from limonite.syntax.tokens import Group
from limonite.syntax.visit import children
from limonite.traits.api import implements, is_copy
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.term import Term
from limonite.typeck.privacy import mentions
from limonite.typeck.privacy.reach import crate_reach, effective_visibility

_LARGEST_COPY = 256  # bytes
_DOCUMENTED = (
    ast.Fn, ast.Const, ast.Static, ast.TypeAlias, ast.Struct, ast.Union, ast.Enum, ast.Variant,
    ast.FieldDef, ast.Trait, ast.Mod, ast.MacroDef,
)  # fmt: skip


def check_private_mentions(cx: LintContext) -> None:
    db = cx.db
    for item in cx.items:
        if item.def_id.parent is None or cx.is_in_trait_impl(item.def_id):
            continue
        if type(item) is hir.ImplItem and item.trait is not None:
            continue
        for each in (item, *cx.signature(item).of(hir.FieldDef)):
            is_as_private_as_can_be = each.visibility is not None and each.visibility.parent is None
            if is_as_private_as_can_be and each.def_id.parent is each.visibility:
                continue
            bounds = mentions.declared_bounds(db, each)
            if each.def_id.kind is not DefKind.ASSOC_TYPE:  # for which the rest is E0446
                bounds += mentions.where_clauses(db, each)
                _check_mentions(cx, "private_interfaces", each, mentions.own_types(db, each))
            _check_mentions(cx, "private_bounds", each, bounds)


def _check_mentions(cx: LintContext, lint: str, item: hir.Definition, terms: list[Term]) -> None:
    db = cx.db
    for mentioned in mentions.mentioned_by_all(db, terms):
        visibility = hir_queries.visibility(db, mentioned)
        if visibility is None or mentioned.crate != db.local_crate:
            continue
        if not is_at_least(visibility, effective_visibility(db, item.def_id)):
            user = f"`{item.def_id.name}`" if item.def_id.name else "this impl"
            message = f"the {describe(mentioned)} `{mentioned.name}` is more private than {user}"
            found = warning(lint, item.span, message, "visible where that cannot be named")
            cx.emit(found.note("it is declared here", hir_queries.item(db, mentioned).span))


def check_unreachable_pub(cx: LintContext) -> None:
    reach = crate_reach(cx.db)
    passed_on = _imports_passed_on(cx, reach.open_modules)
    for node, definition in cx.resolver.definitions.items():
        if not isinstance(node, ast.ItemBase) or node.vis is None or node.vis.path is not None:
            continue
        if isinstance(node, ast.Use | ast.ExternCrate) or definition.name == "_":
            is_reached = definition.container in reach.open_modules
            spans = (
                [each.span for each in leaves_of(node.tree)]
                if type(node) is ast.Use
                else [node.span]
            )
        else:
            is_reached = definition in reach.reachable
            spans = [(hir_queries.definition(cx.db, definition) or node).span]
        for span in () if is_reached else [each for each in spans if each not in passed_on]:
            found = warning(
                "unreachable_pub", span, "this is `pub`, but no other crate can reach it"
            )
            cx.emit(found.suggest("say so", node.vis.span, "pub(crate)"))


def _imports_passed_on(cx: LintContext, open_modules: set[DefId]) -> set[Span]:
    """The imports that other crates reach by way of other imports."""
    chain = [
        each
        for each in cx.resolver.imports
        if each.visibility is None and each.scope.module.def_id in open_modules
    ]
    spans = set()
    for each in chain:
        for binding in filter(None, each.bindings):
            if binding.span not in spans:
                spans.add(binding.span)
                chain += filter(None, [binding.via])
    return spans


def check_unnameable(cx: LintContext) -> None:
    reach = crate_reach(cx.db)
    for item in cx.items:
        definition = item.def_id
        if type(item) in (hir.AdtItem, hir.TraitItem) or definition.kind is DefKind.TYPE_ALIAS:
            if definition in reach.reachable and definition not in reach.exported:
                message = f"other crates can meet `{definition.name}`, but cannot name it"
                cx.emit(warning("unnameable_types", item.span, message))


def check_copy_impls(cx: LintContext) -> None:
    for item in cx.items:
        if type(item) is hir.AdtItem and item.def_id in crate_reach(cx.db).reachable:
            if not item.generics.params and _would_do_as_copy(cx.db, item.def_id):
                message = f"the public type `{item.def_id.name}` could implement `Copy`"
                found = warning("missing_copy_implementations", item.span, message)
                cx.emit(found.help("add `#[derive(Clone, Copy)]`"))


def _would_do_as_copy(db: Db, definition: DefId) -> bool:
    """Not if it may own what it points to, may gain fields, is large, or is an iterator."""
    adt, ty = queries.adt_def(db, definition), t.Adt(definition, ())
    env = queries.param_env(db, definition)
    if adt.non_exhaustive or any([variant.non_exhaustive for variant in adt.variants]):
        return False
    if queries.destructor(db, definition) or is_copy(db, env, ty):
        return False
    if implements(db, env, ty, "iterator") or (known_size(db, ty) or 0) > _LARGEST_COPY:
        return False
    fields = [each for v in adt.variants for each in queries.field_types(db, env, ty, v.index)]
    return all([type(field) is not t.RawPtr and is_copy(db, env, field) for field in fields])


def check_debug_impls(cx: LintContext) -> None:
    db = cx.db
    reachable = crate_reach(db).reachable
    impls = [item for item in cx.all_items if type(item) is hir.ImplItem and item.trait is not None]
    traits = {item.trait.res for item in impls if item.trait is not None}
    debug = [each for each in traits if type(each) is DefId and cx.diagnostic_name(each) == "Debug"]
    for item in cx.items:
        if type(item) is hir.AdtItem and item.def_id in reachable:
            if not any([trait_impls(db, trait, item.def_id.key) for trait in debug]):
                message = f"the public type `{item.def_id.name}` does not implement `Debug`"
                found = warning("missing_debug_implementations", item.span, message)
                cx.emit(found.help("add `#[derive(Debug)]`"))


def check_docs(cx: LintContext) -> None:
    if cx.part is not None or ("test", None) in cx.db.options.cfg or _is_hidden(cx.root.attrs):
        return
    if not _has_docs(cx.root.attrs):
        first = cx.root.attrs[0].span if cx.root.attrs else cx.root.span
        _report_missing_docs(cx, "crate", first)
    for item in cx.root.items:
        _check_docs(cx, item)


def _check_docs(cx: LintContext, node: Any) -> None:
    if _is_hidden(node.attrs) or (type(node) is ast.Impl and node.trait is not None):
        return
    definition = cx.resolver.definitions.get(node)
    if isinstance(node, _DOCUMENTED) and definition in crate_reach(cx.db).exported:
        assert definition is not None
        if node.ident is not None and not _has_docs(node.attrs):
            lowered = hir_queries.definition(cx.db, definition)
            _report_missing_docs(cx, describe(definition), (lowered or node).span)
    for child in children(node):
        if isinstance(child, ast.ItemBase | ast.Variant | ast.FieldDef):
            _check_docs(cx, child)


def _report_missing_docs(cx: LintContext, what: str, span: Span) -> None:
    cx.emit(warning("missing_docs", span, f"this {what} has no documentation"))


def _has_docs(attrs: list[ast.Attribute]) -> bool:
    return any([each.name == "doc" and not _list_in(each) for each in attrs])


def _is_hidden(attrs: list[ast.Attribute]) -> bool:
    return any([each.name == "doc" and "hidden" in _list_in(each) for each in attrs])


def _list_in(attribute: ast.Attribute) -> list[str]:
    first = attribute.args[0] if attribute.args else None
    return [tree.text for tree in first.trees] if type(first) is Group else []


def check_bounds(cx: LintContext) -> None:
    """Bounds that say less than they seem to, and those that a signature cannot state."""
    reachable = crate_reach(cx.db).reachable
    for item in cx.items:
        definition = item.def_id
        if type(item) is hir.TypeItem and definition.kind is DefKind.TYPE_ALIAS:
            for first in item.generics.predicates[:1]:
                message = "the bounds of a type alias are not enforced"
                cx.emit(warning("type_alias_bounds", first.span, message))
        elif type(item) is hir.FnItem and item.is_async and definition.container in reachable:
            if definition.container.kind is DefKind.TRAIT:
                message = "users of this public trait cannot require its future to be `Send`"
                found = warning("async_fn_in_trait", item.span, message)
                cx.emit(found.help("return `impl Future<Output = ..> + Send` instead"))
