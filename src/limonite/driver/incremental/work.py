"""What one compilation takes from the incremental folder, and what it leaves there.

Invariant: each file is judged by the stamps in it alone, so any of them may be missing, or be from
another build than the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, TypeGuard

from limonite.base.diagnostics import DiagnosticSink
from limonite.base.ids import CrateId, DefId
from limonite.crates.archive import offered_stamps
from limonite.driver.incremental import snapshot
from limonite.driver.incremental.checks import EarlierChecks, recall_checks
from limonite.driver.incremental.edits import Unpatchable
from limonite.driver.incremental.files import read_state, state_path, write_state
from limonite.driver.incremental.patch import Patch, find_patch
from limonite.driver.incremental.patched_stamps import PatchedStamps
from limonite.driver.incremental.stamps import Stamps
from limonite.driver.incremental.taking import take_snapshot
from limonite.driver.job import Emit, Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.statistics import Statistics, timed
from limonite.interp.builtin_values import has_evaluated_locations
from limonite.lint.check import lints_looked_for
from limonite.lint.context import LintContext
from limonite.query import Db
from limonite.query.fingerprint import Unmovable

if TYPE_CHECKING:
    from limonite.codegen.reuse import Reuse


class EarlierWork:
    """Get it from `db.state`. It does nothing until `job` is set."""

    def __init__(self, db: Db) -> None:
        self.job: Job | None = None
        self.checks = EarlierChecks(db)
        self.assembler_reads_files = False  # known once the code has been made
        self._db = db
        self._stamps: Stamps | PatchedStamps | None = None

    def find_patch(self, externs: dict[str, CrateId]) -> Patch | None:
        """Comes before the crate is read. None if that has to be done."""
        db, job, sink = self._db, self.job, self._db.sink
        if job is None or not _suits_snapshots(sink, job):
            return None
        with timed(db, "loading the snapshot"):
            if (saved := read_state(state_path(job, snapshot.SUFFIX), snapshot.Snapshot)) is None:
                return None
            try:
                return find_patch(db, sink, job, externs, saved)
            except Unpatchable as reason:
                db.state(Statistics).why_unpatched = str(reason)
                return None

    def check_patch(self, patch: Patch) -> None:
        """Raises `Unpatchable`, and then the database is of no further use."""
        assert self.job is not None
        self._stamps = stamps = patch.check()
        recall_checks(self._db, state_path(self.job, "checks"), stamps)

    def save_snapshot(self, lints: LintContext | None, externs: dict[str, CrateId]) -> None:
        """Comes after the whole crate has been checked, and its denied lints counted."""
        db, job, sink, stamps = self._db, self.job, self._db.sink, self._stamps
        if job is None or not _suits_snapshots(sink, job):
            return
        if lints is not None and isinstance(stamps, Stamps) and self._may_save():
            with timed(db, "saving the snapshot"):
                if (taken := take_snapshot(lints, sink, stamps, externs)) is not None:
                    write_state(state_path(job, snapshot.SUFFIX), taken)

    def load_checks(self) -> None:
        """Comes after lowering."""
        db = self._db
        if self.job is not None and not db.sink.error_count:
            with timed(db, "loading earlier checks"), suppress(Unmovable):
                self._stamps = Stamps(db)
                path = state_path(self.job, "checks")
                self.checks.load(path, self._stamps, lints_looked_for(db))

    def save_checks(self, owners: list[DefId]) -> None:
        """Comes after the lints. `owners` are the bodies that passed."""
        db = self._db
        if self.job is not None and isinstance(self._stamps, Stamps) and self._may_save():
            with timed(db, "saving checks"):
                path = state_path(self.job, "checks")
                self.checks.save(path, self._stamps, lints_looked_for(db), owners)

    def offer_stamps(self) -> None:
        """To the crate's users. What a procedural macro does is in no stamp."""
        db, job = self._db, self.job
        if job is not None and self._stamps is not None and self._may_save():
            if not db.options.harness and Emit.DYLIB not in job.outputs:
                db.state(offered_stamps)[db.local_crate] = self._stamps.table

    @contextmanager
    def reusing_code(self) -> Iterator[Reuse | None]:
        """Wraps code generation. Only unoptimised code is reused function by function."""
        db, job, stamps = self._db, self.job, self._stamps
        if job is None or stamps is None or not _suits_archives(job):
            with self._reusing_parts():
                yield None
            self._look_at_assembly()
            return
        from limonite.codegen.reuse import Reuse
        from limonite.driver.incremental.archives import ArchiveFolder

        with closing(ArchiveFolder(state_path(job, "objects"))) as folder:
            with timed(db, "loading earlier code"):
                reuse = Reuse(db, stamps.table, folder.read())
            yield reuse
            self._look_at_assembly()
            db.state(Statistics).note_code(reuse.compiled, reuse.taken_count)
            if self._may_save() and not self.assembler_reads_files:
                with timed(db, "saving code"):
                    folder.update(reuse.archives(), reuse.new)

    @contextmanager
    def _reusing_parts(self) -> Iterator[None]:
        from limonite.codegen.kept_parts import KeptParts, Parts

        db, job = self._db, self.job
        if job is None or not db.options.opt_level:
            yield
            return
        kept, path = db.state(KeptParts), state_path(job, "optimised")
        earlier = kept.earlier = read_state(path, Parts) or Parts()
        yield
        if (used := kept.used.objects.keys()) and not db.sink.error_count:
            db.state(Statistics).parts_reused = len(used & earlier.objects.keys()), len(used)
            if used != earlier.objects.keys():
                write_state(path, kept.used)

    def _look_at_assembly(self) -> None:
        from limonite.codegen.lower.assembly import assembler_reads_files

        self.assembler_reads_files = assembler_reads_files(self._db)

    def _may_save(self) -> bool:
        """A constant that asks for a `Location` may change with any line that moves."""
        return not self._db.sink.error_count and not has_evaluated_locations(self._db)


def _suits_archives(job: Job) -> bool:
    """An optimiser mixes functions, and checked code has its line numbers in it."""
    options = job.options
    is_separable = options.backend == "llvm" and not options.opt_level and options.checks is None
    return is_separable and Emit.LINK in job.outputs and not options.makes_crate_file


def _suits_snapshots(sink: DiagnosticSink, job: Job) -> TypeGuard[LevelledSink]:
    """Some outputs need all of the crate's syntax, or go into its file once they are made."""
    if job.options.harness == "proc-macro" or job.outputs.keys() & {Emit.PYTHON, Emit.DYLIB}:
        return False
    return bool(job.source.path) and isinstance(sink, LevelledSink) and sink.error_as_bug is None
