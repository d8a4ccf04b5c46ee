"""The processes that a build starts.

Invariant: none outlives the build, however that ends.
"""

from __future__ import annotations

import atexit
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from limonite.project.errors import ProjectError

if TYPE_CHECKING:
    from subprocess import CompletedProcess, Popen


class Processes:
    def __init__(self) -> None:
        self._running: set[Popen[bytes]] = set()

    def run(
        self, words: list[str], folder: Path, environment: Mapping[str, str], captures: bool = True
    ) -> CompletedProcess[bytes]:
        """Unless it `captures` the output, the process has our standard streams."""
        from subprocess import DEVNULL, PIPE, CompletedProcess, Popen

        source, sink = (DEVNULL, PIPE) if captures else (None, None)
        try:
            process = Popen(
                words, cwd=folder, env=environment, stdin=source, stdout=sink, stderr=sink
            )
        except (OSError, ValueError) as failure:
            raise ProjectError(f"cannot start `{words[0]}`: {failure}") from failure
        stop = process.terminate
        atexit.register(stop)  # a signal ends the command with no unwinding
        self._running.add(process)
        try:
            output, errors = process.communicate()
        finally:
            stop()
            self._running.discard(process)
            atexit.unregister(stop)
        return CompletedProcess(words, process.returncode, output or b"", errors or b"")

    def stop(self) -> None:
        for process in list(self._running):
            process.terminate()


def ending(status: int) -> str:
    return f"exit status {status}" if status >= 0 else f"signal {-status}"
