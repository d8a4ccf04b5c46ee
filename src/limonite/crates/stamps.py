"""A crate's stamps as a table, by which machine code is kept: its own build's, and its users'.

`driver/incremental/stamps.py` has the rules that they follow.

Invariant: while an item's `item`, `body` and `sites` stay the same, so does its code, and so does
the `Site` of every span in it.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import Span

Stretch = tuple[int, int, int]  # a file's number among `CrateStamps.files`, and two offsets
Site = tuple[int, int]  # a stretch's number among its item's, and an offset from its start


class ItemStamp(Struct, frozen=True, array_like=True, gc=False):
    item: bytes
    stretches: list[Stretch]  # the text that it stands on, outside the library
    lines: bytes  # covers the line and column of all that; empty if no debugger can need them
    # These are empty if it has no body.
    body: bytes = b""
    layout: bytes = b""  # of the body's `Placed`
    sites: bytes = b""  # covers where in the stretches the body and its macro calls stand


class CrateStamps(Struct, frozen=True):
    interface: bytes  # covers all that another crate can see
    files: list[bytes]  # their keys
    items: dict[str, ItemStamp]

    def around(self, definition: DefId | None) -> ItemStamp | None:
        """Of the item that `definition` is, or is a part of."""
        while definition is not None and definition.key not in self.items:
            definition = definition.parent
        return None if definition is None else self.items[definition.key]

    def site(self, owner: DefId, span: Span) -> Site | None:
        stamp = self.items.get(owner.key)
        return site_of(span, stamp.stretches, self.files) if stamp and stamp.body else None


def site_of(span: Span, stretches: list[Stretch], files: list[bytes]) -> Site | None:
    """Where a panic at `span` says that it is."""
    written = span.source_call_site()
    for number, (file, lo, hi) in enumerate(stretches):
        if lo <= written.lo <= hi and files[file] == written.file.key:
            return number, written.lo - lo
    return None
