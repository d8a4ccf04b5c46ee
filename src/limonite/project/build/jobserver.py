"""make's jobserver, through which a compiler borrows the processors that no other unit is using.

Invariant: a unit never waits for a token. If a compiler has borrowed its own, it starts without.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

_MOST_TOKENS = 4096  # which any pipe can hold


class Jobserver:
    def __init__(self, jobs: int) -> None:
        self._source, self._sink = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        os.write(self._sink, b"+" * min(jobs, _MOST_TOKENS))
        # By its path, so that the compiler's server can open it too.
        path = f"/proc/{os.getpid()}/fd/{self._source}"
        self.variables = {"CARGO_MAKEFLAGS": f"-j --jobserver-auth=fifo:{path}"}

    @contextmanager
    def busy(self) -> Iterator[None]:
        try:
            token = os.read(self._source, 1)
        except BlockingIOError:
            token = b""
        try:
            yield
        finally:
            os.write(self._sink, token)

    def __del__(self) -> None:
        os.close(self._source)
        os.close(self._sink)
