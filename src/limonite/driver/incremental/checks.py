"""Skipping the checks of the signatures and bodies whose stamps have not changed.

Invariant: a check is skipped only if it emitted nothing, at any lint level, when it last ran. What
has a warning is checked again, so a compilation says exactly what a fresh one would.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from limonite.base.ids import DefId, DefKind
from limonite.base.source import SourceFile
from limonite.base.span import Span
from limonite.driver.body_checks import needs_mir
from limonite.driver.incremental.files import read_state, write_state
from limonite.driver.incremental.patched_stamps import PatchedStamps
from limonite.driver.incremental.stamps import Stamps
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.mir.queries import final_mir
from limonite.query import Db
from limonite.query.engine import recall
from limonite.query.fingerprint import Placed, Unmovable, moved_span
from limonite.query.store import MISSING, Decoder
from limonite.typeck.results import typeck


class _Body(Struct, frozen=True, array_like=True):
    stamp: bytes
    types: bytes
    mir: bytes  # of each that `with_kept_mir` lists
    passed_lints: bool = False


class _Saved(Struct, frozen=True):
    lints: str  # those that were looked for
    signatures: dict[str, bytes]  # the stamp of each item, by its key
    bodies: dict[str, _Body]


class EarlierChecks:
    """What an earlier compilation has checked already. Until `load`, that is nothing."""

    def __init__(self, db: Db) -> None:
        self.signatures: set[DefId] = set()
        self.bodies: dict[DefId, _Body] = {}
        self.linted: set[DefId] = set()
        self._db = db

    def load(self, path: Path, stamps: Stamps, lints: str) -> None:
        db, saved = self._db, read_state(path, _Saved)
        if saved is None:
            return
        for item in hir_queries.crate_items(db, db.local_crate):
            # A crate file is to hold what checking a signature works out.
            is_same = saved.signatures.get(item.key) == stamps.of_item(item)
            if is_same and not db.options.makes_crate_file:
                self.signatures.add(item)
            record = saved.bodies.get(item.key)
            if record is not None and record.stamp == stamps.of_body(item):
                self.bodies[item] = record
                if record.passed_lints and saved.lints == lints:
                    self.linted.add(item)
        _recall_results(db, self.bodies.get, stamps)

    def save(self, path: Path, stamps: Stamps, lints: str, owners: list[DefId]) -> None:
        """The crate has no error, and `owners` are its bodies."""
        db = self._db
        items = hir_queries.crate_items(db, db.local_crate)
        excluded = typing_their_constants(db, items)
        excluded |= {hir_queries.body_owner(each) for each in db.emitters}
        complaints = _Complaints([each.span for each in db.emitted if each.span is not None])
        bodies = {}
        for owner in [each for each in owners if each not in excluded]:
            record = self.bodies.get(owner) or self._record(owner, stamps)
            if record is not None:
                passed = owner in self.linted or not complaints.are_within(
                    stamps.bodies_placed[owner]
                )
                bodies[owner.key] = replace(record, passed_lints=passed)
        signatures = {item.key: stamps.of_item(item) for item in items if item not in excluded}
        write_state(path, _Saved(lints, signatures, bodies))

    def _record(self, owner: DefId, stamps: Stamps) -> _Body | None:
        db, placed = self._db, stamps.bodies_placed[owner]
        bodies = [final_mir(db, each) for each in with_kept_mir(db, owner)]
        try:
            types, mir = placed.encode(typeck(db, owner)), placed.encode(bodies)
        except Unmovable:
            return None
        return _Body(stamps.of_body(owner), types, mir)


def recall_checks(db: Db, path: Path, stamps: PatchedStamps) -> None:
    """For a crate that needs no checks. The file is read only if its code needs types or MIR."""
    read = cache(partial(read_state, path, _Saved))

    def find(owner: DefId) -> _Body | None:
        saved = read() if owner.crate == db.local_crate else None
        record = None if saved is None else saved.bodies.get(owner.key)
        return record if record is not None and record.stamp == stamps.of_body(owner) else None

    _recall_results(db, find, stamps)


def _recall_results(
    db: Db, find: Callable[[DefId], _Body | None], stamps: Stamps | PatchedStamps
) -> None:
    """They are decoded only if they are asked for."""
    decoder = Decoder(db.shared)

    def decoded(owner: DefId, field: Callable[[_Body], bytes]) -> Any:
        if (record := find(owner)) is None or (placed := stamps.placed(owner)) is None:
            return MISSING
        decoder.substitute(moved_span, placed.span)
        return decoder.decode(field(record))

    @cache
    def bodies(owner: DefId) -> dict[DefId, object]:
        found = decoded(owner, lambda record: record.mir)
        return {} if found is MISSING else dict(zip(with_kept_mir(db, owner), found))

    recall(db, typeck, lambda owner: decoded(owner, lambda record: record.types))
    recall(db, final_mir, lambda each: bodies(hir_queries.body_owner(each)).get(each, MISSING))


def with_kept_mir(db: Db, owner: DefId) -> list[DefId]:
    """Not coroutines: their MIR is made together with their layout, which must go with it."""
    if not needs_mir(db, owner):
        return []
    nested = hir_queries.body(db, owner).nested
    plain = [
        definition
        for definition, node in nested.items()
        if type(node) is not hir.Closure or node.kind is hir.ClosureKind.CLOSURE
    ]
    return [owner, *plain]


def typing_their_constants(db: Db, items: tuple[DefId, ...]) -> set[DefId]:
    """The constants whose types come from what is around them, and all that is around them."""
    found: set[DefId] = set()
    for item in items:
        if item.kind is DefKind.ANON_CONST:
            if (
                hir_queries.item_as(db, item, hir.AnonConstItem).role
                is hir.AnonConstRole.GENERIC_ARG
            ):
                around = item.container
                found.add(item)
                while around.kind is not DefKind.MOD:
                    found.add(around)
                    around = around.container
    return found


class _Complaints:
    """Where diagnostics pointed. Lints run pass by pass, so only this ties one to its body."""

    def __init__(self, spans: list[Span]) -> None:
        self._offsets: dict[SourceFile, list[int]] = {}
        for site in sorted(map(Span.outermost, spans), key=lambda site: site.lo):
            self._offsets.setdefault(site.file, []).append(site.lo)

    def are_within(self, placed: Placed) -> bool:
        sites = [span.outermost() for span in placed.spans] if self._offsets else []
        for file, offsets in self._offsets.items():
            if here := [site for site in sites if site.file is file]:
                first = bisect_left(offsets, min([site.lo for site in here]))
                if first < len(offsets) and offsets[first] <= max([site.hi for site in here]):
                    return True
        return False
