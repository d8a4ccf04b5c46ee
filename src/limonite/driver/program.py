"""Running a user's program, and ending as a shell expects. The server's client shares this.

Invariant: it imports nothing of the compiler, and nothing slow.
"""

from __future__ import annotations

import os
import signal
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

ENDING_SIGNALS = (signal.SIGINT, signal.SIGHUP, signal.SIGTERM)
_IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)


def restore_environment() -> None:
    """In the C locale Python sets LC_CTYPE for itself. Programs and macros must not see that."""
    if "LC_CTYPE" in os.environ:
        with suppress(OSError), open("/proc/self/environ", "rb") as file:
            given = [each for each in file.read().split(b"\0") if each.startswith(b"LC_CTYPE=")]
            if given:
                os.environb[b"LC_CTYPE"] = given[0].partition(b"=")[2]
            else:
                del os.environ["LC_CTYPE"]


def execute(command: list[str]) -> int:
    """The program's exit status, or 128 and the signal that ended it, as a shell gives.

    Raises `OSError` only if the program did not start.
    """
    # Our descriptors close themselves, and the user's stay open.
    program = os.posix_spawn(command[0], command, os.environb, setsigdef=_IGNORED_BY_PYTHON)

    def pass_on(number: int, frame: object) -> None:
        with suppress(ProcessLookupError):
            os.kill(program, number)

    for number in (signal.SIGINT, signal.SIGQUIT):  # the terminal sends these to the program too
        signal.signal(number, signal.SIG_IGN)
    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, pass_on)
    try:
        status = os.waitstatus_to_exitcode(os.waitpid(program, 0)[1])
    except ChildProcessError:  # our caller ignores SIGCHLD, so the system keeps no status
        return 0
    return status if status >= 0 else 128 - status


def end_by(number: int) -> NoReturn:
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process is not ended by its own signals
