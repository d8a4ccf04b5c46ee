"""Reading and writing through descriptors: the standard streams, pipes and open files.

Invariant: a thread that must wait for a pipe lets the others run, and what it then reads orders it
after the writer.
"""

from __future__ import annotations

import errno
import fcntl
import os
import select
import termios
from collections.abc import Callable

from limonite.interp.encoding import Value
from limonite.interp.faults import Unsupported
from limonite.interp.memory import Pointer, wrapping_offset
from limonite.interp.program.libc.system import INT_SIZE, System, stands_for
from limonite.interp.program.races import joined

_POLLFD_SIZE, _POLL_EVENTS, _POLL_RESULT = 8, 4, 6
_IOVEC_SIZE = 16
_PIPES = object()  # what a thread waits for: that anything happens to any pipe


def _when_ready(system: System, descriptor: int, event: int) -> int:
    """The host's descriptor, once using it will not hold up every thread."""
    while True:
        host = system.host.descriptor(descriptor)
        if not system.is_pipe(host) or not os.get_blocking(host):
            return host
        poll = select.poll()
        poll.register(host, event)
        if poll.poll(0):
            return host
        system.scheduler.wait(_PIPES, None)


def _wake_waiters(system: System) -> None:
    system.scheduler.wake(_PIPES, len(system.scheduler.threads))


@stands_for("pwrite64", "ipzl", "l")
@stands_for("write", "ipz", "l")
def _write(system: System, descriptor: int, buffer: Pointer, size: int, *offset: int) -> int:
    data, host = system.read(buffer, size), _when_ready(system, descriptor, select.POLLOUT)
    if system.is_pipe(host):
        data = data[: select.PIPE_BUF]  # all that is sure to fit
        system.pipe_clock = joined(system.pipe_clock, system.scheduler.current.clocks.release())
        _wake_waiters(system)
    return os.pwrite(host, data, offset[0]) if offset else os.write(host, data)


@stands_for("pread64", "ipzl", "l")
@stands_for("read", "ipz", "l")
def _read(system: System, descriptor: int, buffer: Pointer, size: int, *offset: int) -> int:
    system.memory.dereferenceable(buffer, size, "a write")
    host = _when_ready(system, descriptor, select.POLLIN)
    if system.is_pipe(host):
        system.scheduler.current.clocks.acquire(system.pipe_clock)
        _wake_waiters(system)
    data = os.pread(host, size, offset[0]) if offset else os.read(host, size)
    system.write(buffer, data)
    return len(data)


def _vectored(transfer: Callable[..., int]) -> Callable[..., int]:
    def each(system: System, descriptor: int, vectors: Pointer, count: int, *offset: int) -> int:
        total = 0
        for index in range(count):
            vector = wrapping_offset(vectors, index * _IOVEC_SIZE)
            buffer, size = system.read_pointer(vector), system.read_int(vector, skip=8)
            moved = transfer(system, descriptor, buffer, size, *[at + total for at in offset])
            total += moved
            if moved < size or (moved and system.is_pipe(system.host.descriptor(descriptor))):
                break
        return total

    return each


stands_for("writev", "ipi", "l")(_vectored(_write))
stands_for("readv", "ipi", "l")(_vectored(_read))
stands_for("pwritev", "ipil", "l")(_vectored(_write))
stands_for("preadv", "ipil", "l")(_vectored(_read))


@stands_for("sendfile64", "iipz", "l")
@stands_for("splice", "ipipzu", "l")
def _copy_in_kernel(system: System, *args: Value) -> int:
    """The library then reads and writes instead."""
    return system.fail(errno.ENOSYS)


@stands_for("puts", "p", "i")
def _puts(system: System, text: Pointer) -> int:
    return os.write(system.host.descriptor(1), system.read_string(text) + b"\n")


@stands_for("pipe", "p", "i")
@stands_for("pipe2", "pi", "i")
def _pipe(system: System, result: Pointer, flags: int = 0) -> int:
    for index, host in enumerate(os.pipe2(flags | os.O_CLOEXEC)):
        system.pipes.add(os.fstat(host).st_ino)
        system.write_int(
            wrapping_offset(result, index * INT_SIZE), system.host.adopt(host), INT_SIZE
        )
    return 0


@stands_for("close", "i", "i")
def close(system: System, descriptor: int) -> int:
    system.host.release(descriptor)
    _wake_waiters(system)
    return 0


@stands_for("dup", "i", "i")
def _duplicate(system: System, descriptor: int, least: int = 0) -> int:
    return system.host.adopt(os.dup(system.host.descriptor(descriptor)), least)


@stands_for("dup2", "ii", "i")
def _duplicate_as(system: System, descriptor: int, wanted: int) -> int:
    host = os.dup(system.host.descriptor(descriptor))
    if system.host.is_open(wanted):
        close(system, wanted)
    return system.host.adopt(host, wanted)


@stands_for("fcntl", "ii.", "i")
def _fcntl(system: System, descriptor: int, command: int, *argument: Value) -> int:
    if command in (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC):
        return _duplicate(system, descriptor, *argument[:1])
    host = system.host.descriptor(descriptor)
    if command in (fcntl.F_GETFD, fcntl.F_GETFL) or (
        command == fcntl.F_SETFL and system.is_pipe(host)
    ):
        return int(fcntl.fcntl(host, command, *argument[:1]))
    if command == fcntl.F_SETFD:  # the program cannot start another
        return 0
    raise Unsupported(f"`fcntl` command {command} is not available in the interpreter")


@stands_for("ioctl", "iz.", "i")
def _ioctl(system: System, descriptor: int, request: int, *argument: Value) -> int:
    host = system.host.descriptor(descriptor)
    if request == termios.FIONBIO and system.is_pipe(host) and argument:
        os.set_blocking(host, not system.read_int(argument[0], INT_SIZE))
    elif request != termios.FIOCLEX:
        raise Unsupported(f"`ioctl` request {request:#x} is not available in the interpreter")
    return 0


@stands_for("lseek lseek64", "ili", "l")
def _seek(system: System, descriptor: int, offset: int, origin: int) -> int:
    return os.lseek(system.host.descriptor(descriptor), offset, origin)


@stands_for("poll", "pzi", "i")
def _poll(system: System, entries: Pointer, count: int, timeout: int) -> int:
    """Only to learn that descriptors are open, as the library does at start-up."""
    for start in range(0, count * _POLLFD_SIZE, _POLLFD_SIZE):
        if system.read_int(entries, 2, start + _POLL_EVENTS):
            raise Unsupported("`poll` cannot wait for events in the interpreter")
        system.write_int(wrapping_offset(entries, start + _POLL_RESULT), 0, 2)
    return 0


@stands_for("isatty", "i", "i")
def _isatty(system: System, descriptor: int) -> int:
    if system.settings.isolated or not system.host.is_open(descriptor):
        return 0
    return int(os.isatty(system.host.descriptor(descriptor)))
