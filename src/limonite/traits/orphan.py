"""Which crate may write an impl.

Invariant: a variable in a trait reference stands for any type, also one that a later crate defines.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import adt_def, trait_def
from limonite.ty.term import Term


def uncovered_parts(db: Db, ty: Term) -> list[Term]:
    """`ty`, seen through the fundamental types `&`, `&mut`, `Box` and `Pin` of other crates."""
    if type(ty) is t.Ref:
        return uncovered_parts(db, ty.pointee)
    if type(ty) is t.Adt and ty.def_id.crate != db.local_crate:
        if adt_def(db, ty.def_id).fundamental:
            return [part for arg in ty.args for part in uncovered_parts(db, arg)]
    return [ty] if isinstance(ty, t.Ty) else []


def is_local_type(db: Db, ty: Term) -> bool:
    if type(ty) is t.Dynamic:
        return ty.principal is not None and ty.principal.value.def_id.crate == db.local_crate
    if type(ty) in (t.Adt, t.Foreign, t.Closure, t.Coroutine, t.CoroutineClosure):
        return bool(ty.head.crate == db.local_crate)
    return type(ty) is t.ErrorType


def first_input(db: Db, trait_ref: TraitRef, test: Callable[[Term], bool]) -> Term | None:
    for arg in trait_ref.args:
        for part in uncovered_parts(db, arg):
            if test(part):
                return part
    return None


def is_knowable(db: Db, goal: TraitRef) -> bool:
    """Whether no other crate could, now or in a later version, add an impl for the goal."""
    if first_input(db, goal, lambda part: type(part) is t.TyVar) is not None:
        return False
    if goal.def_id.crate == db.local_crate or trait_def(db, goal.def_id).is_fundamental:
        return True
    return first_input(db, goal, lambda part: is_local_type(db, part)) is not None
