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
    sources: dict[str, bytes]  # by path: the digest of its text
    other_files: dict[str, bytes]
    absent_files: list[str]
    variables: dict[str, str | None]
    diagnostics: bytes
    outputs: dict[Emit, bytes]


def may_skip(job: Job) -> bool:
    options = job.options
    if job.incremental is None or not job.source.path or Emit.DEP_INFO in job.outputs:
        return False
    if job.externs or options.search_paths or options.native_libraries or options.link_args:
        return False
    return all(map(_is_replaceable, job.outputs.values()))


def _is_replaceable(path: Path) -> bool:
    """Not a device, a pipe or a link, as `/dev/stdout` is."""
    return not path.is_symlink() and (path.is_file() or not path.exists())


def _request(job: Job, sink: LevelledSink) -> str:
    flags = [(name, each.level, each.name) for name, each in sink.levels.flags.settings.items()]
    return repr((sorted(job.outputs), flags, sink.levels.cap, os.getcwd()))


def replay(job: Job, sink: LevelledSink) -> bool:
    """Says and writes what the last compilation did, if this one would do the same."""
    saved = read_state(state_path(job, _SUFFIX), _Saved)
    if saved is None or saved.request != _request(job, sink) or not _is_current(saved, job):
        return False
    for diagnostic in Decoder(SharedObjects()).decode(saved.diagnostics):
        DiagnosticSink.emit(sink, diagnostic)  # it has its level already
    for kind, contents in saved.outputs.items():
        path = job.outputs[kind]
        is_program = kind is Emit.CDYLIB or (kind is Emit.LINK and not job.options.makes_crate_file)
        partial = path.with_name(f".{path.name}.{os.getpid()}")
        partial.touch(0o777 if is_program else 0o666)
        partial.write_bytes(contents)
        partial.replace(path)
    return True


def _is_current(saved: _Saved, job: Job) -> bool:
    try:
        for path, expected in saved.sources.items():
            text = job.source.text if path == job.source.path else read_source(path)
            if digest(text.encode()) != expected:
                return False
        for path, expected in saved.other_files.items():
            if digest(Path(path).read_bytes()) != expected:
                return False
    except (OSError, UnicodeDecodeError):
        return False
    if any(map(os.path.exists, saved.absent_files)):
        return False
    return all(os.environ.get(name) == value for name, value in saved.variables.items())


def _rival(path: str) -> str:
    """The other place for a module's file: it is an error to have both."""
    if path.endswith("/mod.rs"):
        return path.removesuffix("/mod.rs") + ".rs"
    return path.removesuffix(".rs") + "/mod.rs"


def remember(job: Job, sink: LevelledSink, reads: Reads, said: list[Diagnostic]) -> None:
    saved = _Saved(
        _request(job, sink),
        {each.path: digest(each.text.encode()) for each in reads.sources},
        {path: digest(contents) for path, contents in reads.other_files.items()},
        [rival for each in reads.sources if not os.path.exists(rival := _rival(each.path))],
        reads.variables,
        encode(said),
        {kind: path.read_bytes() for kind, path in job.outputs.items()},
    )
    write_state(state_path(job, _SUFFIX), saved)
