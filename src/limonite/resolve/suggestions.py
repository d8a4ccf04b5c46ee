"""Help for a name that is not found: one that is spelled much like it, or an import of it.

Invariant: this runs only for an error, so it may read as many modules as it likes.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from difflib import get_close_matches

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import ROOT, Ident
from limonite.resolve import lexical, lookup, stability
from limonite.resolve.builtin_attributes import BUILTIN_ATTRIBUTES
from limonite.resolve.modules import Binding, Module, name_of
from limonite.resolve.names import (
    PRIMITIVE_NAMES,
    Builtin,
    BuiltinKind,
    Namespace,
    Res,
    enclosing_mod,
    is_accessible,
)
from limonite.resolve.resolver import Resolver
from limonite.resolve.scopes import Scope

_IMPORTS_SHOWN = 4
_LIBRARY_DEPTH = 3  # modules below the root: deep enough for `std::os::unix::fs`
_SIMILARITY = 0.7

Filter = Callable[[Res], bool]


def help_in_scope(
    resolver: Resolver,
    scope: Scope,
    ident: Ident,
    ns: int,
    accepts: Filter,
    diagnostic: Diagnostic,
    other_names: Iterable[str] = (),
) -> Diagnostic:
    """For the first segment of a path. `other_names` are those that only the caller knows."""
    paths = importable_paths(resolver, scope.module, ident.name, ns, accepts)
    site = resolver.import_sites.get(enclosing_mod(scope.module.def_id))
    for path in paths[:_IMPORTS_SHOWN]:
        if site is None:
            diagnostic.help(f"import it: `use {path};`")
        else:
            indent = " " * (site.file.position(site.lo)[1] - 1)
            diagnostic.suggest(f"import `{path}`", site, f"use {path};\n{indent}")
    if len(paths) > _IMPORTS_SHOWN:
        diagnostic.help(f"there are {len(paths) - _IMPORTS_SHOWN} more things of this name")
    if not paths:
        names = [name for name, res in _in_scope(resolver, scope, ns) if accepts(res)]
        _suggest_similar(ident, [*other_names, *names], diagnostic)
    return diagnostic


def help_in_module(
    resolver: Resolver,
    scope: Scope,
    module: DefId,
    ident: Ident,
    namespaces: Iterable[int],
    diagnostic: Diagnostic,
) -> Diagnostic:
    """For a later segment, which `module` lacks."""
    names = [
        name
        for ns in namespaces
        for name, _ in _visible(resolver, resolver.graph.module(module), ns, scope.module.def_id)
    ]
    _suggest_similar(ident, names, diagnostic)
    return diagnostic


def _suggest_similar(ident: Ident, names: list[str], diagnostic: Diagnostic) -> None:
    names = [name for name in names if name != ident.name]
    same_letters = [name for name in names if name.lower() == ident.name.lower()]
    for name in same_letters[:1] or get_close_matches(ident.name, names, 1, _SIMILARITY):
        diagnostic.suggest(f"there is a similar name, `{name}`", ident.span, name)


def _visible(resolver: Resolver, module: Module, ns: int, viewer: DefId) -> list[tuple[str, Res]]:
    return [
        (key, binding.res)
        for key, binding in lookup.all_bindings(resolver, module, ns).items()
        if isinstance(key, str) and key.isidentifier() and is_accessible(binding.visibility, viewer)
    ]


def _in_scope(resolver: Resolver, scope: Scope, ns: int) -> list[tuple[str, Res]]:
    viewer, preludes = scope.module.def_id, resolver.preludes
    modules = [module for module, _ in lexical.enclosing_modules(resolver, scope.module, ROOT)]
    if preludes.standard is not None:
        modules.append(resolver.graph.module(preludes.standard))
    found = [entry for module in modules for entry in _visible(resolver, module, ns, viewer)]
    if ns == Namespace.TYPE:
        found += [(name, binding.res) for name, binding in preludes.crates.items()]
        found += [(name, Builtin(BuiltinKind.PRIMITIVE, name)) for name in sorted(PRIMITIVE_NAMES)]
    if ns == Namespace.MACRO:
        found += [(name, binding.res) for name, binding in preludes.macros.items()]
        found += [
            (name, Builtin(BuiltinKind.ATTRIBUTE, name)) for name in sorted(BUILTIN_ATTRIBUTES)
        ]
        link = scope.textual
        while link is not None:
            if link.key is not None and link.binding is not None:
                found.append((name_of(link.key), link.binding.res))
            link = link.above
    return found


def importable_paths(
    resolver: Resolver, scope: Module, name: str, ns: int, accepts: Filter
) -> list[str]:
    """The shortest path to each stable thing of this name that `scope` may use, nearest first."""
    crates = dict(resolver.preludes.crates)
    if "std" in crates:
        crates.pop("core", None)  # std has it all
    queue = deque([("crate", resolver.root)])
    queue += [(crate, each.res) for crate, each in crates.items() if isinstance(each.res, DefId)]
    seen = {module for _, module in queue}
    found: dict[Res, str] = {}
    while queue:
        path, definition = queue.popleft()
        module = resolver.graph.module(definition)
        binding = lookup.in_module(resolver, module, name, ns, scope.def_id)
        if isinstance(binding, Binding) and is_accessible(binding.visibility, scope.def_id):
            if accepts(binding.res) and _is_stable(resolver, binding.res):
                found.setdefault(binding.res, f"{path}::{name}")
        if path.startswith("crate") or path.count("::") < _LIBRARY_DEPTH:
            for inner_name, inner in _inner_modules(resolver, module, scope.def_id):
                if inner not in seen and _is_stable(resolver, inner):
                    seen.add(inner)
                    queue.append((f"{path}::{inner_name}", inner))
    return list(found.values())


def _inner_modules(resolver: Resolver, module: Module, viewer: DefId) -> list[tuple[str, DefId]]:
    """Its own `mod`s and re-exported ones, and in the local crate its enums."""
    is_local = module.def_id.crate == resolver.crate
    return [
        (key, binding.res)
        for key, binding in module.bindings[Namespace.TYPE].items()
        if isinstance(key, str)
        and key.isidentifier()
        and isinstance(binding.res, DefId)
        and (binding.res.kind is DefKind.MOD or (is_local and binding.res.kind is DefKind.ENUM))
        and (not is_local or binding.res.crate == resolver.crate)
        and is_accessible(binding.visibility, viewer)
    ]


def _is_stable(resolver: Resolver, res: Res) -> bool:
    return stability.of(resolver, res).feature is None
