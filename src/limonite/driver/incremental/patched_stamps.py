"""The stamps of a crate that differs from its snapshot only in some bodies.

Invariant: what was not edited has the stamp that `Stamps` gave it. What was has one that covers its
whole function and the whole snapshot, and that `Stamps` never gives.
"""

from __future__ import annotations

from msgspec.structs import replace

from limonite.base.ids import DefId
from limonite.base.moves import MovedFile
from limonite.base.source import NO_FILE
from limonite.base.span import Span
from limonite.crates.stamps import CrateStamps, ItemStamp
from limonite.driver.incremental.stamp_table import EntryWriter
from limonite.driver.incremental.stamps import hir_fingerprinter, placed_body
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.query.fingerprint import Placed, digest, stretches_under


class PatchedStamps:
    """Making one raises `Unmovable`, as for `Stamps`."""

    def __init__(
        self, db: Db, saved: CrateStamps, moved: list[MovedFile], edited: dict[DefId, list[DefId]]
    ) -> None:
        """`edited` has the items in each new body. `saved` lacks those in the earlier ones."""
        self._db = db
        self._fingerprinter = hir_fingerprinter()
        self._placed: dict[DefId, Placed | None] = {}
        self._moved = moved
        files = [*[each.file.key for each in moved], *saved.files[len(moved) :]]
        self._writer = EntryWriter(db, files)
        self.table = CrateStamps(saved.interface, files, dict(saved.items))
        self._follow_moves()
        for function, items in edited.items():
            self._enter_edited([function, *items])

    def of_body(self, owner: DefId) -> bytes:
        found = self.table.items.get(owner.key)
        return b"" if found is None else found.body

    def placed(self, owner: DefId) -> Placed | None:
        """None also if an edit lies within the body, as it can in a macro's output."""
        stamp = self.table.items.get(owner.key)
        if owner not in self._placed and stamp is not None and stamp.layout:
            placed = self._survey(owner)[1]
            self._placed[owner] = placed if placed and placed.layout == stamp.layout else None
        return self._placed.get(owner)

    def _survey(self, item: DefId) -> tuple[bytes, Placed | None, list[Span]]:
        """Its fingerprint, its body, and the spans of its signature."""
        db, survey = self._db, self._fingerprinter.survey
        signature = survey(hir_queries.item(db, item))
        if not hir_queries.has_body(db, item):
            return signature.meaning, None, signature.spans
        placed = placed_body(signature, survey(hir_queries.body(db, item)))
        return signature.meaning + placed.fingerprint, placed, signature.spans

    def _enter_edited(self, items: list[DefId]) -> None:
        """The first is a function, and the rest are in its body."""
        table, surveys = self.table, list(map(self._survey, items))
        stamp = digest(table.interface, *[fingerprint for fingerprint, _, _ in surveys])
        for item, (_, placed, spans) in zip(items, surveys):
            seen_as = table.items[item.key].item if item is items[0] else stamp
            self._placed[item] = placed
            if placed is None:
                table.items[item.key] = self._writer.without_body(seen_as, stretches_under(spans))
            else:
                table.items[item.key] = self._writer.with_body(seen_as, stamp, placed)

    def _follow_moves(self) -> None:
        items = self.table.items
        first_ends = {at: each.ends[0][0] for at, each in enumerate(self._moved) if each.ends}
        for key, stamp in items.items():
            if any([hi >= first_ends.get(file, hi + 1) for file, _, hi in stamp.stretches]):
                items[key] = self._after_moves(stamp)

    def _after_moves(self, stamp: ItemStamp) -> ItemStamp:
        stretches, spans, sites = [], [], stamp.sites
        for number, lo, hi in stamp.stretches:
            if number < len(self._moved):
                moved = self._moved[number]
                span = Span(moved.file, moved.present(lo), moved.present(hi))
                if moved.has_replaced(lo, hi):
                    sites = digest(sites, span.snippet().encode())
            else:
                span = Span(self._db.shared.get(self.table.files[number], NO_FILE), lo, hi)
            stretches.append((number, span.lo, span.hi))
            spans.append(span)
        return replace(stamp, stretches=stretches, lines=self._writer.lines(spans), sites=sites)
