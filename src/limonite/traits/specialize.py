"""Specialization: which of several overlapping impls supplies an item.

Invariant: the impls that apply to one goal form a chain, each more special than the next.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.crates.api import has_feature
from limonite.query import Db, on_cycle, query
from limonite.traits import impls, normalize, select, solver
from limonite.traits.candidates import Match
from limonite.traits.infer import InferCtx
from limonite.ty.fold import erase_regions
from limonite.ty.items import AssocItem
from limonite.ty.predicates import Clause, TraitRef
from limonite.ty.queries import counterpart, impl_header, param_env
from limonite.ty.term import HAS_ALIAS


def related(db: Db, a: DefId, b: DefId) -> bool:
    return specializes(db, a, b) or specializes(db, b, a)


def may_specialize(db: Db, impl: DefId) -> bool:
    crate = impl.crate
    return has_feature(db, crate, "min_specialization") or has_feature(db, crate, "specialization")


@query
def specializes(db: Db, special: DefId, general: DefId) -> bool:
    """Whether `general` applies wherever `special` does."""
    written, general_header = impl_header(db, special).trait_ref, impl_header(db, general).trait_ref
    if written is None or general_header is None or not may_specialize(db, special):
        return False
    goal = erase_regions(written)
    if not goal.flags & HAS_ALIAS and impls.match_header(general, general_header, goal) is None:
        return False
    infer = InferCtx(db, param_env(db, special))
    goals: list[Clause] = []
    goal = infer.resolve(normalize.normalize(infer, goal, goals))
    match = select.match_impl(infer, general, goal)
    nested = None if match is None else select.confirm(infer, goal, match)
    return nested is not None and solver.solve_all(infer, goals + nested) == []


@on_cycle(specializes)
def _not_while_deciding(db: Db, special: DefId, general: DefId) -> bool:
    return False


def defining_impl(
    infer: InferCtx, goal: TraitRef, trait_item: DefId
) -> tuple[Match, AssocItem | None] | None:
    """The most special impl that defines the item, with its definition; if none does, any that
    applies, as the trait's default then serves. None if no impl applies."""
    db = infer.db
    applicable = select.applicable_impls(infer, goal)
    best: tuple[Match, AssocItem | None] | None = None
    for match in applicable:
        item = counterpart(db, trait_item, match.impl)
        if item is not None and (best is None or specializes(db, match.impl, best[0].impl)):
            best = (match, item)
    return best or ((applicable[0], None) if applicable else None)
