"""Paying a fork's page faults before its command comes.

Python writes to every object that it reads, to count references, so a worker would copy thousands
of the server's pages one fault at a time. That is a sixth of a small check.

Invariant: this changes no value, and can be stopped between any two steps.
"""

from collections.abc import Iterator
from ctypes import CDLL, c_int, c_size_t, c_void_p

_POPULATE_READ, _POPULATE_WRITE = 22, 23  # for `madvise`; before Linux 5.14 they just fail
_STEP_BYTES = 2 << 20
_LARGEST_REGION = 256 << 20  # a larger one is a reservation, and mostly unused
_FRESH_BYTES = 24 << 20  # about what a small build allocates
_OBJECT_BYTES = 400  # small enough for Python's own allocator, which takes memory by the megabyte

_kept: list[bytes] = []


def fault_in() -> Iterator[None]:
    madvise = CDLL(None).madvise
    madvise.argtypes = (c_void_p, c_size_t, c_int)
    for start, end, advice in _regions():
        for address in range(start, end, _STEP_BYTES):
            madvise(address, min(_STEP_BYTES, end - address), advice)
            yield
    # Python returns an arena to the system once it is empty, so each keeps an object or two.
    filler = []
    for _ in range(_FRESH_BYTES // _STEP_BYTES):
        filler += [b"." * _OBJECT_BYTES for _ in range(_STEP_BYTES // _OBJECT_BYTES)]
        yield
    _kept.extend(filler[::1000])


def _regions() -> list[tuple[int, int, int]]:
    """The data to copy, and then the code to map."""
    found = []
    with open("/proc/self/maps", "rb") as maps:
        for line in maps:
            addresses, rights = line.split()[:2]
            start, end = [int(each, 16) for each in addresses.split(b"-")]
            if rights in (b"rw-p", b"r-xp") and end - start <= _LARGEST_REGION:
                found.append((start, end, _POPULATE_WRITE if rights == b"rw-p" else _POPULATE_READ))
    return sorted(found, key=lambda region: region[2] == _POPULATE_READ)
