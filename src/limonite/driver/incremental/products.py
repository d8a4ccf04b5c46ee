"""Skipping a whole compilation when nothing that it read has changed.

Invariant: this imports no stage of the compiler. A crate that uses other compiled crates or native
libraries is never skipped, since which files those are is known only by looking for them again.
"""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic, DiagnosticSink
from limonite.base.sharing import SharedObjects
from limonite.base.source import SourceFile, read_source
from limonite.driver.incremental.files import read_state, state_path, write_state
from limonite.driver.job import Emit, Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.outputs import deliver
from limonite.query.fingerprint import digest
from limonite.query.store import Decoder, encode

_SUFFIX = "products"


class Reads(Struct, frozen=True):
    """All that a compilation took from outside."""

    sources: list[SourceFile]
    other_files: dict[str, bytes]  # each with its contents
    variables: dict[str, str | None]


class _Saved(Struct, frozen=True):
    request: str
    # Paths are bytes, as they need not be UTF-8.
    sources: list[tuple[str, bytes, bytes]]  # the name, path and key of each
    other_files: dict[bytes, bytes]  # by path: the digest of its contents
    absent_files: list[bytes]
    variables: dict[str, str | None]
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
    flags = [(name, each.level, each.name) for name, each in sink.levels.flags.settings.items()]
    # A shared library may hold its own name.
    outputs = [(kind, kind is Emit.CDYLIB and path.name) for kind, path in job.outputs.items()]
    return repr((sorted(outputs), flags, sink.levels.cap, os.getcwd()))


def replay(job: Job, sink: LevelledSink) -> bool:
    """Says and writes what the last compilation did, if this one would do the same."""
    saved = read_state(state_path(job, _SUFFIX), _Saved)
    if saved is None or saved.request != _request(job, sink):
        return False
    sources = _unchanged_sources(saved, job)
    if sources is None or not _is_the_rest_unchanged(saved):
        return False
    shared = SharedObjects({file.key: file for file in sources})
    for diagnostic in Decoder(shared).decode(saved.diagnostics):
        DiagnosticSink.emit(sink, diagnostic)  # it has its level already
    inputs = [*[file.path for file in sources], *map(os.fsdecode, saved.other_files)]
    deliver(job, saved.outputs, inputs)
    return True


def _unchanged_sources(saved: _Saved, job: Job) -> list[SourceFile] | None:
    files = []
    for name, encoded, key in saved.sources:
        path = os.fsdecode(encoded)
        if path != job.source.path and not os.path.isfile(path):  # a pipe can be read only once
            return None
        try:
            text = job.source.text if path == job.source.path else read_source(path)
        except (OSError, UnicodeDecodeError):
            return None
        files.append(SourceFile(name, path, text))
        if files[-1].key != key:
            return None
    return files


def _is_the_rest_unchanged(saved: _Saved) -> bool:
    try:
        for path, expected in saved.other_files.items():
            file = Path(os.fsdecode(path))
            if not file.is_file() or digest(file.read_bytes()) != expected:
                return False
    except OSError:
        return False
    if any(map(os.path.exists, saved.absent_files)):
        return False
    return all(os.environ.get(name) == value for name, value in saved.variables.items())


def _rival(path: str) -> str:
    """The other place for a module's file: it is an error to have both."""
    if path.endswith("/mod.rs"):
        return path.removesuffix("/mod.rs") + ".rs"
    return path.removesuffix(".rs") + "/mod.rs"


def remember(
    job: Job, sink: LevelledSink, reads: Reads, said: list[Diagnostic], outputs: dict[Emit, bytes]
) -> None:
    rivals = [os.fsencode(_rival(each.path)) for each in reads.sources]
    saved = _Saved(
        _request(job, sink),
        [(each.name, os.fsencode(each.path), each.key) for each in reads.sources],
        {os.fsencode(path): digest(contents) for path, contents in reads.other_files.items()},
        [rival for rival in rivals if not os.path.exists(rival)],
        reads.variables,
        encode(said),
        outputs,
    )
    write_state(state_path(job, _SUFFIX), saved)
