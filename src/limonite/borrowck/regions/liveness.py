"""The points at which each region may still be used.

Invariant: a region is live where a local whose type holds it may later be used; or, if the drop
checker says that its destructor may use the region, where it may later be dropped while it still
holds a value.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable

from limonite.borrowck.initialisation import Initialisation
from limonite.borrowck.points import Point, Points
from limonite.borrowck.regions import drops, outlives, terms
from limonite.borrowck.regions.constraints import Constraints
from limonite.borrowck.regions.universal import UniversalRegions
from limonite.mir import nodes as mir
from limonite.mir import visit
from limonite.mir.visit import Use
from limonite.ty import types as t
from limonite.ty.regions import RegionVar
from limonite.ty.term import HAS_REGION_INFER, Term

_DEFINITIONS = frozenset({Use.STORE, Use.STORAGE_LIVE, Use.STORAGE_DEAD})


class Occurrences:
    """Where one local is overwritten, used and dropped, each in order."""

    __slots__ = ("definitions", "drops", "uses")

    def __init__(self) -> None:
        self.definitions: list[Point] = []
        self.uses: list[Point] = []
        self.drops: list[Point] = []


class Liveness:
    def __init__(
        self,
        cx: Constraints,
        universal: UniversalRegions,
        init: Initialisation,
        types: list[t.Ty],
        matters: Callable[[int], bool],
    ) -> None:
        """`matters` tells the variables that are not already live everywhere."""
        self.points = points = init.points
        self.live: dict[int, int] = {}  # by variable
        self.variables: dict[mir.Local, list[int]] = {}
        for local, ty in enumerate(types):
            if ty.flags & HAS_REGION_INFER:
                if found := [each for each in _variables(cx, universal, (ty,)) if matters(each)]:
                    self.variables[local] = found
        self.occurrences = _occurrences(points, self.variables)
        for local, seen in self.occurrences.items():
            self._mark(self.variables[local], self._reaching(seen.uses, seen.definitions, None))
            if seen.drops:
                if used := _variables(cx, universal, drops.used_by_drop(cx, types[local])):
                    self._mark(used, self._reaching_drops(init, local))

    def _mark(self, variables: list[int], points: int) -> None:
        for variable in variables:
            self.live[variable] = self.live.get(variable, 0) | points

    def _reaching(
        self,
        targets: list[Point],
        definitions: list[Point],
        may_leave: Callable[[int], bool] | None,
    ) -> int:
        """The points from which a target is reached without a definition, through the blocks
        that `may_leave` allows."""
        points = self.points
        reached = 0
        entered: set[mir.BlockId] = set()  # the blocks at whose start it is known to be live
        pending = [(target, target - 1) for target in targets]
        while pending:
            last, before = pending.pop()
            block = points.block_of[last]
            first = points.starts[block]
            position = bisect_right(definitions, before)
            if position and definitions[position - 1] >= first:
                first = definitions[position - 1] + 1
            elif block not in entered:
                entered.add(block)
                for source in points.predecessors[block]:
                    if may_leave is None or may_leave(source):
                        pending.append((points.ends[source], points.ends[source]))
            reached |= (1 << last + 1 - first) - 1 << first
        return reached

    def _reaching_drops(self, init: Initialisation, local: mir.Local) -> int:
        seen = self.occurrences[local]
        seen.drops = [point for point in seen.drops if init.may_be_initialised(local, point)]

        def may_leave_filled(block: mir.BlockId) -> bool:
            end = self.points.ends[block]
            uses = [use for place, use in visit.uses(self.points.nodes[end]) if place == whole]
            return (
                init.may_be_initialised(local, end)
                and Use.MOVE not in uses
                and Use.DROP not in uses
            )

        whole = mir.Place(local)
        return self._reaching(seen.drops, seen.definitions, may_leave_filled)


def _occurrences(points: Points, tracked: dict[mir.Local, list[int]]) -> dict[int, Occurrences]:
    found = {local: Occurrences() for local in tracked}
    for point, node in enumerate(points.nodes if tracked else ()):
        for place, use in visit.uses(node):
            if (each := found.get(place.local)) is None:
                continue
            if place.projection:
                each.uses.append(point)
            elif use in _DEFINITIONS:
                each.definitions.append(point)
            else:
                (each.drops if use is Use.DROP else each.uses).append(point)
    return found


def _variables(cx: Constraints, universal: UniversalRegions, roots: tuple[Term, ...]) -> list[int]:
    found: dict[int, None] = {}
    pending = list(roots)
    while pending:
        term = pending.pop()
        if not term.flags & HAS_REGION_INFER:
            continue
        if type(term) is RegionVar:
            found[term.index] = None
        elif type(term) is t.Opaque or type(term) is t.Projection:
            # An alias that is declared to outlive one region can use no shorter one.
            if len(bounds := set(outlives.bounds_of(cx, universal, term))) == 1:
                pending += bounds
            else:
                pending += terms.captured_args(cx.db, term)
        else:
            pending += term.args
    return list(found)
