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

# The bits that a point sets, and those that it keeps.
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
        self._width = len(paths.all)
        arguments = 0
        for local in range(1, body.arg_count + 1):
            arguments |= paths.roots[local].mask
        everything = (1 << self._width) - 1
        # A state begins with the paths that may be initialised, so it can be masked by those.
        self.states = self._solve(self._state(arguments, everything ^ arguments, arguments))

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

    def _changes_of(self, node: mir.Statement | mir.Terminator) -> list[Change]:
        if type(node) is mir.StorageDead or type(node) is mir.StorageLive:
            root = self.paths.roots.get(node.local)
            return [] if root is None else [(root, False)]
        return self.paths.changed_by(node)

    def _effects(self) -> tuple[dict[Point, Effect], dict[Point, Effect]]:
        """At each point, and along the edge by which a call returns."""
        during: dict[Point, Effect] = {}
        on_return: dict[Point, Effect] = {}
        for point, changes in enumerate(self.changes):
            if not changes:
                continue
            node = self.points.nodes[point]
            filled = emptied = 0
            for path, fills in changes:
                if fills:
                    filled |= path.mask
                else:
                    emptied |= path.mask
            if filled and type(node) in _FILL_ON_RETURN:
                on_return[point], filled = self._effect(filled, 0, False), 0
            during[point] = self._effect(filled, emptied & ~filled, type(node) in _STORAGE_MARKERS)
        return during, on_return

    def _effect(self, filled: int, emptied: int, is_new_storage: bool) -> Effect:
        unassigned = emptied if is_new_storage else 0
        return self._state(filled, emptied, filled), ~self._state(emptied, filled, unassigned)

    def _solve(self, start: int) -> list[int]:
        points = self.points
        during, on_return = self._effects()
        states = [0] * len(points.nodes)

        def transfer(block: mir.BlockId, state: int) -> list[tuple[mir.BlockId, int]]:
            end = points.ends[block]
            for point in range(points.starts[block], end + 1):
                states[point] = state
                if point in during:
                    sets, keeps = during[point]
                    state = state & keeps | sets
            edges = [(target, state) for target in points.successors[block]]
            if end in on_return and points.return_block(end) is not None:
                sets, keeps = on_return[end]
                edges[0] = (edges[0][0], state & keeps | sets)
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
