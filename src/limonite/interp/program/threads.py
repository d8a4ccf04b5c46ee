"""Threads, the scheduler that interleaves them, and the clock.

Invariant: one thread runs at a time, and switches come only between blocks, at moments that the
seed decides. Every thread sees each store at once: weak memory is not modelled.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Generator
from random import Random
from typing import TYPE_CHECKING

from msgspec import Struct

from limonite.base.ids import DefId, crate_root
from limonite.base.span import NO_SPAN
from limonite.interp import evaluator
from limonite.interp.encoding import Value
from limonite.interp.faults import Fault
from limonite.interp.machine import Callee, Resume
from limonite.interp.memory import Pointer, Ptr
from limonite.interp.program.races import RaceDetector, ThreadClocks, thread_name
from limonite.interp.routine import Frame, PreparedBlock, Routine
from limonite.mir import nodes as mir
from limonite.ty.instance import item_instance

if TYPE_CHECKING:
    from limonite.interp.program.machine import ProgramMachine

# Host code that calls into the program: it yields each call, and is sent the result.
Call = tuple[Callee, list[Value]]
Script = Generator[Call, Value, None]

_LONGEST_TURN = 1000  # blocks
_NANOSECONDS_PER_BLOCK = 5000  # of the isolated clock, which only the program's work advances
_NANOSECONDS = 10**9


class Deadlock(Fault):
    pass


class Wait(Struct, eq=False):
    """What a function returns instead of its result when its thread must wait."""

    subject: object  # what `Scheduler.wake` is told: a futex's address, or a thread
    deadline: int | None
    result: Callable[[bool], Value]  # takes whether it was woken before the deadline
    is_woken: bool = False


class Thread:
    def __init__(self, number: int, frame: Frame, clocks: ThreadClocks) -> None:
        self.number = number
        self.frame = frame
        self.clocks = clocks
        self.waiting: tuple[Wait, Resume] | None = None
        self.is_finished = False
        self.is_claimed = False  # joined or detached
        self.statics: dict[DefId, Ptr] = {}  # its copies of the thread-local ones
        self.specifics: dict[int, Pointer] = {}  # by `pthread_key_t`
        self.errno: Ptr | None = None
        self.exceptions: list[Pointer] = []  # of the panics that are unwinding it, newest last


def host_frame(machine: ProgramMachine, script: Script) -> Frame:
    """A frame that runs `script` rather than MIR. When that ends, so does the thread's turn."""
    owner = crate_root(machine.db.local_crate)
    body = mir.Body(owner, [], [mir.Block([], mir.Unreachable(NO_SPAN))], 0, NO_SPAN)
    routine = Routine(machine, item_instance(owner), body)
    routine.is_users = False

    def keep_result(frame: Frame, value: Value) -> None:
        frame.slots[0] = value

    def advance(frame: Frame) -> Frame | None:
        try:
            callee, args = script.send(frame.slots[0])
        except StopIteration:
            return None
        return callee(frame, args, keep_result)

    routine.blocks[mir.START_BLOCK] = PreparedBlock([], advance)
    return Frame(routine, [None], None, keep_result, 0)


class Scheduler:
    def __init__(self, machine: ProgramMachine, chance: Random) -> None:
        self._machine = machine
        self._settings = machine.settings
        self._chance = chance
        self._elapsed = 0
        self._previous: Thread | None = None
        self.threads: list[Thread] = []
        self.unfinished: list[Thread] = []  # the one whose turn was longest ago comes first

    @property
    def current(self) -> Thread:
        return self.unfinished[-1]

    def now(self) -> int:
        """Nanoseconds on the monotonic clock."""
        if not self._settings.isolated:
            return time.monotonic_ns()
        self._elapsed += _NANOSECONDS_PER_BLOCK
        return self._elapsed

    def spawn(self, script: Script) -> Thread:
        number, memory = len(self.threads), self._machine.memory
        clocks = ThreadClocks(number, self.current.clocks.release() if number else {})
        thread = Thread(number, host_frame(self._machine, script), clocks)
        if number == 1 and self._settings.races:
            memory.races = RaceDetector(self.current.clocks)
        self.threads.append(thread)
        self.unfinished.insert(max(len(self.unfinished) - 1, 0), thread)
        return thread

    def suspend(self, frame: Frame, wait: Wait, resume: Resume) -> None:
        self.current.frame, self.current.waiting = frame, (wait, resume)

    def wake(self, subject: object, most: int) -> int:
        waits = [thread.waiting[0] for thread in self.unfinished if thread.waiting is not None]
        chosen = [wait for wait in waits if wait.subject == subject and not wait.is_woken][:most]
        for wait in chosen:
            wait.is_woken = True
        return len(chosen)

    def run(self) -> None:
        """Until the main thread ends."""
        machine = self._machine
        while not self.threads[0].is_finished:
            thread = self._choose()
            self.unfinished.remove(thread)
            self.unfinished.append(thread)
            machine.frame = thread.frame
            if machine.memory.races is not None:
                machine.memory.races.clocks = thread.clocks
            if thread.waiting is not None:
                (wait, resume), thread.waiting = thread.waiting, None
                resume(thread.frame, wait.result(wait.is_woken))
            blocks = self._length_of_turn()
            frame = evaluator.run(machine, thread.frame, blocks)
            if frame is not None:
                thread.frame = frame
                self._elapsed += blocks * _NANOSECONDS_PER_BLOCK
            elif thread.waiting is None:
                thread.is_finished = True
                self.unfinished.remove(thread)
                self.wake(thread, len(self.threads))

    def _length_of_turn(self) -> int:
        rate = self._settings.preemption_rate
        if len(self.unfinished) == 1 or not rate:
            return _LONGEST_TURN
        return 1 + int(self._chance.expovariate(rate))

    def _choose(self) -> Thread:
        last = self.current
        if last.waiting is None and last is self._previous and not self._settings.preemption_rate:
            return last
        while not (ready := self._ready()):
            self._idle()
        others = [thread for thread in ready if thread is not last] or ready
        self._previous = others[0] if self._settings.fixed_schedule else self._chance.choice(others)
        return self._previous

    def _ready(self) -> list[Thread]:
        now, ready = self.now(), []
        for thread in self.unfinished:
            wait = None if thread.waiting is None else thread.waiting[0]
            if (
                wait is None
                or wait.is_woken
                or (wait.deadline is not None and wait.deadline <= now)
            ):
                ready.append(thread)
        return ready

    def _idle(self) -> None:
        """Lets time pass until the first deadline."""
        deadlines = [thread.waiting[0].deadline for thread in self.unfinished if thread.waiting]
        first = min([deadline for deadline in deadlines if deadline is not None], default=None)
        if first is None:
            raise self._deadlock()
        if self._settings.isolated:
            self._elapsed = first
        else:
            time.sleep(max(first - self.now(), 0) / _NANOSECONDS)

    def _deadlock(self) -> Fault:
        fault = Deadlock("every thread is waiting for another")
        fault.stack = evaluator.stack_of(self.current.frame)
        for thread in self.unfinished[:-1]:
            self._machine.frame = thread.frame
            site = self._machine.memory.user_site()
            fault.after(f"{thread_name(thread.number)} is waiting here", site)
        return fault
