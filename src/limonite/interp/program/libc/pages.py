"""Memory by the page, which programs use to build allocators of their own.

Invariant: a mapping is one allocation of whole pages that can be read and written. What that cannot
express, such as a file, a fixed address or unmapping a part, is unsupported.
"""

from __future__ import annotations

import errno
import mmap

from limonite.interp.faults import Unsupported
from limonite.interp.memory import HOST_LIMIT, PLAIN, AllocationKind, Pointer, Ptr
from limonite.interp.program.libc.system import System, stands_for

PAGE_SIZE = 4096
_MAP_FAILED = (1 << 64) - 1
_READ_AND_WRITE = mmap.PROT_READ | mmap.PROT_WRITE
_FRESH_MEMORY = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS


def _whole_pages(size: int) -> int:
    return size + -size % PAGE_SIZE


@stands_for("mmap mmap64", "pziiil", "p")
def _map(system: System, hint: Pointer, size: int, rights: int, flags: int, *file: int) -> Pointer:
    if rights != _READ_AND_WRITE or flags != _FRESH_MEMORY:
        raise Unsupported("`mmap` gives only private, anonymous memory for reading and writing")
    if not 0 < size <= HOST_LIMIT:
        system.fail(errno.ENOMEM if size else errno.EINVAL)
        return _MAP_FAILED
    pointer = system.memory.allocate(_whole_pages(size), PAGE_SIZE, AllocationKind.MAPPED)
    pointer.allocation.marks[:] = PLAIN * pointer.allocation.size
    return pointer


@stands_for("munmap", "pz", "i")
def _unmap(system: System, pointer: Pointer, size: int) -> int:
    if not size or system.memory.address(pointer) % PAGE_SIZE:
        return system.fail(errno.EINVAL)
    pointer = system.memory.resolve(pointer)
    mapping = pointer.allocation if type(pointer) is Ptr else None
    if (
        mapping is None
        or not mapping.live
        or mapping.kind is not AllocationKind.MAPPED
        or (system.memory.address(pointer), _whole_pages(size)) != (mapping.base, mapping.size)
    ):
        # The kernel allows any range of pages, so this is not undefined behaviour.
        raise Unsupported("`munmap` takes only the whole of one live mapping")
    system.memory.deallocate(pointer, mapping.size, PAGE_SIZE, AllocationKind.MAPPED)
    return 0
