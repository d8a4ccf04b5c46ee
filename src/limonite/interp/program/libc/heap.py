"""The two allocators, and the functions on raw memory.

Invariant: memory from Rust's default allocator and from `malloc` are of different kinds, so
freeing one as the other is caught although they are the same natively.
"""

from __future__ import annotations

import errno

from limonite.interp.faults import UndefinedBehaviour, Unsupported
from limonite.interp.intrinsics.pointers import check_disjoint, compare_bytes
from limonite.interp.memory import (
    HOST_LIMIT,
    MAX_SIZE,
    PLAIN,
    AllocationKind,
    Pointer,
    Ptr,
    wrapping_offset,
)
from limonite.interp.program.libc.system import System, stands_for
from limonite.ty.layout.api import POINTER_SIZE

_MALLOC_ALIGN = 16
_RUST, _C = AllocationKind.HEAP, AllocationKind.C_HEAP


def _allocate(system: System, size: int, align: int, kind: AllocationKind, zeroed: bool) -> Pointer:
    if kind is _RUST and (not size or size > MAX_SIZE or align.bit_count() != 1):
        raise UndefinedBehaviour(f"an allocation is asked for of size {size} and alignment {align}")
    if size > HOST_LIMIT:  # it fails, as it would on a machine that is out of memory
        return 0
    pointer = system.memory.allocate(size, align, kind)
    if zeroed:
        pointer.allocation.marks[:] = PLAIN * size
    return pointer


def _move(system: System, old: Pointer, size: int, align: int, new: Pointer) -> Pointer:
    """Frees `old`, and gives what it held to `new`, unless that is null."""
    if type(new) is Ptr:
        old = system.memory.resolve(old)
        contents = old.allocation.part(0, new.allocation.size) if type(old) is Ptr else None
        system.memory.deallocate(old, size, align, new.allocation.kind)
        assert contents is not None
        new.allocation.put(0, contents)
    return new


@stands_for("__rust_alloc", "zz", "p")
def _rust_alloc(system: System, size: int, align: int) -> Pointer:
    return _allocate(system, size, align, _RUST, False)


@stands_for("__rust_alloc_zeroed", "zz", "p")
def _rust_alloc_zeroed(system: System, size: int, align: int) -> Pointer:
    return _allocate(system, size, align, _RUST, True)


@stands_for("__rust_dealloc", "pzz", "")
def _rust_dealloc(system: System, pointer: Pointer, size: int, align: int) -> None:
    system.memory.deallocate(pointer, size, align, _RUST)


@stands_for("__rust_realloc", "pzzz", "p")
def _rust_realloc(system: System, pointer: Pointer, size: int, align: int, wanted: int) -> Pointer:
    return _move(system, pointer, size, align, _allocate(system, wanted, align, _RUST, False))


@stands_for("__rust_no_alloc_shim_is_unstable_v2", "", "")
def _allocator_is_linked(system: System) -> None:
    pass


@stands_for("miri_static_root", "p", "")
def _static_root(system: System, pointer: Pointer) -> None:
    """Code under `cfg(miri)` calls this for memory that it leaks on purpose."""
    pointer = system.memory.resolve(pointer)
    if type(pointer) is not Ptr or pointer.address != pointer.allocation.base:
        raise Unsupported("`miri_static_root` takes only a pointer to the start of an allocation")
    system.kept_on_purpose.append(pointer.allocation)


def _malloc_align(size: int) -> int:
    """Only as much as some object of that size could need."""
    return min(_MALLOC_ALIGN, 1 << max(size.bit_length() - 1, 0))


def _extent(system: System, pointer: Pointer) -> tuple[int, int]:
    pointer = system.memory.resolve(pointer)
    return (pointer.allocation.size, pointer.allocation.align) if type(pointer) is Ptr else (0, 1)


@stands_for("malloc", "z", "p")
def _malloc(system: System, size: int) -> Pointer:
    return _allocate(system, size, _malloc_align(size), _C, False)


@stands_for("calloc", "zz", "p")
def _calloc(system: System, count: int, size: int) -> Pointer:
    return _allocate(system, count * size, _malloc_align(count * size), _C, True)


@stands_for("aligned_alloc", "zz", "p")
def _aligned_alloc(system: System, align: int, size: int) -> Pointer:
    is_sound = align.bit_count() == 1 and not size % align
    return _allocate(system, size, align, _C, False) if is_sound else 0


@stands_for("posix_memalign", "pzz", "i")
def _posix_memalign(system: System, result: Pointer, align: int, size: int) -> int:
    if align.bit_count() != 1 or align % POINTER_SIZE:
        return errno.EINVAL
    pointer = _allocate(system, size, align, _C, False)
    if type(pointer) is not Ptr:
        return errno.ENOMEM
    system.write_pointer(result, pointer)
    return 0


@stands_for("realloc", "pz", "p")
def _realloc(system: System, pointer: Pointer, size: int) -> Pointer:
    new = _malloc(system, size)
    return _move(system, pointer, *_extent(system, pointer), new) if pointer else new


@stands_for("free", "p", "")
def _free(system: System, pointer: Pointer) -> None:
    if pointer:
        system.memory.deallocate(pointer, *_extent(system, pointer), _C)


@stands_for("llvm.prefetch", "piii", "")
def _prefetch(system: System, *hint: Pointer) -> None:
    """It makes no access, so any address will do."""


@stands_for("memmove", "ppz", "p")
def _memmove(system: System, target: Pointer, source: Pointer, size: int) -> Pointer:
    system.memory.store(target, system.memory.load(source, size, 1), 1)
    return target


@stands_for("memcpy", "ppz", "p")
def _memcpy(system: System, target: Pointer, source: Pointer, size: int) -> Pointer:
    check_disjoint(system.memory, target, source, size, "memcpy")
    return _memmove(system, target, source, size)


@stands_for("memset", "piz", "p")
def _memset(system: System, target: Pointer, byte: int, size: int) -> Pointer:
    system.memory.dereferenceable(target, size, "a write")
    system.write(target, bytes([byte & 0xFF]) * size)
    return target


@stands_for("memcmp bcmp", "ppz", "i")
def _memcmp(system: System, left: Pointer, right: Pointer, size: int) -> int:
    return compare_bytes(system.memory, left, right, size)


@stands_for("memchr", "piz", "p")
def _memchr(system: System, start: Pointer, byte: int, size: int) -> Pointer:
    found = system.read(start, size).find(byte & 0xFF)
    return 0 if found < 0 else wrapping_offset(start, found)


@stands_for("memrchr", "piz", "p")
def _memrchr(system: System, start: Pointer, byte: int, size: int) -> Pointer:
    found = system.read(start, size).rfind(byte & 0xFF)
    return 0 if found < 0 else wrapping_offset(start, found)


@stands_for("strnlen", "pz", "z")
def _strnlen(system: System, text: Pointer, most: int) -> int:
    length = 0
    while length < most and system.read_int(text, 1, length):
        length += 1
    return length


@stands_for("strcpy", "pp", "p")
def _strcpy(system: System, target: Pointer, source: Pointer) -> Pointer:
    return _memcpy(system, target, source, _strlen(system, source) + 1)


@stands_for("strcmp", "pp", "i")
def _strcmp(system: System, left: Pointer, right: Pointer) -> int:
    first, second = system.read_string(left), system.read_string(right)
    return (first > second) - (first < second)


@stands_for("strlen", "p", "z")
def _strlen(system: System, text: Pointer) -> int:
    return len(system.read_string(text))
