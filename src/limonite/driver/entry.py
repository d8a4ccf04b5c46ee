"""Where the commands start.

Invariant: this imports nothing of the compiler until Ctrl-C can no longer show a traceback, and
no server has taken the command.
"""

from __future__ import annotations

import signal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def limonite() -> NoReturn:
    _end_quietly_on_interrupt()
    _try_server("limonite")
    from limonite.driver.commands.limonite import main

    main()


def limonitec() -> NoReturn:
    _end_quietly_on_interrupt()
    _try_server("limonitec")
    from limonite.driver.commands.limonitec import main

    main()


def limonitedoc() -> NoReturn:
    _end_quietly_on_interrupt()
    from limonite.driver.doctests.command import main

    main()


def _try_server(command: str) -> None:
    if sys.platform == "linux":  # elsewhere, the command says what it needs
        from limonite.driver.server.client import delegate

        delegate(command)


def _end_quietly_on_interrupt() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
