"""The points at which each region may still be used.

Invariant: a region is live where a local whose type holds it may later be used; or, if the drop
checker says that its destructor may use the region, where it may later be dropped while it still
holds a value.
"""

from __future__ import annotations

from collections import defaultdict
from operator import is_

from msgspec import Struct

from limonite.borrowck.accesses import Accesses, Action
from limonite.borrowck.initialisation import Initialisation
from limonite.borrowck.points import Point
from limonite.borrowck.regions import drops, outlives, terms
from limonite.borrowck.regions.constraints import Constraints
from limonite.borrowck.regions.universal import UniversalRegions
from limonite.mir import dataflow
from limonite.mir import nodes as mir
from limonite.traits.outlives import captured_args
from limonite.ty import types as t
from limonite.ty.regions import STATIC
from limonite.ty.term import HAS_ALIAS, HAS_REGION_VAR, Term

_ASSIGN = Action.ASSIGN  # only drops come after it


class Occurrences:
    """Where one local is overwritten, used and dropped."""

    __slots__ = ("definitions", "drops", "uses")

    def __init__(self, accesses: Accesses, local: mir.Local) -> None:
        self.definitions = accesses.markers[local].copy()
        self.uses: list[Point] = []
        self.drops: list[Point] = []
        for access in accesses.of_local[local]:
            if access.place.projection or access.action < _ASSIGN:
                self.uses.append(access.point)
            elif access.action is _ASSIGN:
                self.definitions.append(access.point)
            else:
                self.drops.append(access.point)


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
        self.points = init.points
        self.live: dict[int, int] = {}  # by variable
        self.variables: dict[mir.Local, list[int]] = {}
        for local, ty in enumerate(types if relevant else ()):
            if ty.flags & HAS_REGION_VAR:
                held = _variables(cx, universal, ty)
                if not relevant.isdisjoint(held):
                    self.variables[local] = [each for each in held if each in relevant]
        self.occurrences = {local: Occurrences(init.accesses, local) for local in self.variables}
        if self.occurrences:
            self._mark_uses()
        dropped: dict[mir.Local, list[int]] = {}
        for local, seen in self.occurrences.items():
            if seen.drops:
                seen.drops = [each for each in seen.drops if init.may_be_initialised(local, each)]
            if seen.drops:
                parts = drops.used_by_drop(cx, types[local])
                used = [each for part in parts for each in _variables(cx, universal, part)]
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
        starts, ends = points.starts, points.ends

        def transfer(block: mir.BlockId, state: int) -> int:
            for point in range(ends[block], starts[block] - 1, -1):
                if ended[point]:
                    state &= ~ended[point]
                if made[point]:
                    state |= made[point]
                if allowed is not None:
                    state &= allowed[point]
                states[point] = state
            return state

        dataflow.backward(points.body, transfer, points.graph)
        where = _transpose(states)
        for track in tracks:
            if reached := where.get(track.bit.bit_length()):
                for variable in track.variables:
                    self.live[variable] = self.live.get(variable, 0) | reached


def _transpose(states: list[int]) -> dict[int, int]:
    """For each bit, by its length, the points whose state has it.

    It costs only as much as the states change: a bit's first change begins a run of points, by
    taking the run's lowest bit away, and its next one ends it, by adding the bit above the run.
    """
    where: dict[int, int] = defaultdict(int)
    previous = 0
    for point, state in enumerate((*states, 0)):
        if state is not previous:
            changed, here = state ^ previous, 1 << point
            while changed:
                bit = changed & -changed
                changed ^= bit
                where[bit.bit_length()] += here if previous & bit else -here
            previous = state
    return where


def _variables(cx: Constraints, universal: UniversalRegions, term: Term) -> tuple[int, ...]:
    """Those that a use of `term` may use."""
    if not term.flags & HAS_ALIAS:
        return terms.variables_in(term)
    parts = term.args
    if not term.flags & HAS_REGION_VAR:
        return ()
    if type(term) is t.Opaque or type(term) is t.Projection:
        # An alias that is declared to outlive one region can use no shorter one.
        bounds = set(() if term.escape else outlives.bounds_of(cx.db, universal, term, is_))
        if STATIC in bounds or outlives.outlives_everything(cx.db, term):
            return ()
        parts = tuple(bounds) if len(bounds) == 1 else captured_args(cx.db, term)
    return tuple([each for part in parts for each in _variables(cx, universal, part)])
