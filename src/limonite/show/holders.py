"""What keeps a loan in force, and the errors in which it is blamed.

Invariant: a conflict here is one that the borrow checker reports, with the same three places: the
borrow, the access, and whatever needs the borrow afterwards.
"""

from __future__ import annotations

from collections import defaultdict

from limonite.base.span import Span
from limonite.borrowck.accesses import Access, Action
from limonite.borrowck.check import find_errors
from limonite.borrowck.context import Checker
from limonite.borrowck.naming import site_of, variable_name
from limonite.borrowck.points import Point
from limonite.borrowck.regions.api import LaterUse, MustOutlive
from limonite.borrowck.regions.infer import BodyRegions
from limonite.mir import nodes as mir
from limonite.show.entries import Entry
from limonite.ty import fold
from limonite.ty.regions import Region
from limonite.ty.term import HAS_FREE_REGION, Term


def regions_in(cx: Checker) -> BodyRegions:
    assert isinstance(cx.regions, BodyRegions)
    return cx.regions


def regions_of_type(ty: Term) -> list[Region]:
    return [part for part in fold.walk(ty, HAS_FREE_REGION) if isinstance(part, Region)]


def _holder_name(body: mir.Body, local: mir.Local) -> str:
    """Empty for a temporary."""
    decl = body.locals[local]
    if decl.name and decl.span.is_desugaring("for"):
        return "the `for` loop's iterator"
    return variable_name(body, local)


class Holders:
    """Which variables' types each region flows into."""

    def __init__(self, cx: Checker) -> None:
        self._body = cx.body
        self._regions = regions_in(cx)
        self._outlived: dict[Term, list[Term]] = defaultdict(list)
        self._variables: dict[Term, list[mir.Local]] = defaultdict(list)
        for longer, shorter, _ in self._regions.outlives:
            self._outlived[longer].append(shorter)
        for local, ty in enumerate(self._regions.local_types):
            for region in regions_of_type(ty) if _holder_name(cx.body, local) else ():
                self._variables[region].append(local)

    def of(self, region: Region, in_force: int) -> list[str]:
        """Of the loan of `region`: those that may still be used at one of the points `in_force`."""
        reached: set[Term] = {region}
        pending: list[Term] = [region]
        while pending:
            found = set(self._outlived[pending.pop()]) - reached
            reached |= found
            pending += found
        held = [each for each in reached if self._variables[each] and self._is_live(each, in_force)]
        variables = sorted([local for each in held for local in self._variables[each]])
        return list(dict.fromkeys([_holder_name(self._body, local) for local in variables]))

    def _is_live(self, region: Term, points: int) -> bool:
        assert isinstance(region, Region)
        outlasts_body = self._regions.region_points(region) is None
        return outlasts_body or bool(self._regions.live_points(region) & points)


def conflicts(cx: Checker) -> dict[Point, list[Entry]]:
    """By the point of each loan: a `conflict` for each error, and after it the `later-use`."""
    found: dict[Point, list[Entry]] = defaultdict(list)
    if cx.db.sink.error_count:
        find_errors(cx)
    for key, (loan, access) in cx.blamed_loans.items():
        error = cx.errors[key]
        text = f"{error.code}: {error.message}" if error.code else error.message
        span = _conflict_span(cx, access)
        found[loan].append(Entry("conflict", text, span, facts={"code": error.code}))
        if (why := cx.regions.explain(loan, access.point)) is not None:
            found[loan].append(_later_use(cx, why))
    return found


def _conflict_span(cx: Checker, access: Access) -> Span:
    if access.action is Action.DROP:
        return access.span.last_character()
    site = site_of(cx, access.point, access.place)
    return site.inside_closure or site.span


def _later_use(cx: Checker, why: LaterUse | MustOutlive) -> Entry:
    if isinstance(why, MustOutlive):
        text = f"{why.category} needs it to last for `{why.region}`"
        return Entry("later-use", text, why.span, facts={"holder": None})
    holder = _holder_name(cx.body, why.local)
    named = f"`{holder}`" if variable_name(cx.body, why.local) else holder or "a temporary"
    if why.is_drop:
        text = f"it may be used later, when {named} is dropped"
        span = cx.points.nodes[why.point].span.last_character()
    else:
        site = site_of(cx, why.point, mir.Place(why.local))
        text, span = f"it is used later, through {named}", site.inside_closure or site.span
    return Entry("later-use", text, span, facts={"holder": holder or None})
