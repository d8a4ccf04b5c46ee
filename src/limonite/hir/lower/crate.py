"""Lowering a whole crate, and feeding the queries about it."""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind, crate_root
from limonite.base.source import SourceFile
from limonite.base.span import Ident, Span
from limonite.crates.api import all_crates
from limonite.hir import impls, queries
from limonite.hir import nodes as hir
from limonite.hir.lower import attributes, declarations, index, items
from limonite.hir.lower.context import Run
from limonite.query import Db, feed
from limonite.resolve import api

_MARKS = frozenset({
    "no_mangle", "export_name", "used", "rustc_std_internal_symbol", "panic_handler",
    "alloc_error_handler", "link", "rustc_main", "rustc_test_marker",
})  # fmt: skip


def lower_crate(db: Db, expanded: api.ExpandedCrate) -> None:
    """Resolves and lowers `db.local_crate`. Afterwards nothing needs its syntax or its resolver."""
    crate, root = db.local_crate, expanded.root
    inherited: dict[str, DefId] = {}
    for dependency in all_crates(db)[:-1]:
        inherited |= queries.crate_summary(db, dependency).lang_items
    run = Run(expanded.resolver, dict(inherited))
    declarations.declare(run, root.items)
    run.add(
        hir.ModItem(
            crate_root(crate), root.span, root.span, None, attributes.lower(run, root.attrs)
        )
    )
    items.lower_module(run, crate_root(crate), root.items)

    marked = marked_among(run.items)
    summary = queries.CrateSummary(
        {name: def_id for name, def_id in run.lang_items.items() if name not in inherited},
        marked,
        {alias: tuple(definers) for alias, definers in run.opaque_definers.items()},
        marked["rustc_main"][0] if "rustc_main" in marked else _entry(run, root.span.file),
        tuple(sorted(expanded.resolver.unused_crates - db.stored_crates)),
    )
    feed(db, queries.crate_summary, crate, summary)
    feed(db, queries.crate_items, crate, parents_first(run.items))
    impls.publish(db, crate, index.index_impls(db, run.items))


def marked_among(lowered: list[hir.Item]) -> dict[str, tuple[DefId, ...]]:
    marked: dict[str, list[DefId]] = {}
    for item in lowered:
        for attr in item.attrs.all:
            if attr.name in _MARKS and not queries.is_foreign(item.def_id):
                marked.setdefault(attr.name, []).append(item.def_id)
    return {name: tuple(dict.fromkeys(found)) for name, found in marked.items()}


def _entry(run: Run, file: SourceFile) -> DefId | None:
    root = api.module_of(run.resolver, crate_root(run.db.local_crate))
    name = Ident("main", Span(file, 0, 0))
    is_program = run.db.options.crate_type == "bin"
    found = api.lookup_lexical(run.resolver, root, name, api.Namespace.VALUE, quiet=not is_program)
    return found if isinstance(found, DefId) and found.kind is DefKind.FN else None


def parents_first(lowered: list[hir.Item]) -> tuple[DefId, ...]:
    """Source order. An item is finished, and so listed by the run, after what it contains."""
    known = {item.def_id for item in lowered}
    ordered: dict[DefId, None] = {}

    def place(def_id: DefId) -> None:
        if def_id.parent is not None and def_id.parent not in ordered:
            place(def_id.parent)
        if def_id in known:
            ordered[def_id] = None

    for item in lowered:
        place(item.def_id)
    return tuple(ordered)
