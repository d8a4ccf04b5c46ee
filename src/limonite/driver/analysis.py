"""Checking the whole of a user's crate.

Invariant: every item and body is checked, whether or not the program reaches it. A check runs
only once the earlier ones that it relies on have found no error in its subject.
"""

from limonite.base.ids import DefId, DefKind
from limonite.borrowck.check import borrow_check
from limonite.borrowck.regions.items import check_item_regions
from limonite.driver.incremental.bodies import BodyCache
from limonite.driver.statistics import Statistics, timed
from limonite.hir import queries as hir_queries
from limonite.mir.queries import final_mir
from limonite.query import Db, query
from limonite.thir.checks import check_body
from limonite.traits.api import check_deferred
from limonite.traits.coherence.check import check_coherence
from limonite.ty import queries
from limonite.ty.instance import item_instance
from limonite.typeck.collect.complete import collect_item
from limonite.typeck.collect.signatures import has_known_type
from limonite.typeck.declarations import check_declaration, check_representation
from limonite.typeck.entry import check_entry
from limonite.typeck.items.check import check_item, check_opaque_type
from limonite.typeck.privacy.check import check_privacy
from limonite.typeck.results import typeck
from limonite.typeck.transmutes import check_transmutes


def analyse(db: Db) -> None:
    items = hir_queries.crate_items(db, db.local_crate)
    cache = db.state(BodyCache)
    with timed(db, "loading earlier work"):
        cache.load()
    with timed(db, "signatures"):
        for item in items:
            collect_item(db, item)
        check_coherence(db)
        for item in items:
            _check_signature(db, item)
        check_entry(db)
    with timed(db, "type checking"):
        owners = checkable_owners(db)
        for item in items:
            if item.kind is DefKind.OPAQUE_TYPE:
                check_opaque_type(db, item)
    db.state(Statistics).bodies = {owner: owner in cache.reused for owner in owners}
    with timed(db, "MIR and borrow checking"):
        sound = [owner for owner in owners if owner in cache.reused or _check_code(db, owner)]
    with timed(db, "constants"):
        for item in items:
            check_representation(db, item)
        for owner in sound:
            _evaluate(db, owner)
    if not db.sink.error_count:
        _finish_bodies(db, [owner for owner in owners if owner not in cache.reused])
    if not db.sink.error_count:
        with timed(db, "saving work"):
            cache.save(owners)


def _finish_bodies(db: Db, owners: list[DefId]) -> None:
    with timed(db, "privacy"):
        check_privacy(db, owners)
    with timed(db, "drop elaboration"):
        for owner in owners:
            for definition in with_nested(db, owner):
                final_mir(db, definition)


def _check_signature(db: Db, item: DefId) -> None:
    errors_before = db.sink.error_count
    check_declaration(db, item)
    check_item(db, item)
    if db.sink.error_count == errors_before:
        check_item_regions(db, item)


@query
def _check_code(db: Db, owner: DefId) -> bool:
    if typeck(db, owner).has_errors:
        return False
    check_transmutes(db, owner)
    check_body(db, owner)
    check_deferred(db, queries.param_env(db, owner), typeck(db, owner).deferred_goals)
    return borrow_check(db, owner)


def checkable_owners(db: Db) -> list[DefId]:
    """Type-checks each body, those of anonymous constants last: their types come from the rest."""
    owners = hir_queries.body_owners(db, db.local_crate)
    owners.sort(key=lambda owner: owner.kind is DefKind.ANON_CONST)
    checked = []
    for owner in owners:
        if owner.kind is not DefKind.ANON_CONST or has_known_type(db, owner):
            typeck(db, owner)
            checked.append(owner)
    return checked


def with_nested(db: Db, owner: DefId) -> list[DefId]:
    """A body's owner, and its closures and inline constants."""
    return [owner, *hir_queries.body(db, owner).nested]


def _evaluate(db: Db, owner: DefId) -> None:
    """A constant that fails is an error even if nothing uses it."""
    if owner.kind is DefKind.STATIC:
        queries.static_allocation(db, owner)
    elif owner.kind in (DefKind.CONST, DefKind.ANON_CONST):
        in_alias = owner.container.kind is DefKind.TYPE_ALIAS  # checked only where it is used
        if not in_alias and not queries.generics_of(db, owner).params:
            queries.evaluate_const(db, item_instance(owner), None)
