"""A fork of the server, which becomes its client's double and does one command.

Invariant: it does not outlive its client. It uses up no input, so the client can start over.
"""

import fcntl
import io
import os
import signal
import sys
from _socket import socket
from select import select
from typing import Any, cast

from limonite.driver.commands.limonite import limonite
from limonite.driver.commands.limonitec import limonitec
from limonite.driver.library import held
from limonite.driver.process import run_to_end
from limonite.driver.server import handover, situation, streams
from limonite.driver.server.inheritance import Inheritance, adopt
from limonite.driver.server.memory import fault_in
from limonite.driver.server.sockets import receive, send

_COMMANDS = {"limonite": limonite, "limonitec": limonitec}


def stand_by(channel: socket, rows: held.HeldRows) -> None:
    """Gets ready for as long as the server sends no client."""
    for _ in fault_in():
        if select([channel], [], [], 0)[0]:
            break
    _, (descriptor,) = receive(channel)
    held.on_offer.append(rows)
    _work(socket(fileno=descriptor), channel, rows)


def _work(connection: socket, channel: socket, rows: held.HeldRows) -> None:
    """Returns or raises only to leave the command to the client."""
    leads_group = situation.terminal_session() is None
    if leads_group:
        os.setpgid(0, 0)
    send(connection, os.getpid())
    here = situation.describe()
    request, received = receive(connection)
    command, there, fields = cast(tuple[str, bytes, dict[str, Any]], request)
    if there != here:
        return
    given = Inheritance.__new__(Inheritance)
    vars(given).update(fields)

    first_free = max(given.descriptors) + 1
    connection = socket(fileno=_moved(connection.detach(), first_free))
    channel = socket(fileno=_moved(channel.detach(), first_free))
    lifeline, out_log, error_log, folder, *inherited = [
        _moved(each, first_free) for each in received
    ]
    adopt(given, folder, inherited)
    if not leads_group:
        os.setpgid(0, given.group)
    _die_with_client(lifeline, -os.getpid() if leads_group else os.getpid())
    streams.replace_stream(streams.LoggedOutput(1, out_log))
    streams.replace_stream(streams.LoggedOutput(2, error_log))
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_ClientsInput()))
    sys.addaudithook(_give_back_at_a_stream)

    handover.client = handover.Client(
        connection, lifeline, given.descriptors, lambda: send(channel, rows.lacking())
    )
    handover.answer(run_to_end(_COMMANDS[command]))


def _moved(descriptor: int, lowest: int) -> int:
    copy = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, lowest)
    os.close(descriptor)
    return copy


def _die_with_client(lifeline: int, target: int) -> None:
    """The kernel does the killing, so it works whatever the compiler is busy with.

    The client holds this end too, so if we are killed first, the rest of our group still goes.
    """
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, target)
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    try:
        os.read(lifeline, 1)
    except BlockingIOError:
        return
    raise ConnectionResetError("the client has gone already")


class _ClientsInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object, /) -> None:
        handover.give_back()


def _give_back_at_a_stream(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        path, _, flags = arguments
        is_jobserver = flags & os.O_NONBLOCK
        if not is_jobserver and not isinstance(path, int) and streams.is_stream(path):
            handover.give_back()
