"""The host's descriptors that a program holds, and what must be put back when it ends.

Invariant: the program has descriptors of its own, so it can never reach the compiler's.
"""

from __future__ import annotations

import errno
import os
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile
from typing import IO, Self

from limonite.interp.program.settings import Settings


class Host(ExitStack):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._descriptors: dict[int, int] = {}  # the host's, for each of the program's
        self._outputs: list[IO[bytes]] = []

    def __enter__(self) -> Self:
        settings, streams = self._settings, [0, 1, 2]
        if settings.stdin is not None:
            source = self._new_file()
            source.write(settings.stdin)
            source.seek(0)
            streams[0] = source.fileno()
        if settings.capture:
            self._outputs = [self._new_file() for _ in streams[1:]]
            streams[1:] = [output.fileno() for output in self._outputs]
        for number, stream in enumerate(streams):
            with suppress(OSError):  # it is closed for the program too
                self._descriptors[number] = os.dup(stream)
        self.callback(self._close_all)
        if not settings.isolated:
            self.callback(os.chdir, os.getcwd())
        return self

    def _new_file(self) -> IO[bytes]:
        return self.enter_context(TemporaryFile())

    def captured(self) -> tuple[bytes, bytes]:
        for output in self._outputs:
            output.seek(0)
        stdout, stderr = [output.read() for output in self._outputs] or (b"", b"")
        return stdout, stderr

    def is_open(self, descriptor: int) -> bool:
        return descriptor in self._descriptors

    def descriptor(self, own: int) -> int:
        if own not in self._descriptors:
            raise OSError(errno.EBADF, "not open")
        return self._descriptors[own]

    def adopt(self, host: int, least: int = 0) -> int:
        own = least
        while own in self._descriptors:
            own += 1
        self._descriptors[own] = host
        return own

    def release(self, own: int) -> None:
        host = self.descriptor(own)
        del self._descriptors[own]
        os.close(host)

    def _close_all(self) -> None:
        for own in list(self._descriptors):
            self.release(own)
