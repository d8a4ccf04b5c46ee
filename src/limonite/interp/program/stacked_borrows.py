"""Stacked Borrows: each byte has a stack of the borrows that may use it, newest on top.

Using a borrow ends the newer ones that conflict with that use. See Jung, Dang, Kang and Dreyer,
"Stacked Borrows: An Aliasing Model for Rust" (POPL 2020).

Two things keep the stacks short, and change no verdict. A borrow that no pointer carries any more
is forgotten. And a shared borrow takes the tag of its parent, or of the last such borrow of that
parent, if that covers just the same bytes: whatever ends one of them would end the other.

Invariant: the verdict is the same whether a borrow is recent or settled (see `stacks.py`).
"""

from __future__ import annotations

import weakref
from typing import Any

from limonite.base.options import Aliasing
from limonite.interp.memory import AllocationKind, Ptr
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
from limonite.interp.program.stacks import (
    A_BARRIER,
    BARRIER,
    MOST_RECENT,
    READ_ONLY,
    SETTLED,
    SHARED_WRITE,
    UNIQUE,
    UNKNOWN,
    WILDCARD_TAG,
    Grant,
    Recent,
    Stack,
    Stacks,
    Tag,
    end_of_group,
    new_tag,
    next_serial,
    unknown_stack,
    with_grant,
)

_STRONG = int(Protector.STRONG)


def permission_for(kind: PointerKind, is_exclusive: bool) -> int:
    """Of a new borrow, outside any cells."""
    if kind in (PointerKind.SHARED, PointerKind.RAW_CONST):
        return READ_ONLY
    is_unique = is_exclusive and kind in (PointerKind.MUTABLE, PointerKind.BOX)
    return UNIQUE if is_unique else SHARED_WRITE


