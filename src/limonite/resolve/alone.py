"""Expanding some bodies of a user's crate alone, among the names that an earlier build settled.

Invariant: what is saved here resolves each name as the whole crate would. It may find more
ambiguities, since it cannot tell which names one macro call wrote, but never fewer.
"""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from limonite.base.hygiene import ExpansionKeys
from limonite.base.ids import DefId, crate_root
from limonite.base.span import NO_SPAN, Expansion
from limonite.crates.api import crate_info
from limonite.expand.api import ExpandContext
from limonite.expand.files import NO_DIRECTORY
from limonite.query import Db
from limonite.resolve import walk
from limonite.resolve.collector import Collector, Site
from limonite.resolve.crate import ExpandedCrate, store_names
from limonite.resolve.expansion import Expander
from limonite.resolve.modules import Binding, Glob, Import, Key, Module
from limonite.resolve.resolver import Preludes, Resolver
from limonite.resolve.scopes import Origin, Scope, TextualScope, nearest_link
from limonite.syntax import ast, gates
from limonite.syntax.parser import ParseContext


class SavedModule(Struct, frozen=True):
    """Unlike a `ModuleTable`, it has all that the crate's own errors and lints ask about."""

    def_id: DefId
    outer: DefId | None
    expansions: tuple[Expansion, ...]
    has_prelude: bool
    # By namespace: each binding without its import, and whether it had one.
    bindings: list[dict[Key, tuple[Binding, bool]]]
    globs: list[Glob]


def saved_module(module: Module) -> SavedModule:
    bindings = [
        {key: (replace(each, via=None), each.via is not None) for key, each in names.items()}
        for names in module.bindings
    ]
    return SavedModule(
        module.def_id, module.outer, module.expansions, module.has_prelude, bindings, module.globs
    )


def restored_module(saved: SavedModule) -> Module:
    module = Module(saved.def_id, saved.outer, saved.expansions, saved.has_prelude)
    module.globs = saved.globs
    scope = Scope(module)
    for names, saved_names in zip(module.bindings, saved.bindings):
        for key, (binding, is_imported) in saved_names.items():
            names[key] = binding
            if is_imported:
                visibility, span = binding.visibility, binding.span
                binding.via = Import(
                    path=[], source=None, target=key, visibility=visibility, span=span, scope=scope
                )
    return module


class Surroundings(Struct, frozen=True):
    """What all the bodies of a crate see, besides its modules."""

    preludes: Preludes
    links: list[TextualScope] = []  # the `macro_rules!`, each after the one above it


class BodyPlace(Struct, frozen=True):
    module: DefId
    link: int | None  # among the `Surroundings.links`
    origin: Origin | None


class SurroundingsWriter:
    def __init__(self, resolver: Resolver) -> None:
        self.surroundings = Surroundings(resolver.preludes)
        self._numbers: dict[TextualScope, int] = {}

    def place_of(self, scope: Scope) -> BodyPlace:
        return BodyPlace(scope.module.def_id, self._number(scope.textual), scope.origin)

    def _number(self, link: TextualScope | None) -> int | None:
        if (link := nearest_link(link)) is None:
            return None
        if link not in self._numbers:
            links, above = self.surroundings.links, self._number(link.above)
            self._numbers[link] = len(links)
            links.append(replace(link, above=None if above is None else links[above]))
        return self._numbers[link]


def expand_alone(
    db: Db,
    surroundings: Surroundings,
    parsing: ParseContext,
    bodies: dict[DefId, tuple[BodyPlace, ast.Block]],
) -> ExpandedCrate:
    """Expands the blocks in place. The result's root is empty, and its resolver knows only them."""
    info = crate_info(db, db.local_crate)
    resolver = Resolver(db, info.crate, info.edition, surroundings.preludes)
    resolver.is_partial = True
    cx = ExpandContext(db, info.edition)
    cx.parse = parsing
    cx.features = resolver.features = info.features
    root = resolver.graph.module(resolver.root)
    collector = Collector(resolver, cx, Site(root, resolver.root, NO_DIRECTORY), {})
    for owner, (place, block) in bodies.items():
        collector.site = Site(resolver.graph.module(place.module), owner, NO_DIRECTORY)
        collector.origin = place.origin
        collector.textual = None if place.link is None else surroundings.links[place.link]
        walk.block(collector, block)
    keys = ExpansionKeys(crate_root(info.crate), "macros of bodies alone")
    Expander(collector, keys, info.recursion_limit).finish()
    gates.check_parsed(parsing.gated, info.features, db.sink)
    if db.options.crate_type == "lib":
        store_names(resolver)
    return ExpandedCrate(resolver, ast.File(NO_SPAN, [], []), parsing.gated)
