"""The few facts about another definition that lowering a path needs.

Invariant: they come from the syntax for a definition of the current run, which may not be lowered
yet, and from the stored item for any other.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries
from limonite.hir.lower import attributes, errors
from limonite.hir.lower.context import Run
from limonite.resolve.api import def_id_of
from limonite.syntax import ast

_UNDECLARED = (ast.Use, ast.MacroDef, ast.ExternCrate, ast.MacroItem)


def declare(run: Run, nodes: Sequence[ast.Item | ast.Variant]) -> None:
    """Notes `nodes` and all that they contain outside bodies, and which are lang items."""
    for node in nodes:
        if isinstance(node, _UNDECLARED):
            continue
        def_id = def_id_of(run.resolver, node)
        run.declared[def_id] = node
        for attribute in node.attrs:
            if attribute.name == "lang":
                _declare_lang_item(run, def_id, attribute)
        if isinstance(node, ast.Mod | ast.Trait | ast.Impl | ast.ForeignMod):
            declare(run, node.items)
        elif isinstance(node, ast.Enum):
            declare(run, node.variants)


def _declare_lang_item(run: Run, def_id: DefId, attribute: ast.Attribute) -> None:
    name = attributes.parse(run, attribute).value
    # A foreign declaration only stands in for a lang item that a later crate defines.
    if isinstance(name, str) and (def_id.kind is not DefKind.FN or not queries.is_foreign(def_id)):
        if run.lang_items.setdefault(name, def_id) is not def_id:
            run.db.emit(errors.duplicate_lang_item(attribute.span, name))


def lifetime_count(run: Run, def_id: DefId) -> int:
    """How many lifetime parameters a struct, enum, union, alias or trait declares."""
    node = run.declared.get(def_id)
    if node is None:
        params = queries.generics(run.db, def_id).params
        return sum([param.def_id.kind is DefKind.LIFETIME_PARAM for param in params])
    generics: ast.Generics = node.generics  # type: ignore[attr-defined]
    return sum([type(param) is ast.LifetimeParam for param in generics.params])


def is_unit_constructor(run: Run, ctor: DefId) -> bool:
    node = run.declared.get(ctor.container)
    if isinstance(node, ast.Struct | ast.Variant):
        return node.shape is ast.Shape.UNIT
    return queries.variant(run.db, ctor).shape is hir.VariantShape.UNIT


def trait_members(run: Run, trait: DefId) -> Sequence[DefId]:
    node = run.declared.get(trait)
    if isinstance(node, ast.Trait):
        return [def_id_of(run.resolver, member) for member in node.items]
    return queries.item_as(run.db, trait, hir.TraitItem).items


def legacy_const_positions(run: Run, function: DefId) -> list[int]:
    """The arguments that a call passes for const parameters. Only other crates' calls do so."""
    if function.crate == run.resolver.crate:
        return []
    listed = queries.attrs(run.db, function).items("rustc_legacy_const_generics")
    return [each.value for each in listed if isinstance(each.value, int)]
