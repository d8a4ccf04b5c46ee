"""How the stacks of Stacked Borrows are stored. The rules are in `stacked_borrows.py`.

Most borrows end within a few statements, and writing each into the stack of every byte would be
most of the interpreter's work. So the newest are kept in one short list for the whole allocation.
A byte's stack is its settled stack, and then those of the recent borrows that cover it.

Invariant: a stack holds a tag only weakly. A recent SHARED_WRITE borrow has its parent in the
list too, so no group is partly recent and partly settled.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable
from itertools import count
from typing import Any

from msgspec import Struct

from limonite.base.span import Span
from limonite.interp.program.aliasing import Cells
from limonite.interp.program.range_map import FEW_RUNS, RangeMap

# Permissions. Neighbouring SHARED_WRITE borrows do not end each other; a BARRIER parts two groups.
# UNKNOWN, at the bottom, stands for any borrow older than itself.
UNIQUE, SHARED_WRITE, READ_ONLY, BARRIER, UNKNOWN = range(5)
MOST_RECENT = 12
SETTLED = -1  # the position in the list of a borrow that is beneath it
_LONG_STACK = 8
next_serial = count().__next__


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
Recent = tuple[Grant, int, int]  # with the start and end of the bytes that it covers


def new_tag(permission: int) -> Tag:
    tag = Tag(next_serial())
    tag.grant = Grant(weakref.ref(tag), permission, 0)
    return tag


A_BARRIER: Grant = new_tag(BARRIER).grant
WILDCARD_TAG = new_tag(UNKNOWN)


def end_of_group(stack: Stack, index: int) -> int:
    """The first entry that a write through entry `index` ends."""
    end = index + 1
    if stack[index].permission == SHARED_WRITE:
        while end < len(stack) and stack[end].permission == SHARED_WRITE:
            end += 1
    return end


def unknown_stack(stack: Stack, least: int = 0) -> Stack:
    """After a pointer from an integer is used, it is not known which of the borrows are left."""
    for grant in stack:
        if (tag := grant.tag()) is not None:
            tag.end, least = 0, max(least, tag.serial + (grant.permission != UNKNOWN))
    bound = Tag(least)
    return (Grant(lambda: bound, UNKNOWN, 0),)


def _without_forgotten(stack: Stack) -> Stack:
    kept = [stack[0]]
    for grant in stack[1:]:
        if grant.tag() is not None:
            kept.append(grant)
        elif grant.permission in (UNIQUE, BARRIER) and kept[-1].permission == SHARED_WRITE:
            kept.append(A_BARRIER)
    return tuple(kept[:-1] if kept[-1] is A_BARRIER else kept)


def with_grant(stack: Stack, grant: Grant, index: int | None) -> Stack:
    """Puts it before entry `index`, or else on top."""
    stack = (*stack, grant) if index is None else (*stack[:index], grant, *stack[index:])
    size = len(stack)
    # One that is forgotten already is a barrier under a group, which is about to follow.
    if size >= _LONG_STACK and not size & size - 1 and grant.tag() is not None:
        return _without_forgotten(stack)
    return stack


def _sweep_if_due(settled: RangeMap[Stack]) -> None:
    if len(settled.values) > FEW_RUNS and settled.is_due_a_sweep():
        settled.sweep(_without_forgotten)


class Stacks(Struct, eq=False, gc=False):
    """Those of one allocation."""

    size: int
    recent: list[Recent]
    settled: RangeMap[Stack] | None = None  # None while even the allocation's own tag is recent

    def find(self, tag: Tag, start: int, end: int, writing: bool) -> int:
        """The position of the recent borrow that allows this access, or else `SETTLED`."""
        recent, name = self.recent, tag.grant.tag
        position = len(recent)
        while position:
            position -= 1
            grant, low, high = recent[position]
            if grant.tag is name and low < end and start < high:
                if low <= start and end <= high and not (writing and grant.permission == READ_ONLY):
                    return position
                break
        else:
            if self.settled is not None and tag is not WILDCARD_TAG:
                return SETTLED
        self.settle()  # the answer may differ from byte to byte
        return SETTLED

    def change_settled(
        self, start: int, end: int, change: Callable[[Stack, Any, Any], Stack], *args: Any
    ) -> None:
        assert self.settled is not None
        self.settled.update(start, end, change, *args)
        _sweep_if_due(self.settled)

    def settle(self) -> None:
        self._drop_forgotten()
        if self.settled is None:
            self.settled = RangeMap([0, self.size], [()])
        for grant, start, end in self.recent:
            self.settled.update(start, end, with_grant, grant, None)
        self.recent.clear()
        _sweep_if_due(self.settled)

    def make_room(self) -> None:
        self._drop_forgotten()
        if len(self.recent) > MOST_RECENT * 2 // 3:
            self.settle()

    def _drop_forgotten(self) -> None:
        kept, is_under_group = [], False
        for entry in reversed(self.recent):
            grant = entry[0]
            if grant.tag() is not None:
                kept.append(entry)
                is_under_group |= grant.permission == SHARED_WRITE
            elif is_under_group and grant.permission in (UNIQUE, BARRIER):
                kept.append(entry)
        self.recent[:] = kept[::-1]

    def grants(self) -> list[Grant]:
        stacks = () if self.settled is None else self.settled.values
        return [grant for stack in stacks for grant in stack] + [each[0] for each in self.recent]
