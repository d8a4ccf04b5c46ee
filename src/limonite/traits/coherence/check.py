"""Checking all the impls of the crate being compiled.

Invariant: an impl gets the first of its errors only, and one that is out of place or has a loose
parameter overlaps nothing.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import crate_items, item_as
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits.coherence import overlap, parameters, placement, special
from limonite.traits.impls import self_key
from limonite.ty.queries import impl_header
from limonite.ty.term import HAS_ERROR


def incoherent_traits(db: Db) -> set[DefId]:
    """For `db.state`: those with a misplaced or overlapping impl, which are checked no further."""
    return set()


def check_coherence(db: Db) -> None:
    sound: set[DefId] = set()
    impls = [item for item in crate_items(db, db.local_crate) if item.kind is DefKind.IMPL]
    # Of two that overlap, the one that a macro wrote is blamed.
    impls.sort(key=lambda impl: _position(def_span(db, impl)))
    for impl in impls:
        if _check_impl(db, impl, sound):
            sound.add(impl)


def _position(span: Span) -> int:
    return -1 if span.ctxt.expansion is None else span.source_call_site().lo


def _check_impl(db: Db, impl: DefId, earlier: set[DefId]) -> bool:
    header = impl_header(db, impl)
    trait_ref = header.trait_ref
    if (trait_ref or header.self_ty).flags & HAS_ERROR:
        return False
    constrained = parameters.check_constrained(db, impl)
    if trait_ref is not None:
        if not special.check_trait_impl(db, impl, trait_ref):
            return False
        mark = db.error_mark()
        in_order = placement.check_orphan(db, impl, trait_ref) and constrained
        if in_order:
            overlap.check_trait_impl(db, impl, trait_ref, earlier)
        if db.failed_since(mark):
            db.state(incoherent_traits).add(trait_ref.def_id)
        return in_order
    is_inherent = item_as(db, impl, hir.ImplItem).trait is None
    if not is_inherent or not placement.check_inherent(db, impl, header.self_ty):
        return False
    if (key := self_key(header.self_ty)) is not None:
        overlap.check_inherent_impl(db, impl, key, earlier)
    return True
