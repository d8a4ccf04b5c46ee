"""Expanding a whole crate, and what is kept of it for later compilations.

Invariant: a library crate stores enough to expand any one of its bodies later, alone: its modules,
its macros, its preludes and the `macro_rules!` in scope at each body.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from limonite.base.hygiene import ExpansionKeys
from limonite.base.ids import CrateId, DefId, crate_root
from limonite.base.source import SourceFile
from limonite.base.span import Expansion, Ident
from limonite.crates.api import CrateInfo, crate_info
from limonite.expand.api import ExpandContext, configure, load_root
from limonite.expand.files import NO_DIRECTORY
from limonite.query import Db, Layer, declared, feed
from limonite.resolve import crate_attributes, definitions, imports, uses, walk
from limonite.resolve.collector import Collector, Site
from limonite.resolve.expansion import Expander
from limonite.resolve.macros import macro_definition
from limonite.resolve.modules import Binding, Module, store_module
from limonite.resolve.names import Namespace
from limonite.resolve.resolver import Preludes, Resolver, crate_preludes
from limonite.resolve.scopes import Origin, TextualScopeWriter, stored_textual_scope
from limonite.syntax import ast, gates
from limonite.syntax.parser import parse_lazy_block


class ExpandedCrate(Struct, frozen=True, eq=False):
    """No macro call, `cfg`-disabled node, derive or unloaded module is left in `root`.

    Macro definitions stay, with their DefIds. A library crate's fn bodies are `LazyBlock`s.
    """

    resolver: Resolver  # has `.db`, `.crate` and `.edition`
    root: ast.File
    gated: list[gates.Gated]  # all the unstable syntax that was read, even if it is gone now


class ExpandedBody(Struct, frozen=True, eq=False):
    """A library fn's body, with no `LazyBlock` left in it: nested fns are expanded too."""

    resolver: Resolver  # knows the nodes of this body only
    module: Module  # the one that holds the fn, or its impl or trait
    block: ast.Block


class StoredBody(Struct, frozen=True):
    module: DefId
    textual_scope: int
    expansions: tuple[Expansion, ...]
    block: ast.LazyBlock


@declared(Layer.NAMES)
def unexpanded_body(db: Db, owner: DefId) -> StoredBody:
    raise NotImplementedError


def expand_crate(
    db: Db, source: Path | SourceFile, externs: Mapping[str, CrateId] | None = None
) -> ExpandedCrate:
    """Reads, expands and resolves the imports of `db.local_crate`, and feeds its `crate_info`.

    `externs` are the crates that it may name without an `extern crate`.
    """
    resolver = Resolver(db, db.local_crate, db.options.edition, Preludes())
    cx = ExpandContext(db, resolver.edition, resolver.is_trusted)
    file, directory = load_root(cx, source)
    if not configure(cx, file.attrs):
        file.items.clear()
    settings = crate_attributes.read(cx, file.attrs)
    cx.features = resolver.features = settings.features
    resolver.preludes.tools = settings.tools

    root = resolver.new_module(resolver.root, None, ())
    root.has_prelude = not definitions.has_attribute(file.attrs, "no_implicit_prelude")
    resolver.definitions[file] = resolver.root
    resolver.visibilities[resolver.root] = None
    site = Site(root, resolver.root, directory)
    collector = Collector(resolver, cx, site, externs or {})
    _link_standard_crates(collector, file)
    resolver.given_crates = frozenset(resolver.preludes.crates)
    definitions.note_import_site(collector, resolver.root, file.items)
    walk.require_inert(collector, file.attrs, file)
    file.items[:] = walk.items(collector, file.items, file.items)
    walk.expand_module_values(collector, file.attrs, None)
    expander = Expander(collector, ExpansionKeys(resolver.root, "macros"), settings.recursion_limit)
    if db.options.harness:
        expander.expand_all()
        _add_main(collector, site, file)
    expander.finish()
    if not cx.library:
        gates.check_parsed(cx.parse.gated, settings.features, db.sink)

    info = CrateInfo(
        crate=resolver.crate,
        edition=resolver.edition,
        dependencies=tuple(collector.dependencies),
        features=settings.features,
        attributes=frozenset(attribute.name for attribute in file.attrs),
        recursion_limit=settings.recursion_limit,
        cfg=db.options.cfg,
        env=db.options.env,
        is_proc_macro=db.options.harness == "proc-macro",
        native_libraries=db.options.native_libraries,
        settings=db.options.code_settings,
    )
    feed(db, crate_info, resolver.crate, info)
    if db.options.harness == "proc-macro":
        _store_procedural_macros(collector)
    elif db.options.crate_type == "lib":
        _store(collector)
    return ExpandedCrate(resolver, file, cx.parse.gated)


