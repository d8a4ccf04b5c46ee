"""Fingerprints of query results, by which a recomputed result is seen to be unchanged.

Invariant: equal fingerprints mean equal results, but for where their owner stands in its file.
A span counts from the owner's start, so adding a line above an item changes none of its own.
"""

from __future__ import annotations

import hashlib
import io

from limonite.base.span import Span
from limonite.query.store import DeepPickler


def fingerprint(value: object, owner: Span) -> bytes:
    buffer = io.BytesIO()
    _RelativePickler(buffer, owner).dump(value)
    return hashlib.blake2b(buffer.getvalue(), digest_size=16).digest()


class _RelativePickler(DeepPickler):
    def __init__(self, buffer: io.BytesIO, owner: Span) -> None:
        super().__init__(buffer)
        self._owner = owner

    def persistent_id(self, value: object) -> bytes | None:
        """Stands in for spans, and for strings, which would otherwise be shared by identity."""
        if type(value) is str:
            return value.encode("utf-8", "surrogatepass")
        if type(value) is Span:
            origin = self._owner.lo if value.file is self._owner.file else 0
            place = (value.file.name, value.lo - origin, value.hi - origin, value.ctxt.key)
            return repr(place).encode()
        return None