class StackedBorrows(AliasingModel):
    name = Aliasing.STACKED
    minds_cells_when_mutable = False

    def __init__(self, observer: Observer) -> None:
        super().__init__(observer)
        self._exposed: set[Tag] = set()  # an integer may bring these back, so they are kept

    def _make_root(self, allocation: Watched) -> Tag:
        """The tag of the pointers that come straight from the allocation."""
        root = new_tag(UNIQUE if allocation.kind is AllocationKind.STACK else SHARED_WRITE)
        root.end = allocation.size
        allocation.root = root
        allocation.borrows = Stacks(allocation.size, [(root.grant, 0, allocation.size)])
        return root

    def _own_tag(self, allocation: Watched, tag: object) -> Tag:
        """For a pointer that has no `Tag`."""
        root: Tag = allocation.root or self._make_root(allocation)
        return root if tag is None else WILDCARD_TAG

    def _granting(self, stack: Stack, tag: Tag, writing: bool) -> int:
        """Which entry allows the access."""
        if tag.grant in stack:
            if writing and tag.grant.permission == READ_ONLY:
                raise self.violation(f"{action(writing)} uses a pointer that may only read")
            return stack.index(tag.grant)
        if tag.cell_grant in stack:
            return stack.index(tag.cell_grant)
        if tag is WILDCARD_TAG:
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
        own, top = tag.grant, len(stack) - 1
        while stack[top] is not own and stack[top].tag() is None:
            top -= 1
        stack = stack[: top + 1]
        if stack[-1] is own and not (writing and own.permission == READ_ONLY):
            return stack
        index = self._granting(stack, tag, writing)
        if writing:
            end = end_of_group(stack, index)
            for grant in stack[end:]:
                self._end(grant, True)
            stack = stack[:end]
        else:
            for above in range(index + 1, len(stack)):
                if stack[above].permission == UNIQUE:
                    self._end(stack[above], False)
                    stack = (*stack[:above], A_BARRIER, *stack[above + 1 :])
        return unknown_stack(stack) if tag is WILDCARD_TAG else stack

    def _end_recent(
        self, recent: list[Recent], own: int, start: int, end: int, writing: bool
    ) -> None:
        """What `_after_access` does to one byte, for the recent borrows above position `own`."""
        if writing and own != SETTLED and recent[own][0].permission == SHARED_WRITE:
            for grant, low, high in recent[own + 1 :]:
                if grant.permission != SHARED_WRITE and low < end and start < high:
                    break
                own += 1
        position, is_under_group = len(recent) - 1, False
        while position > own:
            grant, low, high = recent[position]
            permission = grant.permission
            parts_groups = is_under_group and permission in (UNIQUE, BARRIER)
            if grant.tag() is None and not parts_groups:
                del recent[position]
            elif low < end and start < high and (writing or permission == UNIQUE):
                self._end(grant, writing)
                del recent[position]
                if end < high:
                    recent.insert(position, (grant, end, high))
                if parts_groups and not writing:
                    recent.insert(position, (A_BARRIER, max(low, start), min(high, end)))
                if low < start:
                    recent.insert(position, (grant, low, start))
            if permission == SHARED_WRITE:
                is_under_group = True
            position -= 1

    def _after_joining(self, stack: Stack, parent: Tag, new: Grant) -> Stack:
        index = self._granting(stack, parent, True)
        if parent is WILDCARD_TAG or stack[index].permission == UNKNOWN:
            return unknown_stack(stack, next_serial())
        return with_grant(stack, new, end_of_group(stack, index))

    def _join(self, stacks: Stacks, parent: Tag, new: Grant, start: int, end: int) -> None:
        """A SHARED_WRITE borrow is no access, and joins its parent rather than going on top."""
        position = stacks.find(parent, start, end, True)
        if position == SETTLED:
            stacks.change_settled(start, end, self._after_joining, parent, new)
        else:
            stacks.recent.insert(position + 1, (new, start, end))

    def retag_for(self, borrow: Borrow) -> Retag:
        permission = permission_for(borrow.kind, borrow.is_exclusive)
        protector = 0 if permission == SHARED_WRITE else int(borrow.protector)
        access, observer = self.access, self.observer

        def retag(allocation: Watched, parent: Any, start: int, end: int, cells: Cells) -> Tag:
            if parent is None:
                parent = allocation.root or self._make_root(allocation)
            elif parent is WILDCARD:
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
                tag = Tag(next_serial(), start, end, cells)
                tag.grant = grant = Grant(weakref.ref(tag), permission, protector)
                if start == end:
                    return tag
                stacks = allocation.borrows
                if permission == READ_ONLY != parent.grant.permission:
                    parent.last_shared = tag
                elif permission == UNIQUE and allocation.is_constant:
                    raise self.violation("read-only memory is borrowed mutably")
                if cells:
                    self._borrow_around_cells(allocation, parent, tag)
                elif permission == SHARED_WRITE:
                    self._join(stacks, parent, grant, start, end)
                else:
                    access(allocation, parent, start, end, permission == UNIQUE)
                    stacks.recent.append((grant, start, end))
                if len(stacks.recent) > MOST_RECENT:
                    stacks.make_room()
            if observer.races is not None and permission != SHARED_WRITE:
                for low, high, in_cell in pieces(start, end, cells):
                    if not in_cell:
                        observer.implied_access(allocation, low, high, permission == UNIQUE)
            return tag

        return retag

    def _borrow_around_cells(self, allocation: Watched, parent: Tag, tag: Tag) -> None:
        stacks = allocation.borrows
        tag.cell_grant = Grant(tag.grant.tag, SHARED_WRITE, 0)
        for start, end, in_cell in pieces(tag.start, tag.end, tag.cells):
            if in_cell:
                self._join(stacks, parent, tag.cell_grant, start, end)
            else:
                self.access(allocation, parent, start, end, False)
                stacks.recent.append((tag.grant, start, end))
            if len(stacks.recent) > MOST_RECENT:
                stacks.make_room()

    def access(self, allocation: Watched, tag: Any, start: int, end: int, writing: bool) -> None:
        if tag is None:
            tag = allocation.root
        elif tag is WILDCARD:
            tag = WILDCARD_TAG
        own, stacks = tag.grant, allocation.borrows
        recent = stacks.recent
        if own.permission == READ_ONLY:
            if not writing and tag.start <= start and end <= tag.end and not tag.cells:
                return  # only readers can be above a reader
        else:
            while recent and recent[-1][0].tag() is None:
                recent.pop()
            for grant, low, high in reversed(recent):
                if grant is own and low <= start and end <= high:
                    return  # nothing is in the way
                if (writing or grant.permission == UNIQUE) and low < end and start < high:
                    break
        position = stacks.find(tag, start, end, writing)
        if position == SETTLED:
            stacks.change_settled(start, end, self._after_access, tag, writing)
        if position + 1 < len(recent):
            self._end_recent(recent, position, start, end, writing)

    def free(self, allocation: Watched, tag: Any) -> None:
        if allocation.size:
            self.access(allocation, tag, 0, allocation.size, True)
            for grant in allocation.borrows.grants():
                if grant.protectors >= _STRONG:
                    raise self.freed_argument()

    def expose(self, allocation: Watched, tag: Any) -> None:
        self._exposed.add(tag if type(tag) is Tag else self._own_tag(allocation, tag))

    def unprotect(self, arguments: list[Ptr]) -> None:
        for pointer in arguments:
            grant = pointer.tag.grant
            grant.protectors = grant.protectors - _STRONG if grant.protectors > _STRONG else 0
