"""Checking the whole of a user's crate.

Invariant: every item and body is checked, whether or not the program reaches it. A check runs
only once the earlier ones that it relies on have found no error in its subject.
"""

from collections.abc import Callable, Container

from limonite.base.ids import DefId, DefKind
from limonite.borrowck.regions.items import check_item_regions
from limonite.driver.incremental.checks import EarlierChecks
from limonite.driver.statistics import Statistics, timed
from limonite.hir import queries as hir_queries
from limonite.mir.queries import borrow_check, final_mir
from limonite.query import Db, query
from limonite.thir.checks import check_body
from limonite.thir.unsafety import check_unsafety
from limonite.traits.api import check_deferred
from limonite.traits.coherence.check import check_coherence
from limonite.ty import queries
from limonite.ty.describe import describing
from limonite.ty.instance import item_instance
from limonite.typeck.collect.complete import collect_item, names_unresolved_trait
from limonite.typeck.collect.signatures import has_known_type
from limonite.typeck.declarations import check_declaration, check_representation
from limonite.typeck.entry import check_entry
from limonite.typeck.items.check import check_item, check_opaque_type
from limonite.typeck.items.recursion import check_coroutines, check_value_types
from limonite.typeck.privacy.check import check_privacy
from limonite.typeck.results import typeck
from limonite.typeck.transmutes import check_transmutes


def analyse(db: Db, earlier: EarlierChecks) -> list[DefId]:
    """Gives the crate's bodies."""
    with describing(db):
        owners = _check_crate(db, earlier)
        db.emit_delayed()
        return owners


def _check_crate(db: Db, earlier: EarlierChecks) -> list[DefId]:
    listed = hir_queries.crate_items(db, db.local_crate)
    items = [item for item in listed if item not in earlier.signatures]
    with timed(db, "signatures"):
        _check_each(db, collect_item, items)
        if db.sink.error_count and any(names_unresolved_trait(db, item) for item in listed):
            return []  # each use of the missing impl or bound would be one more, false, error
        check_coherence(db)
        _check_each(db, _check_signature, items)
        check_entry(db)
    with timed(db, "type checking"):
        owners = checkable_owners(db, earlier.bodies)
        opaque_types = [item for item in items if item.kind is DefKind.OPAQUE_TYPE]
        _check_each(db, check_opaque_type, opaque_types)
    statistics = db.state(Statistics)
    statistics.signatures = {item: item in earlier.signatures for item in listed}
    statistics.bodies = {owner: owner in earlier.bodies for owner in owners}
    with timed(db, "MIR and borrow checking"):
        sound = [owner for owner in owners if owner in earlier.bodies or _check_code(db, owner)]
    with timed(db, "constants"):
        _check_each(db, check_representation, items)
        _check_each(db, _evaluate, [owner for owner in sound if owner not in earlier.signatures])
    if not db.sink.error_count:
        _finish_bodies(db, owners, [owner for owner in owners if owner not in earlier.bodies])
    return owners


def _check_each(db: Db, check: Callable[[Db, DefId], object], items: list[DefId]) -> None:
    """Notes the items that have something to say, as a query does for its key."""
    for item in items:
        said_before = len(db.emitted)
        check(db, item)
        if len(db.emitted) > said_before:
            db.emitters.add(item)


def _finish_bodies(db: Db, owners: list[DefId], changed: list[DefId]) -> None:
    with timed(db, "privacy"):
        check_privacy(db, changed)
    if not db.options.makes_crate_file and not db.options.validate_mir:
        return  # a program needs the MIR only of what it reaches
    with timed(db, "drop elaboration"):
        for owner in owners if db.options.makes_crate_file else changed:
            for definition in with_nested(db, owner):
                final_mir(db, definition)
            for opaque in typeck(db, owner).hidden_types if db.options.makes_crate_file else ():
                queries.hidden_type_with_regions(db, opaque)


def _check_signature(db: Db, item: DefId) -> None:
    mark = db.error_mark()
    check_declaration(db, item)
    check_item(db, item)
    if not db.failed_since(mark):
        check_item_regions(db, item)


@query
def _check_code(db: Db, owner: DefId) -> bool:
    if typeck(db, owner).has_errors:
        return False
    check_transmutes(db, owner)
    check_body(db, owner)
    check_unsafety(db, owner)
    env, types = queries.param_env(db, owner), typeck(db, owner)
    if not check_deferred(db, env, frozenset(types.hidden_types), types.deferred_goals):
        return False
    check_coroutines(db, owner)
    check_value_types(db, owner)
    return borrow_check(db, owner)


def checkable_owners(db: Db, known: Container[DefId] = ()) -> list[DefId]:
    """Type-checks each body, those of anonymous constants last: their types come from the rest."""
    owners = hir_queries.body_owners(db, db.local_crate)
    owners.sort(key=lambda owner: owner.kind is DefKind.ANON_CONST)
    checked = []
    for owner in owners:
        if owner in known:
            checked.append(owner)
        elif owner.kind is not DefKind.ANON_CONST or has_known_type(db, owner):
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
