"""Which places hold a value at each point.

Invariant: every state is a mask of move paths that says what *may* be so on entry to a point. A
temporary that no pattern takes apart and nothing drops is used just once, by the compiler: it has
no path, and counts as always initialised.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.borrowck.accesses import Access, Accesses, Action
from limonite.borrowck.points import WRITE_ON_RETURN, Point, Points
from limonite.mir import dataflow
from limonite.mir import nodes as mir
from limonite.mir.move_paths import MovePath, MovePaths
from limonite.mir.queries import mir_promoted
from limonite.query import Db, query

# The bits that a point sets, and those that it keeps.
Effect = tuple[int, int]

# The actions that change what is initialised, and whether for them a union's field is the union.
_CHANGES = {Action.ASSIGN: True, Action.MOVE: True, Action.DROP: False, Action.REPLACE: False}


@query
def initialisation_of(db: Db, definition: DefId) -> Initialisation:
    return Initialisation(db, Points(mir_promoted(db, definition)))


class Initialisation:
    def __init__(self, db: Db, points: Points) -> None:
        body = points.body
        self.points = points
        self.accesses = Accesses(points)
        self.paths = paths = MovePaths(db, body, _tracked_locals(points))
        changes = [
            (access, path)
            for local in paths.roots
            for access in self.accesses.of_local[local]
            if access.action in _CHANGES
            for path in self.changed_by(access)
        ]
        self._width = len(paths.all)
        arguments = 0
        for local in range(1, body.arg_count + 1):
            arguments |= paths.roots[local].mask
        everything = (1 << self._width) - 1
        # A state begins with the paths that may be initialised, so it can be masked by those.
        start = self._state(arguments, everything ^ arguments, arguments)
        self.states = self._solve(start, changes) if paths.all else [0] * len(points.nodes)

    def changed_by(self, access: Access) -> list[MovePath]:
        """The paths that it fills, if it is an assignment, or else empties."""
        place = access.place
        if access.action not in _CHANGES or place.local not in self.paths.roots:
            return []
        if not place.projection:
            return [self.paths.roots[place.local]]
        return self.paths.covering(place, through_union=_CHANGES[access.action])

    def maybe_empty(self, point: Point) -> int:
        """Further bits follow those of the paths."""
        return self.states[point] >> self._width

    def may_be_initialised(self, local: mir.Local, point: Point) -> bool:
        """Whether any part of `local` may hold a value on entry to `point`."""
        root = self.paths.roots.get(local)
        return root is None or self.states[point] & root.mask != 0

    def may_have_been_assigned(self, local: mir.Local, point: Point) -> bool:
        """Of a whole local, since its storage began: a move does not undo it."""
        root = self.paths.roots.get(local)
        return root is None or self.states[point] >> 2 * self._width & root.bit != 0

    def _state(self, initialised: int, empty: int, assigned: int) -> int:
        """The three facts lie side by side, so that one analysis finds them all."""
        return initialised | (empty | assigned << self._width) << self._width

    def _effects(
        self, changes: list[tuple[Access, MovePath]]
    ) -> tuple[dict[Point, Effect], dict[Point, Effect]]:
        """At each point, and along the edge by which a call returns."""
        during: dict[Point, Effect] = {}
        on_return: dict[Point, Effect] = {}
        nodes, assign, width = self.points.nodes, Action.ASSIGN, self._width
        for local, root in self.paths.roots.items():
            if markers := self.accesses.markers[local]:
                renewal = self._state(0, root.mask, 0), ~self._state(root.mask, 0, root.mask)
                for point in markers:
                    during[point] = renewal
        for access, path in changes:
            point, mask, effects = access.point, path.mask, during
            if access.action is assign:
                sets, keeps = mask | mask << 2 * width, ~(mask << width)
                if type(nodes[point]) in WRITE_ON_RETURN:
                    effects = on_return
            else:
                sets, keeps = mask << width, ~mask
            if point in effects:
                sets, keeps = effects[point][0] & keeps | sets, effects[point][1] & keeps
            effects[point] = sets, keeps
        return during, on_return

    def _solve(self, start: int, changes: list[tuple[Access, MovePath]]) -> list[int]:
        points = self.points
        starts, ends, successors = points.starts, points.ends, points.successors
        during, on_return = self._effects(changes)
        states = [0] * len(points.nodes)

        def transfer(block: mir.BlockId, state: int) -> list[tuple[mir.BlockId, int]]:
            end = ends[block]
            for point in range(starts[block], end + 1):
                states[point] = state
                if point in during:
                    sets, keeps = during[point]
                    state = state & keeps | sets
            edges = [(target, state) for target in successors[block]]
            if end in on_return and points.return_block(end) is not None:
                sets, keeps = on_return[end]
                edges[0] = (edges[0][0], state & keeps | sets)
            return edges

        dataflow.forward(points.body, start, transfer, points.graph)
        return states


def _tracked_locals(points: Points) -> list[mir.Local]:
    body = points.body
    tracked = set(range(1, body.arg_count + 1))
    variable = mir.LocalKind.VARIABLE
    tracked.update([local for local, decl in enumerate(body.locals) if decl.kind is variable])
    for node in points.nodes:
        if type(node) is mir.Drop or type(node) is mir.PlaceMention:
            tracked.add(node.place.local)
    return sorted(tracked)
