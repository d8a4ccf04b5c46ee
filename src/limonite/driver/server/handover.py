"""The ways in which a worker's command ends, for the code that may be running in one.

Invariant: once the client has an answer, the worker holds nothing of the caller's open.
"""

import atexit
import fcntl
import os
from _socket import socket
from collections.abc import Callable
from typing import NamedTuple, NoReturn

from limonite.driver.server.sockets import send


class Client(NamedTuple):
    connection: socket
    lifeline: int
    descriptors: list[int]  # the caller's
    afterwards: Callable[[], None]  # what the client need not wait for


client: Client | None = None  # set in a worker


def answer(result: int | list[str]) -> NoReturn:
    """With an exit status, or a command to run. Its program's folder is then the client's."""
    assert client is not None
    try:
        fcntl.fcntl(client.lifeline, fcntl.F_SETFL, 0)  # what a macro left running is to live on
        for number in client.descriptors:  # ending would close them only after freeing the memory
            os.close(number)
        send(client.connection, result)
        client.afterwards()
    finally:
        os._exit(0)


def give_back() -> None:
    """Comes before a step that could not be repeated. A worker ends, and its client starts over."""
    if client is not None:
        atexit._run_exitfuncs()
        os._exit(0)
