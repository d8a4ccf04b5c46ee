"""Stacked Borrows: each byte has a stack of the borrows that may use it, newest on top.

Using a borrow ends the newer ones that conflict with that use. See Jung, Dang, Kang and Dreyer,
"Stacked Borrows: An Aliasing Model for Rust" (POPL 2020).

Invariant: a stack holds a tag only weakly, so a borrow that no pointer carries can be forgotten.
"""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from itertools import count
from typing import Any

from limonite.base.span import Span
from limonite.interp.memory import AllocationKind
from limonite.interp.program.aliasing import (
    WILDCARD,
    AliasingModel,
    Borrow,
    Observer,
    Piece,
    PointerKind,
    Protector,
    Retag,
    action,
)
from limonite.interp.program.range_map import RangeMap
from limonite.interp.program.settings import Aliasing

# Permissions. Neighbouring SHARED_WRITE borrows do not end each other; a BARRIER parts two groups.
UNIQUE, SHARED_WRITE, READ_ONLY, BARRIER, UNKNOWN = range(5)
_serials = count()


class Grant(weakref.ref["Tag"]):
    """An entry of a stack. Calling it gives its tag, while any pointer still has that."""

    __slots__ = ("permission", "protector")
    __eq__, __hash__ = object.__eq__, object.__hash__
    permission: int
    protector: int


class Tag:
    __slots__ = ("__weakref__", "cell_grant", "ended_at", "grant", "serial")

    def __init__(self, permission: int, protector: int = Protector.NONE) -> None:
        grant = self.grant = Grant(self)
        grant.permission, grant.protector = permission, protector
        self.cell_grant: Grant | None = None  # for the bytes that it may write through a cell
        self.ended_at: Span | None = None
        self.serial = next(_serials)

    def grant_in_cells(self) -> Grant:
        if self.cell_grant is None:
            grant = self.cell_grant = Grant(self)
            grant.permission, grant.protector = SHARED_WRITE, Protector.NONE
        return self.cell_grant


Stack = tuple[Grant, ...]
_BARRIER = Tag(BARRIER)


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
        if grant.permission != BARRIER and grant() is not None:
            kept.append(grant)
        elif grant.permission in (UNIQUE, BARRIER) and kept[-1].permission == SHARED_WRITE:
            kept.append(_BARRIER.grant)
    return tuple(kept[:-1] if kept[-1].permission == BARRIER else kept)


