"""The processes that a build starts.

Invariant: none outlives the build, however that ends.
"""

from __future__ import annotations

import atexit
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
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
        from subprocess import DEVNULL, PIPE, CompletedProcess

        streams = (DEVNULL, PIPE, PIPE) if captures else (None, None, None)
        with self._started(words, folder, environment, streams) as process:
            output, errors = process.communicate()
        return CompletedProcess(words, process.returncode, output or b"", errors or b"")

    def follow(
        self,
        words: list[str],
        folder: Path,
        environment: Mapping[str, str],
        hear: Callable[[bytes], None],
    ) -> int:
        """`hear` gets each line of both outputs as it comes."""
        from subprocess import DEVNULL, PIPE, STDOUT

        with self._started(words, folder, environment, (DEVNULL, PIPE, STDOUT)) as process:
            for line in process.stdout or ():
                hear(line)
            return process.wait()

    def stop(self) -> None:
        for process in list(self._running):
            process.terminate()

    @contextmanager
    def _started(
        self,
        words: list[str],
        folder: Path,
        variables: Mapping[str, str],
        streams: tuple[int | None, ...],
    ) -> Iterator[Popen[bytes]]:
        from subprocess import Popen

        source, output, errors = streams
        try:
            process = Popen(
                words, cwd=folder, env=variables, stdin=source, stdout=output, stderr=errors
            )
        except (OSError, ValueError) as failure:
            raise ProjectError(f"cannot start `{words[0]}`: {failure}") from failure
        stop = process.terminate
        atexit.register(stop)  # a signal ends the command with no unwinding
        self._running.add(process)
        with process:
            try:
                yield process
            finally:
                stop()
                self._running.discard(process)
                atexit.unregister(stop)


def ending(status: int) -> str:
    return f"exit status {status}" if status >= 0 else f"signal {-status}"
