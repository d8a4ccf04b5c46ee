"""One compilation from source to outputs.

Invariant: nothing is written unless the crate has been checked in full and has no error.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from limonite.base.diagnostics import DiagnosticSink
from limonite.crates.api import crate_info
from limonite.crates.archive import write_crate
from limonite.crates.search import load_externs
from limonite.driver.analysis import analyse, checkable_owners, with_nested
from limonite.driver.dep_info import dep_info
from limonite.driver.incremental import products
from limonite.driver.incremental.work import EarlierWork
from limonite.driver.job import Emit, Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.session import open_session
from limonite.driver.statistics import statistics_lines, timed
from limonite.expand.files import Inputs
from limonite.hir.lower.crate import lower_crate
from limonite.hir.queries import crate_summary
from limonite.lint.check import holding_lints, read_lint_levels, run_lints
from limonite.mir.queries import final_mir
from limonite.query import Db
from limonite.resolve.api import ExpandedCrate, expand_crate
from limonite.resolve.attributes.check import check_attributes
from limonite.syntax.validate import validate_crate


def compile_crate(job: Job, sink: DiagnosticSink) -> None:
    """Failure shows as `sink.error_count`, or as `FatalError`."""
    started, said_before = time.time_ns(), len(sink.diagnostics)
    db = open_session(job.options, sink, job.needs_library)
    if job.incremental is not None:
        db.state(EarlierWork).job = job
    try:
        if job.outputs.keys() == {Emit.DEP_INFO}:  # which needs only the files to be found
            with holding_lints(db):
                expand_crate(db, job.source, load_externs(db, job.externs))
        else:
            check_crate(db, job)
        if not sink.error_count:
            _write_outputs(db, job.outputs)
        if not sink.error_count and products.may_skip(job) and isinstance(sink, LevelledSink):
            if (reads := _reads(db, started)) is not None:
                products.remember(job, sink, reads, sink.diagnostics[said_before:])
    finally:
        db.close()
        for line in statistics_lines(db, job.statistics):
            print(line, file=sys.stderr)


def _reads(db: Db, started: int) -> products.Reads | None:
    """None if the outputs depend on more than can be checked cheaply, or on a file being edited."""
    if db.compiled_crates or crate_summary(db, db.local_crate).marked.get("link"):
        return None
    inputs = db.state(Inputs)
    contents = {path: Path(path).read_bytes() for path in inputs.other_files}
    if any(Path(path).stat().st_mtime_ns >= started for path in contents):
        return None
    return products.Reads(inputs.sources, contents, inputs.variables)


def check_crate(
    db: Db,
    job: Job,
    expanded_as: Callable[[ExpandedCrate], None] | None = None,
    only_lowers: bool = False,
) -> None:
    """`expanded_as` gets the syntax even if a later stage ends the compilation."""
    if job.log:
        from limonite.driver.tracing import trace_this_thread

        trace_this_thread(job.log)
    with holding_lints(db):
        with timed(db, "expansion"):
            expanded = expand_crate(db, job.source, load_externs(db, job.externs))
        if expanded_as is not None:
            expanded_as(expanded)
        read_lint_levels(db, expanded)
        features = crate_info(db, db.local_crate).features
        validate_crate(expanded.root.items, job.options.edition, db.sink, features)
        check_attributes(db, expanded.root)
        with timed(db, "lowering"):
            lower_crate(db, expanded)
        if only_lowers:
            return
        earlier = db.state(EarlierWork)
        earlier.load_checks()
        owners = analyse(db, earlier.checks)
        with timed(db, "lints"):
            run_lints(db, expanded, earlier.checks.linted)
        earlier.save_checks(owners)


def _write_outputs(db: Db, outputs: dict[Emit, Path]) -> None:
    remaining = dict(outputs)
    if Emit.MIR in remaining:
        remaining.pop(Emit.MIR).write_text(_crate_mir(db), encoding="utf-8")
    if Emit.DEP_INFO in remaining:
        text = dep_info(db, list(outputs.values()))
        remaining.pop(Emit.DEP_INFO).write_text(text, encoding="utf-8", errors="surrogateescape")
    if db.options.crate_type == "lib" and remaining:
        from limonite.codegen.native_libraries import gather_native_parts

        gather_native_parts(db, [kind.value for kind in remaining])
    if db.options.makes_crate_file:
        program = _macro_program(db) if db.options.harness and Emit.LINK in remaining else b""
        archives = [remaining.pop(kind) for kind in (Emit.METADATA, Emit.LINK) if kind in remaining]
        if archives and not db.sink.error_count:
            write_crate(db, archives, program)
    elif Emit.METADATA in remaining:
        # Nothing can depend on a program, so as with rustc its metadata is empty.
        remaining.pop(Emit.METADATA).write_bytes(b"")
    if remaining:
        from limonite.codegen.api import write_outputs

        with db.state(EarlierWork).reusing_code() as reuse, timed(db, "machine code and linking"):
            write_outputs(db, {kind.value: path for kind, path in remaining.items()}, reuse)


def _macro_program(db: Db) -> bytes:
    from tempfile import TemporaryDirectory

    from limonite.codegen.api import write_outputs

    with TemporaryDirectory(prefix="limonite-") as folder:
        program = Path(folder, "macros")
        write_outputs(db, {Emit.LINK.value: program})
        return b"" if db.sink.error_count else program.read_bytes()


def _crate_mir(db: Db) -> str:
    from limonite.mir.printer import show_body

    definitions = [each for owner in checkable_owners(db) for each in with_nested(db, owner)]
    return "\n".join([show_body(final_mir(db, definition)) for definition in definitions])
