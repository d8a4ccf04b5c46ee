"""Values by key, in bytes that can be used without reading them all.

A compilation needs a few hundred rows of a crate that may have a hundred thousand.

Invariant: every byte that is given out, or is used to find one, has passed its block's checksum.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left
from typing import Final
from zlib import crc32

from msgspec import Struct

_BLOCK_BYTES = 64 << 10
_WORD: Final = "Q"
_WORD_BYTES = 8


class DamagedTable(Exception):
    pass


class Outline(Struct, frozen=True):
    """What must be kept, and checked, apart from a table's bytes."""

    count: int
    size: int
    checksums: list[int]


def pack_table(rows: dict[bytes, bytes]) -> tuple[Outline, bytes]:
    """The keys' hashes in order, then where each row starts, then the rows. No key has a NUL."""
    keys = sorted(rows, key=lambda key: (crc32(key), key))
    entries = [key + b"\0" + rows[key] for key in keys]
    starts = array(_WORD, [_WORD_BYTES * (2 * len(keys) + 1)])
    for entry in entries:
        starts.append(starts[-1] + len(entry))
    data = b"".join([array(_WORD, map(crc32, keys)).tobytes(), starts.tobytes(), *entries])
    view = memoryview(data)
    checksums = [crc32(view[at : at + _BLOCK_BYTES]) for at in range(0, len(data), _BLOCK_BYTES)]
    return Outline(len(keys), len(data), checksums), data


class Table:
    """Its methods, and making one, raise `DamagedTable`."""

    def __init__(self, outline: Outline, data: memoryview) -> None:
        index_bytes = _WORD_BYTES * (2 * outline.count + 1)
        blocks = -(-len(data) // _BLOCK_BYTES)
        if not 0 < index_bytes <= len(data) == outline.size or len(outline.checksums) != blocks:
            raise DamagedTable
        self._data = data
        self._unchecked = dict(enumerate(outline.checksums))
        index = self._checked(0, index_bytes).cast(_WORD)
        self._hashes, self._starts = index[: outline.count], index[outline.count :]

    def get(self, key: bytes) -> bytes | None:
        wanted, prefix = crc32(key), key + b"\0"
        at = bisect_left(self._hashes, wanted)
        while at < len(self._hashes) and self._hashes[at] == wanted:
            entry = self._checked(self._starts[at], self._starts[at + 1])
            if entry[: len(prefix)] == prefix:
                return bytes(entry[len(prefix) :])
            at += 1
        return None

    def rows(self) -> dict[bytes, bytes]:
        entries = [bytes(self._checked(*pair)) for pair in zip(self._starts, self._starts[1:])]
        return {key: value for key, _, value in [each.partition(b"\0") for each in entries]}

    def _checked(self, start: int, end: int) -> memoryview:
        for block in range(
            start // _BLOCK_BYTES, (min(end, len(self._data)) - 1) // _BLOCK_BYTES + 1
        ):
            if (expected := self._unchecked.get(block)) is not None:
                if crc32(self._data[block * _BLOCK_BYTES :][:_BLOCK_BYTES]) != expected:
                    raise DamagedTable
                del self._unchecked[block]
        return self._data[start:end]
