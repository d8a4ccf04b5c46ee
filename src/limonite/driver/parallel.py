"""Checking a large crate's bodies on several cores.

Forks of the compiler take bodies from the end of the list, while it checks the signatures and then
takes them from the start. A fork reports twice: the types of the bodies that passed every check,
and what a crate file is to hold of them.

Invariant: a fork vouches only for a check that had nothing to say. The compiler does any other
itself, in the usual order, so the diagnostics and the outputs do not depend on the cores.
"""

from __future__ import annotations

import mmap
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import msgspec

from limonite.base.cores import SpareCores
from limonite.base.forks import Fork
from limonite.base.ids import DefId, def_id
from limonite.crates.archive import encoded_answers, row_name, withheld_rows
from limonite.driver import body_checks
from limonite.driver.incremental.checks import typing_their_constants, with_kept_mir
from limonite.expand.files import Inputs
from limonite.hir import queries as hir_queries
from limonite.interp.builtin_values import has_evaluated_locations
from limonite.mir.queries import borrow_check, final_mir
from limonite.query import Db
from limonite.query.engine import defer, stored_answers
from limonite.query.store import Decoder, encode
from limonite.typeck.privacy.check import check_body_privacy
from limonite.typeck.results import typeck

# In nodes of HIR. Less work than this does not repay what a fork costs both processes.
NODES_PER_CORE = 600
_MOST_FORKS = 7  # by then the work that is not shared is most of what is left


class SharedBodies:
    """Until `start`, every body is the compiler's own."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self._positions: dict[DefId, int] = {}
        self._claims: mmap.mmap | None = None  # if two claim a body at once, both check it
        self._cores: SpareCores | None = None
        self._forks: list[Fork] = []
        self._reports_read = 0
        self._own: set[DefId] = set()
        self._passed: set[DefId] = set()
        self._finished: set[DefId] = set()

    def start(self, owners: list[DefId]) -> None:
        """The signatures have been collected. `owners` are in the order of their checks."""
        db = self._db
        wanted = sum([hir_queries.body(db, each).node_count for each in owners]) // NODES_PER_CORE
        if wanted < 2:
            return
        cores = self._cores = SpareCores()
        if not (count := sum([cores.take() for _ in range(min(wanted - 1, _MOST_FORKS))])):
            return
        tied = typing_their_constants(db, hir_queries.crate_items(db, db.local_crate))
        self._positions = {each: at for at, each in enumerate(owners) if each not in tied}
        self._claims = mmap.mmap(-1, len(owners))
        for file in db.state(Inputs).sources:
            db.shared.setdefault(file.key, file)
        with db.stores_closed(), suppress(OSError):
            for _ in range(count):
                self._forks.append(Fork(self._work))

    def has_passed(self, owner: DefId) -> bool:
        """All its checks, in a fork. If not, the compiler must do them."""
        if owner in self._own or self._claim(owner):
            self._own.add(owner)
            return False
        self._await_reports(1)
        return owner in self._passed

    def finish(self) -> set[DefId]:
        """Gives the bodies whose MIR is ready for the crate file."""
        if self._db.options.makes_crate_file:
            self._await_reports(2)
        return self._finished

    def close(self) -> None:
        while self._forks:
            self._forks.pop().close()
        if self._cores is not None:
            self._cores.close()
            self._cores = None

    def _claim(self, owner: DefId) -> bool:
        """Whether it is the claimant's, as all are that were not offered."""
        if self._claims is None or (position := self._positions.get(owner)) is None:
            return True
        was_taken, self._claims[position] = self._claims[position], True
        return not was_taken

    def _await_reports(self, count: int) -> None:
        for read in (self._take_passed, self._take_answers)[self._reports_read : count]:
            self._reports_read += 1
            for fork in self._forks:
                if (report := fork.next_report()) is not None:
                    read(msgspec.msgpack.decode(report))

    def _take_passed(self, types: dict[str, bytes]) -> None:
        db, decoder = self._db, Decoder(self._db.shared)
        for key, data in types.items():
            self._passed.add(owner := def_id(key))
            defer(db, typeck, owner, partial(decoder.decode, data))
            defer(db, borrow_check, owner, lambda: True)  # which evaluating a constant asks

    def _take_answers(self, report: tuple[list[str], dict[bytes, bytes]]) -> None:
        db, decoder, (finished, rows) = self._db, Decoder(self._db.shared), report
        self._finished.update(map(def_id, finished))
        db.state(encoded_answers).update(rows)
        for definition in [each for owner in self._passed for each in with_kept_mir(db, owner)]:
            if (data := rows.get(row_name(final_mir.__name__, definition.key))) is not None:
                defer(db, final_mir, definition, partial(decoder.decode, data))

    def _work(self) -> Iterator[bytes]:
        """Runs in a fork."""
        db = self._db
        db.sink.mute()
        db.reopen_stores()
        known = {(table, key) for table, key, _ in stored_answers(db, db.local_crate)}
        passed = _silent(db, _check_all, filter(self._claim, reversed(self._positions)))
        yield msgspec.msgpack.encode({each.key: encode(typeck(db, each)) for each in passed})
        if db.options.makes_crate_file:
            is_whole = _silent(db, body_checks.finish_mir, iter(passed)) == passed
            own, withheld = {each.key for each in passed}, db.state(withheld_rows)
            rows = {
                row_name(table, key): encode(value)
                for table, key, value in stored_answers(db, db.local_crate)
                if key in own or (table, key) not in known
                if row_name(table, key) not in withheld
            }
            yield msgspec.msgpack.encode((sorted(own), rows) if is_whole else ([], {}))
        db.flush()


def _check_all(db: Db, owner: DefId) -> None:
    if not body_checks.check_code(db, owner):
        db.assert_reported(f"`{owner}` has failed")
    check_body_privacy(db, owner)


def _silent(db: Db, check: Callable[[Db, DefId], object], owners: Iterator[DefId]) -> list[DefId]:
    """Those of which `check` had nothing to say, up to the first error."""
    found = []
    for owner in owners:
        said_before = len(db.emitted)
        check(db, owner)
        # The compiler must see for itself that a constant depends on its line, or would keep it.
        if db.sink.error_count or has_evaluated_locations(db):
            break
        if len(db.emitted) == said_before:
            found.append(owner)
    # A body's query may have run, and spoken, for the sake of another body.
    speakers = {hir_queries.body_owner(each) for each in db.emitters}
    return [each for each in found if each not in speakers]
