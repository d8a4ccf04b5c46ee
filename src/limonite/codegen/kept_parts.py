"""Optimised objects that an incremental build takes over from the one before.

An optimiser mixes functions, so nothing says in advance what an edit will reach. The program is
lowered again and cut into parts, and a part is optimised only if its text is new.

Invariant: an object is found by a digest of all that LLVM would be given to make it.
"""

from __future__ import annotations

from collections.abc import Callable
from hashlib import sha256

from msgspec import Struct

from limonite.query import Db


class Parts(Struct):
    objects: dict[bytes, bytes] = {}  # by that digest


class KeptParts:
    """Get it with `db.state(KeptParts)`. Nothing is kept unless `earlier` is set."""

    def __init__(self, db: Db) -> None:
        self.earlier: Parts | None = None
        self.used = Parts()

    def object_for(self, inputs: str, compile: Callable[[], bytes]) -> bytes:
        """Any thread may call it."""
        assert self.earlier is not None
        key = sha256(inputs.encode()).digest()
        code = self.used.objects[key] = self.earlier.objects.get(key) or compile()
        return code
