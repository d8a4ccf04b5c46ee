"""Turning `use` trees into imports, and `extern crate` items into names.

Invariant: every edition's rule for where an import starts is applied here, as a leading segment.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import CrateId, DefId, crate_root, stable_hash
from limonite.base.span import Ident
from limonite.crates.api import essential_crate
from limonite.resolve import definitions, errors, imports, lookup, stability
from limonite.resolve.collector import Collector
from limonite.resolve.modules import Binding, Import, Key, key_of, name_of
from limonite.resolve.names import ERROR_RES, Namespace, Res, enclosing_mod
from limonite.resolve.paths import PATH_KEYWORDS, PATH_ROOT, root_segment
from limonite.resolve.scopes import Scope
from limonite.syntax import ast
from limonite.syntax.parser import ParseError, parse_meta


class _Declaration(Struct, frozen=True):
    """One `use` item."""

    collector: Collector
    scope: Scope
    definition: DefId
    is_prelude: bool


def add_imports(collector: Collector, item: ast.Use, definition: DefId) -> None:
    is_prelude = definitions.has_attribute(item.attrs, "prelude_import")
    _add_tree(_Declaration(collector, collector.scope(), definition, is_prelude), item.tree, None)


def _add_tree(use: _Declaration, tree: ast.UseTree, outer: list[Ident] | None) -> None:
    """`outer` is the path before the braces that hold `tree`, if any do."""
    own = [segment.ident for segment in tree.prefix.segments]
    path = [*(outer or ()), *own]
    if tree.prefix.is_global:
        path.insert(len(outer or ()), root_segment(tree.prefix.span))
    elif not outer and (own or tree.is_glob):
        span = own[0].span if own else tree.span
        is_anchored = bool(own) and own[0].name in PATH_KEYWORDS
        if not is_anchored and span.edition(use.collector.resolver.edition) == 2015:
            path.insert(0, root_segment(span))
    if tree.is_glob:
        _import(use, tree, path, None, None)
    elif tree.children is None:
        _add_leaf(use, tree, path, is_bare_child=outer is not None and len(own) == 1)
    else:
        for child in tree.children:
            _add_tree(use, child, path)
        if not tree.children and path and path[-1].name not in PATH_KEYWORDS:
            # `use a::{};` imports nothing, but `a` must exist.
            stem = _import(use, tree, path[:-1], path[-1], Ident("_", tree.span), only_types=True)
            stem.visibility = enclosing_mod(use.scope.module.def_id)


def _add_leaf(use: _Declaration, tree: ast.UseTree, path: list[Ident], is_bare_child: bool) -> None:
    emit = use.collector.cx.emit
    written = path[-1]
    only_types = written.name == "self" and len(path) > 1
    if only_types:
        if not is_bare_child:
            emit(errors.self_outside_braces(written.span))
        path = path[:-1]
    source = path[-1]
    name = tree.rename or Ident(source.name, written.span)
    if source.name not in PATH_KEYWORDS:
        _import(use, tree, path[:-1], source, name, only_types)
    elif source.name == PATH_ROOT and source.span.edition(use.collector.resolver.edition) >= 2018:
        emit(errors.extern_prelude_imported(tree.span))
    elif tree.rename is None:
        emit(errors.unnamed_import(written))
    else:
        _import(use, tree, path, None, name)


def _import(
    use: _Declaration,
    tree: ast.UseTree,
    path: list[Ident],
    source: Ident | None,
    name: Ident | None,
    only_types: bool = False,
) -> Import:
    resolver = use.collector.resolver
    new = Import(
        path=path,
        source=source,
        target=None if name is None else _key(name, use.definition, len(resolver.open_imports)),
        only_types=only_types,
        visibility=resolver.visibilities[use.definition],
        span=tree.span,
        scope=use.scope,
        is_prelude=use.is_prelude and name is None,
    )
    imports.add(resolver, new)
    return new


def _key(name: Ident, definition: DefId, index: int) -> Key:
    """Each `_` gets a name that no other has and no path can spell."""
    if name.name == "_":
        return f"_ {stable_hash(definition.key):x} {index}"
    return key_of(name.name, name.span.ctxt)


def add_extern_crate(collector: Collector, item: ast.ExternCrate, definition: DefId) -> None:
    resolver, module = collector.resolver, collector.site.module
    if item.ident.name == "self":
        collector.cx.emit(errors.unnamed_import(item.ident))
        return
    crate = resolver.crate if item.crate.name == "self" else load_crate(collector, item.crate)
    res: Res = ERROR_RES if crate is None else crate_root(crate)
    visibility = resolver.visibilities[definition]
    binding = Binding(res, visibility, item.span, collector.origin, is_extern_crate=True)
    imports.define(resolver, module, _key(item.ident, definition, 0), Namespace.TYPE, binding)
    is_at_root = module.def_id is resolver.root
    if is_at_root and item.ident.name != "_":
        earlier = resolver.preludes.crates.get(item.ident.name)
        if earlier is not None and not earlier.is_extern_crate and collector.origin is not None:
            if item.ident.name != item.crate.name:
                collector.cx.emit(errors.extern_crate_shadows(item.span))
        if earlier is None or not earlier.is_extern_crate:
            resolver.preludes.crates[item.ident.name] = Binding(
                res, None, item.span, collector.origin, is_extern_crate=True
            )
    listed = [attribute for attribute in item.attrs if attribute.name == "macro_use"]
    for attribute in [each for each in listed if not each.args] or listed:
        if crate is not None:
            if not is_at_root:
                collector.cx.emit(errors.macro_use_below_root(item.span))
            if crate == resolver.crate:
                collector.cx.emit(errors.macro_use_of_self(attribute.span))
            else:
                _import_macros(collector, attribute, crate)


def load_crate(collector: Collector, name: Ident) -> CrateId | None:
    db = collector.resolver.db
    if not name.name.isascii():
        db.emit(errors.non_ascii_crate(name))
        return None
    crate = collector.externs.get(name.name) or essential_crate(db, name.name)
    if crate is None:
        from limonite.crates.search import CrateError, find_crate

        try:
            crate = find_crate(db, name.name, name.span)
        except CrateError as failure:
            raise db.sink.fatal(failure.diagnostic) from None
        if crate in db.stored_crates:
            stability.require_feature(
                collector.resolver,
                "test" if crate == "test" else "rustc_private",
                name.span,
                f"the crate `{crate}`",
            )
    if crate is None:
        collector.cx.emit(errors.crate_not_found(name))
    else:
        collector.dependencies[crate] = None
        collector.resolver.note_use(crate, name.span)
    return crate


def _import_macros(collector: Collector, attribute: ast.Attribute, crate: CrateId) -> None:
    resolver = collector.resolver
    root = resolver.graph.module(crate_root(crate))
    exported = {
        name_of(key): Binding(binding.res, None, attribute.span, collector.origin)
        for key, binding in lookup.all_bindings(resolver, root, Namespace.MACRO).items()
        if binding.visibility is None
    }
    try:
        chosen = parse_meta(collector.cx.parse, attribute).items
    except ParseError:
        return  # `attributes.check` reports it, and any other malformed list
    for entry in chosen or ():
        if entry.name not in exported and entry.value is None and entry.items is None:
            collector.cx.emit(errors.imported_macro_not_found(entry.span))
    for name, binding in exported.items():
        if chosen is None or name in [entry.name for entry in chosen]:
            if name in resolver.preludes.macros and collector.origin is not None:
                collector.cx.emit(errors.macro_use_shadows(attribute.span, name))
            resolver.preludes.macros[name] = binding
