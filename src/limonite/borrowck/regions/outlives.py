"""Constraints on type parameters and aliases, as opposed to regions.

Invariant: `T: 'r` never makes a region grow. Unless there is just one way for it to hold, it is
left as a test, which is made once every region is known. A bound on an alias says nothing of the
same alias with other regions.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.base.ids import DefId
from limonite.borrowck.regions import terms
from limonite.borrowck.regions.constraints import Constraints, Reason
from limonite.borrowck.regions.universal import Equality, TypeBound, UniversalRegions
from limonite.query import Db, query
from limonite.traits.elaborate import elaborate
from limonite.traits.outlives import captured_args, components, is_opaque
from limonite.ty import types as t
from limonite.ty.fold import subst
from limonite.ty.predicates import TypeOutlives, unbind
from limonite.ty.queries import item_bounds
from limonite.ty.regions import Region
from limonite.ty.term import HAS_REGION_VAR, Term

Edge = tuple[Region, Region, Reason]
TypeTest = tuple[Term, Region, Reason]


@query
def _declared_outlives(db: Db, alias: DefId) -> tuple[TypeOutlives, ...]:
    """Those of a `for<'a>` bound have its regions escaping."""
    predicates = [unbind(clause) for clause in elaborate(db, item_bounds(db, alias))]
    return tuple([each for each in predicates if type(each) is TypeOutlives])


def _own_bounds(db: Db, ty: Term) -> list[Region]:
    """The regions that an alias's declaration says it outlives."""
    if type(ty) is not t.Projection and type(ty) is not t.Opaque:
        return []
    bounds = [subst(each, ty.args) for each in _declared_outlives(db, ty.def_id)]
    return [each.region for each in bounds if each.ty is ty and not each.escape]


def _similar_bounds(db: Db, universal: UniversalRegions, ty: Term) -> list[TypeBound]:
    """The other bounds on `ty`, at whatever regions: assumed, or declared by its `Self`."""
    erased = terms.erased(ty)
    found = list(universal.type_bounds.get(erased, ()))
    while type(ty) is t.Projection and isinstance(ty := ty.self_ty, t.Projection):
        for declared in _declared_outlives(db, ty.def_id):
            bound = subst(declared, ty.args)
            regions: list[Region] = []
            if terms.split(bound.ty, regions) is erased:
                found.append(TypeBound(tuple(regions), bound.region))
    return found


def bounds_of(db: Db, universal: UniversalRegions, ty: Term, same: Equality) -> list[Region]:
    """The regions that a parameter or alias is known to outlive."""
    regions: list[Region] = []
    terms.split(ty, regions)
    applied = [bound.applied(regions, same) for bound in _similar_bounds(db, universal, ty)]
    return _own_bounds(db, ty) + [region for region in applied if region is not None]


def outlives_everything(db: Db, alias: t.Projection | t.Opaque) -> bool:
    """By a bound like `for<'a> Self: 'a`."""
    bounds = [subst(each, alias.args) for each in _declared_outlives(db, alias.def_id)]
    return any(each.ty is alias and each.region.escape for each in bounds)


def type_outlives(
    db: Db,
    universal: UniversalRegions,
    term: Term,
    is_long_enough: Callable[[Region], bool],
    same: Equality,
    within_body: bool = False,
) -> bool:
    """Whether each component of `term` outlives some region that `is_long_enough`.

    A type parameter needs no bound to outlive a region that is `within_body`.
    """
    found: list[Term] = []
    components(db, term, found)
    for part in found:  # which grows by the components of each alias that has no bound to show
        bounds = [part] if isinstance(part, Region) else bounds_of(db, universal, part, same)
        if any(is_long_enough(bound) for bound in bounds):
            continue
        if type(part) is t.Projection or type(part) is t.Opaque:
            for arg in captured_args(db, part):
                components(db, arg, found)
        elif isinstance(part, Region) or not within_body:
            return False
    return True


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
        own = _own_bounds(cx.db, longer)
        others = _other_bounds(cx.db, universal, longer)
        if not own and not others and (is_opaque(longer) or longer.flags & HAS_REGION_VAR):
            for part in captured_args(cx.db, longer):
                cx.require(part, shorter)
        elif own and len({*own, *others}) == 1:
            cx.require_region(own[0], shorter)
        else:
            tests.append((longer, shorter, reason))
    return edges, tests


def _other_bounds(db: Db, universal: UniversalRegions, ty: Term) -> list[Region]:
    """The regions of the similar bounds, but for those that only repeat the alias's declaration."""
    erased = terms.erased(ty)
    found = []
    for bound in _similar_bounds(db, universal, ty):
        subject = terms.fill(erased, iter(bound.subject_regions).__next__)
        if subject.escape or bound.region not in _own_bounds(db, subject):
            found.append(bound.region)
    return found
