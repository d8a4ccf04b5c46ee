"""The traits whose items a method call or a type-relative path may mean."""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident, SyntaxContext
from limonite.query import Db, query
from limonite.resolve import lexical, lookup
from limonite.resolve.modules import Module, ModuleGraph, name_of
from limonite.resolve.names import Namespace
from limonite.resolve.resolver import Resolver

_TRAIT_KINDS = (DefKind.TRAIT, DefKind.TRAIT_ALIAS)


class _Answers(dict[tuple[Module, SyntaxContext, str, int], tuple[DefId, ...]]):
    """Shared by the lazy bodies of one compilation."""

    def __init__(self, db: Db) -> None:
        super().__init__()


def traits_with_item(
    resolver: Resolver, scope: Module, current_trait: DefId | None, ident: Ident, ns: int
) -> tuple[DefId, ...]:
    answers = resolver.db.state(_Answers)
    question = (scope, ident.span.ctxt.opaque, ident.name, ns)
    found = answers.get(question)
    if found is None:
        traits = _all_in_scope(resolver, scope, ident.span.ctxt)
        found = tuple([each for each in traits if _has_item(resolver, each, ident.name, ns)])
        answers[question] = found
    if current_trait is not None and current_trait not in found:
        if _has_item(resolver, current_trait, ident.name, ns):
            return (current_trait, *found)
    return found


def _all_in_scope(resolver: Resolver, scope: Module, ctxt: SyntaxContext) -> dict[DefId, None]:
    traits: dict[DefId, None] = {}
    module = scope
    for module, _ in lexical.enclosing_modules(resolver, scope, ctxt):
        traits.update(dict.fromkeys(_traits_of(resolver, module)))
    prelude = resolver.preludes.standard
    if module.has_prelude and prelude is not None:
        traits.update(dict.fromkeys(_traits_of(resolver, resolver.graph.module(prelude))))
    return traits


def _traits_of(resolver: Resolver, module: Module) -> list[DefId]:
    if module.traits is None:
        bindings = lookup.all_bindings(resolver, module, Namespace.TYPE, _TRAIT_KINDS)
        module.traits = [
            binding.res
            for binding in bindings.values()
            if isinstance(binding.res, DefId) and binding.res.kind in _TRAIT_KINDS
        ]
    return module.traits


def _has_item(resolver: Resolver, trait: DefId, name: str, ns: int) -> bool:
    """An alias has no items of its own, so it may have any."""
    return trait.kind is not DefKind.TRAIT or name in trait_item_names(resolver.db, trait)[ns]


@query
def trait_item_names(db: Db, trait: DefId) -> list[set[str]]:
    """By namespace, and without hygiene."""
    module = db.state(ModuleGraph).module(trait)
    return [{name_of(key) for key in bindings} for bindings in module.bindings]
