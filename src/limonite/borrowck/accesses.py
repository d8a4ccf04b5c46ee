"""What each point of a body does to places.

Invariant: this is the borrow checker's whole view of a statement. Moves, mutability and loans are
each checked against the same list, in the order in which the accesses happen.
"""

from __future__ import annotations

from enum import IntEnum

from msgspec import Struct

from limonite.base.span import Span
from limonite.borrowck.points import Instruction, Point, Points
from limonite.mir import nodes as mir
from limonite.mir import visit


class Action(IntEnum):
    FAKE_READ = 0  # only needs the place to be initialised
    FAKE_BORROW = 1
    COPY = 2
    INSPECT = 3  # reads a discriminant or a length
    SHARED_BORROW = 4
    RESERVE = 5  # the first phase of a two-phase borrow
    # The rest conflict with every loan.
    ACTIVATE = 6  # the second phase
    MUT_BORROW = 7
    UNIQUE_BORROW = 8
    MOVE = 9
    ASSIGN = 10
    REPLACE = 11  # drops the old value, just before an assignment
    DROP = 12  # also the end of a local's storage


class Depth(IntEnum):
    """How far into a place an access reaches."""

    HEADER = 0  # a length, or what a match tests: no part of the value that can be borrowed alone
    SHALLOW = 1  # the value's own bytes, but nothing that they point to
    DROP = 2  # all that the value owns, and all that a destructor can reach
    DEEP = 3


class Access(Struct, frozen=True, eq=False, gc=False):
    point: Point
    place: mir.Place
    action: Action
    depth: Depth
    span: Span
    origin: Point = -1  # for `ACTIVATE`, the borrow


BORROW_ACTIONS = {
    mir.BorrowKind.SHARED: Action.SHARED_BORROW,
    mir.BorrowKind.MUT: Action.MUT_BORROW,
    mir.BorrowKind.TWO_PHASE: Action.RESERVE,
    mir.BorrowKind.UNIQUE: Action.UNIQUE_BORROW,
    mir.BorrowKind.FAKE_SHALLOW: Action.FAKE_BORROW,
    mir.BorrowKind.FAKE_DEEP: Action.FAKE_BORROW,
}


def list_accesses(points: Points) -> list[list[Access]]:
    """By point. The first use of a two-phase borrow's reference activates it."""
    borrowed = {borrow.place.local for borrow in points.loans.values()}
    by_point: list[list[Access]] = [[] for _ in points.nodes]
    for point, node in enumerate(points.nodes):
        if type(node) is mir.StorageDead:
            if node.local in borrowed:  # only a loan can mind the end of a local
                place = mir.Place(node.local)
                by_point[point].append(Access(point, place, Action.DROP, Depth.DROP, node.span))
        elif type(node) is not mir.StorageLive:
            by_point[point] = _accesses_of(point, node)
    reserved: dict[mir.Local, Access] = {}
    for accesses in by_point:
        if len(accesses) > 1 and accesses[-2].action is Action.RESERVE:
            reserved[accesses[-1].place.local] = accesses[-2]
    if reserved:
        for accesses in filter(None, by_point):
            accesses[:0] = [
                Access(use.point, borrow.place, Action.ACTIVATE, Depth.DEEP, use.span, borrow.point)
                for use in accesses
                if (borrow := reserved.get(use.place.local)) and _activates(points, use, borrow)
            ]
    return by_point


def _activates(points: Points, use: Access, borrow: Access) -> bool:
    if use.point == borrow.point or use.action is Action.DROP:
        return False
    # A `ref mut` binding is only reserved while its guard looks at it, through a shared reference.
    node = points.nodes[use.point]
    if type(node) is mir.Assign:
        return points.body.locals[node.place.local].kind is not mir.LocalKind.GUARD_REF
    return True


def _accesses_of(point: Point, node: Instruction) -> list[Access]:
    span = node.span
    found = []
    for operand in visit.operands(node):
        if type(operand) is mir.Move:
            found.append(Access(point, operand.place, Action.MOVE, Depth.DEEP, span))
        elif type(operand) is mir.Copy:
            found.append(Access(point, operand.place, Action.COPY, Depth.DEEP, span))
    if type(node) is mir.Assign:
        if (read := _place_read_by(point, node.value, span)) is not None:
            found.append(read)
        found.append(Access(point, node.place, Action.ASSIGN, Depth.SHALLOW, span))
    elif type(node) is mir.FakeRead:
        found.append(Access(point, node.place, Action.FAKE_READ, Depth.DEEP, span))
    elif type(node) is mir.Drop:
        action = Action.REPLACE if node.replace else Action.DROP
        found.append(Access(point, node.place, action, Depth.DROP, span))
    elif type(node) is mir.Call:
        found.append(Access(point, node.destination, Action.ASSIGN, Depth.SHALLOW, span))
    elif type(node) is mir.Yield or type(node) is mir.InlineAsm:
        for place, use in visit.uses(node):
            if use is visit.Use.STORE:
                found.append(Access(point, place, Action.ASSIGN, Depth.SHALLOW, span))
    return found


def _place_read_by(point: Point, value: mir.Rvalue, span: Span) -> Access | None:
    if type(value) is mir.Borrow:
        depth = Depth.HEADER if value.kind is mir.BorrowKind.FAKE_SHALLOW else Depth.DEEP
        return Access(point, value.place, BORROW_ACTIONS[value.kind], depth, span)
    if type(value) is mir.RawBorrow:
        action = Action.MUT_BORROW if value.mutable else Action.SHARED_BORROW
        return Access(point, value.place, action, Depth.DEEP, span)
    if type(value) is mir.Discriminant:
        return Access(point, value.place, Action.INSPECT, Depth.SHALLOW, span)
    if type(value) is mir.Len:
        return Access(point, value.place, Action.INSPECT, Depth.HEADER, span)
    return None
