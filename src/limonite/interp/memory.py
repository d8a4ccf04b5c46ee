"""The memory model, after MiniRust: allocations of abstract bytes, behind an untyped interface.

A byte is uninitialised, or a value with an optional provenance. A pointer is an address with an
optional provenance: a `Ptr`, or without one a plain `int`.

Invariant: nothing here knows about types, and no byte is touched before its access is checked.
"""

from __future__ import annotations

from enum import StrEnum
from typing import Any, final

from msgspec import Struct

from limonite.base.span import Span
from limonite.interp.faults import UndefinedBehaviour, Unsupported
from limonite.ty.layout.scalars import POINTER_SIZE
from limonite.ty.values import PointerTarget

ADDRESS_MASK = (1 << 8 * POINTER_SIZE) - 1
MAX_SIZE = ADDRESS_MASK >> 1
HOST_LIMIT = 1 << 31  # each byte costs the host two, or ten among pointers

# A byte's mark: 0 if it is uninitialised, `PLAIN`, or else which byte of a pointer it is.
PLAIN = b"\1"
POINTER_MARKS = bytes(range(2, 2 + POINTER_SIZE))


@final
class Ptr(Struct, frozen=True, gc=False):
    allocation: Allocation  # the provenance
    address: int
    tag: Any = None  # which borrow it stems from, where an aliasing model cares


Pointer = Ptr | int


class Bytes(Struct, eq=False, gc=False):
    """A run of abstract bytes. `data` is zero where they are uninitialised."""

    data: bytearray
    marks: bytearray
    pointers: list[Ptr | None] | None  # for each byte, the pointer it is part of; None until one is

    def part(self, offset: int, size: int) -> Bytes:
        end, pointers = offset + size, self.pointers
        return Bytes(
            self.data[offset:end], self.marks[offset:end], pointers and pointers[offset:end]
        )

    def repeated(self, count: int) -> Bytes:
        _check_host_limit(len(self.data) * count)
        return Bytes(self.data * count, self.marks * count, self.pointers and self.pointers * count)

    def put(self, offset: int, source: Bytes) -> None:
        size = len(source.data)
        end = offset + size
        self.data[offset:end] = source.data
        self.marks[offset:end] = source.marks
        if self.pointers:
            self.pointers[offset:end] = source.pointers or [None] * size
        elif source.pointers and any(source.pointers):
            self.pointers = [None] * len(self.data)
            self.pointers[offset:end] = source.pointers

    def put_int(self, offset: int, size: int, bits: int) -> None:
        self.put(offset, plain_bytes(bits.to_bytes(size, "little")))

    def put_pointer(self, offset: int, pointer: Ptr) -> None:
        end = offset + POINTER_SIZE
        self.data[offset:end] = pointer.address.to_bytes(POINTER_SIZE, "little")
        self.marks[offset:end] = POINTER_MARKS
        if not self.pointers:
            self.pointers = [None] * len(self.data)
        self.pointers[offset:end] = [pointer] * POINTER_SIZE

    def pointer_at(self, offset: int) -> Ptr | None:
        """The pointer whose bytes are all here, in order."""
        end, pointers = offset + POINTER_SIZE, self.pointers
        if not pointers or self.marks[offset:end] != POINTER_MARKS:
            return None
        pointer = pointers[offset]
        return pointer if pointers[offset:end].count(pointer) == POINTER_SIZE else None

    def is_plain(self, offset: int, size: int) -> bool:
        """Initialised, and without provenance."""
        return self.marks.count(PLAIN, offset, offset + size) == size


def _check_host_limit(size: int) -> None:
    if size > HOST_LIMIT:
        raise Unsupported(f"a value of {size} bytes is more than the compiler can hold")


def uninitialised(size: int) -> Bytes:
    _check_host_limit(size)
    return Bytes(bytearray(size), bytearray(size), None)


def plain_bytes(data: bytes) -> Bytes:
    return Bytes(bytearray(data), bytearray(PLAIN) * len(data), None)


