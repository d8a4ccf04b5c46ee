"""Memory for whole programs: addresses, exposed provenance, and the layers that watch accesses.

Invariant: an address is not zero, is aligned, and belongs to one live allocation at a time. Which
one is chosen depends only on the seed.
"""

from __future__ import annotations

from bisect import bisect_right, insort
from itertools import cycle
from operator import attrgetter
from random import Random
from typing import TYPE_CHECKING, Any

from limonite.base.span import Span
from limonite.interp.faults import Fault, UndefinedBehaviour, Unsupported
from limonite.interp.machine import Globals, is_mutable_global
from limonite.interp.memory import Allocation, AllocationKind, Memory, Pointer, Ptr
from limonite.interp.program.aliasing import WILDCARD, AliasingModel, Observer
from limonite.interp.program.races import RaceDetector
from limonite.interp.program.settings import Aliasing
from limonite.interp.program.stacked_borrows import StackedBorrows
from limonite.interp.program.tree_borrows import TreeBorrows
from limonite.ty import values

if TYPE_CHECKING:
    from limonite.interp.program.machine import ProgramMachine

_FIRST_ADDRESS = 1 << 17
_MOST_SLACK = 16  # gaps of up to this keep an address from being more aligned than was asked
_REUSE_RATE = 0.5
_MODELS = {Aliasing.STACKED: StackedBorrows, Aliasing.TREE: TreeBorrows}
_STACK, _GLOBAL = AllocationKind.STACK, AllocationKind.GLOBAL
_base_of = attrgetter("base")


class Watched(Allocation):
    """An allocation with what the layers know of it. Each attribute starts as its default here."""

    borrows: Any = None  # the aliasing model's
    root: Any = None
    history: Any = None  # the race detector's
    published: Any = None
    is_constant = False  # read-only, so no layer need watch it
    is_exposed = False
    born: object = None  # the steps that allocated and freed it
    died: object = None


# What a pointer made from an integer points into until it is used.
_ANYWHERE = Watched(0, 1, _GLOBAL)
_ANYWHERE.live = False


