"""What an aliasing model is: a layer over memory that says which pointer may be used when.

Invariant: a pointer's `tag` is None if it comes straight from the allocation, `WILDCARD` if it was
made from an integer, and otherwise whatever the model gave it. Accesses are already in bounds.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import IntEnum, StrEnum
from typing import Any

from msgspec import Struct

from limonite.base.span import Span
from limonite.interp.faults import Fault, UndefinedBehaviour
from limonite.interp.memory import Allocation
from limonite.interp.program.races import RaceDetector
from limonite.interp.program.settings import Aliasing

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
    is_unpin: bool
    is_freeze: bool


# Offsets in the allocation, and whether those bytes are inside an `UnsafeCell`.
Piece = tuple[int, int, bool]
# Takes an allocation, the old tag and the pieces of the referent; gives the new tag.
Retag = Callable[[Any, Any, Sequence[Piece]], Any]


class Observer(ABC):
    """What a model may ask of the memory beneath it."""

    races: RaceDetector | None

    @abstractmethod
    def user_site(self) -> Span | None:
        """Where the user's own code now is."""

    @abstractmethod
    def implied_access(self, allocation: Any, start: int, end: int, writing: bool) -> None:
        """A borrow promises that it could make this access, so no other thread may race it."""

    @abstractmethod
    def misuse(self, allocation: Allocation, message: str) -> Fault: ...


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
    def access(self, allocation: Any, tag: Any, start: int, end: int, writing: bool) -> None: ...

    @abstractmethod
    def free(self, allocation: Any, tag: Any) -> None: ...

    @abstractmethod
    def expose(self, allocation: Any, tag: Any) -> None: ...

    @abstractmethod
    def unprotect(self, allocation: Any, tag: Any) -> None: ...

    def violation(self, message: str, ended_at: Span | None = None) -> Fault:
        fault = UndefinedBehaviour(f"{message} ({self.name})")
        return fault.after("the borrow was invalidated here", ended_at)


def action(writing: bool) -> str:
    return "a write or a mutable borrow" if writing else "a read or a borrow"
