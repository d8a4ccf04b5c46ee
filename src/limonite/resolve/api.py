"""What later stages ask of name resolution.

Invariant: by the time any of this is called on a `Resolver`, its macros are expanded and its
imports are settled, so every lookup has a definite answer. A `Module` is an opaque handle for a
`mod`, enum, trait or block with items; read only its `def_id`. Neither is ever stored: keep a
module's `def_id`, and get it back from `module_of`.

Every lookup applies item hygiene and the edition's path rules itself, and reports privacy and
ambiguity errors. Locals, labels, generic parameters and `Self` are late resolution's.
"""

from collections.abc import Callable, Iterable, Sequence

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident
from limonite.resolve import lookup, paths
from limonite.resolve.crate import ExpandedBody, ExpandedCrate, expand_crate, expand_lazy_body
from limonite.resolve.modules import Binding, Module, key_of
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
from limonite.resolve.paths import PathFailure, ResolvedPath
from limonite.resolve.resolver import Resolver
from limonite.resolve.scopes import Scope
from limonite.resolve.traits_in_scope import traits_with_item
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
    "add_help",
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
    ctxt, _ = lookup.seen_from(block, ident.span.ctxt)
    found = lookup.in_module(resolver, block, key_of(ident.name, ctxt), ns, block.def_id)
    return found.res if isinstance(found, Binding) else None


def lookup_lexical(
    resolver: Resolver, scope: Module, ident: Ident, ns: Namespace, quiet: bool = False
) -> Res | None:
    """A lone name in `scope` (the innermost block or `mod`), the blocks around it, the preludes
    and the primitive types. It is not for `self`, `super`, `crate` or `$crate`."""
    found = _late_walk(resolver, scope, not quiet).segment(paths.Start.SCOPE, ident, ns)
    return found.res if isinstance(found, Binding) else None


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
    if is_global:
        segments = [paths.root_segment(segments[0].span), *segments]
    outcome = _late_walk(resolver, scope).to_item(segments, ns)
    assert not isinstance(outcome, lookup.Undetermined)
    first = segments[0].name
    if first in PRIMITIVE_NAMES and (ns is Namespace.TYPE or len(segments) > 1):
        if isinstance(outcome, PathFailure) or _is_mod(outcome.res):
            return ResolvedPath(Builtin(BuiltinKind.PRIMITIVE, first), len(segments) - 1)
    if isinstance(outcome, PathFailure):
        module = outcome.module or enclosing_mod(scope.def_id)
        if resolver.has_failed_glob or module in resolver.incomplete_modules:
            return ResolvedPath(ERROR_RES)  # what failed may have been meant to bring it in
    if is_global and isinstance(outcome, PathFailure):
        return PathFailure(max(outcome.index - 1, 0), outcome.module, outcome.diagnostic)
    return outcome


def _late_walk(resolver: Resolver, scope: Module, reports: bool = True) -> paths.Walk:
    return paths.Walk(resolver, Scope(scope), reports, is_late=True)


def _is_mod(res: Res) -> bool:
    return isinstance(res, DefId) and res.kind is DefKind.MOD


def add_help(
    resolver: Resolver,
    scope: Module,
    failure: PathFailure,
    ident: Ident,
    ns: Namespace,
    accepts: Callable[[Res], bool],
    diagnostic: Diagnostic,
    rib_names: Iterable[str] = (),
) -> Diagnostic:
    """Adds imports or a similar name to the `diagnostic` for `ident`, the segment that failed."""
    from limonite.resolve.suggestions import help_in_module, help_in_scope

    if failure.module is not None:
        return help_in_module(resolver, Scope(scope), failure.module, ident, [ns], diagnostic)
    return help_in_scope(resolver, Scope(scope), ident, ns, accepts, diagnostic, rib_names)


def traits_in_scope(
    resolver: Resolver, scope: Module, current_trait: DefId | None, ident: Ident, ns: Namespace
) -> tuple[DefId, ...]:
    """The traits and trait aliases in scope that may have an item named `ident`. Cached.

    `current_trait` is the trait being defined or implemented, which is always in scope.
    """
    return traits_with_item(resolver, scope, current_trait, ident, ns)
