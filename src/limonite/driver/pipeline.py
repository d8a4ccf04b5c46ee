"""One compilation from source to outputs.

Invariant: nothing is written unless the crate has been checked in full and has no error. Outputs
are made in private, so what is kept for the next build is never what a rival put in their place.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from limonite.base.diagnostics import DiagnosticSink
from limonite.base.ids import CrateId
from limonite.base.scratch import scratch_folder
from limonite.crates.api import crate_info
from limonite.crates.archive import crate_file
from limonite.crates.search import load_externs
from limonite.driver.analysis import analyse, checkable_owners
from limonite.driver.body_checks import with_nested
from limonite.driver.dep_info import dep_info
from limonite.driver.incremental import products
from limonite.driver.incremental.edits import Unpatchable
from limonite.driver.incremental.inputs import Reads
from limonite.driver.incremental.work import EarlierWork
from limonite.driver.job import Emit, Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.outputs import deliver
from limonite.driver.progress import StatusLine, is_shown
from limonite.driver.server import handover
from limonite.driver.session import open_session
from limonite.driver.statistics import Statistics, statistics_lines, timed
from limonite.expand.files import Inputs
from limonite.hir.lower.crate import lower_crate
from limonite.hir.queries import crate_items, crate_summary
from limonite.lint.check import holding_lints, read_lint_levels, run_early_lints, run_late_lints
from limonite.mir.queries import final_mir
from limonite.query import Db
from limonite.resolve.api import ExpandedCrate, expand_crate
from limonite.resolve.attributes.check import check_attributes
from limonite.syntax.validate import validate_crate
from limonite.syntax.visit import lineage

if TYPE_CHECKING:
    from limonite.codegen.reuse import Reuse


def compile_crate(job: Job, sink: DiagnosticSink) -> None:
    """Failure shows as `sink.error_count`, or as `FatalError`."""
    try:
        _compile(job, sink)
    except Unpatchable as reason:
        _compile(job, sink, why_unpatched=str(reason))


def _compile(job: Job, sink: DiagnosticSink, why_unpatched: str = "") -> None:
    said_before = len(sink.diagnostics)
    db = open_session(job.options, sink, job.needs_library)
    if isinstance(sink, LevelledSink) and is_shown(sink.reporter):
        db.show_status = StatusLine().show
    if job.incremental is not None:
        db.state(EarlierWork).job = job
    db.state(Statistics).why_unpatched = why_unpatched
    wanted_statistics = job.statistics
    syntax: list[ExpandedCrate] = []
    try:
        externs = load_externs(db, job.externs)
        earlier = db.state(EarlierWork)
        if job.outputs.keys() == {Emit.DEP_INFO}:  # which needs only the files to be found
            with holding_lints(db):
                expand_crate(db, job.source, externs)
        elif not why_unpatched and (patch := earlier.find_patch(externs)) is not None:
            earlier.check_patch(patch)
        else:
            check_crate(db, job, syntax.append, is_unobserved=not job.log, externs=externs)
        made = {} if sink.error_count else _make_outputs(db, job.outputs, syntax)
        if not sink.error_count:
            inputs = db.state(Inputs)
            deliver(job, made, [*[each.path for each in inputs.sources], *inputs.other_files])
            if products.may_skip(job) and isinstance(sink, LevelledSink) and _is_self_contained(db):
                reads = Reads(inputs.sources, inputs.other_files, inputs.variables)
                products.remember(job, sink, reads, sink.diagnostics[said_before:], made)
    except Unpatchable:
        wanted_statistics = frozenset()
        raise
    finally:
        db.flush()
        if handover.client is None:  # this takes milliseconds, and a worker is about to end
            db.close()
        for line in statistics_lines(db, wanted_statistics):
            print(line, file=sys.stderr)


def _is_self_contained(db: Db) -> bool:
    """Whether its `Inputs` are all that the outputs depend on."""
    if db.compiled_crates or crate_summary(db, db.local_crate).marked.get("link"):
        return False
    return not db.state(EarlierWork).assembler_reads_files


def check_crate(
    db: Db,
    job: Job,
    expanded_as: Callable[[ExpandedCrate], None] | None = None,
    only_lowers: bool = False,
    is_unobserved: bool = False,
    externs: dict[str, CrateId] | None = None,
) -> None:
    """`expanded_as` gets the syntax even if a later stage ends the compilation.

    `is_unobserved`: only the diagnostics and the outputs matter, and the process is the compiler's
    own. Then work may be left undone, or be done in forks. `externs` are the job's, once loaded.
    """
    if job.log:
        from limonite.driver.tracing import trace_this_thread

        trace_this_thread(job.log)
    if externs is None:
        externs = load_externs(db, job.externs)
    with holding_lints(db):
        with timed(db, "expansion"):
            expanded = expand_crate(db, job.source, externs)
        if expanded_as is not None:
            expanded_as(expanded)
        read_lint_levels(db, expanded)
        features = crate_info(db, db.local_crate).features
        nodes = lineage(expanded.root)
        validate_crate(nodes, job.options.edition, db.sink, features)
        check_attributes(db, nodes)
        with timed(db, "lowering"):
            lower_crate(db, expanded)
        if only_lowers:
            return
        with timed(db, "lints of syntax"):
            lints = run_early_lints(db, expanded)
        earlier = db.state(EarlierWork)
        earlier.load_checks()
        owners = analyse(db, earlier.checks, is_unobserved)
        with timed(db, "lints"):
            run_late_lints(lints, earlier.checks.linted)
        earlier.save_checks(owners)
    earlier.save_snapshot(lints, externs)


def _make_outputs(
    db: Db, outputs: dict[Emit, Path], syntax: list[ExpandedCrate]
) -> dict[Emit, bytes]:
    made = {}
    if Emit.PYTHON in outputs:
        from limonite.surface.read import surface_json

        made[Emit.PYTHON] = surface_json(*syntax)
    if Emit.MIR in outputs:
        made[Emit.MIR] = _crate_mir(db).encode()
    if Emit.DEP_INFO in outputs:
        made[Emit.DEP_INFO] = os.fsencode(dep_info(db, list(outputs.values())))
    if db.options.crate_type == "lib" and outputs.keys() - made:
        from limonite.codegen.native_libraries import gather_native_parts

        gather_native_parts(db, [kind.value for kind in outputs])
    if db.options.makes_crate_file:
        if archives := [kind for kind in (Emit.METADATA, Emit.LINK) if kind in outputs]:
            runs_macros = db.options.harness and Emit.LINK in outputs
            program = _machine_code(db, {Emit.LINK: Path("macros")}) if runs_macros else {}
            db.state(EarlierWork).offer_stamps()
            made |= dict.fromkeys(archives, crate_file(db, program.get(Emit.LINK, b"")))
    elif Emit.METADATA in outputs:
        # Nothing can depend on a program, so as with rustc its metadata is empty.
        made[Emit.METADATA] = b""
    if remaining := {kind: path for kind, path in outputs.items() if kind not in made}:
        with db.state(EarlierWork).reusing_code() as reuse, timed(db, "machine code and linking"):
            made |= _machine_code(db, remaining, reuse)
    return made


def _machine_code(
    db: Db, outputs: dict[Emit, Path], reuse: Reuse | None = None
) -> dict[Emit, bytes]:
    """Each is made in a private folder, under the name that it is to have."""
    from limonite.codegen.api import write_outputs

    with scratch_folder() as folder:
        private = {kind: folder / kind / path.name for kind, path in outputs.items()}
        for path in private.values():
            path.parent.mkdir()
        write_outputs(db, {kind.value: path for kind, path in private.items()}, reuse)
        return {kind: path.read_bytes() for kind, path in private.items() if path.exists()}


def _crate_mir(db: Db) -> str:
    from limonite.mir.printer import show_body

    owners = checkable_owners(db, crate_items(db, db.local_crate))
    definitions = [each for owner in owners for each in with_nested(db, owner)]
    return "\n".join([show_body(final_mir(db, definition)) for definition in definitions])
