"""Answering for a crate from its snapshot, as if its front end had just run.

Invariant: every span is given as it stands now, and nothing is given that came of an edited body.
"""

from __future__ import annotations

from typing import Any, TypeVar

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import CrateId, DefId, DefKind, def_id
from limonite.base.moves import MovedFile
from limonite.crates.archive import row_name
from limonite.crates.stamps import CrateStamps
from limonite.driver.incremental.edits import Edits
from limonite.driver.incremental.snapshot import Snapshot
from limonite.expand.procedural.process import Conversation
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.lint.levels import Levels
from limonite.query import Db
from limonite.query.engine import recall, recall_stored
from limonite.query.store import MISSING, Decoder
from limonite.resolve.alone import restored_module
from limonite.resolve.modules import ModuleGraph
from limonite.typeck.privacy.reach import crate_reach

T = TypeVar("T")

_PARAMETERS = (DefKind.TYPE_PARAM, DefKind.CONST_PARAM)
_NUMBERED_ON = (DefKind.ANON_CONST, DefKind.LIFETIME_PARAM)  # see `FnItem.child_count`


class Recollection:
    """Once one is made, `db` is of no use for reading the whole crate."""

    def __init__(self, db: Db, snapshot: Snapshot, edits: Edits) -> None:
        self._db = db
        self._snapshot = snapshot
        self._outline = edits.outline
        self._edited = {each.function.key for each in edits.bodies}
        self.moved: dict[bytes, MovedFile] = dict(zip(snapshot.reads.keys, edits.files))
        decoder = Decoder(db.shared)
        decoder.follow_moves(self.moved)
        self.decode = decoder.decode
        recall_stored(db, self._answer)
        if snapshot.reach:
            recall(db, crate_reach, lambda: self.decode(snapshot.reach))
        graph = db.state(ModuleGraph)
        graph.recall = lambda module: restored_module(self.decode(snapshot.modules[module.key]))

    def _answer(self, table: str, subject: DefId | CrateId) -> Any:
        key = subject if isinstance(subject, str) else subject.key
        data = self._snapshot.answers.get(row_name(table, key))
        return MISSING if data is None or self._is_outdated(table, key) else self.decode(data)

    def _is_outdated(self, table: str, key: str) -> bool:
        if key in self._edited:
            return table != hir_queries.item.__name__
        return self._is_in_edited_body(def_id(key))

    def _is_in_edited_body(self, definition: DefId) -> bool:
        function = self._outline.owner_around(definition)
        if function is None:
            return False
        while definition.parent is not function:
            definition = definition.container
        if definition.kind in _NUMBERED_ON:
            first = hir_queries.item_as(self._db, function, hir.FnItem).child_count
            return definition.disambiguator >= first
        return definition.kind not in _PARAMETERS

    def stamps(self) -> CrateStamps:
        """Without the items in the edited bodies."""
        saved = self._snapshot.stamps
        prefixes = tuple(self._edited)  # a quick first sieve, for a whole crate's keys
        items = {
            key: stamp
            for key, stamp in saved.items.items()
            if not (key.startswith(prefixes) and self._is_in_edited_body(def_id(key)))
        }
        return CrateStamps(saved.interface, saved.files, items)

    def rows(self) -> dict[bytes, bytes]:
        """Those that a crate file can keep as they are."""
        rows = dict(self._snapshot.answers)
        prefixes = tuple([key.encode() for key in self._edited])
        for row in list(rows):
            table, _, key = row.partition(b" ")
            if key.startswith(prefixes) and self._is_outdated(table.decode(), key.decode()):
                del rows[row]
        return rows

    def restore_levels(self, levels: Levels) -> None:
        levels.crate, levels.raised, extents, expectations = self.decode(self._snapshot.levels)
        levels.set_extents(self._still_true(extents))
        levels.expectations = self._still_true(expectations)
        for expected in levels.expectations:
            expected.has_fired = False

    def journal(self) -> dict[str, list[Diagnostic]]:
        held = self.decode(self._snapshot.journal)
        return {stage: self._still_true(said) for stage, said in held.items()}

    def macro_calls(self) -> dict[CrateId, list[Conversation]]:
        held = self._snapshot.macro_calls
        return {crate: self._still_true(calls) for crate, calls in held.items()}

    def _still_true(self, held: list[tuple[str, T]]) -> list[T]:
        return [entry for holder, entry in held if holder not in self._edited]
