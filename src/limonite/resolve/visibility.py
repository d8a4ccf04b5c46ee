"""What `pub(..)` means.

Invariant: a restriction names a module around the item, so it is found among the ancestors without
any lookup, and never waits for an import or a macro.
"""

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident
from limonite.resolve import errors
from limonite.resolve.modules import Module
from limonite.resolve.names import Namespace, Visibility, enclosing_mod
from limonite.resolve.resolver import Resolver
from limonite.syntax import ast


def resolve_visibility(
    resolver: Resolver, module: Module, written: ast.Visibility | None
) -> Visibility:
    here = enclosing_mod(module.def_id)
    if written is None:
        return here
    if written.path is None:
        return None
    idents = [segment.ident for segment in written.path.segments]
    first = idents[0]
    if first.name not in ("crate", "$crate", "self", "super"):
        if first.span.edition(resolver.edition) >= 2018:
            if not written.path.is_global:
                resolver.db.emit(errors.relative_visibility(written.path.span))
            elif first.name in resolver.preludes.crates:
                resolver.db.emit(errors.visibility_not_ancestor(written.path.span))
            else:
                resolver.db.emit(errors.unresolved_segment(first, None))
            return None
    place = here if first.name in ("self", "super") else resolver.root
    for index, ident in enumerate(idents):
        if ident.name == "super":
            if place.parent is None:
                resolver.db.emit(errors.too_many_supers(ident))
                return None
            place = enclosing_mod(place.parent)
        elif index > 0 or ident.name not in ("crate", "$crate", "self"):
            inner = _step_towards(place, here, ident)
            if inner is None:
                _report(resolver, written.path, place, idents[index:])
                return None
            place = inner
    return place


def _step_towards(outer: DefId, here: DefId, ident: Ident) -> DefId | None:
    while here.parent is not None:
        if here.parent is outer and here.kind is DefKind.MOD and here.name == ident.name:
            return here
        here = here.parent
    return None


def _report(resolver: Resolver, path: ast.Path, outer: DefId, rest: list[Ident]) -> None:
    """`rest` is the part of `path` that leads away from the item's ancestors."""
    for ident in rest:
        binding = resolver.graph.module(outer).bindings[Namespace.TYPE].get(ident.name)
        if binding is None:
            resolver.db.emit(errors.unresolved_segment(ident, outer))
            return
        if not isinstance(binding.res, DefId) or binding.res.kind is not DefKind.MOD:
            if ident is rest[-1]:
                resolver.db.emit(errors.visibility_not_module(path.span, binding.res))
            else:
                resolver.db.emit(errors.not_a_module(ident, binding.res))
            return
        outer = binding.res
    resolver.db.emit(errors.visibility_not_ancestor(path.span))
