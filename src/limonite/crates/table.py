"""Values by key, in bytes that can be used without reading them all.

A compilation needs a few hundred rows of a crate that may have a hundred thousand.

Invariant: every byte that is given out, or is used to find one, has passed its block's checksum.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Callable
from itertools import accumulate
from typing import Final
from zlib import crc32

from msgspec import Struct

_BLOCK_BYTES = 16 << 10
_WORD: Final = "Q"
_WORD_BYTES = 8
_POSITION_BITS = 32

# Gives the bytes from a start to an end, or fewer if there are not so many.
Reader = Callable[[int, int], bytes]


class DamagedTable(Exception):
    pass


class Outline(Struct, frozen=True):
    """What must be kept, and checked, apart from a table's bytes."""

    count: int
    size: int
    checksums: list[int]


def pack_table(rows: dict[bytes, bytes]) -> tuple[Outline, bytes]:
    """An index of the keys' hashes, then where each row starts, then the rows. No key has a NUL.

    The rows are in the order of their keys, which keeps related ones in the same block.
    """
    keys = sorted(rows)
    index = array(_WORD, sorted([crc32(key) << _POSITION_BITS | at for at, key in enumerate(keys)]))
    entries = [key + b"\0" + rows[key] for key in keys]
    starts = array(_WORD, accumulate(map(len, entries), initial=_index_bytes(len(keys))))
    data = b"".join([index.tobytes(), starts.tobytes(), *entries])
    view = memoryview(data)
    checksums = [crc32(view[at : at + _BLOCK_BYTES]) for at in range(0, len(data), _BLOCK_BYTES)]
    return Outline(len(keys), len(data), checksums), data


def _index_bytes(count: int) -> int:
    return _WORD_BYTES * (2 * count + 1)


class Table:
    """Its methods, and making one, raise `DamagedTable`."""

    def __init__(self, outline: Outline, read: Reader) -> None:
        self._read = read
        self._size = outline.size
        self._unchecked = dict(enumerate(outline.checksums))
        words = memoryview(self._checked(0, _index_bytes(outline.count))).cast(_WORD)
        self._index, self._starts = words[: outline.count], words[outline.count :]

    def get(self, key: bytes) -> bytes | None:
        wanted, prefix = crc32(key), key + b"\0"
        at = bisect_left(self._index, wanted << _POSITION_BITS)
        while at < len(self._index) and self._index[at] >> _POSITION_BITS == wanted:
            position = self._index[at] % (1 << _POSITION_BITS)
            entry = self._checked(*self._starts[position : position + 2])
            if entry.startswith(prefix):
                return entry[len(prefix) :]
            at += 1
        return None

    def rows(self) -> dict[bytes, bytes]:
        entries = [self._checked(*pair) for pair in zip(self._starts, self._starts[1:])]
        return {key: value for key, _, value in [each.partition(b"\0") for each in entries]}

    def _checked(self, start: int, end: int) -> bytes:
        if not 0 <= start < end <= self._size:
            raise DamagedTable
        for block in range(start // _BLOCK_BYTES, (end - 1) // _BLOCK_BYTES + 1):
            if (expected := self._unchecked.get(block)) is not None:
                first = block * _BLOCK_BYTES
                if crc32(self._read(first, min(first + _BLOCK_BYTES, self._size))) != expected:
                    raise DamagedTable
                del self._unchecked[block]
        return self._read(start, end)
