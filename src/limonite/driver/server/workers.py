"""A server's workers, and what it does for them between commands.

Each worker has a channel to the server. It is sent its client's connection there, and when it has
answered, it tells which rows of the library it lacked. The server decodes those for the next, and
forks that one ahead of time.

Invariant: no chore takes long, so a client never waits for more than a moment.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from socket import socket, socketpair
from typing import cast

from limonite.base.setup import SetupError
from limonite.codegen.llvm import binding, download
from limonite.driver.library.held import HeldRows, Rows
from limonite.driver.library.names import is_prepared
from limonite.driver.library.rust_src import needs_download
from limonite.driver.server.installation import Installation
from limonite.driver.server.rehearsal import rehearse
from limonite.driver.server.sockets import receive, send
from limonite.driver.server.worker import stand_by

_ROWS_PER_CHORE = 100
_PATIENCE_SECONDS = 1  # with a worker that has been suspended


class Workers:
    def __init__(self, installation: Installation, close_own: Callable[[], None]) -> None:
        """`close_own` closes the descriptors that the server has apart from these."""
        self.busy: list[socket] = []  # the channels of those that have a client
        self.has_chores = True
        self._installation = installation
        self._close_own = close_own
        self._spare: socket | None = None
        self._held = HeldRows()
        self._lacking: list[tuple[str, list[str]]] = []
        self._has_llvm = self._has_rehearsed = False
        self._chores = self._get_ready()

    def serve(self, connection: socket) -> None:
        channel, self._spare = self._spare or self._fork(connection), None
        self.busy.append(channel)
        with suppress(OSError):  # it was killed, and the client will do without
            send(channel, None, (connection.fileno(),))
        self._chores, self.has_chores = self._get_ready(), True

    def hear_from(self, channel: socket) -> None:
        """It is readable, so its worker has finished."""
        self.busy.remove(channel)
        with channel, suppress(OSError):
            for layer, rows in cast(Rows, receive(channel)[0]).items():
                starts = range(0, len(rows), _ROWS_PER_CHORE)
                self._lacking += [(layer, rows[at : at + _ROWS_PER_CHORE]) for at in starts]

    def do_a_chore(self) -> None:
        self.has_chores = next(self._chores, False)

    def _get_ready(self) -> Iterator[bool]:
        if not self._has_llvm and download.is_ready():
            self._has_llvm = True
            with suppress(SetupError):  # a worker that needs it will say why
                self._installation.watch(str(download.llvm_library()))
                binding.llvm()
            yield True
        if not self._has_rehearsed and self._has_rows_to_load():
            self._has_rehearsed = True
            with suppress(OSError, SetupError):
                rehearse()
            yield True
        while self._has_rows_to_load():
            with suppress(OSError, SetupError):
                self._held.load(*self._lacking.pop())
            yield True
        self._spare = self._fork()

    def _has_rows_to_load(self) -> bool:
        """The cache may have been emptied since a worker used it, and filling it takes a minute."""
        with suppress(SetupError):
            return bool(self._lacking) and not needs_download() and is_prepared()
        return False

    def _fork(self, *also_open: socket) -> socket:
        ours, theirs = socketpair()
        if os.fork() == 0:
            try:
                self._close_own()
                for each in (ours, *self.busy, *also_open):
                    each.close()
                stand_by(theirs, self._held)
            finally:
                os._exit(0)
        theirs.close()
        ours.settimeout(_PATIENCE_SECONDS)
        return ours
