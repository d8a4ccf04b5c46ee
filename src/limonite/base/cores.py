"""Using more cores than one, as far as the machine and make's jobserver allow.

A process has one core by right. Under cargo or make, each further one takes a token from a pipe.

Invariant: nothing waits for a token, and each is given back, even when a signal ends the process.
"""

from __future__ import annotations

import atexit
import os
import re
import stat
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

T = TypeVar("T")

_JOBSERVER = re.compile(r"--jobserver-(?:auth|fds)=(?:fifo:(\S+)|(\d+),\d+)")


class SpareCores:
    """The cores that this process has borrowed."""

    def __init__(self) -> None:
        self.most = len(os.sched_getaffinity(0)) - 1
        self._tokens: list[bytes] = []
        self._pipe = _open_jobserver()
        atexit.register(self.close)

    def take(self) -> bool:
        if len(self._tokens) >= self.most:
            return False
        try:
            self._tokens.append(b"" if self._pipe is None else os.read(self._pipe, 1))
        except BlockingIOError:
            return False
        return True

    def give_back(self) -> None:
        with suppress(IndexError):  # `close` came first
            token = self._tokens.pop()
            if self._pipe is not None:
                os.write(self._pipe, token)

    def close(self) -> None:
        atexit.unregister(self.close)
        self.most = 0
        while self._tokens:
            self.give_back()
        if self._pipe is not None:
            os.close(self._pipe)
            self._pipe = None


def _open_jobserver() -> int | None:
    """Opened anew, so that it can be non-blocking without being so for the other jobs."""
    flags = os.environ.get("CARGO_MAKEFLAGS") or os.environ.get("MAKEFLAGS", "")
    if not (named := _JOBSERVER.findall(flags)):
        return None
    fifo, descriptor = named[-1]
    path = fifo or f"/proc/self/fd/{descriptor}"
    # make closes the pipe for a recipe that is not marked with `+`, but leaves the variable.
    with suppress(OSError):
        if stat.S_ISFIFO(os.stat(path).st_mode) and (fifo or os.get_inheritable(int(descriptor))):
            return os.open(path, os.O_RDWR | os.O_NONBLOCK)
    return None


class Task(Generic[T]):
    def __init__(self, work: Callable[[], T]) -> None:
        self._work = work
        self._failure: BaseException | None = None
        self._result: T

    def run(self) -> None:
        try:
            self._result = self._work()
        except BaseException as failure:
            self._failure = failure
        del self._work  # which may hold much memory

    def result(self) -> T:
        """Once its `Background` has finished."""
        if self._failure is not None:
            raise self._failure
        return self._result


class Background:
    """Work that needs no Python, done on spare cores. The end of a `with` block finishes it."""

    def __init__(self) -> None:
        self._cores = SpareCores()
        self._waiting: deque[Callable[[], None]] = deque()
        self._threads: list[threading.Thread] = []

    def submit(self, work: Callable[[], T]) -> Task[T]:
        task = Task(work)
        self._waiting.append(task.run)
        self._recruit()
        return task

    def _recruit(self) -> None:
        if self._waiting and self._cores.take():
            self._threads.append(threading.Thread(target=self._help, daemon=True))
            self._threads[-1].start()

    def _help(self) -> None:
        while (run := self._next()) is not None:
            run()
        self._cores.give_back()

    def _next(self) -> Callable[[], None] | None:
        try:
            return self._waiting.popleft()
        except IndexError:
            return None

    def __enter__(self) -> Background:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        if failure is not None:
            self._waiting.clear()
        while (run := self._next()) is not None:
            self._recruit()
            run()
        for thread in self._threads:
            thread.join()
        self._cores.close()
