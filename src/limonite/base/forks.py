"""A copy of this process that works beside it, and reports back.

Invariant: the copy has no effect but its reports. It holds no pipe and nothing of the caller's,
runs no clean-up, and ends soon after this process. If it fails in any way its reports just
end early.
"""

from __future__ import annotations

import atexit
import os
import signal
import stat
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress

from limonite.base.unnamed import unnamed_file

_LENGTH_BYTES = 8
_WATCH_SECONDS = 0.5


class Fork:
    def __init__(self, work: Callable[[], Iterable[bytes]]) -> None:
        """`work` runs in the copy, and yields the reports. Raises `OSError`."""
        # A report goes into a file, so that the copy need not wait for it to be read.
        self._reports, self._offset = unnamed_file("reports"), 0
        self._lengths, lengths = os.pipe()
        parent = os.getpid()
        with warnings.catch_warnings(action="ignore"):  # the only other thread is waiting for us
            self._process = os.fork()
        if self._process == 0:
            try:
                self._report(work, lengths, parent)
            finally:
                os._exit(0)
        os.close(lengths)

    def _report(self, work: Callable[[], Iterable[bytes]], lengths: int, parent: int) -> None:
        atexit._clear()
        for each in signal.valid_signals():
            if callable(signal.getsignal(each)):
                signal.signal(each, signal.SIG_DFL)
        _end_with(parent)
        nothing = os.open(os.devnull, os.O_RDWR)
        for number in map(int, os.listdir("/proc/self/fd")):
            with suppress(OSError):  # one was the listing's own
                is_stream = not stat.S_ISREG(os.fstat(number).st_mode)
                if number != lengths and (is_stream or os.get_inheritable(number)):
                    os.dup2(nothing, number)  # not closed, since an object may yet close its number
        with open(self._reports, "wb") as file:
            for report in work():
                file.write(report)
                file.flush()
                os.write(lengths, len(report).to_bytes(_LENGTH_BYTES))

    def next_report(self) -> bytes | None:
        """Waits for it."""
        if not (encoded := os.read(self._lengths, _LENGTH_BYTES)):
            return None
        length = int.from_bytes(encoded)
        self._offset += length
        return os.pread(self._reports, length, self._offset - length)

    def close(self) -> None:
        """The copy ends at its next report, if it has not finished."""
        os.close(self._reports)
        os.close(self._lengths)
        with suppress(ChildProcessError):
            os.waitpid(self._process, os.WNOHANG)


def _end_with(parent: int) -> None:
    """By a timer, since one piece of work may never end, and the parent may be killed."""

    def look(number: int, frame: object) -> None:
        if os.getppid() != parent:
            os._exit(0)

    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, _WATCH_SECONDS, _WATCH_SECONDS)