class ProgramMemory(Memory, Observer):
    has_addresses = True

    def __init__(self, machine: ProgramMachine, chance: Random) -> None:
        self._machine = machine
        self._settings = machine.settings
        self._chance = chance
        self._slack = cycle([chance.randrange(_MOST_SLACK) for _ in range(1009)])
        self._next_address = _FIRST_ADDRESS
        self._reusable: dict[tuple[int, int], int] = {}  # by size and alignment
        self._exposed: list[Watched] = []  # by address
        self.heap: dict[Watched, None] = {}  # what is live, oldest first
        self.globals = Globals(machine.db, self)
        model = _MODELS.get(self._settings.aliasing)
        self.aliasing: AliasingModel | None = model and model(self)
        self.races: RaceDetector | None = None  # set when a second thread starts

    def user_site(self) -> Span | None:
        return self._machine.spans.get(self._user_step())

    def _user_step(self) -> object:
        frame = self._machine.frame
        while not frame.routine.is_users and frame.caller is not None:
            frame = frame.caller
        return frame.step

    def misuse(self, allocation: Any, message: str) -> Fault:
        spans = self._machine.spans
        fault = UndefinedBehaviour(message)
        fault.after("the memory was allocated here", spans.get(allocation.born))
        return fault.after("and freed here", spans.get(allocation.died))

    def new_allocation(self, size: int, align: int, kind: AllocationKind) -> Watched:
        allocation, base = Watched(size, align, kind), None
        if kind is _STACK:
            allocation.born = self._machine.frame.step
        elif kind is not _GLOBAL:
            allocation.born = self._user_step()
            self.heap[allocation] = None
        if self._reusable and self._chance.random() < _REUSE_RATE:
            base = self._reusable.pop((size, align), None)
        if base is None:
            base = self._next_address + next(self._slack) + align - 1 & -align
            self._next_address = base + (size or 1)
        allocation.base = base
        if self.races is not None and size and kind is not _GLOBAL:
            self.races.access(allocation, 0, size, True, "an allocation", self.user_site())
        return allocation

    def new_global(self, size: int, align: int, origin: values.PointerTarget) -> Ptr:
        allocation = self.new_allocation(size, align, _GLOBAL)
        allocation.origin = origin
        allocation.is_constant = not is_mutable_global(self._machine.db, origin)
        if type(origin) is values.TypeIdRef:
            allocation.base = 0  # so that the offsets into it are the hash
        return Ptr(allocation, allocation.base)

    def admit(self, allocation: Any, writing: bool) -> None:
        if not allocation.readable:
            if not self._machine.bind_extern_static(allocation):
                self.globals.fetch(allocation)
            allocation.readable, allocation.writable = True, not allocation.is_constant
        if writing and not allocation.writable:
            raise UndefinedBehaviour("memory is written that is read-only")

    def deallocate(self, pointer: Pointer, size: int, align: int, kind: AllocationKind) -> None:
        if kind is not _STACK:
            pointer = self.resolve(pointer)
        super().deallocate(pointer, size, align, kind)
        assert type(pointer) is Ptr
        allocation: Any = pointer.allocation
        if allocation.borrows is not None and self.aliasing is not None:
            self.aliasing.free(allocation, pointer.tag)
        if self.races is not None and size:
            self.races.access(allocation, 0, size, True, "a deallocation", self.user_site())
        allocation.pointers = None
        if allocation.is_exposed:
            del self._exposed[bisect_right(self._exposed, allocation.base, key=_base_of) - 1]
        if kind is _STACK:
            allocation.died = self._machine.frame.step
        else:
            allocation.died = self._user_step()
            del self.heap[allocation]
            self._reusable[size, align] = allocation.base

    # Exposed provenance

    def address(self, pointer: Pointer) -> int:
        return pointer.address if type(pointer) is Ptr else pointer

    def expose(self, pointer: Pointer) -> int:
        if type(pointer) is not Ptr:
            return pointer
        allocation: Any = pointer.allocation
        if allocation.live and pointer.tag is not WILDCARD:
            if not allocation.is_exposed:
                allocation.is_exposed = True
                insort(self._exposed, allocation, key=_base_of)
            if self.aliasing is not None and not allocation.is_constant:
                self.aliasing.expose(allocation, pointer.tag)
        return pointer.address

    def with_exposed_provenance(self, address: int) -> Pointer:
        if self._settings.strict_provenance:
            raise Unsupported("an integer is cast to a pointer, which strict provenance forbids")
        if not address:
            return address
        wild = Ptr(_ANYWHERE, address, WILDCARD)
        found = self.resolve(wild)
        # A function or vtable is never accessed, so there will be no later moment to look for it.
        is_code = type(found) is Ptr and found.allocation.origin and not found.allocation.size
        return found if is_code else wild

    def resolve(self, pointer: Pointer, direction: int = 0) -> Pointer:
        """A pointer from an integer takes the provenance of the exposed memory at its address."""
        if type(pointer) is not Ptr or pointer.allocation is not _ANYWHERE:
            return pointer
        byte = pointer.address - (direction < 0)
        index = bisect_right(self._exposed, byte, key=_base_of) - 1
        if index >= 0 and byte - self._exposed[index].base < max(self._exposed[index].size, 1):
            return Ptr(self._exposed[index], pointer.address, WILDCARD)
        return pointer.address

    # Accesses

    def is_aligned(self, pointer: Pointer, align: int) -> bool:
        address = pointer.address if type(pointer) is Ptr else pointer
        return not address % align or not self._settings.alignment

    def may_be_null(self, pointer: Pointer) -> bool:
        return not self.address(pointer)

    def dereferenceable(self, pointer: Pointer, size: int, action: str = "an access") -> None:
        super().dereferenceable(self.resolve(pointer, size), size, action)

    def guarded(
        self, pointer: Pointer, skip: int, size: int, writing: bool
    ) -> tuple[Allocation, int]:
        return super().guarded(self.resolve(pointer), skip, size, writing)

    def for_reading(self, pointer: Any, skip: int, size: int) -> tuple[Allocation, int]:
        allocation: Any
        found = allocation, start = Memory.for_reading(self, pointer, skip, size)
        if allocation.borrows is not None and self.aliasing is not None:
            self.aliasing.access(allocation, pointer.tag, start, start + size, False)
        if self.races is not None and not allocation.is_constant:
            self.races.access(allocation, start, start + size, False, "a read", self.user_site())
        return found

    def for_writing(self, pointer: Any, skip: int, size: int) -> tuple[Allocation, int]:
        allocation: Any
        found = allocation, start = Memory.for_writing(self, pointer, skip, size)
        if allocation.borrows is not None and self.aliasing is not None:
            self.aliasing.access(allocation, pointer.tag, start, start + size, True)
        if self.races is not None:
            self.races.access(allocation, start, start + size, True, "a write", self.user_site())
        return found

    def for_atomic(self, pointer: Pointer, size: int, writing: bool) -> tuple[Any, int]:
        self.check_aligned(pointer, size)
        if self.races is not None:
            self.races.is_atomic = True
        found = (self.for_writing if writing else self.for_reading)(pointer, 0, size)
        if self.races is not None:
            self.races.is_atomic = False
        return found

    def implied_access(self, allocation: Any, start: int, end: int, writing: bool) -> None:
        if self.races is not None:
            what = "a mutable borrow" if writing else "a borrow"
            self.races.access(allocation, start, end, writing, what, self.user_site())
