"""Stacked Borrows: each byte has a stack of the borrows that may use it, newest on top.

Using a borrow ends the newer ones that conflict with that use. See Jung, Dang, Kang and Dreyer,
"Stacked Borrows: An Aliasing Model for Rust" (POPL 2020).

Two things keep the stacks short, and change no verdict. A borrow that no pointer carries any more
is forgotten. And a shared borrow takes the tag of its parent, or of the last such borrow of that
parent, if that covers just the same bytes: whatever ends one of them would end the other.

Invariant: a stack holds a tag only weakly.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable
from itertools import count
from typing import Any

from msgspec import Struct

from limonite.base.span import Span
from limonite.interp.memory import AllocationKind
from limonite.interp.program.aliasing import (
    WILDCARD,
    AliasingModel,
    Borrow,
    Cells,
    Observer,
    PointerKind,
    Protector,
    Retag,
    action,
    pieces,
)
from limonite.interp.program.allocations import Watched
from limonite.interp.program.range_map import FEW_RUNS, RangeMap
from limonite.interp.program.settings import Aliasing

# Permissions. Neighbouring SHARED_WRITE borrows do not end each other; a BARRIER parts two groups.
# UNKNOWN, at the bottom, stands for any borrow older than itself.
UNIQUE, SHARED_WRITE, READ_ONLY, BARRIER, UNKNOWN = range(5)
_LONG_STACK = 8
_STRONG = int(Protector.STRONG)
_next_serial = count().__next__


class Grant(Struct, eq=False, gc=False):
    """An entry of a stack."""

    tag: Callable[[], Tag | None]  # None once no pointer has it
    permission: int
    protectors: int  # the sum of those that hold it, of which only a `Box`'s one can be weak


class Tag(Struct, eq=False, weakref=True):
    serial: int
    # What it covers, for as long as it has lost none of that.
    start: int = 0
    end: int = 0
    cells: Cells = ()
    grant: Any = None
    cell_grant: Grant | None = None  # for the bytes that it may write through a cell
    ended_at: Span | None = None
    last_shared: Tag | None = None


Stack = tuple[Grant, ...]


def _new_tag(permission: int) -> Tag:
    tag = Tag(_next_serial())
    tag.grant = Grant(weakref.ref(tag), permission, 0)
    return tag


_BARRIER = _new_tag(BARRIER).grant
_WILDCARD = _new_tag(UNKNOWN)


def _end_of_group(stack: Stack, index: int) -> int:
    """The first entry that a write through entry `index` ends."""
    end = index + 1
    if stack[index].permission == SHARED_WRITE:
        while end < len(stack) and stack[end].permission == SHARED_WRITE:
            end += 1
    return end


def _without_forgotten(stack: Stack) -> Stack:
    kept = [stack[0]]
    for grant in stack[1:]:
        if grant.tag() is not None:
            kept.append(grant)
        elif grant.permission in (UNIQUE, BARRIER) and kept[-1].permission == SHARED_WRITE:
            kept.append(_BARRIER)
    return tuple(kept[:-1] if kept[-1] is _BARRIER else kept)


def _unknown_stack(stack: Stack, least: int = 0) -> Stack:
    """After a pointer from an integer is used, it is not known which of the borrows are left."""
    for grant in stack:
        if (tag := grant.tag()) is not None:
            tag.end, least = 0, max(least, tag.serial + (grant.permission != UNKNOWN))
    bound = Tag(least)
    return (Grant(lambda: bound, UNKNOWN, 0),)


class StackedBorrows(AliasingModel):
    name = Aliasing.STACKED
    minds_cells_when_mutable = False

    def __init__(self, observer: Observer) -> None:
        super().__init__(observer)
        self._exposed: set[Tag] = set()  # an integer may bring these back, so they are kept

    def _own_tag(self, allocation: Watched, tag: object) -> Tag:
        """For a pointer that has no `Tag`."""
        if allocation.root is None:
            is_local = allocation.kind is AllocationKind.STACK
            allocation.root = _new_tag(UNIQUE if is_local else SHARED_WRITE)
            allocation.root.end = allocation.size
            allocation.borrows = RangeMap([0, allocation.size], [(allocation.root.grant,)])
        found: Tag = allocation.root if tag is None else _WILDCARD
        return found

    def _granting(self, stack: Stack, tag: Tag, writing: bool) -> int:
        """Which entry allows the access."""
        if tag.grant in stack:
            if writing and tag.grant.permission == READ_ONLY:
                raise self.violation(f"{action(writing)} uses a pointer that may only read")
            return stack.index(tag.grant)
        if tag.cell_grant in stack:
            return stack.index(tag.cell_grant)
        if tag is _WILDCARD:
            for index, grant in reversed(list(enumerate(stack))):
                is_enough = not writing or grant.permission != READ_ONLY
                if grant.permission == UNKNOWN or (is_enough and grant.tag() in self._exposed):
                    return index
            raise self.violation(f"no exposed borrow allows {action(writing)} here")
        bottom = stack[0].tag()
        if stack[0].permission == UNKNOWN and bottom is not None and tag.serial < bottom.serial:
            return 0
        why = "does not cover this memory" if tag.ended_at is None else "has ended"
        raise self.violation(f"{action(writing)} uses a pointer whose borrow {why}", tag.ended_at)

    def _end(self, grant: Grant, writing: bool) -> None:
        tag = grant.tag()
        if tag is not None:
            if grant.protectors:
                raise self.conflict_with_argument(writing)
            tag.ended_at, tag.end = self.observer.site, 0

    def _after_access(self, stack: Stack, tag: Tag, writing: bool) -> Stack:
        own = tag.grant
        while stack[-1] is not own and stack[-1].tag() is None:
            stack = stack[:-1]
        if stack[-1] is own and not (writing and own.permission == READ_ONLY):
            return stack
        index = self._granting(stack, tag, writing)
        if writing:
            end = _end_of_group(stack, index)
            for grant in stack[end:]:
                self._end(grant, True)
            stack = stack[:end]
        else:
            for above in range(index + 1, len(stack)):
                if stack[above].permission == UNIQUE:
                    self._end(stack[above], False)
                    stack = (*stack[:above], _BARRIER, *stack[above + 1 :])
        return _unknown_stack(stack) if tag is _WILDCARD else stack

    def _after_borrow(self, stack: Stack, parent: Tag, new: Grant) -> Stack:
        size = len(stack)
        if size >= _LONG_STACK and not size & size - 1:
            stack = _without_forgotten(stack)
        if stack[-1] is parent.grant and parent.grant.permission != READ_ONLY:
            return (*stack, new)
        if new.permission != SHARED_WRITE:
            return (*self._after_access(stack, parent, new.permission == UNIQUE), new)
        # It is no access, and joins its parent rather than going on top.
        index = self._granting(stack, parent, True)
        if parent is _WILDCARD or stack[index].permission == UNKNOWN:
            return _unknown_stack(stack, _next_serial())
        end = _end_of_group(stack, index)
        return (*stack[:end], new, *stack[end:])

    def retag_for(self, borrow: Borrow) -> Retag:
        protector = int(borrow.protector)
        if borrow.kind in (PointerKind.SHARED, PointerKind.RAW_CONST):
            permission = READ_ONLY
        elif borrow.is_exclusive and borrow.kind is not PointerKind.TWO_PHASE:
            permission = UNIQUE
        else:
            permission, protector = SHARED_WRITE, 0
        push, observer = self._push, self.observer

        def retag(allocation: Watched, parent: Any, start: int, end: int, cells: Cells) -> Tag:
            if type(parent) is not Tag:
                parent = self._own_tag(allocation, parent)
            tag: Tag = parent
            if permission == READ_ONLY and parent.last_shared is not None and parent.end:
                tag = parent.last_shared
            if (
                tag.grant.permission == permission != UNIQUE
                and tag.end == end > start == tag.start
                and tag.cells == cells
            ):
                tag.grant.protectors += protector
            else:
                tag = Tag(_next_serial(), start, end, cells)
                tag.grant = Grant(weakref.ref(tag), permission, protector)
                push(allocation, parent, tag)
            if observer.races is not None and permission != SHARED_WRITE:
                for low, high, in_cell in pieces(start, end, cells):
                    if not in_cell:
                        observer.implied_access(allocation, low, high, permission == UNIQUE)
            return tag

        return retag

    def _push(self, allocation: Watched, parent: Tag, tag: Tag) -> None:
        stacks, grant = allocation.borrows, tag.grant
        if tag.start == tag.end:
            return
        if grant.permission == READ_ONLY != parent.grant.permission:
            parent.last_shared = tag
        elif grant.permission == UNIQUE and allocation.is_constant:
            raise self.violation("read-only memory is borrowed mutably")
        if tag.cells:
            tag.cell_grant = Grant(grant.tag, SHARED_WRITE, 0)
            for start, end, in_cell in pieces(tag.start, tag.end, tag.cells):
                stacks.update(
                    start, end, self._after_borrow, parent, tag.cell_grant if in_cell else grant
                )
        else:
            stacks.update(tag.start, tag.end, self._after_borrow, parent, grant)
        if len(stacks.values) > FEW_RUNS and stacks.is_due_a_sweep():
            stacks.sweep(_without_forgotten)

    def access(self, allocation: Watched, tag: Any, start: int, end: int, writing: bool) -> None:
        if tag is None:
            tag = allocation.root
        elif tag is WILDCARD:
            tag = _WILDCARD
        elif not writing and tag.grant.permission == READ_ONLY and not tag.cells:
            if tag.start <= start and end <= tag.end:  # only readers can be above a reader
                return
        allocation.borrows.update(start, end, self._after_access, tag, writing)

    def free(self, allocation: Watched, tag: Any) -> None:
        if type(tag) is not Tag:
            tag = self._own_tag(allocation, tag)
        for stack in allocation.borrows.values if allocation.size else ():
            for grant in self._after_access(stack, tag, True):
                if grant.protectors >= _STRONG:
                    raise self.freed_argument()

    def expose(self, allocation: Watched, tag: Any) -> None:
        self._exposed.add(tag if type(tag) is Tag else self._own_tag(allocation, tag))

    def unprotect(self, allocation: Watched, tag: Any) -> None:
        grant = tag.grant
        grant.protectors = grant.protectors - _STRONG if grant.protectors > _STRONG else 0
