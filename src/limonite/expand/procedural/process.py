"""The running program of a procedural macro crate.

Invariant: it is started by the first call of one of its macros, and ends when its pipe closes,
which is at the latest when the compiler ends.
"""

from __future__ import annotations

import os
import subprocess

from limonite.base.scratch import scratch_folder
from limonite.base.span import Span
from limonite.expand.procedural.wire import SEPARATOR

_LENGTH_BYTES = 4

# Of one call of a macro: each message that was sent, with the one that came back.
Conversation = list[tuple[bytes, bytes]]


class MacroDied(Exception):
    """The program ended without answering. Its text says how."""


class MacroProcess:
    def __init__(self, name: str, executable: bytes) -> None:
        self.calls: list[tuple[Span, Conversation]] = []
        its_input, our_output = os.pipe()
        our_input, its_output = os.pipe()
        self._incoming = open(our_input, "rb")  # noqa: SIM115
        self._outgoing = open(our_output, "wb")  # noqa: SIM115
        # The program is part of its crate's file. Its own file is needed only until it has started.
        with scratch_folder() as folder:
            program = folder / name
            program.write_bytes(executable)
            program.chmod(0o700)
            command = [str(program), str(its_input), str(its_output)]
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, pass_fds=(its_input, its_output)
            )
        os.close(its_input)
        os.close(its_output)

    def begin_call(self, site: Span) -> None:
        self.calls.append((site, []))

    def exchange(self, fields: list[str]) -> list[str]:
        """Sends one message, and waits for the next."""
        data = SEPARATOR.join([*fields, ""]).encode(errors="surrogateescape")
        answer = self.exchange_bytes(data)
        self.calls[-1][1].append((data, answer))
        return answer.decode(errors="surrogateescape").split(SEPARATOR)[:-1]

    def exchange_bytes(self, data: bytes) -> bytes:
        try:
            self._outgoing.write(len(data).to_bytes(_LENGTH_BYTES, "little") + data)
            self._outgoing.flush()
        except BrokenPipeError:
            raise self._death() from None
        length = int.from_bytes(self._incoming.read(_LENGTH_BYTES), "little")
        answer = self._incoming.read(length)
        if not answer or len(answer) < length:
            raise self._death()
        return answer

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def _death(self) -> MacroDied:
        status = self._process.wait()
        return MacroDied(f"exit status {status}" if status >= 0 else f"signal {-status}")
