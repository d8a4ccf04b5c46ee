"""The memory model, after MiniRust: allocations of abstract bytes, behind an untyped interface.

A byte is uninitialised, or a value with an optional provenance. A pointer is an address with an
optional provenance: a `Ptr`, or without one a plain `int`.

Invariant: nothing here knows about types, and no byte is touched before its access is checked.
"""

from __future__ import annotations

from enum import StrEnum
from typing import Any, final

from msgspec import Struct

from limonite.interp.faults import Fault, UndefinedBehaviour, Unsupported
from limonite.ty.layout.scalars import POINTER_SIZE
from limonite.ty.values import PointerTarget

ADDRESS_MASK = (1 << 8 * POINTER_SIZE) - 1
MAX_SIZE = ADDRESS_MASK >> 1
_HOST_LIMIT = 1 << 31  # each byte costs the host two, or ten among pointers


@final
class Ptr(Struct, frozen=True, gc=False):
    allocation: Allocation  # the provenance
    address: int
    tag: Any = None  # which borrow it stems from, where an aliasing model cares


Pointer = Ptr | int


class Bytes:
    """A run of abstract bytes. `data` is zero where `init` is."""

    __slots__ = ("data", "init", "pointers")

    def __init__(
        self, data: bytearray, init: bytearray, pointers: list[Ptr | None] | None = None
    ) -> None:
        self.data = data
        self.init = init
        self.pointers = pointers  # for each byte, the pointer it is part of; None until one is

    def part(self, offset: int, size: int) -> Bytes:
        end, pointers = offset + size, self.pointers
        return Bytes(
            self.data[offset:end], self.init[offset:end], pointers and pointers[offset:end]
        )

    def repeated(self, count: int) -> Bytes:
        _check_host_limit(len(self.data) * count)
        return Bytes(self.data * count, self.init * count, self.pointers and self.pointers * count)

    def put(self, offset: int, source: Bytes) -> None:
        size = len(source.data)
        end = offset + size
        self.data[offset:end] = source.data
        self.init[offset:end] = source.init
        if source.pointers:
            self._provenance()[offset:end] = source.pointers
        elif self.pointers:
            self.pointers[offset:end] = [None] * size

    def put_int(self, offset: int, size: int, bits: int) -> None:
        end = offset + size
        self.data[offset:end] = bits.to_bytes(size, "little")
        self.init[offset:end] = b"\1" * size
        if self.pointers:
            self.pointers[offset:end] = [None] * size

    def put_pointer(self, offset: int, pointer: Ptr) -> None:
        end = offset + POINTER_SIZE
        self.data[offset:end] = pointer.address.to_bytes(POINTER_SIZE, "little")
        self.init[offset:end] = b"\1" * POINTER_SIZE
        self._provenance()[offset:end] = [pointer] * POINTER_SIZE

    def pointer_at(self, offset: int) -> Ptr | None:
        """The pointer whose bytes are all here, in order."""
        end = offset + POINTER_SIZE
        if not self.pointers:
            return None
        pieces = self.pointers[offset:end]
        pointer = pieces[0]
        if pointer is None or pieces.count(pointer) != POINTER_SIZE:
            return None
        is_in_order = int.from_bytes(self.data[offset:end], "little") == pointer.address
        return pointer if is_in_order else None

    def _provenance(self) -> list[Ptr | None]:
        if not self.pointers:
            self.pointers = [None] * len(self.data)
        return self.pointers


def _check_host_limit(size: int) -> None:
    if size > _HOST_LIMIT:
        raise Unsupported(f"a value of {size} bytes is more than the compiler can hold")


def uninitialised(size: int) -> Bytes:
    _check_host_limit(size)
    return Bytes(bytearray(size), bytearray(size))


def plain_bytes(data: bytes) -> Bytes:
    return Bytes(bytearray(data), bytearray(b"\1") * len(data))


class AllocationKind(StrEnum):
    STACK = "stack"
    HEAP = "heap"
    C_HEAP = "`malloc`"
    RUNTIME = "run-time"  # arguments, the environment and thread-locals
    GLOBAL = "global"


class Allocation(Bytes):
    """`readable` and `writable` only say that an access needs no word from `Memory.admit`."""

    __slots__ = ("align", "base", "kind", "live", "origin", "readable", "size", "writable")

    def __init__(self, size: int, align: int, kind: AllocationKind) -> None:
        self.size = size
        self.align = align
        self.kind = kind
        self.base = 0  # its address
        self.live = True
        self.origin: PointerTarget | None = None  # the constant, static, function or vtable it is
        # A global's contents are fetched when they are first needed.
        self.readable = self.writable = kind is not AllocationKind.GLOBAL
        self.data = bytearray(size if self.readable else 0)
        self.init = self.data.copy()
        self.pointers = None


