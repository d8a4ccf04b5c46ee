"""Writing stamps into a `CrateStamps`.

Invariant: an entry says nothing of where its item stands, but in its `stretches` and its `lines`.
"""

from __future__ import annotations

from limonite.base.span import Span
from limonite.crates.archive import kept_path
from limonite.crates.stamps import ItemStamp, site_of
from limonite.query import Db
from limonite.query.fingerprint import Placed, digest


class EntryWriter:
    """It adds to `files` any other file that an entry needs."""

    def __init__(self, db: Db, files: list[bytes]) -> None:
        self.files = files
        self._db = db
        self._numbers = {key: number for number, key in enumerate(files)}
        # A library's generic code is compiled with the options of whoever uses it.
        self._needs_lines = bool(db.options.debuginfo) or db.options.makes_crate_file

    def without_body(self, item: bytes, stretches: list[Span]) -> ItemStamp:
        return ItemStamp(item, self._numbered(stretches), self.lines(stretches))

    def with_body(self, item: bytes, body: bytes, placed: Placed) -> ItemStamp:
        stretches = self._numbered(placed.stretches)
        sites = repr([site_of(each, stretches, self.files) for each in placed.anchors])
        lines = self.lines(placed.stretches)
        return ItemStamp(item, stretches, lines, body, placed.layout, digest(sites.encode()))

    def lines(self, stretches: list[Span]) -> bytes:
        if not self._needs_lines:
            return b""
        places = [
            (x.file.name, kept_path(self._db, x.file), x.file.position(x.lo), x.snippet())
            for x in stretches
        ]
        return digest(repr(places).encode())

    def _numbered(self, stretches: list[Span]) -> list[tuple[int, int, int]]:
        for key in [each.file.key for each in stretches]:
            if key not in self._numbers:
                self._numbers[key] = len(self.files)
                self.files.append(key)
        return [(self._numbers[each.file.key], each.lo, each.hi) for each in stretches]
