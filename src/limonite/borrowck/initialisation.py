"""Which places hold a value at each point.

Invariant: every state is a mask of move paths that says what *may* be so on entry to a point. A
temporary that no pattern takes apart and nothing drops is used just once, by the compiler: it has
no path, and counts as always initialised.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.borrowck.points import Point, Points
from limonite.mir import dataflow
from limonite.mir import nodes as mir
from limonite.mir.move_paths import MovePath, MovePaths
from limonite.mir.queries import mir_promoted
from limonite.query import Db, query

# The bits that a point sets, and those that it clears.
Effect = tuple[int, int]
# A path, and whether it is filled or emptied.
Change = tuple[MovePath, bool]

_STORAGE_MARKERS = (mir.StorageLive, mir.StorageDead)
_FILL_ON_RETURN = (mir.Call, mir.Yield, mir.InlineAsm)


@query
def initialisation_of(db: Db, definition: DefId) -> Initialisation:
    return Initialisation(db, Points(mir_promoted(db, definition)))


class Initialisation:
    def __init__(self, db: Db, points: Points) -> None:
        body = points.body
        self.paths = paths = MovePaths(db, body, _tracked_locals(points))
        self.changes: list[list[Change]] = [self._changes_of(node) for node in points.nodes]
        self.points = points
        arguments = 0
        for local in range(1, body.arg_count + 1):
            arguments |= paths.roots[local].mask
        everything = (1 << len(paths.all)) - 1

        during, on_return = self._effects()
        self.maybe_initialised = self._solve(arguments, during, on_return)
        self.maybe_empty = self._solve(everything ^ arguments, _negate(during), _negate(on_return))
        # Of whole locals, since their storage began: a move does not clear it.
        self.maybe_assigned = self._solve(arguments, self._without_moves(during), on_return)

    def may_be_initialised(self, local: mir.Local, point: Point) -> bool:
        """Whether any part of `local` may hold a value on entry to `point`."""
        root = self.paths.roots.get(local)
        return root is None or self.maybe_initialised[point] & root.mask != 0

    def may_have_been_assigned(self, local: mir.Local, point: Point) -> bool:
        root = self.paths.roots.get(local)
        return root is None or self.maybe_assigned[point] & root.bit != 0

    def _changes_of(self, node: mir.Statement | mir.Terminator) -> list[Change]:
        if type(node) is mir.StorageDead or type(node) is mir.StorageLive:
            root = self.paths.roots.get(node.local)
            return [] if root is None else [(root, False)]
        return self.paths.changed_by(node)

    def _effects(self) -> tuple[dict[Point, Effect], dict[Point, Effect]]:
        """On what may be initialised: at each point, and along the edge by which a call returns."""
        during: dict[Point, Effect] = {}
        on_return: dict[Point, Effect] = {}
        for point, changes in enumerate(self.changes):
            filled = emptied = 0
            for path, fills in changes:
                if fills:
                    filled |= path.mask
                else:
                    emptied |= path.mask
            if filled and isinstance(self.points.nodes[point], _FILL_ON_RETURN):
                on_return[point], filled = (filled, 0), 0
            if filled or emptied:
                during[point] = (filled, emptied & ~filled)
        return during, on_return

    def _without_moves(self, effects: dict[Point, Effect]) -> dict[Point, Effect]:
        nodes = self.points.nodes
        return {
            point: effect if isinstance(nodes[point], _STORAGE_MARKERS) else (effect[0], 0)
            for point, effect in effects.items()
        }

    def _solve(
        self, start: int, during: dict[Point, Effect], on_return: dict[Point, Effect]
    ) -> list[int]:
        points = self.points
        states = [0] * len(points.nodes)

        def transfer(block: mir.BlockId, state: int) -> list[tuple[mir.BlockId, int]]:
            end = points.ends[block]
            for point in range(points.starts[block], end + 1):
                states[point] = state
                if point in during:
                    state = _apply(state, during[point])
            edges = [(target, state) for target in points.successors[block]]
            if end in on_return and points.return_block(end) is not None:
                edges[0] = (edges[0][0], _apply(state, on_return[end]))
            return edges

        dataflow.forward(points.body, start, transfer)
        return states


def _tracked_locals(points: Points) -> list[mir.Local]:
    body = points.body
    tracked = set(range(1, body.arg_count + 1))
    for local, decl in enumerate(body.locals):
        if decl.kind is mir.LocalKind.VARIABLE:
            tracked.add(local)
    for node in points.nodes:
        if type(node) is mir.Drop or type(node) is mir.PlaceMention:
            tracked.add(node.place.local)
    return sorted(tracked)


def _apply(state: int, effect: Effect) -> int:
    sets, clears = effect
    return (state ^ (state & clears)) | sets


def _negate(effects: dict[Point, Effect]) -> dict[Point, Effect]:
    return {point: (clears, sets) for point, (sets, clears) in effects.items()}
