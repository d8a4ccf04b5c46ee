"""Loans, and the accesses that violate them.

Invariant: a loan is in force from its borrow along every path that stays inside its region, until
the borrowed path is overwritten. Its paths are followed only if some access that could violate it
lies in its region at all, which in a correct body is rare; that keeps the check near linear.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from limonite.base.ids import DefKind
from limonite.base.span import Span
from limonite.borrowck import overlap
from limonite.borrowck.accesses import Access, Action, Depth
from limonite.borrowck.context import Checker
from limonite.borrowck.points import Point
from limonite.mir import dataflow
from limonite.mir import nodes as mir

EXITS = (mir.Return, mir.UnwindResume, mir.CoroutineDrop)
_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN, DefKind.CLOSURE)
_WEAKEST_READ, _WEAKEST_WRITE = Action.COPY, Action.ACTIVATE  # of those that a loan can mind


class Loan(Struct, frozen=True, eq=False):
    point: Point
    place: mir.Place
    kind: mir.BorrowKind
    span: Span


class _Violators(Struct, frozen=True):
    """For loans of one place and kind: masks of the points that violate, and that end, them."""

    accesses: dict[Point, list[Access]]
    points: int
    ends: int


Violations = dict[Access, list[Loan]]  # the earliest loan first


_Groups = dict[tuple[mir.Place, Depth], list[Access]]


class _Lender:
    """A local that is borrowed from, with all that is done to it, spelt out or not."""

    def __init__(self, cx: Checker, local: mir.Local, activations: list[Access]) -> None:
        self._cx = cx
        self._local = local
        self._activations = activations
        self._known: dict[tuple[mir.Place, mir.BorrowKind], _Violators] = {}
        nodes = cx.points.nodes
        self._storage_ends = [
            point for point in cx.accesses.markers[local] if type(nodes[point]) is mir.StorageDead
        ]
        # Masks of points. Where there is one activation, it is most likely the loan's own.
        self._reads = self._activated = 0
        self._writes = dataflow.mask_of(self._storage_ends)
        for access in cx.accesses.of_local[local]:
            if access.action >= _WEAKEST_WRITE:
                self._writes |= 1 << access.point
            elif access.action >= _WEAKEST_READ:
                self._reads |= 1 << access.point
        for access in activations:
            self._writes |= self._activated & 1 << access.point
            self._activated |= 1 << access.point

    def may_disturb(self, kind: mir.BorrowKind, region: int, own_activations: int) -> bool:
        """A quick test, which does not compare places and leaves out the body's exits."""
        if region & self._writes or region & self._activated & ~own_activations:
            return True
        return bool(region & self._reads) and kind in mir.MUTABLE_BORROWS

    def violators(self, loan: Loan) -> _Violators:
        key = (loan.place, loan.kind)
        if key not in self._known:
            self._known[key] = _violators(self._cx, loan, self._groups)
        return self._known[key]

    @cached_property
    def _groups(self) -> _Groups:
        cx, whole = self._cx, mir.Place(self._local)
        ends = [(point, Depth.DROP) for point in self._storage_ends]
        ends += [(point, Depth.SHALLOW) for point in _exits(cx)]
        dropped = [
            Access(point, whole, Action.DROP, depth, cx.points.nodes[point].span)
            for point, depth in ends
        ]
        groups: _Groups = defaultdict(list)
        for access in (*self._activations, *cx.accesses.of_local[self._local], *dropped):
            if access.action >= _WEAKEST_READ:
                groups[access.place, access.depth].append(access)
        return groups


def find_violations(cx: Checker) -> Violations:
    if not cx.points.loans:
        return {}
    activations = _activations(cx)
    lenders = _lenders(cx, activations)
    activated: dict[Point, int] = defaultdict(int)
    for access in activations:
        activated[access.origin] |= 1 << access.point
    exits = dataflow.mask_of(_exits(cx))
    violations: Violations = {}
    for point, borrow in cx.points.loans.items():
        lender, region = lenders[borrow.place.local], cx.regions.loan_points(point)
        own = activated.get(point, 0)
        if region & exits or lender.may_disturb(borrow.kind, region, own):
            loan = _loan_at(cx, point)
            for access in _violations_of(cx, loan, lender.violators(loan), own):
                violations.setdefault(access, []).append(loan)
    return violations


def loans_in_force(cx: Checker) -> dict[Loan, int]:
    """Where each loan is in force, as a mask of points. The check itself never needs all of it.

    An access that violates a loan does not end it here, so that it reaches the use that is blamed.
    """
    lenders = _lenders(cx, _activations(cx))
    in_force = {}
    for point in cx.points.loans:
        loan = _loan_at(cx, point)
        violators = lenders[loan.place.local].violators(loan)
        ends = violators.ends & ~violators.points
        starts = [] if ends >> point & 1 else [point]
        in_force[loan] = _reach(cx, starts, cx.regions.loan_points(point), ends)
    return in_force


