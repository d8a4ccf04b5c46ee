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

from limonite.project.build.watching import Filter, Patterns, package_filter
from limonite.project.digests import digest

_ESCAPES = {"\\\\": "\\", "\\n": "\n", "\\r": "\r"}


class Input(Struct, frozen=True, array_like=True):
    """A file, or a folder with all that is in it."""

    path: str  # which may be relative to the folder that the unit ran in
    stamp: bytes  # of sizes, times and inodes; while it is the same, nothing is read
    contents: bytes = b""  # a digest; empty where only the stamp counts
    package: Patterns | None = None  # if only the files of the package in this folder count


def observe(
    folder: str,
    path: str,
    by_contents: bool,
    since: int | None = None,
    package: Patterns | None = None,
) -> Input:
    """`since` is the time, by the file system's clock, at which the unit began."""
    whole = os.path.join(folder, path)
    files = _files(whole, package)
    contents = _contents(files) if by_contents else b""
    if since is not None:
        times = [status.st_ctime_ns for *_, status in _files(whole, package)]
        if not os.path.exists(whole) or max(times, default=0) > since:
            return Input(path, b"")  # a missing file too, as cargo has it
    return Input(path, _stamp(files), contents, package)


def absent_rivals(folder: str, paths: list[str]) -> list[Input]:
    """A module in `a.rs` becomes an error once there is an `a/mod.rs`, and the other way round."""
    rivals = [
        f"{each.removesuffix('/mod.rs')}.rs" if each.endswith("/mod.rs") else f"{each[:-3]}/mod.rs"
        for each in paths
        if each.endswith(".rs")
    ]
    nothing = _stamp([])
    return [Input(e, nothing) for e in rivals if not os.path.exists(os.path.join(folder, e))]


def is_same(folder: str, before: Input) -> bool:
    files = _files(os.path.join(folder, before.path), before.package)
    return _stamp(files) == before.stamp or (
        bool(before.contents) and _contents(files) == before.contents
    )


_File = tuple[str, str, os.stat_result]  # its path, its name within the input, and its status


def _files(path: str, package: Patterns | None) -> list[_File]:
    """With the folders, but for a package's, whose times change with files that do not count."""
    if package is None:
        return list(_walk(path, "", None, ()))
    found = _walk(path, "", package_filter(path, package), ())
    return [each for each in found if not S_ISDIR(each[2].st_mode)]


def _walk(
    path: str, name: str, is_watched: Filter | None, above: tuple[os.stat_result, ...]
) -> Iterator[_File]:
    """Links are followed, unless they lead back to a folder `above`."""
    with suppress(OSError):
        status = os.stat(path)
        is_folder = S_ISDIR(status.st_mode)
        if name and is_watched and not is_watched(name[1:], is_folder):
            return
        yield path, name, status
        if is_folder and not any([os.path.samestat(status, each) for each in above]):
            for entry in sorted(os.listdir(path)):
                yield from _walk(f"{path}/{entry}", f"{name}/{entry}", is_watched, (*above, status))


def _stamp(files: list[_File]) -> bytes:
    """Two projects' files of one name and size can be written within one tick of the clock."""
    facts = [
        (name, each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns)
        for _, name, each in files
    ]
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
    """But for those in a folder that is only linked there."""
    paths = [f"{each}/{name}" for each, _, names in os.walk(folder) for name in names]
    return sorted([each[len(folder) + 1 :] for each in paths if os.path.isfile(each)])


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
