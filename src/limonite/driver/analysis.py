"""Checking the whole of a user's crate.

Invariant: every item and body is checked, whether or not the program reaches it. A check runs
only once the earlier ones that it relies on have found no error in its subject.
"""

from collections.abc import Callable, Sequence
from contextlib import closing

from limonite.base.ids import DefId, DefKind
from limonite.borrowck.regions.items import check_item_regions
from limonite.driver.body_checks import check_code, finish_mir, withhold_bodies
from limonite.driver.incremental.checks import EarlierChecks
from limonite.driver.parallel import SharedBodies
from limonite.driver.statistics import Statistics, timed
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.traits.coherence.check import check_coherence
from limonite.ty import queries
from limonite.ty.describe import describing
from limonite.ty.instance import item_instance
from limonite.typeck.collect.complete import collect_item, names_unresolved_trait
from limonite.typeck.collect.signatures import has_known_type
from limonite.typeck.declarations import check_declaration, check_representation
from limonite.typeck.entry import check_entry
from limonite.typeck.items.check import check_item, check_opaque_type
from limonite.typeck.privacy.check import check_privacy
from limonite.typeck.results import typeck


def analyse(
    db: Db, earlier: EarlierChecks, is_unobserved: bool = False, part: list[DefId] | None = None
) -> list[DefId]:
    """Gives the bodies of the crate, or of the items in `part` if the rest has passed already."""
    with describing(db), closing(SharedBodies(db)) as shared:
        owners = _check_items(db, part, earlier, shared, is_unobserved)
        db.emit_delayed()
        return owners


def _check_items(
    db: Db,
    part: list[DefId] | None,
    earlier: EarlierChecks,
    shared: SharedBodies,
    is_unobserved: bool,
) -> list[DefId]:
    listed = hir_queries.crate_items(db, db.local_crate) if part is None else part
    items = [item for item in listed if item not in earlier.signatures]
    with timed(db, "signatures"):
        _check_each(db, collect_item, items)
        if db.sink.error_count and any(names_unresolved_trait(db, item) for item in listed):
            return []  # each use of the missing impl or bound would be one more, false, error
        if db.options.makes_crate_file:
            withhold_bodies(db, _ordered_owners(db, listed))
        if is_unobserved and part is None and not db.sink.error_count:
            fresh = [each for each in _ordered_owners(db, listed) if each not in earlier.bodies]
            shared.start([each for each in fresh if each.kind is not DefKind.ANON_CONST])
        if part is None:
            check_coherence(db)
        _check_each(db, _check_signature, items)
        if part is None:
            check_entry(db)
    if db.sink.error_count:
        shared.close()  # the forks took the signatures for granted
    verdicts = _check_bodies(db, listed, lambda x: x in earlier.bodies or shared.has_passed(x))
    owners, sound = list(verdicts), [owner for owner in verdicts if verdicts[owner]]
    with timed(db, "signatures"):
        opaque_types = [item for item in items if item.kind is DefKind.OPAQUE_TYPE]
        _check_each(db, check_opaque_type, opaque_types)
    statistics = db.state(Statistics)
    statistics.signatures = {item: item in earlier.signatures for item in listed}
    statistics.bodies = {owner: owner in earlier.bodies for owner in owners}
    with timed(db, "constants"):
        _check_each(db, check_representation, items)
        _check_each(db, _evaluate, [owner for owner in sound if owner not in earlier.signatures])
    if not db.sink.error_count:
        with timed(db, "privacy"):
            unchecked = [each for each in owners if each not in earlier.bodies]
            check_privacy(db, listed, [each for each in unchecked if not shared.has_passed(each)])
    # A program needs the MIR only of what it reaches.
    is_lazy = is_unobserved and not db.options.makes_crate_file and not db.options.validate_mir
    if not db.sink.error_count and not is_lazy:
        with timed(db, "drop elaboration"):
            _finish_mir(db, owners, shared)
    return owners


def _check_bodies(
    db: Db, items: Sequence[DefId], has_passed: Callable[[DefId], bool]
) -> dict[DefId, bool]:
    """Gives those that can be checked, each with whether it is sound."""
    verdicts = {}
    for owner in _ordered_owners(db, items):
        if has_passed(owner):
            verdicts[owner] = True
        elif _can_be_typed(db, owner):
            with timed(db, "type checking"):
                typeck(db, owner)
            with timed(db, "MIR and borrow checking"):
                verdicts[owner] = check_code(db, owner)
    return verdicts


def _check_each(db: Db, check: Callable[[Db, DefId], object], items: list[DefId]) -> None:
    """Notes the items that have something to say, as a query does for its key."""
    for item in items:
        said_before = len(db.emitted)
        check(db, item)
        if len(db.emitted) > said_before:
            db.emitters.add(item)


def _finish_mir(db: Db, owners: list[DefId], shared: SharedBodies) -> None:
    """Its own bodies first, while the forks finish theirs."""
    for owner in [each for each in owners if not shared.has_passed(each)]:
        finish_mir(db, owner)
    ready = shared.finish()
    for owner in [each for each in owners if each not in ready]:
        finish_mir(db, owner)


def _check_signature(db: Db, item: DefId) -> None:
    mark = db.error_mark()
    check_declaration(db, item)
    check_item(db, item)
    if not db.failed_since(mark):
        check_item_regions(db, item)


def _ordered_owners(db: Db, items: Sequence[DefId]) -> list[DefId]:
    """Anonymous constants come last, since their types come from the rest."""
    owners = [each for each in items if hir_queries.has_body(db, each)]
    return sorted(owners, key=lambda owner: owner.kind is DefKind.ANON_CONST)


def _can_be_typed(db: Db, owner: DefId) -> bool:
    return owner.kind is not DefKind.ANON_CONST or has_known_type(db, owner)


def checkable_owners(db: Db, items: Sequence[DefId]) -> list[DefId]:
    """Type-checks each body that can be, and is not yet."""
    checked = []
    for owner in _ordered_owners(db, items):
        if _can_be_typed(db, owner):
            typeck(db, owner)
            checked.append(owner)
    return checked


def _evaluate(db: Db, owner: DefId) -> None:
    """A constant that fails is an error even if nothing uses it."""
    if owner.kind is DefKind.STATIC:
        queries.static_allocation(db, owner)
    elif owner.kind in (DefKind.CONST, DefKind.ANON_CONST):
        in_alias = owner.container.kind is DefKind.TYPE_ALIAS  # checked only where it is used
        if not in_alias and not queries.generics_of(db, owner).params:
            queries.evaluate_const(db, item_instance(owner), None)
