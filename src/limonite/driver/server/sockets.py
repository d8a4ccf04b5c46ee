"""Where servers are found, and how a message travels.

Invariant: sockets are in a folder that only their user can enter, and both ends of a connection
check that the other is that user. A server lives only for as long as its socket's name does.
"""

import marshal
import os
import sys
from _socket import (
    AF_UNIX,
    CMSG_SPACE,
    MSG_CMSG_CLOEXEC,
    SCM_RIGHTS,
    SO_PEERCRED,
    SOL_SOCKET,
    socket,
)
from contextlib import suppress
from zlib import crc32

MOST_DESCRIPTORS = 253  # in one message, by the kernel's limit
_PATIENCE_SECONDS = 5  # with a server that is loading, or has been suspended
_INT_BYTES = 4


class SocketFolder:
    """Held open, so that it stays the folder that was checked and a socket's path is short."""

    def __init__(self, create: bool = False) -> None:
        """Raises `OSError`."""
        runtime = os.environ.get("XDG_RUNTIME_DIR", "")
        path = f"{runtime if os.path.isabs(runtime) else '/tmp'}/limonite-server-{os.geteuid()}"
        if create:
            with suppress(FileExistsError):
                os.mkdir(path, 0o700)
                os.chmod(path, 0o700)  # whatever the umask
        self.descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        status = os.fstat(self.descriptor)
        if status.st_uid != os.geteuid() or status.st_mode & 0o077:
            self.close()
            raise PermissionError(f"`{path}` is not private")

    def path(self, name: str) -> str:
        return f"/proc/self/fd/{self.descriptor}/{name}"

    def names(self) -> list[str]:
        return os.listdir(self.descriptor)

    def connect(self, name: str) -> socket:
        connection = socket(AF_UNIX)
        try:
            connection.settimeout(_PATIENCE_SECONDS)
            connection.connect(self.path(name))
            if not is_own_user(connection):
                raise PermissionError("the server is another user's")
        except OSError:
            connection.close()
            raise
        return connection

    def close(self) -> None:
        os.close(self.descriptor)


def socket_name(situation: bytes) -> str:
    """A clash does no harm: the worker compares the situations in full."""
    return f"{crc32(situation):08x}"


def is_own_user(connection: socket) -> bool:
    _, user, _ = memoryview(connection.getsockopt(SOL_SOCKET, SO_PEERCRED, 3 * _INT_BYTES)).cast(
        "I"
    )
    return user == os.geteuid()


def stop_servers() -> int:
    """Gives how many were running. Builds in progress go on."""
    try:
        folder = SocketFolder()
    except OSError:
        return 0
    stopped = 0
    for name in folder.names():
        with suppress(OSError):
            # The connection wakes the server, which finds its name gone, and hangs up by ending.
            os.rename(folder.path(name), folder.path(f"{name}-stopped"))
            try:
                connection = folder.connect(f"{name}-stopped")
            finally:
                os.unlink(folder.path(f"{name}-stopped"))
            stopped += 1
            try:
                connection.recv(1)
            finally:
                connection.close()
    folder.close()
    return stopped


def send(connection: socket, message: object, descriptors: tuple[int, ...] = ()) -> None:
    """Both ends are the same Python, so `marshal` will do, and it costs no import."""
    body = marshal.dumps(message)  # type: ignore[arg-type]
    rights = b"".join([each.to_bytes(_INT_BYTES, sys.byteorder) for each in descriptors])
    attached = [(SOL_SOCKET, SCM_RIGHTS, rights)] if rights else []
    connection.sendmsg([len(body).to_bytes(_INT_BYTES)], attached)
    connection.sendall(body)


def receive(connection: socket) -> tuple[object, list[int]]:
    """Raises `ConnectionError` if the other end has gone."""
    room = CMSG_SPACE(MOST_DESCRIPTORS * _INT_BYTES)
    header, attached, _, _ = connection.recvmsg(_INT_BYTES, room, MSG_CMSG_CLOEXEC)
    length, body = int.from_bytes(header), b""
    while len(body) < length and (part := connection.recv(length - len(body))):
        body += part
    if not body or len(body) < length:
        raise ConnectionResetError
    descriptors = [each for _, _, rights in attached for each in memoryview(rights).cast("i")]
    return marshal.loads(body), descriptors
