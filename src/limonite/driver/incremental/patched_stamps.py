"""The stamps of a crate that differs from its snapshot only in some bodies.

Invariant: what was not edited has the stamp that `Stamps` gave it. What was has one that covers its
whole function and the whole snapshot, and that `Stamps` never gives.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.moves import MovedFile, present_span
from limonite.base.span import ROOT, Span
from limonite.driver.incremental.snapshot import SavedStamp
from limonite.driver.incremental.stamps import hir_fingerprinter, placed_body, positions_digest
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.query.fingerprint import Offsets, Placed, digest, stretches_under


class PatchedStamps:
    """Making one raises `Unmovable`, as for `Stamps`."""

    def __init__(
        self,
        db: Db,
        saved: dict[str, SavedStamp],
        files: list[MovedFile],
        edited: dict[DefId, list[DefId]],
    ) -> None:
        """`edited` has the items in each new body. `saved` lacks those in the earlier ones."""
        self._db = db
        self._saved = saved
        self._files = files
        self._fingerprinter = hir_fingerprinter()
        self._placed: dict[DefId, Placed | None] = {}
        self._edited: dict[DefId, bytes] = {}
        crate = digest(*[each.item for each in saved.values()])
        for function, items in edited.items():
            parts = [self._survey(each) for each in (function, *items)]
            self._edited |= dict.fromkeys((function, *items), digest(crate, *parts))

    def _survey(self, item: DefId) -> bytes:
        db, survey = self._db, self._fingerprinter.survey
        signature = survey(hir_queries.item(db, item))
        if not hir_queries.has_body(db, item):
            return signature.meaning
        placed = self._placed[item] = placed_body(signature, survey(hir_queries.body(db, item)))
        return signature.meaning + placed.fingerprint

    def _item_around(self, definition: DefId) -> DefId | None:
        item: DefId | None = definition
        while item is not None and item.key not in self._saved and item not in self._edited:
            item = item.parent
        return item

    def of_item(self, definition: DefId) -> bytes:
        if (item := self._item_around(definition)) is None:
            return b""
        return self._saved[item.key].item if item.key in self._saved else self._edited[item]

    def of_body(self, owner: DefId) -> bytes:
        if owner in self._edited:
            return self._edited[owner]
        return self._saved[owner.key].body if owner.key in self._saved else b""

    def positions(self, owner: DefId) -> bytes:
        item = self._item_around(owner)
        if item is None:
            return b""
        if item not in self._edited:
            stretches = self._saved[item.key].stretches
            return positions_digest([self._span(*each) for each in stretches])
        if (placed := self.placed(item)) is not None:
            return positions_digest(placed.stretches)
        signature = self._fingerprinter.survey(hir_queries.item(self._db, item))
        return positions_digest(stretches_under(signature.spans))

    def placed(self, owner: DefId) -> Placed | None:
        """None also if an edit lies within the body, as it can in a macro's output."""
        saved = self._saved.get(owner.key)
        if owner not in self._placed and saved is not None and saved.layout:
            self._survey(owner)
            if (placed := self._placed[owner]) and placed.layout != saved.layout:
                self._placed[owner] = None
        return self._placed.get(owner)

    def site(self, owner: DefId, offsets: Offsets) -> Span:
        if owner in self._edited:
            placed = self._placed[owner]
            assert placed is not None
            return placed.span(*offsets).source_call_site()
        anchor, lo, _ = offsets
        file, start, is_own = self._saved[owner.key].sites[anchor]
        start += lo if is_own else 0
        return self._span(file, start, start)

    def _span(self, file: int, lo: int, hi: int) -> Span:
        return present_span(self._files[file], lo, hi, ROOT)
