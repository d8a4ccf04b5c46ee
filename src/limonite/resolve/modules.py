"""The module graph: which names each module holds, in each namespace.

Invariant: a module holds only its own items and single imports. What its globs bring in is never
copied; `lookup` follows them when a name is asked for. So a stored module is one small row, read
when a path first enters it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.base.span import NO_SPAN, ROOT, Expansion, Ident, Span, SyntaxContext
from limonite.query import Db, Layer, declared, feed
from limonite.resolve.names import Namespace, Res, Visibility

if TYPE_CHECKING:
    from limonite.resolve.paths import Place
    from limonite.resolve.scopes import Origin, Scope

# A name, with its context if a `macro` wrote it and so hides it from the code around.
Key = str | tuple[str, SyntaxContext]


def key_of(name: str, ctxt: SyntaxContext) -> Key:
    return name if ctxt.opaque is ROOT else (name, ctxt.opaque)


def name_of(key: Key) -> str:
    return key if isinstance(key, str) else key[0]


class Binding(Struct, eq=False):
    """One meaning of one name in one module."""

    res: Res
    visibility: Visibility
    span: Span = NO_SPAN
    origin: Origin | None = None  # the macro call that wrote it
    via: Import | None = None  # the single import that made it
    is_extern_crate: bool = False
    is_glob: bool = False
    rival: Binding | None = None  # another glob's different meaning: using the name is an error
    is_tolerated: bool = False  # for a rival: older compilers missed it, so it is only a lint


class Import(Struct, eq=False, kw_only=True):
    """One leaf of a `use` tree."""

    path: list[Ident]  # to the module that is imported from
    source: Ident | None  # None for a glob, and where `path` is itself what is imported
    target: Key | None  # None for a glob
    only_types: bool = False  # `use a::{self}`
    visibility: Visibility
    span: Span
    scope: Scope
    is_prelude: bool = False
    place: Place | None = None  # where `path` leads, once that is known
    open_namespaces: list[int] = []  # those in which it may still define `target`
    bindings: list[Binding | None] = []  # by namespace: what it found


class Glob(Struct, frozen=True, eq=False):
    target: DefId
    visibility: Visibility
    ctxt: SyntaxContext = ROOT
    span: Span = NO_SPAN


class GlobIndex(Struct, frozen=True):
    """Spares a module with many globs from searching them all for each name."""

    by_name: dict[Key, list[Glob]] = {}  # the globs that bring in only their targets' own names
    others: list[Glob] = []


class Module:
    """A `mod`, an enum, a trait, or a block with items."""

    __slots__ = (
        "bindings",
        "def_id",
        "expansions",
        "glob_cache",
        "glob_index",
        "globs",
        "has_prelude",
        "open_globs",
        "open_imports",
        "outer",
        "traits",
        "unexpanded",
    )

    def __init__(
        self,
        def_id: DefId,
        outer: DefId | None,
        expansions: tuple[Expansion, ...],
        has_prelude: bool,
    ) -> None:
        self.def_id = def_id
        self.outer = outer  # the `mod` or block that it is written in
        self.expansions = expansions  # the calls of `macro` items that wrote it
        self.has_prelude = has_prelude
        self.bindings: tuple[dict[Key, Binding], ...] = ({}, {}, {})
        self.globs: list[Glob] = []
        # What may still add names.
        self.open_imports: dict[Key, list[Import]] = {}
        self.open_globs: list[Import] = []
        self.unexpanded = 0
        # What is remembered once nothing can.
        self.glob_cache: dict[tuple[Key, int], Binding | None] | None = None
        self.glob_index: GlobIndex | None = None
        self.traits: list[DefId] | None = None

    @property
    def is_block(self) -> bool:
        return self.def_id.kind is DefKind.BLOCK

    def mentions(self, key: Key) -> bool:
        """Whether it has, so far, a type or module or an unfinished import of that name."""
        return key in self.bindings[Namespace.TYPE] or key in self.open_imports

    def seal(self) -> None:
        self.glob_cache = {}
        self.glob_index = None


class ModuleTable(Struct, frozen=True):
    """A module as it is stored."""

    outer: DefId | None
    expansions: tuple[Expansion, ...]
    has_prelude: bool
    names: list[dict[Key, tuple[Res, Visibility]]]  # by namespace
    globs: list[Glob]


@declared(Layer.NAMES)
def module_table(db: Db, module: DefId) -> ModuleTable:
    raise NotImplementedError


def store_module(db: Db, module: Module) -> None:
    names = [
        {key: (binding.res, binding.visibility) for key, binding in bindings.items()}
        for bindings in module.bindings
    ]
    globs = [Glob(glob.target, glob.visibility, glob.ctxt) for glob in module.globs]
    table = ModuleTable(module.outer, module.expansions, module.has_prelude, names, globs)
    feed(db, module_table, module.def_id, table)


class ModuleGraph:
    """The modules that one compilation has made or read. Get it from `db.state`."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self._modules: dict[DefId, Module] = {}
        # Gives the local crate's modules, if an earlier compilation made them.
        self.recall: Callable[[DefId], Module] | None = None

    def add(self, module: Module) -> None:
        self._modules[module.def_id] = module

    def module(self, definition: DefId) -> Module:
        return self._modules.get(definition) or self._load(definition)

    def _load(self, definition: DefId) -> Module:
        is_local = definition.crate == self._db.local_crate
        module = self.recall(definition) if is_local and self.recall else self._read(definition)
        module.seal()
        self.add(module)
        return module

    def _read(self, definition: DefId) -> Module:
        table = module_table(self._db, definition)
        module = Module(definition, table.outer, table.expansions, table.has_prelude)
        module.bindings = tuple(
            {key: Binding(res, visibility) for key, (res, visibility) in names.items()}
            for names in table.names
        )
        module.globs = table.globs
        return module
