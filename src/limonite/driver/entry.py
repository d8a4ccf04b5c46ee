"""Where the commands start.

Invariant: this imports nothing of the compiler until Ctrl-C can no longer show a traceback.
"""

import signal
from typing import NoReturn


def limonite() -> NoReturn:
    _end_quietly_on_interrupt()
    from limonite.driver.limonite_command import main

    main()


def limonitec() -> NoReturn:
    _end_quietly_on_interrupt()
    from limonite.driver.limonitec_command import main

    main()


def _end_quietly_on_interrupt() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
