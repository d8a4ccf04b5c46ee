"""A folder of unpacked packages, as `cargo vendor` and Linux distributions make.

Invariant: all the manifests are read only when a package is not under its own name.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from limonite.project.errors import ProjectError
from limonite.project.manifest.packages import Manifests
from limonite.project.manifest.targets import package_table
from limonite.project.model import MANIFEST, Package, PackageId, Source, Summary

_CHECKSUMS = ".cargo-checksum.json"
_VERSION_SUFFIX = re.compile(r"-[0-9]+\.[0-9]+\.[0-9]+.*")


class _Checksums(msgspec.Struct):
    files: dict[str, str] = {}
    package: str | None = None


class Directory:
    def __init__(self, folder: Path, source: Source, manifests: Manifests) -> None:
        self._folder = folder
        self._source = source
        self._manifests = manifests
        self._packages: dict[PackageId, Package] = {}

    @cached_property
    def _by_likely_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entry in sorted(os.listdir(self._folder)):
            if not entry.startswith("."):
                found.setdefault(_VERSION_SUFFIX.sub("", entry), []).append(entry)
        return found

    def summaries(self, name: str, only: Collection[str] | None) -> list[Summary]:
        likely = self._by_likely_name
        everything = (entry for entries in likely.values() for entry in entries)
        for entries in (likely.get(name, []), everything):
            folders = [self._folder / entry for entry in entries]
            if found := [self._summary(each) for each in folders if self._name_in(each) == name]:
                return found
        return []

    def _name_in(self, folder: Path) -> str | None:
        if not (folder / MANIFEST).is_file():
            return None
        return package_table(self._manifests.table(folder)).get("name", str)

    def _summary(self, folder: Path) -> Summary:
        package = self._manifests.package(folder, self._source)
        self._packages[package.id] = package
        return replace(package.summary, checksum=_read_checksums(folder).package)

    def is_at_hand(self, summary: Summary) -> bool:
        return True

    def package(self, summary: Summary) -> Package:
        return self._packages[summary.id]


def _read_checksums(folder: Path) -> _Checksums:
    try:
        return msgspec.json.decode((folder / _CHECKSUMS).read_bytes(), type=_Checksums)
    except (OSError, msgspec.DecodeError) as failure:
        problem = f"cannot read `{folder / _CHECKSUMS}`: {failure}"
        raise ProjectError(problem, "vendor the package again") from failure


def verify_files(folder: Path) -> None:
    """A vendored package must be as it was published."""
    for name, expected in _read_checksums(folder).files.items():
        path = folder / name
        if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != expected:
            remedy = "restore it; to change a dependency, use `[patch]` with a copy"
            raise ProjectError(
                f"`{path}` does not have the checksum that it was vendored with", remedy
            )
