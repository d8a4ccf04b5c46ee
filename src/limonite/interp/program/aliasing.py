"""What an aliasing model is: a layer over memory that says which pointer may be used when.

Invariant: a pointer's `tag` is None if it comes straight from the allocation, `WILDCARD` if it was
made from an integer, and otherwise whatever the model gave it. Accesses are already in bounds.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from enum import IntEnum, StrEnum
from typing import Any

from msgspec import Struct

from limonite.base.options import Aliasing
from limonite.base.span import Span
from limonite.interp.faults import Fault, UndefinedBehaviour
from limonite.interp.memory import Ptr
from limonite.interp.program.allocations import Watched
from limonite.interp.program.races import RaceDetector

WILDCARD = object()


class PointerKind(StrEnum):
    MUTABLE = "&mut"
    TWO_PHASE = "two-phase &mut"
    BOX = "Box"
    SHARED = "&"
    RAW_MUT = "*mut"
    RAW_CONST = "*const"


class Protector(IntEnum):
    """An argument's borrow must stay valid for the whole call."""

    NONE = 0
    WEAK = 1  # but its memory may be freed through it, as a `Box`'s may
    STRONG = 2


class Borrow(Struct, frozen=True):
    """What is known of a new pointer from its type and its place in the code."""

    kind: PointerKind
    protector: Protector
    is_exclusive: bool  # for a `&mut` or a `Box`: false if what it points to may point into itself
    is_freeze: bool


# The starts and ends of the parts of a referent that are inside an `UnsafeCell`: in order, apart,
# and counted from its own start.
Cells = tuple[tuple[int, int], ...]
# Takes an allocation, the old tag, the referent's start and end, and its cells; gives the new tag.
Retag = Callable[[Watched, Any, int, int, Cells], Any]


def pieces(start: int, end: int, cells: Cells) -> list[tuple[int, int, bool]]:
    """All of a referent's bytes, in runs that are in a cell or are not."""
    found, reached = [], start
    for low, high in cells:
        if reached < start + low:
            found.append((reached, start + low, False))
        reached = start + high
        found.append((start + low, reached, True))
    if reached < end:
        found.append((reached, end, False))
    return found


class Observer(ABC):
    """What a model may ask of the memory beneath it."""

    races: RaceDetector | None
    site: Span | None

    @abstractmethod
    def implied_access(self, allocation: Watched, start: int, end: int, writing: bool) -> None:
        """A borrow promises that it could make this access, so no other thread may race it."""


class AliasingModel(ABC):
    """It keeps its state for an allocation in `allocation.borrows`, from the first borrow on."""

    name: Aliasing
    minds_cells_when_mutable: bool  # whether an `UnsafeCell` matters behind a `&mut` too

    def __init__(self, observer: Observer) -> None:
        self.observer = observer

    @abstractmethod
    def retag_for(self, borrow: Borrow) -> Retag | None:
        """None if such a pointer keeps the tag that it has."""

    @abstractmethod
    def access(
        self, allocation: Watched, tag: Any, start: int, end: int, writing: bool
    ) -> None: ...

    @abstractmethod
    def free(self, allocation: Watched, tag: Any) -> None: ...

    @abstractmethod
    def expose(self, allocation: Watched, tag: Any) -> None: ...

    @abstractmethod
    def unprotect(self, arguments: list[Ptr]) -> None:
        """The call that they were given to has ended."""

    def violation(self, message: str, ended_at: Span | None = None) -> Fault:
        fault = UndefinedBehaviour(f"{message} ({self.name})")
        return fault.after("the borrow was invalidated here", ended_at)

    def conflict_with_argument(self, writing: bool) -> Fault:
        return self.violation(
            f"{action(writing)} conflicts with an argument of a function that is running"
        )

    def freed_argument(self) -> Fault:
        return self.violation("memory is freed while an argument still borrows it")


def action(writing: bool) -> str:
    return "a write or a mutable borrow" if writing else "a read or a borrow"
