"""The server: it waits for clients, and forks a worker for each.

Invariant: it never compiles and has one thread, so every worker starts from the same state. A
worker needs nothing more of it, so it may end at any moment.
"""

import fcntl
import gc
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from socket import AF_UNIX, SOMAXCONN, socket

from limonite.driver.program import ENDING_SIGNALS, restore_environment
from limonite.driver.server import situation
from limonite.driver.server.installation import Installation
from limonite.driver.server.sockets import SocketFolder, is_own_user, socket_name

IDLE_SECONDS = 600
MOST_SERVERS = 4  # of one user
_WATCH_SECONDS = 1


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
        for connection in _clients(listener, path, ours, idle_seconds):
            if os.fork() == 0:
                try:
                    from limonite.driver.server.worker import work

                    listener.close()
                    folder.close()
                    work(connection)
                finally:
                    os._exit(0)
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


def _clients(
    listener: socket, path: str, ours: tuple[int, int] | None, idle_seconds: float
) -> Iterator[socket]:
    """For as long as there is reason to go on."""
    installation = Installation()
    from limonite.base.installation import cache_root

    cache, at_start = str(cache_root()), situation.describe()

    def is_wanted() -> bool:
        # The situation changes when the terminal is closed, for one.
        return _identity(path) == ours and os.path.isdir(cache) and situation.describe() == at_start

    listener.settimeout(_WATCH_SECONDS)
    last_used = time.monotonic()
    while time.monotonic() - last_used < idle_seconds and is_wanted():
        try:
            connection, _ = listener.accept()
        except TimeoutError:
            continue
        if _identity(path) != ours or installation.has_changed():
            connection.detach()  # the client is to hear of it only once the name is free
            return
        with connection:
            if is_own_user(connection):
                yield connection
        last_used = time.monotonic()
        with suppress(FileNotFoundError):
            os.utime(path)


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
    serve(sys.argv[1])
    os._exit(0)
