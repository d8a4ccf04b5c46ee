"""The state of the walk that defines items and finds the macro calls among them.

Invariant: a call stays in the tree until it is expanded. Its `Invocation` remembers both where it
is held and the walk's state there, so that its output is read as if it had been written in place.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from limonite.base.ids import CrateId, DefId
from limonite.expand.api import ExpandContext, Macro, ModuleDir, Position
from limonite.resolve.macros import MacroUse
from limonite.resolve.modules import Module
from limonite.resolve.resolver import Resolver
from limonite.resolve.scopes import Origin, Scope, TextualScope
from limonite.syntax import ast


class Site(Struct, frozen=True, eq=False):
    """What the items at some place belong to."""

    module: Module  # the `mod` or block that paths start in
    parent: DefId
    directory: ModuleDir
    position: Position = Position.ITEMS  # of the list being read
    trait: Module | None = None  # the trait whose items these are
    is_trait_impl: bool = False

    @property
    def holder(self) -> Module | None:
        """The module that gets the items' names."""
        return None if self.position is Position.IMPL_ITEMS else self.trait or self.module


class Invocation(Struct, eq=False, kw_only=True):
    node: ast.Node  # a macro call, or an item with `attribute`
    attribute: ast.Attribute | None = None
    use: MacroUse
    position: Position
    holder: Any  # the list that holds `node`, or the node whose `field` does
    field: str = ""
    site: Site
    link: TextualScope | None = None  # where the macros that it defines come into scope
    waiting: Module | None = None  # the module that it may add names to


class DeferredBody(Struct, frozen=True, eq=False):
    owner: DefId
    scope: Scope
    block: ast.LazyBlock


class Collector:
    def __init__(
        self, resolver: Resolver, cx: ExpandContext, site: Site, externs: Mapping[str, CrateId]
    ) -> None:
        self.resolver = resolver
        self.cx = cx
        self.externs = externs  # the crates that the command line names
        self.keeps_lazy_bodies = True

        # Where the walk stands.
        self.site = site
        self.origin: Origin | None = None
        self.textual: TextualScope | None = None
        self.helpers: tuple[str, ...] = ()

        # What it has found.
        self.invocations: list[Invocation] = []
        self.inert_attributes: set[ast.Attribute] = set()
        self.copy_items: set[ast.Item] = set()  # those that derive `Copy`
        self.lazy_bodies: list[DeferredBody] = []
        self.procedural_macros: list[Macro] = []
        self.dependencies: dict[CrateId, None] = {}

    def scope(self) -> Scope:
        return Scope(self.site.module, self.origin, self.textual, self.helpers)

    def resume(self, invocation: Invocation, origin: Origin | None) -> None:
        scope = invocation.use.scope
        self.site = invocation.site
        self.origin = origin
        self.textual = scope.textual
        self.helpers = scope.helpers
