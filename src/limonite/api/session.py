"""What a `Crate` and its items share: the compilation, and the way to ask it a question.

Invariant: what a question teaches about the standard library is saved before it returns, so a
crate that is never closed loses nothing.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import TypeVar

from limonite.api.boundary import CompileError, Error, compiling
from limonite.base.diagnostics import FatalError
from limonite.show import records
from limonite.show.locations import diagnostic_record
from limonite.show.subject import Subject

T = TypeVar("T")


class Session:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.db = subject.db
        self._release = weakref.finalize(self, self.db.close)
        self._depth = 0  # of questions: a hook asks its own inside another

    def close(self) -> None:
        def release() -> None:
            if self._depth:
                raise Error("a crate cannot be closed while it runs")
            self._release()

        compiling(release)

    def ask(self, question: Callable[[], T]) -> T:
        def answer() -> T:
            if not self._release.alive:
                raise Error("the crate is closed")
            self._depth += 1
            try:
                return question()
            except FatalError:
                raise self.failure() from None
            finally:
                self._depth -= 1
                self.db.flush()

        return compiling(answer)

    def diagnostics(self) -> list[records.Diagnostic]:
        return [diagnostic_record(each, self.db.local_crate) for each in self.db.sink.diagnostics]

    def failure(self) -> CompileError:
        return CompileError([each for each in self.diagnostics() if each.level == "error"])

    def require_sound(self) -> None:
        if not self.subject.is_sound:
            raise self.failure()
