"""What one body's MIR does with its variables and captures, and which writes it never reads.

Invariant: a set of slots is a bit mask. Dropping a value does not read it, and neither does
`x += 1`. What a closure captures by reference may be read once it returns; what it owns, by its
next call.
"""

from __future__ import annotations

from functools import cached_property

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.borrowck.initialisation import initialisation_of
from limonite.borrowck.overlap import steps_with_types
from limonite.borrowck.points import Instruction, Point
from limonite.mir import dataflow, visit
from limonite.mir import nodes as mir
from limonite.mir.visit import Use
from limonite.query import Db
from limonite.ty import types as t

_EXITS = (mir.Return, mir.Yield, mir.CoroutineDrop)
_BOOKKEEPING = (mir.FakeReadCause.LET, mir.FakeReadCause.GUARD_BINDING)


class Write(Struct, eq=False):
    span: Span
    is_whole: bool
    is_first: bool  # nothing can have been assigned before it
    is_read: bool = False


class Slot(Struct, eq=False):
    """A variable, or a field of the closure whose body this is."""

    bit: int
    name: str
    span: Span
    ty: t.Ty
    is_mutable: bool
    upvar: mir.Upvar | None = None
    is_parameter: bool = False
    is_declared: bool = False  # by code that can be reached
    is_read: bool = False
    is_read_by_guard: bool = False
    is_changed: bool = False  # in a way that needs `mut`
    is_live_on_entry: bool = False
    writes: dict[Point, Write] = {}


