"""Loans, and the accesses that violate them.

Invariant: a loan is in force from its borrow along every path that stays inside its region, until
the borrowed path is overwritten. Its paths are followed only if some access that could violate it
lies in its region at all, which in a correct body is rare; that keeps the check near linear.
"""

from __future__ import annotations

from collections import defaultdict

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


def find_violations(cx: Checker) -> Violations:
    loans = _loans(cx)
    if not loans:
        return {}
    groups = _accesses_by_local(cx, {loan.place.local for loan in loans})
    activations: dict[Point, int] = defaultdict(int)
    for accesses in cx.accesses:
        for access in accesses:
            if access.action is Action.ACTIVATE:
                activations[access.origin] |= 1 << access.point
    known: dict[tuple[mir.Place, mir.BorrowKind], _Violators] = {}
    violations: Violations = {}
    for loan in loans:
        key = (loan.place, loan.kind)
        if key not in known:
            known[key] = _violators(cx, loan, groups[loan.place.local])
        for access in _violations_of(cx, loan, known[key], activations.get(loan.point, 0)):
            violations.setdefault(access, []).append(loan)
    return violations


def loans_in_force(cx: Checker) -> dict[Loan, int]:
    """Where each loan is in force, as a mask of points. The check itself never needs all of it.

    An access that violates a loan does not end it here, so that it reaches the use that is blamed.
    """
    loans = _loans(cx)
    groups = _accesses_by_local(cx, {loan.place.local for loan in loans})
    in_force = {}
    for loan in loans:
        violators = _violators(cx, loan, groups[loan.place.local])
        ends = violators.ends & ~violators.points
        starts = [] if ends >> loan.point & 1 else [loan.point]
        in_force[loan] = _reach(cx, starts, cx.regions.loan_points(loan.point), ends)
    return in_force


def _loans(cx: Checker) -> list[Loan]:
    return [
        Loan(point, borrow.place, borrow.kind, cx.points.nodes[point].span)
        for point, borrow in cx.points.loans.items()
    ]


_Groups = dict[tuple[mir.Place, Depth], list[Access]]


def _accesses_by_local(cx: Checker, borrowed: set[mir.Local]) -> dict[mir.Local, _Groups]:
    """Also adds to `cx.accesses` the end, at each exit, of every borrowed local."""
    if cx.body.def_id.kind in _FUNCTIONS:
        for point in cx.points.ends:
            if isinstance(node := cx.points.nodes[point], EXITS):
                cx.accesses[point] += [
                    Access(point, mir.Place(local), Action.DROP, Depth.SHALLOW, node.span)
                    for local in sorted(borrowed)
                ]
    groups: dict[mir.Local, _Groups] = {local: defaultdict(list) for local in borrowed}
    for accesses in cx.accesses:
        for access in accesses:
            if access.place.local in groups and access.action > Action.FAKE_BORROW:
                groups[access.place.local][access.place, access.depth].append(access)
    return groups


def _violators(cx: Checker, loan: Loan, groups: _Groups) -> _Violators:
    is_shallow = loan.kind is mir.BorrowKind.FAKE_SHALLOW
    weakest = Action.COPY if loan.kind in mir.MUTABLE_BORROWS else Action.ACTIVATE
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
