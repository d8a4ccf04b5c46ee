"""Data races, found with vector clocks.

Invariant: an access is recorded with its thread's own time, and happens before whatever a thread
does once its clock has reached that time. Nothing is recorded until a second thread exists.
"""

from __future__ import annotations

from enum import IntEnum

from limonite.base.span import Span
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.program.allocations import Watched
from limonite.interp.program.range_map import RangeMap

Clock = dict[int, int]  # by thread; never changed once it has been shared


class Ordering(IntEnum):
    """In the order of the library's `AtomicOrdering`."""

    RELAXED = 0
    RELEASE = 1
    ACQUIRE = 2
    ACQUIRE_RELEASE = 3
    SEQUENTIAL = 4

    @property
    def acquires(self) -> bool:
        return self >= Ordering.ACQUIRE

    @property
    def releases(self) -> bool:
        return self not in (Ordering.RELAXED, Ordering.ACQUIRE)


def joined(left: Clock, right: Clock) -> Clock:
    later = {thread: time for thread, time in right.items() if time > left.get(thread, 0)}
    return left | later if later else left


class ThreadClocks:
    def __init__(self, thread: int, inherited: Clock) -> None:
        self.thread = thread
        self.now = inherited | {thread: 1}
        self.fenced: Clock = {}  # at its last release fence: what its relaxed stores publish
        self.has_fenced = False  # with sequential consistency
        self.pending: Clock = {}  # what its relaxed loads saw: its next acquire fence takes it

    def release(self) -> Clock:
        released = self.now
        self.now = released | {self.thread: released[self.thread] + 1}
        return released

    def acquire(self, clock: Clock) -> None:
        self.now = joined(self.now, clock)


# An access's thread, whether it writes, and the start and end of the atomic that it is, if any.
_Kind = tuple[int, bool, tuple[int, int] | None]
# The latest access of each kind to a byte: its time, what to call it, and where it was.
_History = dict[_Kind, tuple[int, str, Span | None]]


def thread_name(thread: int) -> str:
    return f"thread {thread}" if thread else "the main thread"


class RaceDetector:
    def __init__(self, clocks: ThreadClocks) -> None:
        self.clocks = clocks  # of the thread that is running
        self.is_atomic = False  # whether the accesses being made are
        self._last_fence: Clock = {}  # of the sequentially consistent ones

    def access(
        self, allocation: Watched, start: int, end: int, writing: bool, what: str, site: Span | None
    ) -> None:
        if allocation.accesses is None:
            allocation.accesses = RangeMap([0, allocation.size], [{}])
        if writing and not self.is_atomic and allocation.atomics:
            allocation.atomics = {
                offset: location
                for offset, location in allocation.atomics.items()
                if offset >= end or offset + location.size <= start
            }
        kind = (self.clocks.thread, writing, (start, end) if self.is_atomic else None)
        what = f"an atomic {what[2:]}" if self.is_atomic else what
        record = (self.clocks.now[self.clocks.thread], what, site)
        allocation.accesses.update(start, end, self._after, kind, record)

    def _after(
        self, history: _History, kind: _Kind, record: tuple[int, str, Span | None]
    ) -> _History:
        thread, writing, atomic = kind
        now = self.clocks.now
        for (other, wrote, other_atomic), (time, what, site) in history.items():
            if (writing or wrote) and time > now.get(other, 0):
                if atomic is None or atomic != other_atomic:
                    sizes = " of another size" if atomic and other_atomic else ""
                    fault = UndefinedBehaviour(
                        f"a data race between {record[1]} on {thread_name(thread)} "
                        f"and {what}{sizes} on {thread_name(other)}"
                    )
                    raise fault.after(f"{what} was made here", site)
        if writing and atomic is None:  # it follows all the others, so it can stand for them
            return history if len(history) == 1 and history.get(kind) == record else {kind: record}
        return history if history.get(kind) == record else history | {kind: record}

    def fence(self, ordering: Ordering) -> None:
        clocks = self.clocks
        if ordering.acquires:
            clocks.acquire(clocks.pending)
        if ordering is Ordering.SEQUENTIAL:
            clocks.acquire(self._last_fence)
            self._last_fence, clocks.has_fenced = clocks.now, True
        if ordering.releases:
            clocks.fenced = clocks.release()
