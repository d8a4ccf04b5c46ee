"""Region inference for one body, from its constraints to the answers that loans need.

Invariant: the universal part of every region is settled first. Liveness is then worked out only
for the regions that do not already outlast the body.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from limonite.base.ids import DefId
from limonite.borrowck.initialisation import Initialisation
from limonite.borrowck.points import Point
from limonite.borrowck.regions import drops, goals, hidden, outlives, verify
from limonite.borrowck.regions.api import LaterUse, MustOutlive
from limonite.borrowck.regions.blame import best_reason
from limonite.borrowck.regions.constraints import Constraints, assumptions_of
from limonite.borrowck.regions.graph import Node, RegionGraph
from limonite.borrowck.regions.liveness import Liveness
from limonite.borrowck.regions.names import holders_in
from limonite.borrowck.regions.signature import open_body
from limonite.borrowck.regions.type_check import Requirements, TypeCheck, check_body
from limonite.borrowck.regions.universal import UniversalRegions
from limonite.hir.queries import body_owner
from limonite.mir.dataflow import members
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.regions import Region
from limonite.typeck.results import typeck


class BodyRegions:
    def __init__(self, tc: TypeCheck, verifier: verify.Verifier, init: Initialisation) -> None:
        self.points = tc.points
        self.requirements = verifier.requirements
        self.local_types = tc.locals
        self.outlives = tc.cx.outlives
        self._loan_regions = tc.loans
        self.hidden_types: dict[DefId, t.Ty] = {}  # empty if the body has a lifetime error
        self._graph = graph = verifier.graph
        self._verifier = verifier
        self._init = init
        self._loans: dict[Point, Node] = {
            point: graph.offset + tc.loans[point].head for point in tc.points.loans
        }
        self._liveness, self._loan_points = self._spread(list(self._loans.values()))

    def _spread(self, roots: list[Node]) -> tuple[Liveness, list[int]]:
        """By component, the points of the roots. Those that outlast the body need no liveness."""
        graph = self._graph
        relevant = {node - graph.offset for node in graph.outlived_within_body(roots)}
        cx = self._verifier.cx
        liveness = Liveness(cx, graph.universal, self._init, self.local_types, relevant)
        everywhere = (1 << len(self.points.nodes)) - 1
        return liveness, graph.propagate_points(liveness.live, everywhere) if roots else []

    @cached_property
    def _of_all_regions(self) -> tuple[Liveness, list[int]]:
        return self._spread(list(range(len(self._graph.edges))))

    def live_points(self, region: Region) -> int:
        """For inspection: where a local that has `region` in its own type may still be used."""
        graph = self._graph
        return self._of_all_regions[0].live.get(graph.node(region) - graph.offset, 0)

    def region_points(self, region: Region) -> int | None:
        """For inspection, as a mask. None for a region that outlasts the body."""
        graph = self._graph
        node = graph.node(region)
        return None if graph.value(node) & graph.universal_mask else self.node_points(node)

    def node_points(self, node: Node) -> int:
        return self._of_all_regions[1][self._graph.component_of[node]]

    def loan_region(self, loan: Point) -> Region:
        return self._loan_regions[loan]

    def loan_points(self, loan: Point) -> int:
        return self._loan_points[self._graph.component_of[self._loans[loan]]]

    def _outlives_body(self, loan: Point) -> bool:
        return bool(self._graph.value(self._loans[loan]) & self._graph.universal_mask)

    def explain(self, loan: Point, at: Point) -> LaterUse | MustOutlive | None:
        graph, live = self._graph, self._liveness.live
        start = self._loans[loan]
        if not self._outlives_body(loan):
            path = graph.path(start, lambda node: bool(live.get(node - graph.offset, 0) >> at & 1))
            return self._next_use(path[-1][0], at) if path else None
        path = graph.path(start, lambda node: node < graph.offset)
        region = path[-1][0] if path else members(graph.value(start))[0]
        reason = best_reason(path or graph.path_to_universal(start, region))
        names, span = self._verifier.names, self._verifier.span(reason)
        holder = names.holder(region)
        upvar = None if holder is None else holder.upvar
        name, shown = names.of(region), names.introduction(region)
        return MustOutlive(name, reason.category, span, reason.from_closure, upvar, shown)

    def _next_use(self, node: Node, at: Point) -> LaterUse | None:
        liveness = self._liveness
        variable = node - self._graph.offset
        later: dict[Point, LaterUse] = {}
        for local, variables in liveness.variables.items():
            if variable in variables:
                found = liveness.occurrences[local]
                later |= {point: LaterUse(local, point, True) for point in found.drops}
                later |= {point: LaterUse(local, point, False) for point in found.uses}
        body, live = self.points.body, liveness.live[variable]
        queue, seen = [at], {at}
        in_cleanup: LaterUse | None = None
        for point in queue:
            if point in later:
                if not body.blocks[self.points.block_of[point]].is_cleanup:
                    return later[point]
                in_cleanup = in_cleanup or later[point]
            following = [each for each in self.points.after(point) if each not in seen]
            seen.update(following)
            queue += [each for each in following if live >> each & 1]
        return in_cleanup


def infer_regions(
    db: Db, init: Initialisation, requirements_of: Callable[[DefId], Requirements]
) -> BodyRegions:
    """It reports the body's lifetime errors. `requirements_of` is asked about its closures."""
    body = init.points.body
    definition = body.def_id
    owner = body_owner(definition)
    cx = Constraints(assumptions_of(db, owner), frozenset(typeck(db, owner).hidden_types))
    universal = UniversalRegions()
    signature = open_body(cx, body, universal)
    tc = TypeCheck(cx, init.points, signature, requirements_of)
    check_body(tc)
    if owner is definition:
        hidden.prove_hidden_types(cx, owner)
    else:
        hidden.leave_to_creator(cx, universal)
    graph, tests, hidden_regions = _solve(cx, universal, owner is definition)
    if hidden_regions:
        count = len(cx.outlives)
        hidden.equate_like_uses(cx, graph)  # which uses must agree is known only from a solution
        if len(cx.outlives) > count:
            graph, tests, hidden_regions = _solve(cx, universal, True)

    verifier = verify.Verifier(cx, graph, definition, holders_in(body, signature))
    regions = BodyRegions(tc, verifier, init)
    verifier.points_of = regions.node_points
    mark = db.error_mark()
    drops.check_droppable(cx, body)
    verify.check_type_tests(verifier, tests)
    verify.check_placeholders(verifier, hidden_regions)
    verify.check_universal_regions(verifier, _is_fn_mut(signature.inputs, definition))
    verifier.points_of = None  # the collector is off, so a cycle would keep all of this
    goals.report_unproved(cx, definition, is_expected=True)
    if owner is not definition:
        verify.pass_on_hidden_types(verifier)
    elif not db.failed_since(mark) and hidden.check_uses_define(cx, graph):
        if verify.check_hidden_types(verifier, hidden_regions):
            regions.hidden_types = hidden.definitions(cx, graph)
    return regions


def _solve(
    cx: Constraints, universal: UniversalRegions, is_owner: bool
) -> tuple[RegionGraph, list[outlives.TypeTest], list[hidden.Member]]:
    edges, tests = outlives.sort_constraints(cx, universal)
    graph = RegionGraph(cx, universal, edges)
    hidden_regions = hidden.hidden_regions(cx, graph) if is_owner else []
    if hidden_regions:
        hidden.propagate_with_members(graph, hidden_regions)
    else:
        graph.propagate()
    return graph, tests, hidden_regions


def _is_fn_mut(inputs: tuple[t.Ty, ...], definition: DefId) -> bool:
    itself = inputs[0] if inputs else None
    if type(itself) is not t.Ref or type(itself.pointee) is not t.Closure:
        return False
    return itself.mutable and itself.pointee.def_id is definition
