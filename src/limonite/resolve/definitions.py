"""Giving each item a `DefId` and a visibility, and entering its name in its module.

Invariant: an item is defined once, after its `cfg` has been judged and its attribute macros run.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.base.ids import DefId, DefKind
from limonite.base.span import ROOT, Expansion
from limonite.expand.api import Position, configure, define_macro, enter_module
from limonite.resolve import errors, imports, uses, walk
from limonite.resolve.collector import Collector, DeferredBody, Site
from limonite.resolve.modules import Binding, Module, key_of
from limonite.resolve.names import Namespace, narrower
from limonite.resolve.scopes import TextualScope
from limonite.resolve.visibility import resolve_visibility
from limonite.syntax import ast
from limonite.syntax.parser import parse_lazy_block

_ASSOCIATED = (Position.TRAIT_ITEMS, Position.IMPL_ITEMS)


def define_item(collector: Collector, item: ast.Item) -> bool:
    """False for a `mod` whose own file disables it."""
    site = collector.site
    is_enabled = _DEFINERS[type(item)](collector, item) is not False
    collector.site = site
    return is_enabled


def has_attribute(attrs: list[ast.Attribute], name: str) -> bool:
    for attribute in attrs:
        if attribute.name == name:
            return True
    return False


def declare(collector: Collector, item: ast.ItemBase, kind: DefKind, name: str = "") -> DefId:
    resolver, site = collector.resolver, collector.site
    definition = resolver.definitions[item] = resolver.new_definition(site.parent, kind, name)
    if site.trait is not None:
        visibility = resolver.visibilities[site.trait.def_id]
    elif site.is_trait_impl:
        visibility = None
    else:
        visibility = resolve_visibility(resolver, site.module, item.vis)
    resolver.visibilities[definition] = visibility
    return definition


def _bind(
    collector: Collector, module: Module | None, node: Any, ns: Namespace, definition: DefId
) -> None:
    ident = node.ident
    if module is not None and ident.name != "_":
        resolver = collector.resolver
        visibility = resolver.visibilities[definition]
        binding = Binding(definition, visibility, node.span.to(ident.span), collector.origin)
        imports.define(resolver, module, key_of(ident.name, ident.span.ctxt), ns, binding)


def _named(collector: Collector, item: Any, kind: DefKind, ns: Namespace) -> DefId:
    """Declares and binds `item`, and moves the walk inside it."""
    site = collector.site
    definition = declare(collector, item, kind, item.ident.name)
    _bind(collector, site.holder, item, ns, definition)
    collector.site = Site(site.module, definition, site.directory)
    return definition


def _expansions(collector: Collector) -> tuple[Expansion, ...]:
    return () if collector.origin is None else collector.origin.expansions


def _new_module(collector: Collector, definition: DefId) -> Module:
    return collector.resolver.new_module(definition, collector.site.module, _expansions(collector))


def _function(collector: Collector, item: ast.Fn) -> None:
    kind = DefKind.ASSOC_FN if collector.site.position in _ASSOCIATED else DefKind.FN
    definition = _named(collector, item, kind, Namespace.VALUE)
    if item.generics.params or item.generics.predicates:
        walk.children(collector, item.generics)
    walk.signature(collector, item.sig)
    if isinstance(item.body, ast.LazyBlock):
        if collector.keeps_lazy_bodies:
            collector.lazy_bodies.append(DeferredBody(definition, collector.scope(), item.body))
            return
        item.body = parse_lazy_block(collector.cx.parse, item.body)
    if item.body is not None:
        collector.resolver.function_scopes[item] = collector.scope()
        walk.block(collector, item.body)


def _constant(collector: Collector, item: ast.Const) -> None:
    kind = DefKind.ASSOC_CONST if collector.site.position in _ASSOCIATED else DefKind.CONST
    _named(collector, item, kind, Namespace.VALUE)
    walk.children(collector, item)


def _static(collector: Collector, item: ast.Static) -> None:
    _named(collector, item, DefKind.STATIC, Namespace.VALUE)
    walk.children(collector, item)


def _type_alias(collector: Collector, item: ast.TypeAlias) -> None:
    position = collector.site.position
    if position is Position.FOREIGN_ITEMS:
        kind = DefKind.FOREIGN_TYPE
    else:
        kind = DefKind.ASSOC_TYPE if position in _ASSOCIATED else DefKind.TYPE_ALIAS
    _named(collector, item, kind, Namespace.TYPE)
    walk.children(collector, item)


def _trait_alias(collector: Collector, item: ast.TraitAlias) -> None:
    _named(collector, item, DefKind.TRAIT_ALIAS, Namespace.TYPE)
    walk.children(collector, item)


def _struct(collector: Collector, item: ast.Struct) -> None:
    module = collector.site.module
    definition = _named(collector, item, DefKind.STRUCT, Namespace.TYPE)
    walk.children(collector, item.generics)
    _fields(collector, definition, item.fields)
    _constructor(collector, module, item, definition)


def _union(collector: Collector, item: ast.Union) -> None:
    definition = _named(collector, item, DefKind.UNION, Namespace.TYPE)
    walk.children(collector, item.generics)
    _fields(collector, definition, item.fields)


def _enum(collector: Collector, item: ast.Enum) -> None:
    resolver = collector.resolver
    definition = _named(collector, item, DefKind.ENUM, Namespace.TYPE)
    module = _new_module(collector, definition)
    walk.children(collector, item.generics)
    item.variants[:] = [each for each in item.variants if walk.is_enabled(collector, each)]
    for node in item.variants:
        variant = resolver.new_definition(definition, DefKind.VARIANT, node.ident.name)
        resolver.definitions[node] = variant
        resolver.visibilities[variant] = resolver.visibilities[definition]
        _bind(collector, module, node, Namespace.TYPE, variant)
        _fields(collector, variant, node.fields)
        _constructor(collector, module, node, variant)
        if node.discriminant is not None:
            walk.children(collector, node.discriminant)


def _fields(collector: Collector, owner: DefId, fields: list[ast.FieldDef]) -> None:
    resolver = collector.resolver
    fields[:] = [each for each in fields if walk.is_enabled(collector, each)]
    for index, node in enumerate(fields):
        name = str(index) if node.ident is None else node.ident.name
        field = resolver.definitions[node] = resolver.new_definition(owner, DefKind.FIELD, name)
        if owner.kind is DefKind.VARIANT:
            visibility = resolver.visibilities[owner]
        else:
            visibility = resolve_visibility(resolver, collector.site.module, node.vis)
        resolver.visibilities[field] = visibility
        walk.child(collector, node.ty, node, "ty")


def _constructor(
    collector: Collector, module: Module, node: ast.Struct | ast.Variant, owner: DefId
) -> None:
    """It is only as visible as the fields that it sets."""
    if node.shape is ast.Shape.NAMED:
        return
    resolver = collector.resolver
    visibility = resolver.visibilities[owner]
    if visibility is None and has_attribute(node.attrs, "non_exhaustive"):
        visibility = resolver.root
    for field in node.fields:
        visibility = narrower(visibility, resolver.visibilities[resolver.definitions[field]])
    constructor = resolver.constructors[owner] = owner.child(DefKind.CTOR)
    resolver.visibilities[constructor] = visibility
    _bind(collector, module, node, Namespace.VALUE, constructor)


def _members(collector: Collector, site: Site, members: list[ast.Item]) -> None:
    collector.site = site
    members[:] = walk.items(collector, members, members)


def _trait(collector: Collector, item: ast.Trait) -> None:
    site = collector.site
    definition = _named(collector, item, DefKind.TRAIT, Namespace.TYPE)
    module = _new_module(collector, definition)
    walk.children(collector, item.generics)
    walk.nodes(collector, item.bounds)
    inside = Site(site.module, definition, site.directory, Position.TRAIT_ITEMS, module)
    _members(collector, inside, item.items)


def _impl(collector: Collector, item: ast.Impl) -> None:
    site = collector.site
    definition = declare(collector, item, DefKind.IMPL)
    collector.site = Site(site.module, definition, site.directory)
    walk.children(collector, item.generics)
    if item.trait is not None:
        walk.child(collector, item.trait, item, "trait")
    walk.child(collector, item.self_ty, item, "self_ty")
    is_trait_impl = item.trait is not None
    inside = Site(site.module, definition, site.directory, Position.IMPL_ITEMS, None, is_trait_impl)
    _members(collector, inside, item.items)


def _foreign_module(collector: Collector, item: ast.ForeignMod) -> None:
    site = collector.site
    definition = declare(collector, item, DefKind.FOREIGN_MOD)
    inside = Site(site.module, definition, site.directory, Position.FOREIGN_ITEMS)
    _members(collector, inside, item.items)


def _module(collector: Collector, item: ast.Mod) -> bool:
    written_here = len(item.attrs)
    directory = enter_module(collector.cx, item, collector.site.directory)
    inner = item.attrs[written_here:]
    if not configure(collector.cx, inner):
        return False
    item.attrs[written_here:] = inner
    walk.require_inert(collector, inner, item)
    definition = _named(collector, item, DefKind.MOD, Namespace.TYPE)
    module = _new_module(collector, definition)
    if has_attribute(item.attrs, "no_implicit_prelude"):
        module.has_prelude = False
    for attribute in item.attrs:
        if attribute.name in ("macro_use", "macro_escape") and attribute.args:
            collector.cx.emit(errors.macro_use_arguments(attribute.span))
    note_import_site(collector, definition, item.items)
    textual = collector.textual
    _members(collector, Site(module, definition, directory), item.items)
    walk.expand_module_values(collector, item.attrs, textual)
    if not (has_attribute(item.attrs, "macro_use") or has_attribute(item.attrs, "macro_escape")):
        collector.textual = textual
    return True


def note_import_site(collector: Collector, module: DefId, items: list[ast.Item]) -> None:
    """Where a suggested `use` would go. This comes before `cfg` takes any attribute away."""
    if items and not collector.resolver.is_trusted:
        first = items[0]
        outer = [attribute.span for attribute in first.attrs if not attribute.inner]
        start = [*outer, first.span][0]
        if start.ctxt is ROOT:
            collector.resolver.import_sites[module] = start.start()


def _macro(collector: Collector, item: ast.MacroDef) -> None:
    resolver, module, ident = collector.resolver, collector.site.module, item.ident
    definition = declare(collector, item, DefKind.MACRO, ident.name)
    resolver.macros[definition] = define_macro(collector.cx, item, definition, module.def_id)
    if not item.is_macro_rules:
        _bind(collector, module, item, Namespace.MACRO, definition)
        return
    is_exported = has_attribute(item.attrs, "macro_export")
    visibility = resolver.visibilities[definition] = None if is_exported else resolver.root
    binding = Binding(definition, visibility, ident.span, collector.origin)
    key = key_of(ident.name, ident.span.ctxt)
    collector.textual = TextualScope(collector.textual, key, binding, module.def_id)
    if is_exported and collector.keeps_lazy_bodies:
        _bind(collector, resolver.graph.module(resolver.root), item, Namespace.MACRO, definition)


def _use(collector: Collector, item: ast.Use) -> None:
    uses.add_imports(collector, item, declare(collector, item, DefKind.USE))


def _extern_crate(collector: Collector, item: ast.ExternCrate) -> None:
    definition = declare(collector, item, DefKind.EXTERN_CRATE, item.ident.name)
    uses.add_extern_crate(collector, item, definition)


_DEFINERS: dict[type, Callable[[Collector, Any], bool | None]] = {
    ast.Const: _constant,
    ast.Enum: _enum,
    ast.ExternCrate: _extern_crate,
    ast.Fn: _function,
    ast.ForeignMod: _foreign_module,
    ast.Impl: _impl,
    ast.MacroDef: _macro,
    ast.Mod: _module,
    ast.Static: _static,
    ast.Struct: _struct,
    ast.Trait: _trait,
    ast.TraitAlias: _trait_alias,
    ast.TypeAlias: _type_alias,
    ast.Union: _union,
    ast.Use: _use,
}
