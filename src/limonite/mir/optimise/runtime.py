"""The MIR that machine code is made from.

Invariant: it runs only at run time, never in a constant, and `ub_checks()` has been decided in it.
A user's body is left as it is, so that what a debugger shows is what was written.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.hir.queries import body_owner
from limonite.mir import cfg, queries
from limonite.mir import nodes as mir
from limonite.mir.optimise.inline import Inliner
from limonite.mir.optimise.propagate import remove_unused_locals, simplify
from limonite.mir.passes.stack_checks import with_stack_check
from limonite.mir.passes.unwinding import skip_empty_cleanup
from limonite.mir.validation import validated
from limonite.query import Db, Layer, stored
from limonite.query.engine import is_running
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.queries import revealed_env


def runtime_mir(db: Db, instance: Instance, ub_checks: bool) -> mir.Body:
    """As `instance_mir`, for a program that is built with or without `ub_checks`."""
    if instance.kind is InstanceKind.ITEM and instance.def_id.crate in db.stored_crates:
        body = (_with_ub_checks if ub_checks else _without_ub_checks)(db, instance.def_id)
    else:
        body = with_stack_check(db, instance, queries.instance_mir(db, instance))
    return validated(db, body, "as it is compiled")


@stored(Layer.MEANING)
def _with_ub_checks(db: Db, definition: DefId) -> mir.Body:
    return _optimise(db, definition, True)


@stored(Layer.MEANING)
def _without_ub_checks(db: Db, definition: DefId) -> mir.Body:
    return _optimise(db, definition, False)


def _optimise(db: Db, definition: DefId, ub_checks: bool) -> mir.Body:
    optimised = _with_ub_checks if ub_checks else _without_ub_checks

    def body_of(callee: DefId) -> mir.Body | None:
        return None if is_running(db, optimised, callee) else optimised(db, callee)

    body = queries.final_mir(db, definition).copy()
    body.promoted = ()  # constant evaluation takes them from `final_mir`
    if body.has_errors:
        return body
    Inliner(db, revealed_env(db, body_owner(definition)), body, body_of, ub_checks).run()
    skip_empty_cleanup(body)
    cfg.tidy(body)
    simplify(body)
    remove_unused_locals(body)
    return body
