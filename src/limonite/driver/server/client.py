"""Having a server do a command, and standing in for its worker meanwhile.

The worker greets with its process id, is sent the command, and answers with an exit status or with
a program to run.

Invariant: whatever goes wrong before that answer, the command is done in this process instead. A
user's program is only ever started from here, so it runs once, and as the caller's descendant.
"""

import os
import signal
import sys
from _socket import socket
from contextlib import ExitStack, closing, suppress

from limonite.base.unnamed import unnamed_file
from limonite.driver import program
from limonite.driver.commands.operands import means_project
from limonite.driver.server import situation, streams
from limonite.driver.server.inheritance import Inheritance, inherited_descriptors
from limonite.driver.server.sockets import SocketFolder, receive, send, socket_name

# The others run for long or talk to the user, and gain nothing.
_SERVED_COMMANDS = ("run", "test", "build", "check", "show")


def delegate(command: str) -> None:
    """Ends this process, unless the command is still to be done."""
    if not _is_wanted(command, sys.argv[1:]) or not situation.can_be_served():
        return
    program.restore_environment()
    with suppress(OSError):
        answer = _ask(command)
        os._exit(_run(answer) if isinstance(answer, list) else answer)


def _is_wanted(command: str, words: list[str]) -> bool:
    if os.environ.get("LIMONITE_SERVER") == "0" or not words:
        return False
    own_words = words[: words.index("--")] if "--" in words else words
    paths = [word.rpartition("=")[2].removeprefix("@") for word in own_words]
    if any([path == "-" or streams.is_stream(path) for path in paths]):
        return False  # a worker would give it back on reaching the stream
    return command == "limonitec" or (words[0] in _SERVED_COMMANDS and not means_project(words))


def _ask(command: str) -> int | list[str]:
    """Raises `OSError` if no answer comes."""
    here = situation.describe()
    with ExitStack() as opened:
        folder = opened.enter_context(closing(SocketFolder(create=True)))
        try:
            connection = opened.enter_context(closing(folder.connect(socket_name(here))))
            worker, _ = receive(connection)
        except (FileNotFoundError, ConnectionError):
            _start_server(socket_name(here))
            raise
        assert isinstance(worker, int)
        connection.settimeout(None)

        def keep(descriptor: int) -> int:
            opened.callback(os.close, descriptor)
            return descriptor

        logs = {number: keep(unnamed_file(name)) for number, name in streams.STREAMS.items()}
        current_folder = keep(os.open(".", os.O_PATH))
        lifeline, _ = map(keep, os.pipe())  # the worker is killed when its other end closes
        given = Inheritance()
        descriptors = (lifeline, *logs.values(), current_folder, *given.descriptors)
        try:
            return _await_answer(connection, worker, (command, here, vars(given)), descriptors)
        except OSError:
            for number, log in logs.items():
                streams.resume_after(number, log)
            raise


def _await_answer(
    connection: socket, worker: int, request: object, descriptors: tuple[int, ...]
) -> int | list[str]:
    """A signal that ends the worker ends this process too, once the worker has cleared up."""
    # On a terminal the worker joins our process group. Elsewhere it leads one of its own.
    target = -worker if situation.terminal_session() is None else worker
    endings: list[int] = []

    def tell(number: int, hearer: int = target) -> None:
        with suppress(ProcessLookupError):
            os.kill(hearer, number)

    def end(number: int, frame: object) -> None:
        endings.append(number)
        tell(number, worker)  # a linker that ended first would be reported; it goes when we do

    def suspend(number: int, frame: object) -> None:
        tell(signal.SIGSTOP)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        signal.signal(number, suspend)
        tell(signal.SIGCONT)

    handlers = {**dict.fromkeys(program.ENDING_SIGNALS, end), signal.SIGTSTP: suspend}
    heeded = [number for number in handlers if signal.getsignal(number) == signal.SIG_DFL]
    for number in heeded:
        signal.signal(number, handlers[number])
    answer = None
    try:
        send(connection, request, descriptors)
        answer, _ = receive(connection)
        assert isinstance(answer, int | list)
        return answer
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)
        if endings:
            if isinstance(answer, list):
                _remove_program(answer[0])
            program.end_by(endings[0])


def _run(command: list[str]) -> int:
    try:
        return program.execute(command)
    finally:
        _remove_program(command[0])


def _remove_program(path: str) -> None:
    """With the temporary folder that it is in."""
    try:
        os.unlink(path)
        os.rmdir(os.path.dirname(path))
    except OSError:  # it has written next to itself
        from shutil import rmtree

        rmtree(os.path.dirname(path), ignore_errors=True)


def _start_server(name: str) -> None:
    """For the next command. It gets none of our descriptors, and none of our job's signals."""
    closed = [(os.POSIX_SPAWN_CLOSE, number) for number in inherited_descriptors()]
    silent = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
    arguments = [sys.executable, "-P", "-m", "limonite.driver.server.resident", name]
    variables, actions = situation.early_variables(), [*closed, *silent]
    if situation.terminal_session() is None:
        try:
            os.posix_spawn(sys.executable, arguments, variables, file_actions=actions, setsid=True)
        except NotImplementedError:  # as in conda's Python; the server then leaves by itself
            os.posix_spawn(sys.executable, arguments, variables, file_actions=actions)
    else:
        os.posix_spawn(sys.executable, arguments, variables, file_actions=actions, setpgroup=0)
