"""What a compilation was asked and what it read, to compare with a later one.

Invariant: this imports no stage of the compiler.
"""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import Struct

from limonite.base.source import SourceFile, read_source
from limonite.driver.job import Job
from limonite.lint.levels import Levels
from limonite.query.fingerprint import digest


class Reads(Struct, frozen=True):
    """All that a compilation took from outside."""

    sources: list[SourceFile]
    other_files: dict[str, bytes]  # each with its contents
    variables: dict[str, str | None]


class SavedReads(Struct, frozen=True):
    # Paths are bytes, as they need not be UTF-8.
    sources: list[tuple[bytes, bytes]]  # the written and the absolute path of each
    keys: list[bytes]  # of the sources
    other_files: dict[bytes, bytes]  # by path: the digest of its contents
    absent_files: list[bytes]
    variables: dict[str, str | None]


def circumstances(levels: Levels) -> str:
    """What can change a compilation's diagnostics, and is not among its options."""
    flags = [(name, each.level, each.name) for name, each in levels.flags.settings.items()]
    return repr((flags, levels.cap, levels.only_metadata, os.getcwd()))


def saved_reads(reads: Reads) -> SavedReads:
    rivals = [os.fsencode(_rival(each.path)) for each in reads.sources]
    return SavedReads(
        [(os.fsencode(each.written), os.fsencode(each.path)) for each in reads.sources],
        [each.key for each in reads.sources],
        {os.fsencode(path): digest(contents) for path, contents in reads.other_files.items()},
        [rival for rival in rivals if not os.path.exists(rival)],
        reads.variables,
    )


def _rival(path: str) -> str:
    """The other place for a module's file: it is an error to have both."""
    if path.endswith("/mod.rs"):
        return path.removesuffix("/mod.rs") + ".rs"
    return path.removesuffix(".rs") + "/mod.rs"


def read_again(saved: SavedReads, job: Job) -> Reads | None:
    """None if anything has changed but the text of the sources."""
    if any(map(os.path.exists, saved.absent_files)):
        return None
    if any(os.environ.get(name) != value for name, value in saved.variables.items()):
        return None
    try:
        sources = [_source(job, *map(os.fsdecode, paths)) for paths in saved.sources]
        others = {path: _regular(path).read_bytes() for path in map(os.fsdecode, saved.other_files)}
    except (OSError, UnicodeDecodeError):
        return None
    if list(map(digest, others.values())) != list(saved.other_files.values()):
        return None
    return Reads(sources, others, saved.variables)


def _source(job: Job, written: str, path: str) -> SourceFile:
    text = job.source.text if path == job.source.path else read_source(_regular(path))
    return SourceFile(written, path, text, job.options.remapping.apply(written, "macro"))


def _regular(path: str) -> Path:
    """A pipe can be read only once."""
    if not os.path.isfile(path):
        raise FileNotFoundError(path)
    return Path(path)
