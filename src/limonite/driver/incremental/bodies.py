"""Skipping the checks of the bodies that have not changed.

A body's types and MIR depend on its own HIR and on the crate's *interface*: every signature, impl
and attribute, the crates in use, and the bodies that others can see through (constants, `const
fn`, and functions that hide a type behind `impl Trait`).

Invariant: a body is reused only if both are as they were and checking it emitted nothing, so a
compilation that reuses it says and makes exactly what a fresh one would.
"""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct
from msgspec.structs import astuple

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.crates.api import crate_info
from limonite.crates.archive import loaded_crates
from limonite.driver.incremental.files import digest, read_state, write_state
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.interp.builtin_values import has_made_locations
from limonite.mir.queries import final_mir
from limonite.query import Db, feed
from limonite.query.fingerprint import Fingerprinter, Placed, Unmovable, moved_span
from limonite.query.store import Decoder
from limonite.typeck.results import typeck

# Checking the body around such a constant is what gives the constant its type.
_TYPED_BY_THEIR_BODY = (hir.AnonConstRole.GENERIC_ARG, hir.AnonConstRole.ASM_OPERAND)


class _Saved(Struct, frozen=True):
    interface: bytes
    # If a constant asked where it stands, as `Location::caller` does: where they all stood.
    positions: bytes | None
    bodies: dict[str, tuple[bytes, bytes]]  # by owner: its fingerprint, and its results


class BodyCache:
    """Get it from `db.state`. It does nothing until `path` is set."""

    def __init__(self, db: Db) -> None:
        self.path: Path | None = None
        self.reused: dict[DefId, tuple[bytes, bytes]] = {}
        self._db = db
        self._placed: dict[DefId, Placed] = {}
        self._interface: bytes | None = None
        self._positions = b""
        self._is_pinned = False

    def load(self) -> None:
        """Feeds `typeck` and `final_mir` for each body that can be reused."""
        db = self._db
        if self.path is None or db.sink.error_count:
            return
        try:
            self._take_fingerprints()
        except Unmovable:
            return
        saved = read_state(self.path, _Saved)
        if saved is None or saved.interface != self._interface:
            return
        if saved.positions not in (None, self._positions):
            return
        self._is_pinned = saved.positions is not None
        decoder = Decoder(db.shared)
        for owner, placed in self._placed.items():
            record = saved.bodies.get(owner.key)
            if record is not None and record[0] == placed.fingerprint:
                decoder.substitute(moved_span, placed.span)
                types, bodies = decoder.decode(record[1])
                feed(db, typeck, owner, types)
                for body in bodies:
                    feed(db, final_mir, body.def_id, body)
                self.reused[owner] = record

    def save(self, owners: list[DefId]) -> None:
        """`owners` have passed every check."""
        db = self._db
        if self.path is None or self._interface is None:
            return
        noisy = {hir_queries.body_owner(each) for each in db.emitters}
        records = {owner.key: record for owner, record in self.reused.items()}
        for owner in owners:
            placed = self._placed.get(owner)
            if placed is None or owner in self.reused or owner in noisy:
                continue
            definitions = [owner, *hir_queries.body(db, owner).nested]
            results = typeck(db, owner), [final_mir(db, each) for each in definitions]
            try:
                records[owner.key] = placed.fingerprint, placed.encode(results)
            except Unmovable:
                continue
        is_pinned = self._is_pinned or has_made_locations(db)
        write_state(
            self.path, _Saved(self._interface, self._positions if is_pinned else None, records)
        )

    def _take_fingerprints(self) -> None:
        db = self._db
        fingerprinter = Fingerprinter()
        items = [hir_queries.item(db, each) for each in hir_queries.crate_items(db, db.local_crate)]
        summary = hir_queries.crate_summary(db, db.local_crate)
        exposed = {definer for definers in summary.opaque_definers.values() for definer in definers}
        exposed |= {item.def_id.container for item in items if type(item) is hir.OpaqueItem}
        excluded = _typing_their_constants(items)
        seen_through: list[Placed] = []
        for item in items:
            owner = item.def_id
            if hir_queries.has_body(db, owner):
                placed = Placed(fingerprinter, (item, hir_queries.body(db, owner)))
                if type(item) is not hir.FnItem or item.is_const or owner in exposed:
                    seen_through.append(placed)
                if owner not in excluded:
                    self._placed[owner] = placed
        info = crate_info(db, db.local_crate)
        facts = (
            [
                sorted(map(repr, each)) if type(each) is frozenset else each
                for each in astuple(info)
            ],
            [(crate, loaded.digest) for crate, loaded in db.state(loaded_crates).items()],
            [placed.fingerprint for placed in seen_through],
        )
        self._interface, _ = fingerprinter.meaning((items, summary, facts))
        places = [_line_and_column(span) for each in seen_through for span in each.spans[:1]]
        self._positions = digest(repr(places).encode())


def _typing_their_constants(items: list[hir.Item]) -> set[DefId]:
    """The constants whose types come from the body around them, and all that is around them."""
    found: set[DefId] = set()
    for item in items:
        if type(item) is hir.AnonConstItem and item.role in _TYPED_BY_THEIR_BODY:
            inner: DefId | None = item.def_id
            while inner is not None and inner.kind is not DefKind.MOD:
                found.add(inner)
                inner = inner.parent
    return found


def _line_and_column(span: Span) -> tuple[str, int, int]:
    site = span.source_call_site()
    return site.file.name, *site.file.position(site.lo)