def wrapping_offset(pointer: Pointer, distance: int) -> Pointer:
    if type(pointer) is Ptr:
        return Ptr(pointer.allocation, pointer.address + distance & ADDRESS_MASK, pointer.tag)
    return pointer + distance & ADDRESS_MASK


class Memory:
    """Where allocations will lie is not known yet: each begins at 0, in a space of its own.

    A machine that runs whole programs gives them addresses, and adds its own checks.
    """

    has_addresses = False

    def new_allocation(self, size: int, align: int, kind: AllocationKind) -> Allocation:
        return Allocation(size, align, kind)

    def new_global(self, size: int, align: int, origin: PointerTarget) -> Ptr:
        allocation = self.new_allocation(size, align, AllocationKind.GLOBAL)
        allocation.origin = origin
        return Ptr(allocation, allocation.base)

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

    def admit(self, allocation: Allocation, writing: bool) -> None:
        """Decides an access to a global, and fetches its contents."""
        raise Unsupported("this machine has no global memory")

    def allocate(self, size: int, align: int, kind: AllocationKind) -> Ptr:
        if size > _HOST_LIMIT:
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
            raise self.misuse(allocation, "memory is freed twice")
        if pointer.address != allocation.base:
            raise self.misuse(allocation, "a pointer is freed that is not the start of its memory")
        if kind is not allocation.kind:
            raise self.misuse(allocation, f"{allocation.kind} memory is freed as {kind} memory")
        if size != allocation.size or align != allocation.align:
            raise self.misuse(
                allocation,
                f"memory of size {allocation.size} and alignment {allocation.align} is freed "
                f"with size {size} and alignment {align}",
            )
        allocation.live = allocation.readable = allocation.writable = False

    def misuse(self, allocation: Allocation, message: str) -> Fault:
        return UndefinedBehaviour(message)

    def load(self, pointer: Pointer, size: int, align: int) -> Bytes:
        self.check_aligned(pointer, align)
        if not size:
            return uninitialised(0)
        allocation, offset = self.for_reading(pointer, 0, size)
        return allocation.part(offset, size)

    def store(self, pointer: Pointer, contents: Bytes, align: int) -> None:
        self.check_aligned(pointer, align)
        if contents.data:
            allocation, offset = self.for_writing(pointer, 0, len(contents.data))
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
        if not allocation.live:
            raise self.misuse(
                allocation, f"{needs} is in {allocation.kind} memory that has been freed"
            )
        offset = pointer.address - allocation.base
        bounds = f"is out of bounds: the allocation has {allocation.size}"
        raise self.misuse(allocation, f"{needs} at offset {offset} {bounds}")

    def is_aligned(self, pointer: Pointer, align: int) -> bool:
        if type(pointer) is Ptr:
            return not pointer.address % align and pointer.allocation.align >= align
        return not pointer % align

    def check_aligned(self, pointer: Pointer, align: int) -> None:
        if not self.is_aligned(pointer, align):
            raise UndefinedBehaviour(f"a pointer is used that is not aligned to {align} bytes")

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
            allocation, address = pointer.allocation, pointer.address + distance
            start, end = allocation.base, allocation.base + allocation.size
            if allocation.live and start <= address <= end and start <= pointer.address <= end:
                return Ptr(allocation, address, pointer.tag)
        self.dereferenceable(pointer, distance, "pointer arithmetic")
        return wrapping_offset(pointer, distance)

    # `load` and `store` without the copy, for the evaluator: each checks an access of `size` > 0
    # bytes that starts `skip` bytes after the pointer, and says where those bytes are.

    def for_reading(self, pointer: Pointer, skip: int, size: int) -> tuple[Allocation, int]:
        if type(pointer) is Ptr:
            allocation = pointer.allocation
            offset = pointer.address - allocation.base
            if allocation.readable and 0 <= offset <= allocation.size - size - skip:
                return allocation, offset + skip
        return self.guarded(pointer, skip, size, False)

    def for_writing(self, pointer: Pointer, skip: int, size: int) -> tuple[Allocation, int]:
        if type(pointer) is Ptr:
            allocation = pointer.allocation
            offset = pointer.address - allocation.base
            if allocation.writable and 0 <= offset <= allocation.size - size - skip:
                return allocation, offset + skip
        return self.guarded(pointer, skip, size, True)

    def guarded(
        self, pointer: Pointer, skip: int, size: int, writing: bool
    ) -> tuple[Allocation, int]:
        if type(pointer) is Ptr and pointer.allocation.kind is AllocationKind.GLOBAL:
            self.admit(pointer.allocation, writing)
        self.dereferenceable(pointer, skip + size, "a write" if writing else "a read")
        assert type(pointer) is Ptr
        return pointer.allocation, pointer.address - pointer.allocation.base + skip
