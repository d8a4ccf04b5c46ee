"""The files that a unit was made from, and whether they are still the same.

Invariant: a file that changed while the unit was being made never counts as the same.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from stat import S_ISDIR

from msgspec import Struct

from limonite.project.digests import digest

_ESCAPES = {"\\\\": "\\", "\\n": "\n", "\\r": "\r"}


class Input(Struct, frozen=True, array_like=True):
    """A file, or a folder with all that is in it."""

    path: str  # which may be relative to the folder that the unit ran in
    stamp: bytes  # of sizes and times; while it is the same, nothing is read
    contents: bytes = b""  # a digest; empty where only the stamp counts
    is_package: bool = False  # which leaves out hidden files, outputs and inner packages


def observe(
    folder: str, path: str, by_contents: bool, since: int | None = None, is_package: bool = False
) -> Input:
    """`since` is the time, by the file system's clock, at which the unit began."""
    whole = os.path.join(folder, path)
    files = list(_files(whole, is_package))
    contents = _contents(files) if by_contents else b""
    if since is not None:
        times = [status.st_ctime_ns for *_, status in _files(whole, is_package)]
        if not os.path.exists(whole) or max(times, default=0) > since:
            return Input(path, b"")  # a missing file too, as cargo has it
    return Input(path, _stamp(files), contents, is_package)


def is_same(folder: str, before: Input) -> bool:
    files = list(_files(os.path.join(folder, before.path), before.is_package))
    return _stamp(files) == before.stamp or (
        bool(before.contents) and _contents(files) == before.contents
    )


_File = tuple[str, str, os.stat_result]  # its path, its name within the input, and its status


def _files(path: str, is_package: bool, name: str = "") -> Iterator[_File]:
    with suppress(OSError):
        status = os.stat(path)
        if not S_ISDIR(status.st_mode):
            yield path, name, status
        elif not name or not os.path.islink(path):
            entries = sorted(os.listdir(path))
            if is_package and name and ("Cargo.toml" in entries or "CACHEDIR.TAG" in entries):
                return
            for entry in entries:
                if not (is_package and (entry[0] == "." or (not name and entry == "target"))):
                    yield from _files(f"{path}/{entry}", is_package, f"{name}/{entry}")


def _stamp(files: list[_File]) -> bytes:
    facts = [(name, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for _, name, each in files]
    return digest(ascii(facts).encode())


def _contents(files: list[_File]) -> bytes:
    parts = []
    for path, name, status in files:
        if status.st_size:  # a pipe has none, and must not be opened
            with suppress(OSError), open(path, "rb") as file:
                parts.append(hashlib.file_digest(file, "sha256").digest())
        parts.append(os.fsencode(name) + b"\0")
    return digest(*parts)


def files_in(folder: str) -> list[str]:
    return [name[1:] for _, name, _ in _files(folder, False)]


def read_dep_info(text: str) -> tuple[list[str], list[str]]:
    """The files and the names of the variables in what `--emit=dep-info` wrote."""
    files, variables = [], []
    for line in text.split("\n"):
        if line.startswith("# env-dep:"):
            name = line.removeprefix("# env-dep:").partition("=")[0]
            variables.append(re.sub(r"\\[\\nr]", lambda found: _ESCAPES[found[0]], name))
        elif line.endswith(":"):
            files.append(line[:-1].replace("\\ ", " "))
    return files, variables
