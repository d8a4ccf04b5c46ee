"""What a command has from its caller and a fork can take on. `situation` has the rest.

Invariant: after `adopt`, nothing of this is left as the server had it.
"""

import os
import signal
import sys
from contextlib import suppress

_SETTABLE_SIGNALS = [
    int(each) for each in signal.valid_signals() if each not in (signal.SIGKILL, signal.SIGSTOP)
]


class Inheritance:
    """Of this process. It travels as `vars()` gives it."""

    def __init__(self) -> None:
        self.arguments = sys.argv
        self.environment = dict(os.environb)
        self.umask = os.umask(0o077)
        os.umask(self.umask)
        self.processors = os.sched_getaffinity(0)
        self.ignored = [n for n in _SETTABLE_SIGNALS if signal.getsignal(n) == signal.SIG_IGN]
        self.blocked = [int(each) for each in signal.pthread_sigmask(signal.SIG_BLOCK, [])]
        self.descriptors = inherited_descriptors()
        self.process = os.getpid()
        self.group = os.getpgrp()


def inherited_descriptors() -> list[int]:
    """Those that Python opened itself close at an `exec`, so the others were given to it."""
    found = []
    for number in map(int, os.listdir("/proc/self/fd")):
        with suppress(OSError):  # one was the listing's own
            if os.get_inheritable(number):
                found.append(number)
    return found


def adopt(given: Inheritance, folder: int, descriptors: list[int]) -> None:
    """Closes `folder` and `descriptors`, which must not have the numbers that they are to get."""
    sys.argv = given.arguments
    os.environb.clear()
    os.environb.update(given.environment)
    os.umask(given.umask)
    os.sched_setaffinity(0, given.processors)
    _adopt_disk_priority(given.process)
    for number in _SETTABLE_SIGNALS:
        signal.signal(number, signal.SIG_IGN if number in given.ignored else signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, given.blocked)
    os.fchdir(folder)
    os.close(folder)
    for received, number in zip(descriptors, given.descriptors, strict=True):
        os.dup2(received, number)
        os.close(received)


def _adopt_disk_priority(process: int) -> None:
    """What `ionice` sets. Neither Python nor the C library has a function for it."""
    from ctypes import CDLL

    ioprio_set, ioprio_get, of_process = 251, 252, 1  # on x86-64, where alone a server starts
    syscall = CDLL(None).syscall
    wanted = syscall(ioprio_get, of_process, process)
    if wanted != syscall(ioprio_get, of_process, 0) and syscall(ioprio_set, of_process, 0, wanted):
        raise PermissionError("cannot take on the client's disk priority")