class StackedBorrows(AliasingModel):
    name = Aliasing.STACKED
    minds_cells_when_mutable = False

    def __init__(self, observer: Observer) -> None:
        super().__init__(observer)
        self._exposed: set[Tag] = set()  # an integer may bring these back, so they are kept
        self._unknown: list[Tag] = []

    def _stacks(self, allocation: Any) -> RangeMap[Stack]:
        stacks: RangeMap[Stack] | None = allocation.borrows
        if stacks is None:
            is_local = allocation.kind is AllocationKind.STACK
            root = allocation.root = Tag(UNIQUE if is_local else SHARED_WRITE)
            stacks = allocation.borrows = RangeMap(allocation.size, (root.grant,))
        return stacks

    def _granting(self, stack: Stack, tag: Any, writing: bool) -> int:
        """Which entry allows the access. Entry 0 may be `UNKNOWN`: any older borrow at all."""
        if tag is WILDCARD:
            for index in range(len(stack) - 1, -1, -1):
                grant = stack[index]
                if grant.permission == UNKNOWN or (
                    grant() in self._exposed and not (writing and grant.permission == READ_ONLY)
                ):
                    return index
            raise self.violation(f"no exposed borrow allows {action(writing)} here")
        if tag.grant in stack:
            if writing and tag.grant.permission == READ_ONLY:
                raise self.violation(f"{action(writing)} uses a pointer that may only read")
            return stack.index(tag.grant)
        if tag.cell_grant in stack:
            return stack.index(tag.cell_grant)
        bottom = stack[0]()
        if stack[0].permission == UNKNOWN and bottom is not None and tag.serial < bottom.serial:
            return 0
        why = "does not cover this memory" if tag.ended_at is None else "has ended"
        raise self.violation(f"{action(writing)} uses a pointer whose borrow {why}", tag.ended_at)

    def _end(self, grant: Grant, writing: bool) -> None:
        tag = grant()
        if tag is not None and grant.permission != BARRIER:
            if grant.protector:
                raise self.violation(
                    f"{action(writing)} conflicts with an argument of a function that is running"
                )
            tag.ended_at = self.observer.user_site()

    def _unknown_stack(self) -> Stack:
        """After a pointer from an integer is used, it is not known which borrows are left."""
        self._unknown.append(Tag(UNKNOWN))
        return (self._unknown[-1].grant,)

    def _after_access(self, stack: Stack, tag: Any, writing: bool) -> Stack:
        top = stack[-1]
        if top() is tag and not (writing and top.permission == READ_ONLY):
            return stack
        index = self._granting(stack, tag, writing)
        if writing:
            end = _end_of_group(stack, index)
            for grant in stack[end:]:
                self._end(grant, True)
            stack = stack[:end]
        elif UNIQUE in [grant.permission for grant in stack[index + 1 :]]:
            kept = list(stack[: index + 1])
            for grant in stack[index + 1 :]:
                if grant.permission != UNIQUE:
                    kept.append(grant)
                    continue
                self._end(grant, False)
                if kept[-1].permission == SHARED_WRITE:
                    kept.append(_BARRIER.grant)
            stack = tuple(kept)
        return self._unknown_stack() if tag is WILDCARD else stack

    def _after_borrow(self, stack: Stack, parent: Any, new: Grant) -> Stack:
        size = len(stack)
        if size >= 8 and not size & size - 1:
            stack = _without_forgotten(stack)
        if new.permission != SHARED_WRITE:
            return (*self._after_access(stack, parent, new.permission == UNIQUE), new)
        # It is no access, and joins its parent rather than going on top.
        index = self._granting(stack, parent, True)
        if parent is WILDCARD or stack[index].permission == UNKNOWN:
            return self._unknown_stack()
        end = _end_of_group(stack, index)
        return (*stack[:end], new, *stack[end:])

    def retag_for(self, borrow: Borrow) -> Retag:
        protector = int(borrow.protector)
        if borrow.kind in (PointerKind.SHARED, PointerKind.RAW_CONST):
            permission = READ_ONLY
        elif borrow.kind in (PointerKind.MUTABLE, PointerKind.BOX) and borrow.is_unpin:
            permission = UNIQUE
        else:
            permission, protector = SHARED_WRITE, Protector.NONE
        after_borrow, observer = self._after_borrow, self.observer

        def retag(allocation: Any, parent: Any, pieces: Sequence[Piece]) -> Tag:
            stacks, tag = allocation.borrows or self._stacks(allocation), Tag(permission, protector)
            for start, end, in_cell in pieces:
                grant = tag.grant_in_cells() if in_cell else tag.grant
                if start < end:
                    stacks.update(start, end, after_borrow, parent or allocation.root, grant)
                    if observer.races is not None and grant.permission != SHARED_WRITE:
                        observer.implied_access(allocation, start, end, permission == UNIQUE)
            if len(stacks.values) > 2 and stacks.is_due_a_sweep():
                stacks.sweep(_without_forgotten)
            return tag

        return retag

    def access(self, allocation: Any, tag: Any, start: int, end: int, writing: bool) -> None:
        allocation.borrows.update(start, end, self._after_access, tag or allocation.root, writing)

    def free(self, allocation: Any, tag: Any) -> None:
        for stack in allocation.borrows.values if allocation.size else ():
            for grant in self._after_access(stack, tag or allocation.root, True):
                if grant.protector == Protector.STRONG:
                    raise self.violation("memory is freed while an argument still borrows it")

    def expose(self, allocation: Any, tag: Any) -> None:
        self._stacks(allocation)
        self._exposed.add(tag or allocation.root)

    def unprotect(self, allocation: Any, tag: Any) -> None:
        tag.grant.protector = Protector.NONE
