"""The ways in which an evaluation ends early.

Invariant: a rule raises a fault knowing only what went wrong; the evaluator adds where.
"""

from __future__ import annotations

from limonite.base.span import Span
from limonite.ty.instance import Instance


class Fault(Exception):
    def __init__(self, message: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.stack: list[tuple[Instance, Span]] = []  # innermost first
        self.history: list[tuple[str, Span]] = []  # earlier events that explain it

    def after(self, event: str, span: Span | None) -> Fault:
        if span is not None:
            self.history.append((event, span))
        return self


class UndefinedBehaviour(Fault):
    pass


class Unsupported(Fault):
    """The program may be sound, but this machine cannot do what it asks."""


class Panic(Fault):
    """A panic, on a machine that does not unwind."""


class Abort(Fault):
    pass


class StepLimit(Fault):
    pass


class TooGeneric(Fault):
    """The answer depends on a generic parameter."""


class AlreadyReported(Fault):
    """It needs a body, type or constant whose error has been emitted."""
