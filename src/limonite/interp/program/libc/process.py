"""The process: its end, its environment, signals, time and randomness.

Invariant: in isolation every answer is fixed by the settings and the seed.
"""

from __future__ import annotations

import errno
import os
import pwd
import struct
import time
from contextlib import suppress

from limonite.interp.encoding import Value
from limonite.interp.faults import Abort, Unsupported, Unwinding
from limonite.interp.memory import Pointer, wrapping_offset
from limonite.interp.program.libc import pthreads
from limonite.interp.program.libc.pages import PAGE_SIZE
from limonite.interp.program.libc.system import Exit, System, stands_for
from limonite.interp.program.libc.timing import clock_now, read_timespec
from limonite.interp.program.threads import NANOSECONDS

_ISOLATED_PID = 1000
_PASSWD_SIZE, _PASSWD_HOME = 48, 32
_SIG_IGN = 1
_URC_END_OF_STACK = 5
_TIMER_ABSTIME = 1
_SC_PAGESIZE, _SC_GETPW_R_SIZE_MAX, _SC_NPROCESSORS_ONLN = 30, 70, 84
_SYS_GETTID, _SYS_FUTEX, _SYS_GETRANDOM = 186, 202, 318
_SYS_OPTIONAL = (326, 332)  # `copy_file_range` and `statx`: the library does without them


@stands_for("exit _exit", "i", "!")
def _exit(system: System, status: int) -> None:
    raise Exit(status & 0xFF)


@stands_for("abort", "", "!")
def _abort(system: System) -> None:
    raise Abort("the program aborted")


@stands_for("_Unwind_RaiseException", "p", "i")
def _raise_exception(system: System, payload: Pointer) -> int:
    """The library's own panic runtime does the rest, here and at `catch_unwind`."""
    raise Unwinding(payload)


@stands_for("_Unwind_Backtrace", "pp", "i")
def _backtrace(system: System, visit: Pointer, data: Pointer) -> int:
    """There are no return addresses to list."""
    return _URC_END_OF_STACK


@stands_for("__errno_location", "", "p")
def _errno_location(system: System) -> Pointer:
    return system.errno()


@stands_for("__xpg_strerror_r", "ipz", "i")
def _strerror(system: System, code: int, buffer: Pointer, size: int) -> int:
    system.write(buffer, os.strerror(code).encode()[: size - 1] + b"\0")
    return 0


@stands_for("getenv", "p", "p")
def _getenv(system: System, name_at: Pointer) -> Pointer:
    name, environment = system.read_string(name_at), system.environment
    return (
        wrapping_offset(environment.entry(name), len(name) + 1) if name in environment.values else 0
    )


def _variable_name(system: System, pointer: Pointer) -> bytes:
    name = system.read_string(pointer)
    if not name or b"=" in name:
        raise OSError(errno.EINVAL, "not a variable's name")
    return name


@stands_for("setenv", "ppi", "i")
def _setenv(system: System, name_at: Pointer, value: Pointer, overwrite: int) -> int:
    name = _variable_name(system, name_at)
    if overwrite or name not in system.environment.values:
        system.environment.change(name, system.read_string(value))
    return 0


@stands_for("unsetenv", "p", "i")
def _unsetenv(system: System, name: Pointer) -> int:
    system.environment.change(_variable_name(system, name), None)
    return 0


@stands_for("getpid", "", "i")
def _getpid(system: System) -> int:
    return _ISOLATED_PID if system.settings.isolated else os.getpid()


@stands_for("getppid", "", "i")
def _getppid(system: System) -> int:
    return 1 if system.settings.isolated else os.getppid()


@stands_for("gethostname", "pz", "i")
def _gethostname(system: System, buffer: Pointer, size: int) -> int:
    name = "localhost" if system.settings.isolated else os.uname().nodename
    system.write(buffer, (os.fsencode(name) + b"\0")[:size])
    return 0


@stands_for("getuid geteuid", "", "u")
def _getuid(system: System) -> int:
    return _ISOLATED_PID if system.settings.isolated else os.getuid()


