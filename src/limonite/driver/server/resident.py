"""The server: it waits for clients, and forks a worker for each.

Invariant: it does no command itself and has one thread, so no worker sees what another has done.
A worker needs nothing more of it, so it may end at any moment.
"""

import fcntl
import gc
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from select import select
from socket import AF_UNIX, SOMAXCONN, socket

from limonite.driver.program import ENDING_SIGNALS, restore_environment
from limonite.driver.server import situation
from limonite.driver.server.installation import Installation
from limonite.driver.server.sockets import SocketFolder, is_own_user, socket_name

IDLE_SECONDS = 600
MOST_SERVERS = 4  # of one user
_WATCH_SECONDS = 1
_QUIET_SECONDS = 3  # before work in the background starts


def serve(name: str, idle_seconds: float = IDLE_SECONDS) -> None:
    """`name` is that of the socket that the client looked for."""
    gc.disable()
    for number in ENDING_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # workers leave no zombies
    restore_environment()
    os.chdir("/")
    if socket_name(situation.describe()) != name:
        return  # the client has something that did not reach us, such as a changed `sys.path`
    folder = SocketFolder()
    if (listener := _listen(folder, name)) is None:
        return
    path = folder.path(name)
    ours = _identity(path)
    try:
        _serve_clients(listener, folder, path, ours, idle_seconds)
    finally:
        with _locked(folder):
            if _identity(path) == ours:
                os.unlink(path)


def _listen(folder: SocketFolder, name: str) -> socket | None:
    """None if another server was first. Clients that come while we load wait in the queue."""
    with _locked(folder):
        with suppress(FileNotFoundError, ConnectionRefusedError):
            folder.connect(name).close()
            return None
        with suppress(FileNotFoundError):
            os.unlink(folder.path(name))
        others = sorted(map(folder.path, folder.names()), key=os.path.getmtime, reverse=True)
        for least_used in others[MOST_SERVERS - 1 :]:
            os.unlink(least_used)
        listener = socket(AF_UNIX)
        listener.bind(folder.path(name))
        os.chmod(folder.path(name), 0o600)
        listener.listen(SOMAXCONN)
        return listener


def _serve_clients(
    listener: socket,
    folder: SocketFolder,
    path: str,
    ours: tuple[int, int] | None,
    idle_seconds: float,
) -> None:
    """For as long as there is reason to go on."""
    installation = Installation()
    from limonite.base.installation import cache_root
    from limonite.driver.server.background import Prebuilder
    from limonite.driver.server.workers import Workers

    cache, at_start = str(cache_root()), situation.describe()

    def is_wanted() -> bool:
        # The situation changes when the terminal is closed, for one.
        return _identity(path) == ours and os.path.isdir(cache) and situation.describe() == at_start

    def close_own() -> None:
        listener.close()
        folder.close()
        prebuilder.stop()

    prebuilder, workers = Prebuilder(), Workers(installation, close_own)
    last_used = time.monotonic()
    while True:
        has_chore = workers.has_chores and not workers.busy
        ready, _, _ = select([listener, *workers.busy], [], [], 0 if has_chore else _WATCH_SECONDS)
        if listener in ready:
            connection, _ = listener.accept()
            prebuilder.stop()
            if _identity(path) != ours or installation.has_changed():
                connection.detach()  # the client is to hear of it only once the name is free
                return
            with connection:
                if is_own_user(connection):
                    workers.serve(connection)
            last_used = time.monotonic()
            with suppress(FileNotFoundError):
                os.utime(path)
        elif ready:
            workers.hear_from(ready[0])
            last_used = time.monotonic()
        elif has_chore:
            workers.do_a_chore()
        elif time.monotonic() - last_used >= idle_seconds or not is_wanted():
            return
        elif not workers.busy and time.monotonic() - last_used >= _QUIET_SECONDS:
            prebuilder.start()


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return None
    return status.st_dev, status.st_ino


@contextmanager
def _locked(folder: SocketFolder) -> Iterator[None]:
    fcntl.flock(folder.descriptor, fcntl.LOCK_EX)
    try:
        yield
    finally:
        fcntl.flock(folder.descriptor, fcntl.LOCK_UN)


if __name__ == "__main__":
    if os.getpgrp() != os.getpid():  # still in its client's job
        os.setsid()
    serve(sys.argv[1])
    os._exit(0)
