"""Constraints on type parameters and aliases, as opposed to regions.

Invariant: `T: 'r` never makes a region grow. Unless there is just one way for it to hold, it is
left as a test, which is made once every region is known.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.base.ids import DefId
from limonite.borrowck.regions import terms
from limonite.borrowck.regions.constraints import Constraints, Reason
from limonite.borrowck.regions.universal import UniversalRegions
from limonite.query import Db, query
from limonite.traits.elaborate import elaborate
from limonite.ty import types as t
from limonite.ty.fold import instantiate, subst
from limonite.ty.predicates import TypeOutlives, unbind
from limonite.ty.queries import item_bounds
from limonite.ty.regions import STATIC, Region
from limonite.ty.term import HAS_FREE_REGION, Binder, Term

Edge = tuple[Region, Region, Reason]
TypeTest = tuple[Term, Region, Reason]
Equality = Callable[[Region, Region], bool]


@query
def _declared_outlives(db: Db, alias: DefId) -> tuple[TypeOutlives, ...]:
    found = []
    for clause in elaborate(db, item_bounds(db, alias)):
        if type(unbind(clause)) is TypeOutlives:
            bound = (
                instantiate(clause, [STATIC] * clause.count)
                if isinstance(clause, Binder)
                else clause
            )
            assert type(bound) is TypeOutlives
            found.append(bound)
    return tuple(found)


def declared_bounds(cx: Constraints, ty: Term) -> list[Region]:
    """The regions that an alias is declared to outlive, by itself or by an alias in its `Self`."""
    found = []
    alias = ty
    while type(alias) is t.Projection or type(alias) is t.Opaque:
        for declared in _declared_outlives(cx.db, alias.def_id):
            bound = subst(declared, alias.args)
            if bound.ty.head is ty.head:
                found.append(bound.region)
        alias = alias.self_ty if type(alias) is t.Projection else t.UNIT
    return found


def bounds_of(
    cx: Constraints, universal: UniversalRegions, ty: Term, may_be_equal: Equality | None = None
) -> list[Region]:
    """Without `may_be_equal`, also the bounds on aliases that differ from `ty` in their regions."""
    found = declared_bounds(cx, ty)
    regions: list[Region] = []
    for bound in universal.type_bounds.get(terms.split(ty, regions), ()):
        pairs = list(zip(bound.subject_regions, regions))
        chosen = {written: actual for written, actual in pairs if written.escape}
        if may_be_equal is None or all(may_be_equal(chosen.get(a, a), b) for a, b in pairs):
            found.append(chosen.get(bound.region, STATIC) if bound.region.escape else bound.region)
    return found


def sort_constraints(
    cx: Constraints, universal: UniversalRegions
) -> tuple[list[Edge], list[TypeTest]]:
    edges: list[Edge] = []
    tests: list[TypeTest] = []
    for longer, shorter, reason in cx.outlives:  # which grows as aliases are taken apart
        if isinstance(longer, Region):
            edges.append((longer, shorter, reason))
            continue
        cx.reason = reason
        bounds = bounds_of(cx, universal, longer)
        if STATIC in bounds and not longer.flags & HAS_FREE_REGION:
            continue
        if not bounds and (terms.is_opaque(longer) or longer.flags & HAS_FREE_REGION):
            for part in terms.captured_args(cx.db, longer):
                cx.require(part, shorter)
        elif len(set(bounds)) == 1 and declared_bounds(cx, longer):
            cx.require_region(bounds[0], shorter)
        else:
            tests.append((longer, shorter, reason))
    return edges, tests