@stands_for("getpwuid_r", "uppzp", "i")
def _getpwuid(
    system: System, user: int, entry: Pointer, text: Pointer, size: int, found: Pointer
) -> int:
    """Only the home folder is filled in. In isolation there are no users."""
    system.write_int(found, 0)
    if system.settings.isolated:
        return 0
    with suppress(KeyError):
        home = os.fsencode(pwd.getpwuid(user).pw_dir) + b"\0"
        if len(home) > size:
            return errno.ERANGE
        system.write(text, home)
        system.write(entry, bytes(_PASSWD_SIZE))
        system.write_pointer(wrapping_offset(entry, _PASSWD_HOME), text)
        system.write_pointer(found, entry)
    return 0


@stands_for("getauxval", "z", "z")
def _auxiliary_value(system: System, kind: int) -> int:
    return 0


@stands_for("sysconf", "i", "l")
def _sysconf(system: System, name: int) -> int:
    known = {
        _SC_PAGESIZE: PAGE_SIZE,
        _SC_GETPW_R_SIZE_MAX: -1,
        _SC_NPROCESSORS_ONLN: system.settings.processors,
    }
    if name not in known:
        raise Unsupported(f"`sysconf({name})` is not available in the interpreter")
    return known[name]


@stands_for("sched_getaffinity", "izp", "i")
@stands_for("pthread_getaffinity_np", "zzp", "i")
def _affinity(system: System, thread: int, size: int, mask: Pointer) -> int:
    system.write_int(mask, system.affinity & (1 << 8 * size) - 1, size)
    return 0


@stands_for("sched_setaffinity", "izp", "i")
def _set_affinity(system: System, thread: int, size: int, mask: Pointer) -> int:
    """All threads have one mask."""
    allowed = system.read_int(mask, size) & (1 << system.settings.processors) - 1
    if not allowed:
        raise OSError(errno.EINVAL, "no processor is left")
    system.affinity = allowed
    return 0


@stands_for("pthread_setaffinity_np", "zzp", "i")
def _set_affinity_of_thread(system: System, thread: int, size: int, mask: Pointer) -> int:
    try:
        return _set_affinity(system, thread, size, mask)
    except OSError:
        return errno.EINVAL


@stands_for("sched_getcpu", "", "i")
def _processor(system: System) -> int:
    return (system.affinity & -system.affinity).bit_length() - 1


@stands_for("dlsym", "pp", "p")
def _dlsym(system: System, library: Pointer, name: Pointer) -> Pointer:
    return 0


@stands_for("signal", "iz", "z")
def _signal(system: System, number: int, handler: Value) -> int:
    return _SIG_IGN


@stands_for("sigaction", "ipp", "i")
def _sigaction(system: System, number: int, new: Pointer, old: Pointer) -> int:
    """No signal is ever delivered, so each counts as ignored, and the library leaves it so."""
    if old:
        system.write_int(old, _SIG_IGN)
    return 0


@stands_for("clock_gettime", "ip", "i")
def _clock_gettime(system: System, clock: int, result: Pointer) -> int:
    system.write(result, struct.pack("<qq", *divmod(clock_now(system, clock), NANOSECONDS)))
    return 0


@stands_for("clock_nanosleep", "iipp", "i")
def _sleep(system: System, clock: int, flags: int, length: Pointer, left: Pointer) -> int:
    duration = read_timespec(system, length)
    if flags & _TIMER_ABSTIME:
        duration -= clock_now(system, clock)
    system.scheduler.wait(None, system.scheduler.now() + duration)
    return 0


@stands_for("nanosleep", "pp", "i")
def _sleep_for(system: System, length: Pointer, left: Pointer) -> int:
    return _sleep(system, time.CLOCK_MONOTONIC, 0, length, left)


@stands_for("getrandom", "pzu", "l")
def _getrandom(system: System, buffer: Pointer, size: int, flags: int) -> int:
    system.memory.dereferenceable(buffer, size, "a write")
    system.write(
        buffer, (system.machine.chance.randbytes if system.settings.isolated else os.urandom)(size)
    )
    return size


@stands_for("syscall", "l.", "l")
def _syscall(system: System, number: int, *args: Value) -> Value:
    if number == _SYS_GETTID:
        return _getpid(system) + system.scheduler.current.number
    if number == _SYS_FUTEX:
        return pthreads.futex(system, *args[:4])
    if number == _SYS_GETRANDOM:
        return _getrandom(system, *args[:3])
    if number in _SYS_OPTIONAL:
        return system.fail(errno.ENOSYS)
    raise Unsupported(f"system call {number} cannot be made by the interpreter")
