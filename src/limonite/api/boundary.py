"""Running the compiler inside another program.

Invariant: each call runs on a thread with a deep stack, one call at a time, and the host's
recursion limit is put back afterwards. The garbage collector's settings are never touched.
"""

from __future__ import annotations

import ctypes
import sqlite3
import sys
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

from limonite.base.setup import SetupError
from limonite.driver.options.flags import UsageError
from limonite.driver.process import on_big_stack
from limonite.show import records
from limonite.show.subject import NotShown

T = TypeVar("T")

_ONE_AT_A_TIME = threading.Lock()  # the recursion limit belongs to the whole process
_THREAD = threading.local()


class Error(Exception):
    """A request could not be met. The base of everything that this API raises."""


class CompileError(Error):
    """The request needs code that compiles. `diagnostics` holds the errors."""

    def __init__(self, diagnostics: Sequence[records.Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join([f"{each}" for each in self.diagnostics])


class FromHook(BaseException):
    """Carries what a caller's hook raised through the compiler, as its `__cause__`."""


def compiling(work: Callable[[], T]) -> T:
    try:
        # A hook that asks the API is on the compiler's thread already.
        return work() if getattr(_THREAD, "is_compilers", False) else _on_own_thread(work)
    except Error:
        raise
    except FromHook as carrier:
        raised = carrier.__cause__
    except SetupError as failure:
        raise Error(f"{failure}; {failure.remedy}") from failure
    except (UsageError, NotShown) as failure:
        raise Error(f"{failure}") from None
    except (OSError, sqlite3.Error) as failure:
        raise Error(f"{failure}") from failure
    except Exception as failure:
        raise Error(f"internal compiler error: {failure!r}") from failure
    assert raised is not None
    raise raised


def _on_own_thread(work: Callable[[], T]) -> T:
    workers: list[int] = []
    done = threading.Event()

    def run() -> T:
        _THREAD.is_compilers = True
        try:
            workers.append(threading.get_ident())
            return work()
        finally:
            done.set()

    with _ONE_AT_A_TIME:
        limit = sys.getrecursionlimit()
        try:
            return on_big_stack(run)
        finally:
            if workers and not done.is_set():  # the caller was interrupted, as by Ctrl-C
                _interrupt(workers[0])
                done.wait()
            sys.setrecursionlimit(limit)


def _interrupt(thread: int) -> None:
    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
    raise_in(ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt))
