"""Prebuilding the library while a server has nothing else to do.

Invariant: the process that does it ends when its pipe from the server closes, so it never outlives
the server. It is stopped whenever a client comes, since it could hold up that one's writes.
"""

import os
import signal
import sys
from contextlib import suppress

from limonite.base.setup import SetupError
from limonite.driver.library import prebuild


class Prebuilder:
    def __init__(self) -> None:
        self._pipe: int | None = None
        self._has_tried = False

    def start(self) -> None:
        """Once, until it is stopped."""
        if not self._has_tried:
            self._has_tried = True
            with suppress(OSError, SetupError):
                if prebuild.is_due():
                    self._spawn()

    def _spawn(self) -> None:
        reader, self._pipe = os.pipe()
        try:
            os.posix_spawn(
                sys.executable,
                [sys.executable, "-P", "-m", prebuild.__name__],
                os.environb,
                file_actions=[(os.POSIX_SPAWN_DUP2, reader, 0)],
                setsigdef=[signal.SIGCHLD],
            )
        finally:
            os.close(reader)

    def stop(self) -> None:
        if self._pipe is not None:
            os.close(self._pipe)
        self._pipe, self._has_tried = None, False
