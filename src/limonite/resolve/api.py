"""What later stages ask of name resolution.

Invariant: by the time any of this is called on a `Resolver`, its macros are expanded and its
imports are settled, so every lookup has a definite answer. A `Module` is an opaque handle for a
`mod`, enum, trait or block with items; read only its `def_id`. Neither is ever stored: keep a
module's `def_id`, and get it back from `module_of`.

Every lookup applies item hygiene and the edition's path rules itself, and reports privacy and
ambiguity errors. Locals, labels, generic parameters and `Self` are late resolution's.
"""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId
from limonite.base.span import Ident
from limonite.query import Db
from limonite.resolve.modules import Module
from limonite.resolve.names import (
    ERROR_RES,
    PRIMITIVE_NAMES,
    Builtin,
    BuiltinKind,
    Namespace,
    Res,
    Visibility,
    describe,
    enclosing_mod,
    is_accessible,
    is_at_least,
)
from limonite.resolve.resolver import Resolver
from limonite.syntax import ast

__all__ = [
    "ERROR_RES",
    "PRIMITIVE_NAMES",
    "Builtin",
    "BuiltinKind",
    "ExpandedBody",
    "ExpandedCrate",
    "Module",
    "Namespace",
    "PathFailure",
    "Res",
    "ResolvedPath",
    "Resolver",
    "Visibility",
    "block_module",
    "constructor_of",
    "def_id_of",
    "describe",
    "enclosing_mod",
    "expand_crate",
    "expand_lazy_body",
    "is_accessible",
    "is_at_least",
    "lookup_in_block",
    "lookup_lexical",
    "module_of",
    "resolve_path",
    "traits_in_scope",
    "visibility_of",
]


class ExpandedCrate(Struct, frozen=True, eq=False):
    """No macro call, `cfg`-disabled node, derive or unloaded module is left in `root`.

    Macro definitions stay, with their DefIds. A library crate's fn bodies are `LazyBlock`s.
    """

    resolver: Resolver  # has `.db`, `.crate` and `.edition`
    root: ast.Crate


class ExpandedBody(Struct, frozen=True, eq=False):
    """A library fn's body, with no `LazyBlock` left in it: nested fns are expanded too."""

    resolver: Resolver  # knows the nodes of this body only
    module: Module  # the one that holds the fn, or its impl or trait
    block: ast.Block


class ResolvedPath(Struct, frozen=True):
    res: Res
    # How many segments follow the one that means `res`. They are relative to a type, as in
    # `Vec::new`, or name something that an enum or trait lacks, as in `Option::map`.
    unresolved: int = 0


class PathFailure(Struct, frozen=True):
    """Not reported yet. Emit `diagnostic` (E0433), unless a missing last segment has its own."""

    index: int  # of the segment that failed
    module: DefId | None  # where it was looked for; None for the lexical scope
    diagnostic: Diagnostic


def expand_crate(db: Db, root_path: Path) -> ExpandedCrate:
    """Reads, expands and resolves the imports of `db.local_crate`, and feeds its `crate_info`."""
    raise NotImplementedError


def expand_lazy_body(db: Db, owner: DefId) -> ExpandedBody:
    """For a fn whose body was a `LazyBlock`. Only the block is kept for it, not its parameters."""
    raise NotImplementedError


def def_id_of(resolver: Resolver, node: object) -> DefId:
    """For an item (also associated, foreign, `use` or macro definition), variant or field."""
    return resolver.definitions[node]


def constructor_of(resolver: Resolver, definition: DefId) -> DefId | None:
    """The CTOR of a tuple or unit struct or variant that this resolver defined."""
    return resolver.constructors.get(definition)


def visibility_of(resolver: Resolver, definition: DefId) -> Visibility:
    """For anything that this resolver defined, constructors included.

    Variants and their fields have the enum's, a trait's items the trait's, and the items of an
    impl of a trait are public.
    """
    return resolver.visibilities[definition]


def module_of(resolver: Resolver, definition: DefId) -> Module:
    """For a MOD, ENUM, TRAIT or BLOCK of any crate."""
    return resolver.graph.module(definition)


def block_module(resolver: Resolver, block: ast.Block) -> Module | None:
    """The scope of the block's items, if it has any."""
    return resolver.block_modules.get(block)


def lookup_in_block(resolver: Resolver, block: Module, ident: Ident, ns: Namespace) -> Res | None:
    """An item or import of this one block: it hides the locals and generics further out."""
    raise NotImplementedError


def lookup_lexical(resolver: Resolver, scope: Module, ident: Ident, ns: Namespace) -> Res | None:
    """A lone name in `scope` (the innermost block or `mod`), the blocks around it, the preludes
    and the primitive types. It is not for `self`, `super`, `crate` or `$crate`."""
    raise NotImplementedError


def resolve_path(
    resolver: Resolver,
    scope: Module,
    segments: Sequence[Ident],
    ns: Namespace,
    is_global: bool = False,
) -> ResolvedPath | PathFailure:
    """A path that does not start with a local, a generic parameter or `Self`.

    `ns` is the last segment's namespace; `is_global` is a leading `::`. Where a module named like
    a primitive type is not what the path needs, as in `u8::from`, it gives the type.
    """
    raise NotImplementedError


def traits_in_scope(
    resolver: Resolver, scope: Module, current_trait: DefId | None, ident: Ident, ns: Namespace
) -> tuple[DefId, ...]:
    """The traits and trait aliases in scope that may have an item named `ident`. Cached.

    `current_trait` is the trait being defined or implemented, which is always in scope.
    """
    raise NotImplementedError
