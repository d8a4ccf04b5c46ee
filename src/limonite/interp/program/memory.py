"""Memory for whole programs: addresses, exposed provenance, and the layers that watch accesses.

Invariant: an address is not zero, is aligned, and belongs to one live allocation at a time. Which
one is chosen depends only on the seed.
"""

from __future__ import annotations

from bisect import bisect_right, insort
from itertools import count, cycle
from operator import attrgetter
from random import Random
from typing import TYPE_CHECKING, Any

from limonite.base.options import Aliasing
from limonite.hir.queries import is_foreign
from limonite.interp.faults import UndefinedBehaviour, Unsupported
from limonite.interp.link_names import exported_items, link_name
from limonite.interp.machine import Globals, is_mutable_global
from limonite.interp.memory import Allocation, AllocationKind, Memory, Pointer, Ptr
from limonite.interp.program.aliasing import WILDCARD, AliasingModel, Observer
from limonite.interp.program.allocations import Watched
from limonite.interp.program.races import RaceDetector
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


# What a pointer made from an integer points into until it is used.
_ANYWHERE = Watched(bytearray(), bytearray(), None, 0, 1, AllocationKind.RUNTIME)
_ANYWHERE.live = _ANYWHERE.readable = _ANYWHERE.writable = False


class ProgramMemory(Memory, Observer):
    has_addresses = True

    def __init__(self, machine: ProgramMachine, chance: Random) -> None:
        self._machine = machine
        self._settings = machine.settings
        self._chance = chance
        self._numbers = count(1)
        self._slack = cycle([chance.randrange(_MOST_SLACK) for _ in range(1009)])
        self._next_address = _FIRST_ADDRESS
        self._reusable: dict[tuple[int, int], int] = {}  # by size and alignment
        self._exposed: list[Watched] = []  # by address
        self.site = None
        self.listed: dict[int, Watched] = {}  # what is live, by number
        self.lists_everything = False  # rather than only what could leak
        self.globals = Globals(machine.db, self)
        model = _MODELS.get(self._settings.aliasing)
        self.aliasing: AliasingModel | None = model and model(self)
        self.races: RaceDetector | None = None  # set when a second thread starts

    def new_allocation(self, size: int, align: int, kind: AllocationKind) -> Watched:
        base = None
        if self._reusable and self._chance.random() < _REUSE_RATE:
            base = self._reusable.pop((size, align), None)
        if base is None:
            base = self._next_address + next(self._slack) + align - 1 & -align
            self._next_address = base + (size or 1)
        held = 0 if kind is _GLOBAL else size
        allocation = Watched(bytearray(held), bytearray(held), None, size, align, kind, base)
        allocation.number, allocation.born = next(self._numbers), self.site
        if kind is not _STACK or self.lists_everything:
            self.listed[allocation.number] = allocation
        if self.races is not None and held:
            self.races.access(allocation, 0, size, True, "an allocation", self.site)
        return allocation

    def new_global(self, size: int, align: int, origin: values.PointerTarget) -> Ptr:
        db = self._machine.db
        if type(origin) is values.StaticRef and is_foreign(origin.def_id):
            if defined := exported_items(db).get(link_name(db, origin.def_id)):
                return self.globals.pointer_to(values.StaticRef(defined))
        allocation: Any = super().new_global(size, align, origin).allocation
        allocation.is_constant = not is_mutable_global(db, origin)
        allocation.born = None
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
        super().deallocate(self.resolve(pointer), size, align, kind)

    def retire(self, allocation: Any, tag: Any) -> None:
        size = allocation.size
        try:
            if self.aliasing is not None and allocation.borrows is not None:
                self.aliasing.free(allocation, tag)
            if self.races is not None and size:
                self.races.access(allocation, 0, size, True, "a deallocation", self.site)
        except UndefinedBehaviour as fault:
            fault.about(allocation, 0, size)
            raise
        allocation.live = allocation.readable = allocation.writable = False
        allocation.pointers = allocation.borrows = allocation.atomics = None
        allocation.died = self.site
        if allocation.is_exposed:
            del self._exposed[bisect_right(self._exposed, allocation.base, key=_base_of) - 1]
        if allocation.kind is not _STACK or self.lists_everything:
            del self.listed[allocation.number]
        if allocation.kind is not _STACK:
            self._reusable[size, allocation.align] = allocation.base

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
            if self.aliasing is not None:
                self.aliasing.expose(allocation, pointer.tag)
        return pointer.address

    def with_exposed_provenance(self, address: int) -> Pointer:
        if self._settings.strict_provenance:
            raise Unsupported("an integer is cast to a pointer, which strict provenance forbids")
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

    def reach(
        self, pointer: Any, skip: int, size: int, align: int, writing: bool
    ) -> tuple[Allocation, int]:
        allocation: Any = pointer.allocation if type(pointer) is Ptr else _ANYWHERE
        is_open = allocation.writable if writing else allocation.readable
        if (  # plainly good, which nearly all are
            is_open
            and skip <= (start := pointer.address - allocation.base + skip)
            and start + size <= allocation.size
            and not pointer.address % align
        ):
            found = allocation, start
        else:
            pointer = self.resolve(pointer)
            found = allocation, start = Memory.reach(self, pointer, skip, size, align, writing)
        try:
            if allocation.borrows is not None and self.aliasing is not None:
                self.aliasing.access(allocation, pointer.tag, start, start + size, writing)
            if self.races is not None and not allocation.is_constant:
                what = "a write" if writing else "a read"
                self.races.access(allocation, start, start + size, writing, what, self.site)
        except UndefinedBehaviour as fault:
            fault.about(allocation, start, size)
            raise
        return found

    def reach_atomically(self, pointer: Pointer, size: int, writing: bool) -> tuple[Any, int]:
        if self.address(pointer) % size:  # even where alignment is not otherwise checked
            raise UndefinedBehaviour(f"an atomic access is not aligned to {size} bytes")
        if self.races is None:
            return self.reach(pointer, 0, size, 1, writing)
        self.races.is_atomic = True
        found = self.reach(pointer, 0, size, 1, writing)
        self.races.is_atomic = False
        return found

    def implied_access(self, allocation: Watched, start: int, end: int, writing: bool) -> None:
        if self.races is not None and not allocation.is_constant:
            what = "a mutable borrow" if writing else "a borrow"
            self.races.access(allocation, start, end, writing, what, self.site)
