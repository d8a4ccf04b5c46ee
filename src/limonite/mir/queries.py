"""A body's MIR at each stage.

Invariant: a body is written in its definition's own generic parameters. The key is a function with
a body, a tuple constructor, a closure, a coroutine, a static, or a constant of any kind.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.mir.nodes import Body
from limonite.query import Db, Layer, declared
from limonite.ty.instance import Instance

# Answered by `mir.build` and `mir.promote`.


@declared()
def mir_built(db: Db, definition: DefId) -> Body:
    """Straight from THIR. Every `Drop` is conditional, and opaque types are not revealed.

    It has no unreachable block. What only the borrow checker reads (fake reads and borrows, false
    edges, user types) is left out of library bodies, unless `check_library_bodies` was called.
    """
    raise NotImplementedError


@declared()
def mir_promoted(db: Db, definition: DefId) -> Body:
    """With borrows of constant expressions moved out into `Body.promoted`."""
    raise NotImplementedError


@declared()
def mir_by_move(db: Db, coroutine: DefId) -> Body:
    """As `mir_promoted`, for the coroutine of an async closure when it owns the closure's captures.

    The kind in the type of local 1 is `FnOnce`. It has `promoted` bodies of its own.
    """
    raise NotImplementedError


# Answered by `borrowck`.


@declared()
def borrow_check(db: Db, owner: DefId) -> bool:
    """Checks a body with its closures and inline constants. Gives whether it passed."""
    raise NotImplementedError


# Answered by `mir.passes` and `mir.shims`.


@declared(Layer.MEANING)
def final_mir(db: Db, definition: DefId) -> Body:
    """Drops elaborated, coroutines lowered, simplified; so are its `promoted` bodies."""
    raise NotImplementedError


@declared()
def instance_mir(db: Db, instance: Instance) -> Body:
    """What to run for `instance`: `final_mir` or a shim. Substitute `instance.args` into it."""
    raise NotImplementedError


class BuildSettings:
    """Per compilation; get it with `db.state(BuildSettings)`."""

    def __init__(self, db: Db) -> None:
        self.check_library = False


def check_library_bodies(db: Db) -> None:
    """Makes `mir_built` keep, in library bodies too, all that the borrow checker needs."""
    db.state(BuildSettings).check_library = True
