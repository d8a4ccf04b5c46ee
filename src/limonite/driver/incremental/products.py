"""Skipping a whole compilation when nothing that it read has changed.

Invariant: this imports no stage of the compiler. A crate that uses other compiled crates or native
libraries is never skipped, since which files those are is known only by looking for them again.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic, DiagnosticSink
from limonite.base.sharing import SharedObjects
from limonite.driver.incremental.files import read_state, state_path, write_state
from limonite.driver.incremental.inputs import (
    Reads,
    SavedReads,
    circumstances,
    read_again,
    saved_reads,
)
from limonite.driver.job import Emit, Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.outputs import deliver
from limonite.query.store import Decoder, encode

_SUFFIX = "products"


class _Saved(Struct, frozen=True):
    request: str
    reads: SavedReads
    diagnostics: bytes
    outputs: dict[Emit, bytes]


def may_skip(job: Job) -> bool:
    options = job.options
    if job.incremental is None or not job.source.path or Emit.DEP_INFO in job.outputs:
        return False
    return not (
        job.externs or options.search_paths or options.native_libraries or options.link_args
    )


def _request(job: Job, sink: LevelledSink) -> str:
    # A shared library may hold its own name.
    outputs = [(kind, kind is Emit.CDYLIB and path.name) for kind, path in job.outputs.items()]
    return repr((sorted(outputs), circumstances(sink.levels)))


def replay(job: Job, sink: LevelledSink) -> bool:
    """Says and writes what the last compilation did, if this one would do the same."""
    saved = read_state(state_path(job, _SUFFIX), _Saved)
    if saved is None or saved.request != _request(job, sink):
        return False
    reads = read_again(saved.reads, job)
    if reads is None or [file.key for file in reads.sources] != saved.reads.keys:
        return False
    shared = SharedObjects({file.key: file for file in reads.sources})
    for diagnostic in Decoder(shared).decode(saved.diagnostics):
        DiagnosticSink.emit(sink, diagnostic)  # it has its level already
    deliver(job, saved.outputs, [*[file.path for file in reads.sources], *reads.other_files])
    return True


def remember(
    job: Job, sink: LevelledSink, reads: Reads, said: list[Diagnostic], outputs: dict[Emit, bytes]
) -> None:
    saved = _Saved(_request(job, sink), saved_reads(reads), encode(said), outputs)
    write_state(state_path(job, _SUFFIX), saved)
