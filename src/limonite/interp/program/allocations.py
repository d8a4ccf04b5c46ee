"""An allocation of a running program, with what each layer over memory knows of it."""

from __future__ import annotations

from typing import Any

from limonite.base.span import Span
from limonite.interp.memory import Allocation


class Watched(Allocation, eq=False, gc=False):
    number: int = 0  # unlike its address, never used again
    born: Span | None = None
    died: Span | None = None
    is_constant: bool = False  # read-only
    is_exposed: bool = False
    borrows: Any = None  # the aliasing model's, from the first borrow on
    root: Any = None
    accesses: Any = None  # the race detector's
    atomics: Any = None
