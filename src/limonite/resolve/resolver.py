"""The state of resolving one crate, or one lazy body of a library crate.

Invariant: this holds facts and no rules. Once `is_settled`, no module gains a name.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from limonite.base.ids import CrateId, DefId, DefKind, crate_root
from limonite.base.span import Expansion, Ident, Span
from limonite.query import Db, Layer, declared
from limonite.resolve.modules import Binding, Import, Module, ModuleGraph
from limonite.resolve.names import Visibility
from limonite.resolve.scopes import Scope, StoredTextualScope
from limonite.syntax.ast import Attribute, Fn

if TYPE_CHECKING:
    from limonite.expand.api import Macro
    from limonite.resolve.macros import MacroUse


class Preludes(Struct, eq=False):
    """The names that every module of a crate sees."""

    crates: dict[str, Binding] = {}  # from the command line, and `extern crate` at the root
    macros: dict[str, Binding] = {}  # from `#[macro_use] extern crate`
    tools: set[str] = set()  # from `#![register_tool]`
    standard: DefId | None = None


@declared(Layer.NAMES)
def crate_preludes(db: Db, crate: CrateId) -> Preludes:
    raise NotImplementedError


class Resolver:
    def __init__(self, db: Db, crate: CrateId, edition: int, preludes: Preludes) -> None:
        self.db = db
        self.crate = crate
        self.root = crate_root(crate)
        self.edition = edition
        self.preludes = preludes
        self.is_trusted = crate in db.stored_crates  # the library: no need to look for its errors
        self.features: frozenset[str] = frozenset()
        self.graph = db.state(ModuleGraph)
        self.outer_macros: StoredTextualScope | None = None  # those above a lazy body

        # What has been defined, by AST node and by definition.
        self.definitions: dict[object, DefId] = {}
        self.constructors: dict[DefId, DefId] = {}
        self.visibilities: dict[DefId, Visibility] = {}
        self.block_modules: dict[object, Module] = {}
        self.function_scopes: dict[Fn, Scope] = {}  # where each body of a user's crate stands
        self.macros: dict[DefId, Macro] = {}
        self.modules: list[Module] = []
        self._siblings: dict[tuple[DefId, DefKind, str], int] = {}

        self.imports: list[Import] = []  # the closed ones, in the order of their closing
        self.open_imports: list[Import] = []
        self.ignored_imports: list[Import] = []  # those being resolved: none may rely on itself
        self.macro_uses: list[MacroUse] = []  # to check again at the end
        self.builtin_uses: list[tuple[Scope, Attribute]] = []  # of attributes, not looked up
        self.name_uses: list[tuple[Ident, int, Binding]] = []  # with namespaces, for lints
        self.import_sites: dict[DefId, Span] = {}  # by `mod`: the start of its first item
        self.incomplete_modules: set[DefId] = set()  # a macro that would add items has failed
        self.has_open_prelude = False
        self.given_crates: frozenset[str] = frozenset()  # the names that need no `extern crate`
        self.unused_crates: set[CrateId] = set()  # from `--extern`, and not named so far
        self.crate_uses: list[tuple[Span, CrateId]] = []  # where compiled crates are named
        self.is_partial = False  # it sees only some bodies, of a crate that was resolved earlier
        self.has_failed_glob = False  # if so, a missing name is likely a follow-on error
        # Set when nothing else makes progress: names that only might appear count as absent.
        self.is_forced = False
        self.is_settled = False

    def note_use(self, crate: CrateId, span: Span) -> None:
        self.unused_crates.discard(crate)
        if crate in self.db.compiled_crates:
            self.crate_uses.append((span, crate))

    def new_definition(self, parent: DefId, kind: DefKind, name: str = "") -> DefId:
        identity = (parent, kind, name)
        earlier = self._siblings.get(identity, 0)
        self._siblings[identity] = earlier + 1
        return parent.child(kind, name, earlier)

    def new_module(
        self, definition: DefId, outer: Module | None, expansions: tuple[Expansion, ...]
    ) -> Module:
        if outer is None:
            module = Module(definition, None, expansions, True)
        else:
            module = Module(definition, outer.def_id, expansions, outer.has_prelude)
        self.graph.add(module)
        self.modules.append(module)
        return module
