"""The points at which each region may still be used.

Invariant: a region is live where a local whose type holds it may later be used; or, if the drop
checker says that its destructor may use the region, where it may later be dropped while it still
holds a value.
"""

from __future__ import annotations

from operator import is_

from msgspec import Struct

from limonite.borrowck.initialisation import Initialisation
from limonite.borrowck.points import Point, Points
from limonite.borrowck.regions import drops, outlives
from limonite.borrowck.regions.constraints import Constraints
from limonite.borrowck.regions.universal import UniversalRegions
from limonite.mir import dataflow, visit
from limonite.mir import nodes as mir
from limonite.mir.visit import Use
from limonite.traits.outlives import captured_args
from limonite.ty import types as t
from limonite.ty.regions import STATIC, RegionVar
from limonite.ty.term import HAS_REGION_VAR, Term


class Occurrences:
    """Where one local is overwritten, used and dropped, each in order."""

    __slots__ = ("definitions", "drops", "uses")

    def __init__(self) -> None:
        self.definitions: list[Point] = []
        self.uses: list[Point] = []
        self.drops: list[Point] = []


class Track(Struct, frozen=True, eq=False, gc=False):
    """One local's part in a liveness analysis."""

    bit: int
    targets: list[Point]
    definitions: list[Point]
    variables: list[int]


class Liveness:
    def __init__(
        self,
        cx: Constraints,
        universal: UniversalRegions,
        init: Initialisation,
        types: list[t.Ty],
        relevant: set[int],
    ) -> None:
        """Only for the `relevant` variables."""
        self.points = points = init.points
        self.live: dict[int, int] = {}  # by variable
        self.variables: dict[mir.Local, list[int]] = {}
        for local, ty in enumerate(types if relevant else ()):
            if ty.flags & HAS_REGION_VAR:
                if found := [each for each in _variables(cx, universal, (ty,)) if each in relevant]:
                    self.variables[local] = found
        self.occurrences = _occurrences(points, self.variables)
        if self.occurrences:
            self._mark_uses()
        dropped: dict[mir.Local, list[int]] = {}
        for local, seen in self.occurrences.items():
            seen.drops = [point for point in seen.drops if init.may_be_initialised(local, point)]
            if seen.drops:
                used = _variables(cx, universal, drops.used_by_drop(cx, types[local]))
                if used := [each for each in used if each in relevant]:
                    dropped[local] = used
        if dropped:
            self._mark_drops(init, dropped)

    def _mark_uses(self) -> None:
        tracks = [
            Track(1 << position, seen.uses, seen.definitions, self.variables[local])
            for position, (local, seen) in enumerate(self.occurrences.items())
        ]
        self._mark(tracks, None)

    def _mark_drops(self, init: Initialisation, dropped: dict[mir.Local, list[int]]) -> None:
        """Each local has its move path's bit, so that a state of `init` can mask them all."""
        roots = init.paths.roots
        tracks = []
        for local, variables in dropped.items():
            seen = self.occurrences[local]
            tracks.append(Track(roots[local].bit, seen.drops, seen.definitions, variables))
        in_parts = [roots[local] for local in dropped if roots[local].children]
        filled = init.states
        for root in in_parts:
            filled = [state | root.bit if state & root.mask else state for state in filled]
        self._mark(tracks, filled)

    def _mark(self, tracks: list[Track], allowed: list[int] | None) -> None:
        """Makes each track's variables live wherever one of its targets is reached without a
        definition, through the points at which `allowed` has its bit."""
        points = self.points
        made, ended = [0] * len(points.nodes), [0] * len(points.nodes)
        for track in tracks:
            for point in track.targets:
                made[point] |= track.bit
            for point in track.definitions:
                ended[point] |= track.bit
        states = [0] * len(points.nodes)

        def transfer(block: mir.BlockId, state: int) -> int:
            for point in range(points.ends[block], points.starts[block] - 1, -1):
                if ended[point]:
                    state &= ~ended[point]
                if made[point]:
                    state |= made[point]
                if allowed is not None:
                    state &= allowed[point]
                states[point] = state
            return state

        dataflow.backward(points.body, transfer)
        where = _transpose(states)
        for track in tracks:
            if reached := where.get(track.bit.bit_length() - 1):
                for variable in track.variables:
                    self.live[variable] = self.live.get(variable, 0) | reached


def _transpose(states: list[int]) -> dict[int, int]:
    """For each bit, the points whose state has it. It costs only as much as the states change."""
    where: dict[int, int] = {}
    since: dict[int, Point] = {}
    previous = 0
    for point, state in enumerate((*states, 0)):
        if state != previous:
            for bit in dataflow.members(state ^ previous):
                start = since.pop(bit, None)
                if start is None:
                    since[bit] = point
                else:
                    where[bit] = where.get(bit, 0) | (1 << point - start) - 1 << start
            previous = state
    return where


def _occurrences(points: Points, tracked: dict[mir.Local, list[int]]) -> dict[int, Occurrences]:
    found = {local: Occurrences() for local in tracked}
    for point, node in enumerate(points.nodes if tracked else ()):
        if type(node) is mir.StorageLive or type(node) is mir.StorageDead:
            if node.local in found:
                found[node.local].definitions.append(point)
            continue
        for place, use in visit.uses(node):
            if (each := found.get(place.local)) is None:
                continue
            if place.projection:
                each.uses.append(point)
            elif use is Use.STORE:
                each.definitions.append(point)
            else:
                (each.drops if use is Use.DROP else each.uses).append(point)
    return found


def _variables(cx: Constraints, universal: UniversalRegions, roots: tuple[Term, ...]) -> list[int]:
    found: dict[int, None] = {}
    pending = list(roots)
    while pending:
        term = pending.pop()
        if not term.flags & HAS_REGION_VAR:
            continue
        if type(term) is RegionVar:
            found[term.index] = None
        elif type(term) is t.Opaque or type(term) is t.Projection:
            # An alias that is declared to outlive one region can use no shorter one.
            bounds = set(() if term.escape else outlives.bounds_of(cx.db, universal, term, is_))
            if STATIC not in bounds and not outlives.outlives_everything(cx.db, term):
                pending += bounds if len(bounds) == 1 else captured_args(cx.db, term)
        else:
            pending += term.args
    return list(found)
