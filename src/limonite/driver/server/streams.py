"""Saying nothing twice when a client starts a worker's command over.

A worker writes straight to the caller's streams, and logs what it wrote.

Invariant: the client leaves out only what is in that log, byte for byte, so nothing is ever lost.
"""

from __future__ import annotations

import io
import os
import stat
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

STREAMS = {1: "stdout", 2: "stderr"}
_ATOMIC_BYTES = 4096  # a pipe takes this much whole or not at all


class LoggedOutput(io.FileIO):
    def __init__(self, descriptor: int, log: int) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._log = log

    def write(self, data: ReadableBuffer, /) -> int:
        whole, done = bytes(data), 0
        while done < len(whole):
            count = os.write(self.fileno(), whole[done : done + _ATOMIC_BYTES])
            os.write(self._log, whole[done : done + count])
            done += count
        return done


class ResumedOutput(io.FileIO):
    def __init__(self, descriptor: int, said: bytes) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._said = said

    def write(self, data: ReadableBuffer, /) -> int:
        whole = bytes(data)
        repeated = min(len(whole), len(self._said))
        if whole[:repeated] == self._said[:repeated]:
            self._said = self._said[repeated:]
        else:  # this attempt has taken another course
            self._said, repeated = b"", 0
        return repeated + os.write(self.fileno(), whole[repeated:])


def is_stream(path: str) -> bool:
    """Whether it is a pipe or a device, which cannot be read or written a second time."""
    try:
        mode = os.stat(path).st_mode
        return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode) or os.path.samefile(path, os.devnull))
    except (OSError, ValueError):
        return False


def replace_stream(output: io.FileIO) -> None:
    """Buffers it as Python would have, had it started with this descriptor."""
    name = STREAMS[output.fileno()]
    usual = getattr(sys, name)
    stream = io.TextIOWrapper(
        output if usual.write_through else io.BufferedWriter(output),
        usual.encoding,
        usual.errors,
        line_buffering=name == "stderr" or output.isatty(),
        write_through=usual.write_through,
    )
    setattr(sys, name, stream)


def resume_after(descriptor: int, log: int) -> None:
    if said := os.pread(log, os.fstat(log).st_size, 0):
        replace_stream(ResumedOutput(descriptor, said))
