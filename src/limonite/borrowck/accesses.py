"""What each point of a body does to places.

Invariant: this is the borrow checker's whole view of a statement. Initialisation, liveness,
mutability and loans all read the same list, in the order in which the accesses happen.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from enum import IntEnum
from typing import Any

from msgspec import Struct

from limonite.base.span import Span
from limonite.borrowck.points import Point, Points
from limonite.mir import nodes as mir
from limonite.mir import visit


class Action(IntEnum):
    MENTION = -1  # only keeps the local live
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


_BORROWS = {
    mir.BorrowKind.SHARED: (Action.SHARED_BORROW, Depth.DEEP),
    mir.BorrowKind.MUT: (Action.MUT_BORROW, Depth.DEEP),
    mir.BorrowKind.TWO_PHASE: (Action.RESERVE, Depth.DEEP),
    mir.BorrowKind.UNIQUE: (Action.UNIQUE_BORROW, Depth.DEEP),
    mir.BorrowKind.FAKE_SHALLOW: (Action.FAKE_BORROW, Depth.HEADER),
    mir.BorrowKind.FAKE_DEEP: (Action.FAKE_BORROW, Depth.DEEP),
}
_OPERAND_ACTIONS: dict[type, Action] = {mir.Move: Action.MOVE, mir.Copy: Action.COPY}
_ASSIGN, _SHALLOW, _DEEP = Action.ASSIGN, Depth.SHALLOW, Depth.DEEP  # an enum is slow to look into


class Accesses:
    """Those that the body spells out. `loans` adds activations and the ends of locals."""

    __slots__ = ("all", "markers", "of_local")

    def __init__(self, points: Points) -> None:
        self.all: list[Access] = []
        self.of_local: list[list[Access]] = [[] for _ in points.body.locals]
        # By local, where its storage begins or ends.
        self.markers: list[list[Point]] = [[] for _ in points.body.locals]
        for point, node in enumerate(points.nodes):
            if type(node) is mir.StorageDead or type(node) is mir.StorageLive:
                self.markers[node.local].append(point)
            elif (add := _RULES[type(node)]) is not None:
                add(self.all, point, node)
        for access in self.all:
            self.of_local[access.place.local].append(access)

    def at(self, point: Point) -> list[Access]:
        first, end = [bisect_left(self.all, each, key=_point) for each in (point, point + 1)]
        return self.all[first:end]


def _point(access: Access) -> Point:
    return access.point


def _operands(found: list[Access], point: Point, node: mir.Assign | mir.Terminator) -> None:
    for operand in visit.operands(node):
        if type(operand) is mir.Move or type(operand) is mir.Copy:
            action = _OPERAND_ACTIONS[type(operand)]
            found.append(Access(point, operand.place, action, _DEEP, node.span))


def _assign(found: list[Access], point: Point, node: mir.Assign) -> None:
    value, span = node.value, node.span
    if type(value) is mir.Borrow:
        action, depth = _BORROWS[value.kind]
        found.append(Access(point, value.place, action, depth, span))
    elif type(value) is mir.Discriminant:
        found.append(Access(point, value.place, Action.INSPECT, _SHALLOW, span))
    elif type(value) is mir.Len:
        found.append(Access(point, value.place, Action.INSPECT, Depth.HEADER, span))
    elif type(value) is mir.RawBorrow:
        action = Action.MUT_BORROW if value.mutable else Action.SHARED_BORROW
        found.append(Access(point, value.place, action, _DEEP, span))
    else:
        _operands(found, point, node)
    found.append(Access(point, node.place, _ASSIGN, _SHALLOW, span))


def _call(found: list[Access], point: Point, node: mir.Call) -> None:
    _operands(found, point, node)
    found.append(Access(point, node.destination, _ASSIGN, _SHALLOW, node.span))


def _with_outputs(found: list[Access], point: Point, node: mir.Yield | mir.InlineAsm) -> None:
    _operands(found, point, node)
    for place, use in visit.uses(node):
        if use is visit.Use.STORE:
            found.append(Access(point, place, _ASSIGN, _SHALLOW, node.span))


def _drop(found: list[Access], point: Point, node: mir.Drop) -> None:
    action = Action.REPLACE if node.replace else Action.DROP
    found.append(Access(point, node.place, action, Depth.DROP, node.span))


def _fake_read(found: list[Access], point: Point, node: mir.FakeRead) -> None:
    found.append(Access(point, node.place, Action.FAKE_READ, _DEEP, node.span))


def _mention(
    found: list[Access], point: Point, node: mir.PlaceMention | mir.AscribeUserType | mir.Return
) -> None:
    place = mir.RETURN_PLACE if isinstance(node, mir.Return) else node.place
    found.append(Access(point, place, Action.MENTION, _DEEP, node.span))


_RULES: dict[type, Callable[[list[Access], Point, Any], None] | None] = {
    mir.Assign: _assign,
    mir.Call: _call,
    mir.Drop: _drop,
    mir.FakeRead: _fake_read,
    **dict.fromkeys((mir.SwitchInt, mir.Assert), _operands),
    **dict.fromkeys((mir.Yield, mir.InlineAsm), _with_outputs),
    **dict.fromkeys((mir.PlaceMention, mir.AscribeUserType, mir.Return), _mention),
    **dict.fromkeys((mir.Goto, mir.FalseEdge, mir.FalseUnwind, mir.Unreachable), None),
    **dict.fromkeys((mir.UnwindResume, mir.CoroutineDrop), None),
}