def _loan_at(cx: Checker, point: Point) -> Loan:
    borrow = cx.points.loans[point]
    return Loan(point, borrow.place, borrow.kind, cx.points.nodes[point].span)


def _exits(cx: Checker) -> list[Point]:
    """Where every local ends. Those of a constant may live on in its value."""
    ends = cx.points.ends if cx.body.def_id.kind in _FUNCTIONS else ()
    return [point for point in ends if type(cx.points.nodes[point]) in EXITS]


def _lenders(cx: Checker, activations: list[Access]) -> dict[mir.Local, _Lender]:
    by_local: dict[mir.Local, list[Access]] = {
        borrow.place.local: [] for borrow in cx.points.loans.values()
    }
    for access in activations:
        if access.place.local in by_local:
            by_local[access.place.local].append(access)
    return {local: _Lender(cx, local, found) for local, found in by_local.items()}


def _activations(cx: Checker) -> list[Access]:
    """The first use of a two-phase borrow's reference activates it."""
    reserve = Action.RESERVE
    reserved = {
        holder.place.local: borrow
        for borrow, holder in pairwise(cx.accesses.all)
        if borrow.action is reserve
    }
    return [
        Access(use.point, borrow.place, Action.ACTIVATE, Depth.DEEP, use.span, borrow.point)
        for local, borrow in reserved.items()
        for use in cx.accesses.of_local[local]
        if use.point != borrow.point and _activates(cx, use)
    ]


def _activates(cx: Checker, use: Access) -> bool:
    if use.action is Action.DROP or use.action is Action.MENTION:
        return False
    # A `ref mut` binding is only reserved while its guard looks at it, through a shared reference.
    node = cx.points.nodes[use.point]
    if type(node) is mir.Assign:
        return cx.body.locals[node.place.local].kind is not mir.LocalKind.GUARD_REF
    return True


def _violators(cx: Checker, loan: Loan, groups: _Groups) -> _Violators:
    is_shallow = loan.kind is mir.BorrowKind.FAKE_SHALLOW
    weakest = _WEAKEST_READ if loan.kind in mir.MUTABLE_BORROWS else _WEAKEST_WRITE
    by_point: dict[Point, list[Access]] = defaultdict(list)
    ends = []
    for (place, depth), accesses in groups.items():
        if overlap.is_overwritten_by(loan.place, place):
            ends += [each.point for each in accesses if _ends_loans(cx, each)]
        if overlap.touches(cx.db, cx.body, loan.place, is_shallow, place, depth):
            for access in accesses:
                # The move is reported when the guard's place is read again.
                if access.action >= weakest and not (is_shallow and access.action is Action.MOVE):
                    by_point[access.point].append(access)
    return _Violators(by_point, dataflow.mask_of(by_point), dataflow.mask_of(ends))


def _ends_loans(cx: Checker, access: Access) -> bool:
    return access.action is Action.ASSIGN or type(cx.points.nodes[access.point]) is mir.StorageDead


def _violations_of(
    cx: Checker, loan: Loan, violators: _Violators, activations: int
) -> list[Access]:
    region = cx.regions.loan_points(loan.point)
    suspects = violators.points & region
    if not suspects or violators.ends >> loan.point & 1:
        return []
    inside, leaves = region & ~violators.ends, violators.ends | 1 << loan.point
    if loan.kind is mir.BorrowKind.TWO_PHASE:
        reserved = _reach(cx, [loan.point], region, leaves | activations)
        starts = dataflow.members(reserved & activations & inside)
        active = reserved & activations | _reach(cx, starts, region, leaves)
    else:
        reserved, active = 0, _reach(cx, [loan.point], region, leaves)
    found = []
    for point in dataflow.members(suspects & (reserved | active)):
        for access in violators.accesses[point]:
            if access.origin != loan.point:
                # Until it is activated, a two-phase loan allows what a shared one does.
                if access.action >= Action.RESERVE or active >> point & 1:
                    found.append(access)
    return found


def _reach(cx: Checker, starts: list[Point], region: int, leaves: int) -> int:
    """The points of `region` after `starts`, on paths that go no further than one of `leaves`."""
    points = cx.points
    pending = [point for start in starts for point in points.after(start)]
    entered = set(pending)
    reached = 0
    while pending:
        first = pending.pop()
        block = points.block_of[first]
        run = (1 << points.ends[block] + 1 - first) - 1
        inside = region >> first & run
        stops = (leaves >> first & run) | (inside ^ run)
        if stops:
            reached |= (inside & (stops ^ (stops - 1))) << first  # through the first stop
            continue
        reached |= run << first
        for target in points.successors[block]:
            if points.starts[target] not in entered:
                entered.add(points.starts[target])
                pending.append(points.starts[target])
    return reached
