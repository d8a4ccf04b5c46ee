"""Effective visibility: what other crates can name or use of this one, whatever is marked `pub`.

Invariant: `exported` is within `reachable`, and everything in either is marked `pub` or is part of
something that is.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId, DefKind, crate_root
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, query
from limonite.resolve.modules import Key, ModuleGraph
from limonite.resolve.names import narrower
from limonite.ty import types as t
from limonite.ty.queries import impl_header
from limonite.typeck.privacy import mentions


class Reach(Struct, frozen=True, eq=False):
    exported: set[DefId]  # it has a path that another crate may write, or is a member of such
    reachable: set[DefId]  # also what appears in the interface of anything reachable
    # The modules whose public names are exported: the exported ones, and those behind a glob.
    open_modules: set[DefId]


@query
def crate_reach(db: Db) -> Reach:
    impls = {
        each: _impl_subjects(db, each)
        for each in hir_queries.crate_items(db, db.local_crate)
        if each.kind is DefKind.IMPL
    }
    open_modules: set[DefId] = set()
    exported = _close(db, _exported_names(db, open_modules), impls, through_types=False)
    return Reach(exported, _close(db, list(exported), impls, through_types=True), open_modules)


def effective_visibility(db: Db, definition: DefId) -> hir.Visibility:
    """Exact if it is public; otherwise re-exports within the crate are not taken into account."""
    if definition in crate_reach(db).reachable:
        return None
    limit: hir.Visibility = crate_root(db.local_crate)
    while definition.parent is not None:
        if definition.kind is DefKind.IMPL:
            for subject in _impl_subjects(db, definition):
                limit = narrower(limit, effective_visibility(db, subject))
            break
        if definition.kind is not DefKind.FOREIGN_MOD:
            limit = narrower(limit, hir_queries.visibility(db, definition))
        definition = definition.parent
    return limit


def _impl_subjects(db: Db, impl: DefId) -> list[DefId]:
    """The local trait and self type, without which nothing can use the impl."""
    header = impl_header(db, impl)
    subjects = [] if header.trait_ref is None else [header.trait_ref.def_id]
    self_ty = header.self_ty
    if type(self_ty) is t.Adt or type(self_ty) is t.Foreign:
        subjects.append(self_ty.def_id)
    elif type(self_ty) is t.Dynamic and self_ty.principal is not None:
        subjects.append(self_ty.principal.value.def_id)
    return [each for each in subjects if each.crate == db.local_crate]


def _exported_names(db: Db, open_modules: set[DefId]) -> list[DefId]:
    graph = db.state(ModuleGraph)
    root = crate_root(db.local_crate)
    found = {root: None}
    # Each with the names that hide its own from the module that imports it by a glob.
    pending: list[tuple[DefId, frozenset[tuple[int, Key]]]] = [(root, frozenset())]
    for definition, hidden in pending:
        module = graph.module(definition)
        open_modules.add(definition)
        own = set()
        for ns, bindings in enumerate(module.bindings):
            for key, binding in bindings.items():
                own.add((ns, key))
                res = binding.res
                if binding.visibility is None and (ns, key) not in hidden:
                    if type(res) is DefId and res.crate == db.local_crate and res not in found:
                        found[res] = None
                        if res.kind is DefKind.MOD:
                            pending.append((res, frozenset()))
        for glob in module.globs:
            is_local = glob.target.crate == db.local_crate
            if glob.visibility is None and is_local and glob.target not in open_modules:
                open_modules.add(glob.target)
                pending.append((glob.target, hidden | own))
    return list(found)


def _close(
    db: Db, pending: list[DefId], impls: dict[DefId, list[DefId]], through_types: bool
) -> set[DefId]:
    found: set[DefId] = set()
    while pending:
        definition = pending.pop()
        if definition not in found:
            found.add(definition)
            pending += _members(db, definition)
            if through_types:
                pending += _interface(db, definition)
        if not pending:
            pending = [
                impl for impl, needs in impls.items() if impl not in found and found >= set(needs)
            ]
    return found


def _members(db: Db, definition: DefId) -> list[DefId]:
    if definition.kind is DefKind.CTOR:
        return [definition.container]
    item = hir_queries.definition(db, definition)
    parts: list[DefId] = []
    if type(item) is hir.AdtItem and definition.kind is DefKind.ENUM:
        parts = [variant.def_id for variant in item.variants]
    elif type(item) is hir.AdtItem or type(item) is hir.Variant:
        parts = [field.def_id for field in hir_queries.variant(db, definition).fields]
    elif type(item) is hir.TraitItem or type(item) is hir.ImplItem:
        parts = list(item.items)
    return [part for part in parts if hir_queries.visibility(db, part) is None]


def _interface(db: Db, definition: DefId) -> list[DefId]:
    if definition.kind is DefKind.VARIANT:
        return [definition.container]
    item = hir_queries.definition(db, definition)
    if item is None or definition.kind is DefKind.CTOR:
        return []
    terms = mentions.own_types(db, item) + mentions.where_clauses(db, item)
    terms += mentions.declared_bounds(db, item)
    if definition.kind is DefKind.IMPL:
        terms.append(mentions.header_of(db, definition))
    return [
        each
        for each in mentions.mentioned_by_all(db, terms)
        if each.crate == db.local_crate and hir_queries.visibility(db, each) is None
    ]
