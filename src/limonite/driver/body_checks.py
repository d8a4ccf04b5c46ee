"""What is done to each body of a user's crate, once it has its types.

Invariant: a check runs only once the earlier ones that it relies on have found no error.
"""

from limonite.base.ids import DefId, DefKind
from limonite.borrowck.derived import is_plainly_derived
from limonite.crates.archive import row_name, withheld_rows
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.mir.checks import const_context
from limonite.mir.queries import borrow_check, final_mir
from limonite.query import Db, query
from limonite.thir.checks import check_body
from limonite.thir.unsafety import check_unsafety
from limonite.traits.api import check_deferred
from limonite.ty import queries
from limonite.typeck.collect.opaques import returned_opaques
from limonite.typeck.items.recursion import check_coroutines, check_value_types
from limonite.typeck.results import typeck
from limonite.typeck.transmutes import check_transmutes


@query
def check_code(db: Db, owner: DefId) -> bool:
    if typeck(db, owner).has_errors:
        return False
    if is_plainly_derived(db, owner):
        check_value_types(db, owner)
        return True
    check_transmutes(db, owner)
    check_body(db, owner)
    check_unsafety(db, owner)
    env, types = queries.param_env(db, owner), typeck(db, owner)
    goals = types.deferred_goals
    if goals and not check_deferred(db, env, frozenset(types.hidden_types), goals):
        return False
    check_coroutines(db, owner)
    check_value_types(db, owner)
    return borrow_check(db, owner)


def finish_mir(db: Db, owner: DefId) -> None:
    """Works out all that another crate may need of a body that has passed."""
    for definition in with_nested(db, owner) if needs_mir(db, owner) else ():
        final_mir(db, definition)
    for opaque in typeck(db, owner).hidden_types:
        queries.hidden_type_with_regions(db, opaque)


def needs_mir(db: Db, owner: DefId) -> bool:
    """To be checked, another crate needs only what constants run, and the layouts of coroutines."""
    options = db.options
    if not options.only_metadata or options.validate_mir or const_context(db, owner) is not None:
        return True
    return any(
        type(node) is hir.Closure and node.kind is not hir.ClosureKind.CLOSURE
        for node in hir_queries.body(db, owner).nested.values()
    )


def withhold_bodies(db: Db, owners: list[DefId]) -> None:
    """Of a function, another crate reads the MIR. It reads the HIR only to learn about a closure
    or an opaque type."""
    for owner in owners:
        if owner.kind is DefKind.FN or owner.kind is DefKind.ASSOC_FN:
            if not hir_queries.body(db, owner).nested and not returned_opaques(db, owner):
                db.state(withheld_rows).add(row_name(hir_queries.body.__name__, owner.key))


def with_nested(db: Db, owner: DefId) -> list[DefId]:
    """A body's owner, and its closures and inline constants."""
    return [owner, *hir_queries.body(db, owner).nested]
