"""One compilation from source to outputs, and the set-up that comes before the first.

Invariant: nothing is written unless the crate has been checked in full and has no error.
"""

from collections.abc import Callable
from pathlib import Path

from limonite.base.diagnostics import DiagnosticSink
from limonite.driver.job import Emit, Job
from limonite.driver.library import is_prepared, prepare_names
from limonite.query import Db

Progress = Callable[[str, float], None]


def compile_crate(job: Job, sink: DiagnosticSink) -> None:
    """Failure shows as `sink.error_count`, or as `FatalError`."""
    from limonite.driver.analysis import analyse
    from limonite.driver.session import open_session
    from limonite.hir.lower.crate import lower_crate
    from limonite.resolve.api import expand_crate
    from limonite.syntax.validate import validate_crate

    db = open_session(job.options, sink, job.needs_library)
    try:
        expanded = expand_crate(db, job.source)
        validate_crate(expanded.root.items, job.options.edition, sink)
        lower_crate(db, expanded)
        analyse(db)
        if not sink.error_count:
            _write_outputs(db, job.outputs)
    finally:
        db.close()


def _write_outputs(db: Db, outputs: dict[Emit, Path]) -> None:
    if Emit.MIR in outputs:
        outputs[Emit.MIR].write_text(_crate_mir(db), encoding="utf-8")
    machine_code = {kind.value: path for kind, path in outputs.items() if kind in _FROM_CODEGEN}
    if db.options.crate_type != "bin":
        machine_code.pop(Emit.LINK, None)
    if machine_code:
        from limonite.codegen.api import write_outputs

        write_outputs(db, machine_code)


_FROM_CODEGEN = (Emit.LLVM_IR, Emit.ASM, Emit.OBJ, Emit.LINK)


def _crate_mir(db: Db) -> str:
    from limonite.driver.analysis import checkable_owners, with_nested
    from limonite.mir.printer import show_body
    from limonite.mir.queries import final_mir

    definitions = [each for owner in checkable_owners(db) for each in with_nested(db, owner)]
    return "\n".join([show_body(final_mir(db, definition)) for definition in definitions])


def library_is_ready() -> bool:
    return is_prepared()


def prepare_library(progress: Progress | None) -> None:
    prepare_names(progress)
