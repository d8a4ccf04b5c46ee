"""Region inference for one body, from its constraints to the answers that loans need.

Invariant: the universal part of every region is settled first. Liveness is then worked out only
for the regions that do not already outlast the body.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.borrowck.initialisation import initialisation_of
from limonite.borrowck.points import Point
from limonite.borrowck.regions import hidden, outlives, verify
from limonite.borrowck.regions.api import LaterUse, MustOutlive, Regions, regions_of
from limonite.borrowck.regions.blame import best_reason
from limonite.borrowck.regions.constraints import Constraints, assumptions_of
from limonite.borrowck.regions.graph import Node, RegionGraph
from limonite.borrowck.regions.liveness import Liveness
from limonite.borrowck.regions.signature import open_body
from limonite.borrowck.regions.type_check import Requirement, TypeCheck, check_body
from limonite.borrowck.regions.universal import UniversalRegions
from limonite.hir.queries import body_owner
from limonite.mir.dataflow import members
from limonite.mir.queries import mir_promoted
from limonite.query import Db, provides
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.regions import Region
from limonite.ty.term import Args
from limonite.typeck.results import typeck


class BodyRegions:
    def __init__(self, tc: TypeCheck, verifier: verify.Verifier, liveness: Liveness) -> None:
        self.points = tc.points
        self.requirements = verifier.requirements
        self.local_types = tc.locals
        self.outlives = tc.cx.outlives
        self._loan_regions = tc.loans
        self._graph = verifier.graph
        self._verifier = verifier
        self._liveness = liveness
        self._upvars = _upvar_types(tc)
        self._loans: dict[Point, Node] = {
            point: self._graph.offset + region.head for point, region in tc.loans.items()
        }

    def loan_region(self, loan: Point) -> Region:
        return self._loan_regions[loan]

    def loan_points(self, loan: Point) -> int:
        return self._graph.points[self._graph.component_of[self._loans[loan]]]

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
        verifier = self._verifier
        name = verifier.names.of(region)
        free = graph.universal.regions[region]
        upvar = next((index for index, ty in enumerate(self._upvars) if free in walk(ty)), None)
        return MustOutlive(name, reason.category, verifier.span(reason), reason.from_closure, upvar)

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


@provides(regions_of)
def _regions_of(db: Db, definition: DefId) -> Regions:
    body = mir_promoted(db, definition)
    owner = body_owner(definition)
    cx = Constraints(assumptions_of(db, owner), frozenset(typeck(db, owner).hidden_types))
    universal = UniversalRegions()
    signature = open_body(cx, body, universal)
    init = initialisation_of(db, definition)
    tc = TypeCheck(cx, init.points, signature, lambda nested: _requirements(db, nested))
    check_body(tc)
    hidden.prove_hidden_types(cx)
    if owner is not definition:
        hidden.bound_in_closure(cx)
    edges, tests = outlives.sort_constraints(cx, universal)
    graph = RegionGraph(cx, universal, edges)
    hidden_regions = hidden.hidden_regions(cx, graph) if owner is definition else []
    if hidden_regions:
        hidden.propagate_with_members(graph, hidden_regions)
    else:
        graph.propagate()

    # Only a loan's own regions need points, and not those that outlast the body anyway.
    loans = [graph.offset + region.head for region in tc.loans.values()]
    relevant = {node - graph.offset for node in graph.outlived_within_body(loans)}
    liveness = Liveness(cx, universal, init, tc.locals, relevant)
    graph.propagate_points(liveness.live, (1 << len(tc.points.nodes)) - 1)
    verifier = verify.Verifier(cx, graph, definition)
    errors_before = db.sink.error_count
    verify.check_type_tests(verifier, tests)
    verify.check_placeholders(verifier)
    verify.check_universal_regions(verifier, _is_fn_mut(signature.inputs, definition))
    if db.sink.error_count == errors_before:
        verify.check_hidden_types(verifier, hidden_regions)
    return BodyRegions(tc, verifier, liveness)


def _requirements(db: Db, nested: DefId) -> list[Requirement]:
    if mir_promoted(db, nested).has_errors:
        return []
    regions = regions_of(db, nested)
    assert isinstance(regions, BodyRegions)
    return regions.requirements


def _is_fn_mut(inputs: tuple[t.Ty, ...], definition: DefId) -> bool:
    itself = inputs[0] if inputs else None
    if type(itself) is not t.Ref or type(itself.pointee) is not t.Closure:
        return False
    return itself.mutable and itself.pointee.def_id is definition


def _upvar_types(tc: TypeCheck) -> Args:
    if not tc.body.upvars:
        return ()
    itself = tc.signature.inputs[0]
    closure = itself.pointee if type(itself) is t.Ref else itself
    assert isinstance(closure, t.Closure | t.CoroutineClosure | t.Coroutine)
    return closure.upvars_ty.args