class AllocationKind(StrEnum):
    STACK = "stack"
    HEAP = "heap"
    C_HEAP = "C heap"
    MAPPED = "mapped"
    RUNTIME = "run-time"  # arguments, the environment and thread-locals
    GLOBAL = "global"


class Allocation(Bytes, eq=False, gc=False):
    size: int
    align: int
    kind: AllocationKind
    base: int = 0  # its address
    live: bool = True
    # These only say that an access needs no word from `Memory.admit`.
    readable: bool = True
    writable: bool = True
    origin: PointerTarget | None = None  # the constant, static, function or vtable that it is
    overflow_checks: bool = True  # of the functions that a global is or leads to; see `copies`

    def adopt(self, contents: Bytes) -> None:
        """A global gets its contents when they are first needed."""
        self.data, self.marks, self.pointers = contents.data, contents.marks, contents.pointers


def wrapping_offset(pointer: Pointer, distance: int) -> Pointer:
    if type(pointer) is Ptr:
        return Ptr(pointer.allocation, pointer.address + distance & ADDRESS_MASK, pointer.tag)
    return pointer + distance & ADDRESS_MASK


class Memory:
    """Where allocations will lie is not known yet: each begins at 0, in a space of its own.

    A machine that runs whole programs gives them addresses, and adds its own checks.
    """

    has_addresses = False
    site: Span | None = None  # the user's statement that is running, for the history in a report

    def new_allocation(self, size: int, align: int, kind: AllocationKind) -> Allocation:
        held = 0 if kind is AllocationKind.GLOBAL else size
        return Allocation(bytearray(held), bytearray(held), None, size, align, kind)

    def new_global(self, size: int, align: int, origin: PointerTarget) -> Ptr:
        allocation = self.new_allocation(size, align, AllocationKind.GLOBAL)
        allocation.origin, allocation.readable, allocation.writable = origin, False, False
        return Ptr(allocation, allocation.base)

    def retire(self, allocation: Any, tag: Any) -> None:
        """Ends an allocation's life, once it is known that this is the way to free it."""
        allocation.live = allocation.readable = allocation.writable = False

    def admit(self, allocation: Allocation, writing: bool) -> None:
        """Decides an access to a global, and fetches its contents."""
        raise Unsupported("this machine has no global memory")

    # The interface

    def allocate(self, size: int, align: int, kind: AllocationKind) -> Ptr:
        if size > HOST_LIMIT:
            if size > MAX_SIZE:
                raise UndefinedBehaviour(f"an allocation of {size} bytes is too large for `isize`")
            _check_host_limit(size)
        allocation = self.new_allocation(size, align, kind)
        return Ptr(allocation, allocation.base)

    def deallocate(self, pointer: Pointer, size: int, align: int, kind: AllocationKind) -> None:
        if type(pointer) is not Ptr:
            raise UndefinedBehaviour("a pointer without provenance is freed")
        allocation = pointer.allocation
        if not allocation.live:
            complaint = "memory is freed twice"
        elif pointer.address != allocation.base:
            complaint = "a pointer is freed that is not the start of its memory"
        elif kind is not allocation.kind:
            complaint = f"{allocation.kind} memory is freed as {kind} memory"
        elif size != allocation.size or align != allocation.align:
            complaint = (
                f"memory of size {allocation.size} and alignment {allocation.align} is freed "
                f"with size {size} and alignment {align}"
            )
        else:
            self.retire(allocation, pointer.tag)
            return
        raise UndefinedBehaviour(complaint).about(
            allocation, pointer.address - allocation.base, size
        )

    def load(self, pointer: Pointer, size: int, align: int) -> Bytes:
        if not size:
            self.check_aligned(pointer, align)
            return uninitialised(0)
        allocation, offset = self.reach(pointer, 0, size, align, False)
        return allocation.part(offset, size)

    def store(self, pointer: Pointer, contents: Bytes, align: int) -> None:
        if not contents.data:
            self.check_aligned(pointer, align)
            return
        allocation, offset = self.reach(pointer, 0, len(contents.data), align, True)
        allocation.put(offset, contents)

    def dereferenceable(self, pointer: Pointer, size: int, action: str = "an access") -> None:
        """The `size` bytes after the pointer (before, if negative) are in one live allocation."""
        if not size:
            return
        if type(pointer) is Ptr and pointer.allocation.live:
            offset, limit = pointer.address - pointer.allocation.base, pointer.allocation.size
            if 0 <= offset <= limit and 0 <= offset + size <= limit:
                return
        needs = f"{action} of {abs(size)} byte{'s' * (abs(size) != 1)}"
        if type(pointer) is not Ptr:
            what = f"the address {pointer:#x}, which has no provenance" if pointer else "null"
            raise UndefinedBehaviour(f"{needs} starts at {what}")
        allocation = pointer.allocation
        offset = pointer.address - allocation.base
        if allocation.live:
            complaint = f"at offset {offset} is out of bounds: the allocation has {allocation.size}"
        else:
            complaint = f"is in {allocation.kind} memory that has been freed"
        raise UndefinedBehaviour(f"{needs} {complaint}").about(
            allocation, offset + min(size, 0), abs(size)
        )

    # Pointers

    def expose(self, pointer: Pointer) -> int:
        """`pointer as usize`."""
        return self.address(pointer)

    def with_exposed_provenance(self, address: int) -> Pointer:
        """`address as *const T`."""
        return address

    def address(self, pointer: Pointer) -> int:
        if type(pointer) is int:
            return pointer
        raise Unsupported("a pointer is used as an integer, but its address is not known yet")

    def is_aligned(self, pointer: Pointer, align: int) -> bool:
        if type(pointer) is Ptr:
            return not pointer.address % align and pointer.allocation.align >= align
        return not pointer % align

    def check_aligned(self, pointer: Pointer, align: int) -> None:
        if not self.is_aligned(pointer, align):
            fault = UndefinedBehaviour(f"a pointer is used that is not aligned to {align} bytes")
            if type(pointer) is Ptr:
                fault.about(pointer.allocation, pointer.address - pointer.allocation.base, align)
            raise fault

    def may_be_null(self, pointer: Pointer) -> bool:
        if type(pointer) is not Ptr:
            return not pointer
        allocation = pointer.allocation
        is_inside = 0 <= pointer.address - allocation.base <= allocation.size
        return not is_inside and not pointer.address % allocation.align

    def offset(self, pointer: Pointer, distance: int) -> Pointer:
        """Pointer arithmetic that must stay within the allocation."""
        if not distance:
            return pointer
        if type(pointer) is Ptr:
            allocation = pointer.allocation
            start, size = pointer.address - allocation.base, allocation.size
            if allocation.live and 0 <= start <= size and 0 <= start + distance <= size:
                return Ptr(allocation, pointer.address + distance, pointer.tag)
        self.dereferenceable(pointer, distance, "pointer arithmetic")
        return wrapping_offset(pointer, distance)

    def reach(
        self, pointer: Pointer, skip: int, size: int, align: int, writing: bool
    ) -> tuple[Allocation, int]:
        """`load` or `store` without the copy: checks an access, and says where its bytes are.

        It is to `size` > 0 bytes, `skip` bytes after a pointer that must be aligned to `align`.
        """
        if type(pointer) is Ptr:
            allocation = pointer.allocation
            offset = pointer.address - allocation.base
            if allocation.writable if writing else allocation.readable:
                is_inside = 0 <= offset <= allocation.size - size - skip
                if is_inside and align <= allocation.align and not offset % align:
                    return allocation, offset + skip
            elif allocation.kind is AllocationKind.GLOBAL:
                self.admit(allocation, writing)
        self.dereferenceable(pointer, skip + size, "a write" if writing else "a read")
        self.check_aligned(pointer, align)
        assert type(pointer) is Ptr
        return pointer.allocation, pointer.address - pointer.allocation.base + skip
