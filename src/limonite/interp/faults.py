"""The ways in which an evaluation ends early.

Invariant: a rule raises a fault knowing only what went wrong; whoever catches it adds where.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.base.span import Span
from limonite.interp import stack
from limonite.ty.layout.nodes import LayoutError, LayoutProblem

if TYPE_CHECKING:
    from limonite.interp.memory import Allocation, Pointer


class Fault(Exception):
    def __init__(self, message: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.stack: stack.Stack = []
        self.history: list[tuple[str, Span]] = []  # earlier events that explain it
        self.bytes: tuple[Allocation, int, int] | None = None  # with their offset and number

    def after(self, event: str, span: Span | None) -> Fault:
        if span is not None:
            self.history.append((event, span))
        return self

    def about(self, allocation: Allocation, offset: int, size: int) -> Fault:
        self.bytes = self.bytes or (allocation, offset, size)
        return self


class UndefinedBehaviour(Fault):
    pass


class Unsupported(Fault):
    """The program may be sound, but this machine cannot do what it asks."""


class Panic(Fault):
    """A panic, on a machine that does not unwind."""


class Abort(Fault):
    pass


class LimitReached(Fault):
    """It has run for as long as it was allowed to."""


class TooGeneric(Fault):
    """The answer depends on a generic parameter."""


class AlreadyReported(Fault):
    """It needs a body, type or constant whose error has been emitted."""


class Unwinding(Exception):
    """Not a fault: a panic on its way out of a call."""

    def __init__(self, payload: Pointer) -> None:
        self.payload = payload


def located(problem: Fault | LayoutError) -> Fault:
    """What has just been caught, with the calls that it came out of."""
    fault: Fault
    if isinstance(problem, Fault):
        fault = problem
    elif problem.problem is LayoutProblem.GENERIC:
        fault = TooGeneric()
    elif problem.problem is LayoutProblem.REPORTED:
        fault = AlreadyReported()
    else:
        fault = Unsupported(str(problem))
    fault.stack = fault.stack or stack.left_by(problem)
    return fault
