"""What an item's signature demands of regions, and how each failure is worded.

Invariant: each demand is made with its own `Reason`, which leads back to its wording.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.borrowck.regions import (
    errors,
    goals,
    outlives,
    verify,
)
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import (
    NO_REASON,
    Assumptions,
    Constraints,
    Reason,
)
from limonite.borrowck.regions.graph import RegionGraph
from limonite.borrowck.regions.universal import UniversalRegions
from limonite.mir.dataflow import members
from limonite.traits.clauses import open_bounds
from limonite.traits.constraints import Origin
from limonite.traits.outlives import outlives_clause, own_requirements
from limonite.traits.well_formed import may_be_ill_formed
from limonite.ty import types as t
from limonite.ty.fold import subst
from limonite.ty.predicates import Clause
from limonite.ty.term import (
    Term,
)

# Given the region that is too short, the one that it must outlive, and the rule that says so.
Wording = Callable[[str, str, Origin | None], Diagnostic]

_MADE_BY_A_BODY = (t.Closure, t.Coroutine)


class Demands:
    def __init__(self, assumptions: Assumptions, item: DefId) -> None:
        self.cx = Constraints(assumptions)
        self.item = item
        self.universal = UniversalRegions()
        self.universal.add_parameters(assumptions.db, item, True)
        self.universal.assume_where_clauses(self.cx)
        self._wordings: dict[Reason, Wording] = {}
        self._same_for_types: set[Reason] = set()

    def next(self, span: Span, wording: Wording, same_for_types: bool = False) -> None:
        """A type parameter that is too short has an error of its own, unless `same_for_types`."""
        self.cx.reason = Reason(Category.PREDICATE, span)
        self._wordings[self.cx.reason] = wording
        if same_for_types:
            self._same_for_types.add(self.cx.reason)

    def bound(self, clause: Clause, span: Span) -> None:
        if not goals.is_evident(self.cx, clause):
            self.next(span, partial(unmet_bound, span))
            goals.prove(self.cx, clause)

    def well_formed(self, term: Term, span: Span, is_assumed: bool = False) -> None:
        """If the item assumes that `term` exists, only the bounds on its parts are left to show."""
        db = self.cx.db
        if not may_be_ill_formed(db, term) or type(term) in _MADE_BY_A_BODY:
            return
        if type(term) is t.Adt or type(term) is t.Projection:
            self.bounds_of(term, span)
        if not is_assumed:
            self._implied_by(term, span)
        for arg in term.args:
            self.well_formed(arg, span, is_assumed)

    def bounds_of(self, ty: t.Adt | t.Projection, span: Span) -> None:
        """Under `for<'a>`, it still needs those that do not name `'a`."""
        for clause in open_bounds(self.cx.db, ty.def_id, ty.args, True):
            if not (bound := subst(clause, ty.args)).escape:
                self.bound(bound, span)

    def _implied_by(self, term: Term, span: Span) -> None:
        if type(term) is t.Ref and not term.escape:
            self.next(span, lambda a, b, _: errors.reference_outlives_data(span, a, b))
            self.cx.require(goals.normalize(self.cx, term.pointee), term.region)
        else:
            for longer, shorter in own_requirements(self.cx.db, term):
                self.bound(outlives_clause(longer, shorter), span)

    def normal_well_formed(self, term: Term, span: Span) -> None:
        """A part that normalises away may be ill formed: whoever uses the item checks that."""
        self.next(span, partial(unmet_bound, span))
        self.well_formed(goals.normalize(self.cx, term), span)

    def finish(self) -> bool:
        """Reports the demands that are not met; gives whether all are."""
        mark = self.cx.db.error_mark()
        self._check()
        return not self.cx.db.failed_since(mark)

    def _check(self) -> None:
        cx = self.cx
        # Normalising what is assumed has left constraints too, which no one demanded.
        cx.outlives = [each for each in cx.outlives if each[2] is not NO_REASON]
        cx.unproved = [each for each in cx.unproved if each[1] is not NO_REASON]
        if goals.report_unproved(cx, self.item, is_expected=False) or not cx.outlives:
            return
        edges, tests = outlives.sort_constraints(cx, self.universal)
        graph = RegionGraph(cx, self.universal, edges)
        graph.propagate()
        verifier = verify.Verifier(cx, graph, self.item, [])
        own_tests = [test for test in tests if test[2] not in self._same_for_types]
        verify.check_type_tests(verifier, own_tests)
        first_at: dict[Span | None, Diagnostic] = {}
        failures = self._leaks(verifier) + self._short_regions(verifier)
        for diagnostic in failures + self._short_types(verifier, tests):
            first_at.setdefault(diagnostic.span, diagnostic)
        for diagnostic in first_at.values():
            cx.db.emit(diagnostic)

    def _leaks(self, verifier: verify.Verifier) -> list[Diagnostic]:
        return [
            self._wordings[leak.reason]("'_", "'_", leak.origin)
            if leak.reason in self._same_for_types or leak.origin is Origin.TYPE_BOUND
            else errors.not_general_enough(leak.reason.span, leak.origin is not Origin.ALIAS_VALUE)
            for leak in verify.leaking_placeholders(self.cx, verifier.graph)
        ]

    def _short_regions(self, verifier: verify.Verifier) -> list[Diagnostic]:
        graph, names = verifier.graph, verifier.names
        found = []
        for longer in range(graph.offset):
            for shorter in members(verify.unproved(graph, longer)):
                path = graph.path_to_universal(longer, shorter)
                # A chain through a third universal region fails at one of its links as well.
                if not path or any(node < graph.offset for node, _ in path[:-1]):
                    continue
                reasons = [each for _, each in path if each not in self._same_for_types]
                wording = self._wordings[(reasons or [path[-1][1]])[-1]]
                direct = self.cx.origins.get((graph.region(longer), graph.region(shorter)))
                origin = Origin.CHOICE if len(path) > 1 else direct
                found.append(wording(names.of(longer), names.of(shorter), origin))
        return found

    def _short_types(
        self, verifier: verify.Verifier, tests: list[outlives.TypeTest]
    ) -> list[Diagnostic]:
        return [
            self._wordings[reason](str(ty), str(region), None)
            for ty, region, reason in tests
            if reason in self._same_for_types
            if not verify.type_outlives(verifier, ty, verifier.graph.node(region))
        ]


def unmet_bound(span: Span, longer: str, shorter: str, origin: Origin | None) -> Diagnostic:
    if origin is Origin.CHOICE:
        return errors.no_region_fits(span, longer, shorter)
    if origin is Origin.TYPE_BOUND or origin is Origin.REGION_BOUND:
        return errors.bound_not_satisfied(span, longer, shorter, origin is Origin.TYPE_BOUND)
    return errors.mismatched_lifetimes(span, longer, shorter)