class Usage:
    def __init__(self, db: Db, definition: DefId, closures: dict[DefId, Usage]) -> None:
        """`closures` has the usage of each closure that the body makes."""
        self._init = initialisation_of(db, definition)
        self._points = self._init.points
        self._body = body = self._points.body
        self._closures = closures
        self.variables: dict[mir.Local, Slot] = {}
        self.captures = [
            Slot(1 << index, upvar.name, upvar.span, t.UNIT, upvar.mutable, upvar)
            for index, upvar in enumerate(body.upvars)
        ]
        for local, decl in enumerate(body.locals):
            if decl.kind is mir.LocalKind.VARIABLE:
                bit = 1 << len(self.captures) + len(self.variables)
                slot = self.variables[local] = Slot(
                    bit, decl.name, decl.span, decl.ty, decl.mutable
                )
                slot.is_parameter = slot.is_declared = local <= body.arg_count
        self._reads: dict[Point, int] = {}
        self._kills: dict[Point, int] = {}
        self._updates: set[tuple[mir.Place, Span]] = set()  # of the `+=` and its like
        for point, node in enumerate(self._points.nodes):
            self._visit(point, node)
        self._find_live_writes()

    def _slot_of(self, place: mir.Place) -> tuple[Slot | None, int]:
        """With how many of the place's steps lead to it."""
        if place.local != 1 or not self.captures:
            return self.variables.get(place.local), 0
        skipped = int(type(self._body.locals[1].ty) is t.Ref)
        for step in place.projection[skipped:][:1]:
            if type(step) is mir.Field:
                by_ref = self._body.upvars[step.index].by_ref
                return self.captures[step.index], skipped + 1 + by_ref
        return None, 0

    def _visit(self, point: Point, node: Instruction) -> None:
        if type(node) is mir.StorageLive or type(node) is mir.StorageDead:
            if (slot := self.variables.get(node.local)) is not None:
                slot.is_declared = True
                self._kills[point] = slot.bit
            return
        if type(node) is mir.AscribeUserType or type(node) is mir.Drop:
            return
        if type(node) is mir.FakeRead and node.cause in _BOOKKEEPING:
            return
        uses = visit.uses(node)
        if type(node) is mir.Assign:
            uses = self._uses_in_assignment(node, uses)
        for place, use in uses:
            slot, length = self._slot_of(place)
            if slot is None:
                continue
            if use is Use.STORE and mir.DEREF not in place.projection[length:]:
                self._write(point, slot, place, len(place.projection) == length)
            else:
                slot.is_read = True
                self._reads[point] = self._reads.get(point, 0) | slot.bit
                if _changes(node, use) and self._is_owned(place, length):
                    slot.is_changed = True

    def _uses_in_assignment(
        self, node: mir.Assign, uses: list[tuple[mir.Place, Use]]
    ) -> list[tuple[mir.Place, Use]]:
        value = node.value
        if type(value) is mir.BinaryOp and value.op not in mir.COMPARISONS:
            if type(value.left) is mir.Copy:  # only `+=` and its like read a variable in place
                self._updates.add((value.left.place, node.span))
                return uses[1:]
        elif type(value) is mir.Aggregate and value.ty.head in self._closures:
            captures = self._closures[value.ty.head].captures
            return [use for use, capture in zip(uses, captures) if capture.is_read] + uses[-1:]
        elif (guard := self._body.locals[node.place.local]).kind is mir.LocalKind.GUARD_REF:
            self._lend_to_guard(node.place.local, guard)
        return uses

    def _lend_to_guard(self, local: mir.Local, guard: mir.LocalDecl) -> None:
        """A guard sees a variable through a reference of its own, which has the same span."""
        if local in self._used_guard_references:
            for slot in self.variables.values():
                slot.is_read_by_guard |= slot.span == guard.span

    @cached_property
    def _used_guard_references(self) -> set[mir.Local]:
        return {
            place.local
            for node in self._points.nodes
            for place, _ in visit.uses(node)
            if place.projection and self._body.locals[place.local].kind is mir.LocalKind.GUARD_REF
        }

    def _is_owned(self, place: mir.Place, length: int) -> bool:
        """Whether changing it changes the slot, and not what a pointer in that points to."""
        steps = steps_with_types(self._body, place)[length:]
        return not any(type(step) is mir.Deref and type(ty) is not t.Adt for ty, step in steps)

    def _write(self, point: Point, slot: Slot, place: mir.Place, is_whole: bool) -> None:
        span = self._points.nodes[point].span
        is_first = slot.upvar is None and not self._init.may_have_been_assigned(place.local, point)
        slot.is_changed |= not is_first
        slot.writes[point] = Write(span, is_whole, is_first)
        if is_whole and (place, span) not in self._updates:
            self._kills[point] = slot.bit

    def _find_live_writes(self) -> None:
        slots = [*self.captures, *self.variables.values()]
        lent = sum([slot.bit for slot in self.captures if slot.upvar and slot.upvar.by_ref])
        for slot in slots:
            slot.is_read |= slot.is_read_by_guard or bool(lent & slot.bit)
        if all(len(slot.writes) + (slot.is_parameter or bool(slot.upvar)) < 2 for slot in slots):
            # Each has one value, which is read if the slot is.
            on_entry = sum([slot.bit for slot in slots if slot.is_read])
            states = {point: on_entry for slot in slots for point in slot.writes}
        else:
            on_entry, states = self._solve(lent)
            if self.captures and type(self._body.locals[1].ty) is t.Ref:
                kept = on_entry & (1 << len(self.captures)) - 1
                on_entry, states = self._solve(lent | kept)
        for slot in slots:
            slot.is_live_on_entry = bool((on_entry | lent) & slot.bit)
            for point, write in slot.writes.items():
                is_guarded = write.is_first and slot.is_read_by_guard
                write.is_read = is_guarded or bool(states.get(point, 0) & slot.bit)

    def _solve(self, at_exit: int) -> tuple[int, dict[Point, int]]:
        """What is live on entry to the body, and after each point."""
        points, after = self._points, {}

        def transfer(block: mir.BlockId, state: int) -> int:
            if isinstance(points.nodes[points.ends[block]], _EXITS):
                state |= at_exit
            for point in range(points.ends[block], points.starts[block] - 1, -1):
                after[point] = state
                state = state & ~self._kills.get(point, 0) | self._reads.get(point, 0)
            return state

        return dataflow.backward(self._body, transfer)[mir.START_BLOCK], after


def _changes(node: Instruction, use: Use) -> bool:
    value = node.value if type(node) is mir.Assign else None
    if use is Use.RAW_BORROW:
        return type(value) is mir.RawBorrow and value.mutable
    if use is Use.MUT_BORROW:
        return type(value) is mir.Borrow and value.kind is not mir.BorrowKind.UNIQUE
    return use is Use.STORE
