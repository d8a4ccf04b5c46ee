"""Threads, the scheduler that interleaves them, and the clock.

Each thread is a greenlet: it has a Python stack of its own, and runs until it hands back control.

Invariant: one thread runs at a time. A switch comes only at a call, a turn of a loop, an atomic
access or a wait, and which of them depends only on the seed.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from greenlet import getcurrent, greenlet
from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.interp import stack
from limonite.interp.faults import Fault
from limonite.interp.memory import Pointer, Ptr
from limonite.interp.program.races import RaceDetector, ThreadClocks, thread_name

if TYPE_CHECKING:
    from limonite.interp.program.machine import ProgramMachine

NANOSECONDS = 10**9
# Turns are measured in ticks: the machine's fuel.
_LONGEST_TURN = 1000
_BLOCKS_PER_TICK = 10  # about; the rate of preemption is per block, as Miri's is
_NANOSECONDS_PER_TICK = 50_000  # of the isolated clock, which only the program's work advances


class Deadlock(Fault):
    pass


class _Wait(Struct, eq=False):
    subject: object  # what `Scheduler.wake` is told: a futex's address, or a thread
    deadline: int | None
    is_woken: bool = False


class Thread:
    def __init__(self, number: int, life: Callable[[], None], clocks: ThreadClocks) -> None:
        self.number = number
        self.fiber = greenlet(life)
        self.clocks = clocks
        self.site: Span | None = None  # `Memory.site`, while another thread runs
        self.wait: _Wait | None = None
        self.is_finished = False
        self.is_claimed = False  # joined or detached
        self.result: Pointer = 0
        self.statics: dict[DefId, Ptr] = {}  # its copies of the thread-local ones
        self.specifics: dict[int, Pointer] = {}  # by `pthread_key_t`
        self.errno: Ptr | None = None

    def is_ready(self, now: int) -> bool:
        wait = self.wait
        return wait is None or wait.is_woken or (wait.deadline is not None and wait.deadline <= now)


class Scheduler:
    current: Thread

    def __init__(self, machine: ProgramMachine) -> None:
        self._machine = machine
        self._settings = machine.settings
        self._hub = getcurrent()
        self._races: RaceDetector | None = None
        self._elapsed = 0  # by the time that the machine's fuel runs out
        self._ticks = 0  # likewise
        self._waits: list[_Wait] = []  # the longest first
        self.threads: list[Thread] = []
        self.unfinished: list[Thread] = []

    def now(self) -> int:
        """Nanoseconds on the monotonic clock."""
        if not self._settings.isolated:
            return time.monotonic_ns()
        self._elapsed += 1
        return self._elapsed - self._machine.fuel * _NANOSECONDS_PER_TICK

    def spawn(self, life: Callable[[], None]) -> Thread:
        number = len(self.threads)
        clocks = ThreadClocks(number, self.current.clocks.release() if number else {})
        thread = Thread(number, life, clocks)
        thread.fiber.parent = self._hub
        self.threads.append(thread)
        self.unfinished.append(thread)
        if not number:
            self.current = thread
        elif self._settings.races and self._races is None:
            self._races = self._machine.memory.races = RaceDetector(self.current.clocks)
        self._begin_turn()
        return thread

    def run(self) -> None:
        """Until the main thread ends."""
        memory = self._machine.memory
        try:
            while not self.threads[0].is_finished:
                thread = self.current = self._choose()
                memory.site = thread.site
                if self._races is not None:
                    self._races.clocks = thread.clocks
                self._begin_turn()
                thread.fiber.switch()
                thread.site = memory.site
                if thread.fiber.dead:
                    thread.is_finished = True
                    self.unfinished.remove(thread)
                    self.wake(thread, len(self.threads))
        finally:
            for thread in self.unfinished:
                thread.fiber.throw()

    @property
    def steps(self) -> int:
        """The ticks that all threads have used."""
        return self._ticks - self._machine.fuel

    # What the current thread may ask for

    def end_turn(self) -> None:
        """Its fuel has run out."""
        if self._settings.preemption_rate:
            self.give_way()
        if self._machine.fuel < 0:
            self._begin_turn()

    def give_way(self) -> None:
        if len(self.unfinished) > 1:
            self._hub.switch()

    def wait(self, subject: object, deadline: int | None) -> bool:
        """Whether it was woken before the deadline."""
        wait = self.current.wait = _Wait(subject, deadline)
        self._waits.append(wait)
        self._hub.switch()
        self.current.wait = None
        self._waits.remove(wait)
        return wait.is_woken

    def wake(self, subject: object, most: int) -> int:
        waiting = [wait for wait in self._waits if wait.subject == subject and not wait.is_woken]
        for wait in waiting[:most]:
            wait.is_woken = True
        return len(waiting[:most])

    # Between turns

    def _begin_turn(self) -> None:
        machine, rate = self._machine, self._settings.preemption_rate
        ticks = _LONGEST_TURN
        if len(self.unfinished) > 1 and rate:
            ticks = min(int(machine.chance.expovariate(rate * _BLOCKS_PER_TICK)), ticks)
        self._ticks += ticks - machine.fuel
        self._elapsed += (ticks - machine.fuel) * _NANOSECONDS_PER_TICK
        machine.fuel = ticks

    def _choose(self) -> Thread:
        while True:
            now = self.now()
            ready = [thread for thread in self.unfinished if thread.is_ready(now)]
            if ready:
                break
            self._idle(now)
        if not self._settings.fixed_schedule:
            return self._machine.chance.choice(ready)
        return next((each for each in ready if each.number > self.current.number), ready[0])

    def _idle(self, now: int) -> None:
        """Lets time pass until the first deadline."""
        deadlines = [wait.deadline for wait in self._waits if wait.deadline is not None]
        if not deadlines:
            raise self._deadlock()
        if self._settings.isolated:
            self._elapsed += min(deadlines) - now
        else:
            time.sleep((min(deadlines) - now) / NANOSECONDS)

    def _deadlock(self) -> Fault:
        fault = Deadlock("every thread is waiting for another")
        last = self.unfinished[0] if self.current.is_finished else self.current
        fault.stack = stack.around(last.fiber.gr_frame)
        for thread in self.unfinished:
            if thread is not last:
                fault.after(f"{thread_name(thread.number)} is waiting here", thread.site)
        return fault
