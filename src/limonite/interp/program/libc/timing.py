"""The clocks, and C's `timespec`."""

from __future__ import annotations

import time

from limonite.interp.memory import Pointer
from limonite.interp.program.libc.system import System
from limonite.interp.program.threads import NANOSECONDS

_ISOLATED_START = 1_700_000_000 * NANOSECONDS  # the date on which every isolated run begins


def clock_now(system: System, clock: int) -> int:
    if clock != time.CLOCK_REALTIME:
        return system.scheduler.now()
    return _ISOLATED_START + system.scheduler.now() if system.settings.isolated else time.time_ns()


def read_timespec(system: System, pointer: Pointer) -> int:
    return system.read_int(pointer) * NANOSECONDS + system.read_int(pointer, skip=8)