def _link_standard_crates(collector: Collector, file: ast.File) -> None:
    """Does what an unwritten `extern crate std;` and `use std::prelude::rust_20xx::*;` would."""
    resolver = collector.resolver
    for name, named in collector.externs.items():
        resolver.preludes.crates[name] = Binding(crate_root(named), None)
        collector.dependencies[named] = None
        resolver.unused_crates.add(named)
    if definitions.has_attribute(file.attrs, "no_core"):
        return
    names = ["core"] if definitions.has_attribute(file.attrs, "no_std") else ["core", "std"]
    for name in names:
        crate = uses.load_crate(collector, Ident(name, file.span.start()))
        if crate is None:
            return
        library = crate_root(crate)
        resolver.preludes.crates[name] = Binding(library, None)
    if resolver.edition == 2015:
        binding = Binding(library, resolver.root, is_extern_crate=True)
        collector.site.module.bindings[Namespace.TYPE][library.name] = binding
    prelude = library
    for name in ("prelude", f"rust_{resolver.edition}"):
        res = resolver.graph.module(prelude).bindings[Namespace.TYPE][name].res
        assert isinstance(res, DefId)
        prelude = res
    resolver.preludes.standard = prelude


def _add_main(collector: Collector, root: Site, file: ast.File) -> None:
    from limonite.resolve.harness import macro_host_main, test_main

    is_test = collector.resolver.db.options.harness == "test"
    main = test_main(collector, file) if is_test else macro_host_main(collector, file)
    collector.site, collector.origin, collector.helpers = root, None, ()
    file.items += walk.items(collector, main, file.items)


def _store_procedural_macros(collector: Collector) -> None:
    """To its users, such a crate holds its macros and nothing else."""
    resolver = collector.resolver
    exported = Module(resolver.root, None, (), True)
    for macro in collector.procedural_macros:
        binding = Binding(macro.def_id, None, macro.span)
        imports.define(resolver, exported, macro.name, Namespace.MACRO, binding)
        feed(resolver.db, macro_definition, macro.def_id, macro)
    store_module(resolver.db, exported)


def store_names(resolver: Resolver) -> None:
    """What other crates look up."""
    for module in resolver.modules:
        store_module(resolver.db, module)
    for definition, macro in resolver.macros.items():
        feed(resolver.db, macro_definition, definition, macro)


def _store(collector: Collector) -> None:
    resolver = collector.resolver
    db = resolver.db
    store_names(resolver)
    preludes = resolver.preludes
    crates = {name: Binding(each.res, None) for name, each in preludes.crates.items()}
    macros = {name: Binding(each.res, None) for name, each in preludes.macros.items()}
    feed(db, crate_preludes, resolver.crate, Preludes(crates, macros, set(), preludes.standard))
    writer = TextualScopeWriter()
    for body in collector.lazy_bodies:
        scope = body.scope
        expansions = () if scope.origin is None else scope.origin.expansions
        place = writer.place_of(scope.textual)
        stored = StoredBody(scope.module.def_id, place, expansions, body.block)
        feed(db, unexpanded_body, body.owner, stored)
    writer.store(db, resolver.crate)


def expand_lazy_body(db: Db, owner: DefId) -> ExpandedBody:
    """For a fn whose body was a `LazyBlock`. Only the block is kept for it, not its parameters."""
    stored = unexpanded_body(db, owner)
    info = crate_info(db, owner.crate)
    resolver = Resolver(db, owner.crate, info.edition, crate_preludes(db, owner.crate))
    resolver.outer_macros = stored_textual_scope(db, owner.crate, stored.textual_scope)
    cx = ExpandContext(db, info.edition, library=True)
    cx.features, cx.cfg, cx.env = info.features, info.cfg, info.env
    module = resolver.graph.module(stored.module)
    collector = Collector(resolver, cx, Site(module, owner, NO_DIRECTORY), {})
    collector.keeps_lazy_bodies = False
    if stored.expansions:
        collector.origin = Origin(None, 0, stored.expansions)
    block = parse_lazy_block(cx.parse, stored.block)
    walk.block(collector, block)
    Expander(collector, ExpansionKeys(owner, "macros"), info.recursion_limit).finish()
    return ExpandedBody(resolver, module, block)
