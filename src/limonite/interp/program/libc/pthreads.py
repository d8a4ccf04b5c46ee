"""POSIX threads and their keys, and the futexes that the library builds its locks from.

Invariant: starting and joining a thread order all that came before. A futex call is a fence.
"""

from __future__ import annotations

import errno
import time

from limonite.interp.encoding import Value
from limonite.interp.faults import UndefinedBehaviour, Unsupported
from limonite.interp.memory import Pointer
from limonite.interp.program.libc.system import INT_SIZE, System, c_signature, stands_for
from limonite.interp.program.libc.timing import clock_now, read_timespec
from limonite.interp.program.races import Ordering
from limonite.interp.program.threads import Thread

_ATTRIBUTES_SIZE = 56
_DESTRUCTOR_ROUNDS = 4  # as `PTHREAD_DESTRUCTOR_ITERATIONS`
_FUTEX_WAIT, _FUTEX_WAKE, _FUTEX_WAIT_BITSET = 0, 1, 9
_FUTEX_PRIVATE, _FUTEX_REALTIME = 128, 256


def run_destructors(system: System) -> None:
    specifics = system.scheduler.current.specifics
    for _ in range(_DESTRUCTOR_ROUNDS):
        for key, destructor in list(system.key_destructors.items()):
            if destructor and (value := specifics.pop(key, 0)):
                system.call_back(destructor, c_signature("p", ""), value)


def _life(system: System, start: Pointer, argument: Pointer) -> None:
    thread = system.scheduler.current
    thread.result = system.call_back(start, c_signature("p", "p"), argument)
    run_destructors(system)
    for pointer in [*thread.statics.values(), *filter(None, [thread.errno])]:
        system.free(pointer)


@stands_for("pthread_create", "pppp", "i")
def _create(
    system: System, result: Pointer, attributes: Pointer, start: Pointer, data: Pointer
) -> int:
    system.write_int(result, len(system.scheduler.threads))
    system.scheduler.spawn(lambda: _life(system, start, data))
    return 0


def _claim(system: System, number: int) -> Thread:
    threads = system.scheduler.threads
    if number >= len(threads) or threads[number].is_claimed:
        raise UndefinedBehaviour("a thread is joined or detached that is not joinable")
    threads[number].is_claimed = True
    return threads[number]


@stands_for("pthread_join", "zp", "i")
def _join(system: System, number: int, result: Pointer) -> Value:
    thread, scheduler = _claim(system, number), system.scheduler
    if thread is scheduler.current:
        raise UndefinedBehaviour("a thread joins itself")
    if not thread.is_finished:
        scheduler.wait(thread, None)
    scheduler.current.clocks.acquire(thread.clocks.now)
    if result:
        system.write_pointer(result, thread.result)
    return 0


@stands_for("pthread_detach", "z", "i")
def _detach(system: System, number: int) -> int:
    _claim(system, number)
    return 0


@stands_for("pthread_self", "", "z")
def _self(system: System) -> int:
    return system.scheduler.current.number


@stands_for("pthread_equal", "zz", "i")
def _equal(system: System, left: int, right: int) -> int:
    return int(left == right)


@stands_for("llvm.x86.sse2.pause", "", "")
@stands_for("sched_yield", "", "i")
def _yield(system: System) -> int:
    system.scheduler.give_way()
    return 0


@stands_for("pthread_attr_init", "p", "i")
def _initialise_attributes(system: System, attributes: Pointer) -> int:
    system.write(attributes, bytes(_ATTRIBUTES_SIZE))
    return 0


@stands_for("pthread_attr_destroy", "p", "i")
@stands_for("pthread_attr_setstacksize", "pz", "i")
@stands_for("pthread_setname_np", "zp", "i")
def _without_effect(system: System, *args: Value) -> int:
    return 0


@stands_for("pthread_getattr_np", "zp", "i")
def _stack_attributes(system: System, thread: int, attributes: Pointer) -> int:
    """A thread has no stack in memory, and so no guard page for the library to find."""
    return errno.ENOSYS


@stands_for("pthread_key_create", "pp", "i")
def _create_key(system: System, result: Pointer, destructor: Pointer) -> int:
    system.key_count += 1
    system.key_destructors[system.key_count] = destructor
    system.write_int(result, system.key_count, INT_SIZE)
    return 0


def _known_key(system: System, key: int) -> int:
    if key not in system.key_destructors:
        raise UndefinedBehaviour(f"{key} is not a thread-local key")
    return key


@stands_for("pthread_key_delete", "u", "i")
def _delete_key(system: System, key: int) -> int:
    del system.key_destructors[_known_key(system, key)]
    return 0


@stands_for("pthread_setspecific", "up", "i")
def _set_specific(system: System, key: int, value: Pointer) -> int:
    system.scheduler.current.specifics[_known_key(system, key)] = value
    return 0


@stands_for("pthread_getspecific", "u", "p")
def _get_specific(system: System, key: int) -> Pointer:
    return system.scheduler.current.specifics.get(_known_key(system, key), 0)


def futex(system: System, word: Pointer, operation: int, value: int, timeout: Pointer = 0) -> Value:
    scheduler, memory = system.scheduler, system.memory
    command = operation & ~(_FUTEX_PRIVATE | _FUTEX_REALTIME)
    if memory.races is not None:  # so that a waiter and its waker cannot miss each other
        memory.races.fence(Ordering.SEQUENTIAL)
    if command == _FUTEX_WAKE:
        return scheduler.wake(memory.address(word), value)
    if command not in (_FUTEX_WAIT, _FUTEX_WAIT_BITSET):
        raise Unsupported(f"futex operation {command} is not available in the interpreter")
    allocation, offset = memory.reach_atomically(word, INT_SIZE, False)
    if int.from_bytes(allocation.data[offset : offset + INT_SIZE], "little") != value:
        return system.fail(errno.EAGAIN)
    deadline = None
    if timeout:
        deadline = scheduler.now() + read_timespec(system, timeout)
        if command == _FUTEX_WAIT_BITSET:  # its time is absolute
            is_real = operation & _FUTEX_REALTIME
            deadline -= clock_now(system, time.CLOCK_REALTIME if is_real else time.CLOCK_MONOTONIC)
    return 0 if scheduler.wait(memory.address(word), deadline) else system.fail(errno.ETIMEDOUT)
