"""All the sources of a project, each behind its replacement in the configuration.

Invariant: a package keeps the identity of the source that was asked for, whatever provides it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

from limonite.project.config import Config
from limonite.project.errors import ProjectError, choices, unsupported
from limonite.project.manifest.dependencies import git_reference
from limonite.project.manifest.packages import Manifests
from limonite.project.manifest.workspace import path_package
from limonite.project.model import (
    CRATES_IO,
    Dependency,
    Package,
    PackageId,
    Source,
    Summary,
    registry_source,
)
from limonite.project.sources.directory import Directory
from limonite.project.sources.git import Repository
from limonite.project.sources.network import Network
from limonite.project.sources.provider import Provider
from limonite.project.sources.registry import CRATES_IO_INDEX, LocalShelf, Registry, SparseShelf

T = TypeVar("T")

_CONNECTIONS = 8


class Catalog:
    def __init__(self, manifests: Manifests, network: Network) -> None:
        self.manifests = manifests
        self.network = network
        self.pins: dict[Source, str] = {}  # locked commits, set before a repository is first used
        self._providers: dict[Source, Provider] = {}
        self._packages: dict[PackageId, Package] = {}

    def summaries(self, dependency: Dependency, only: Collection[str] | None) -> list[Summary]:
        """Of the package that it names, whether they meet its requirement or not."""
        if dependency.source.kind == "path":
            return [path_package(self.manifests, dependency).summary]
        try:
            return self._provider(dependency.source).summaries(dependency.package, only)
        except ProjectError as failure:
            failure.place = failure.place or dependency.place
            raise

    def is_remote(self, source: Source) -> bool:
        return source.kind != "path" and isinstance(self._provider(source), Registry)

    def is_vendored(self, source: Source) -> bool:
        return source.kind != "path" and isinstance(self._provider(source), Directory)

    def is_at_hand(self, summary: Summary) -> bool:
        source = summary.id.source
        return source.kind == "path" or self._provider(source).is_at_hand(summary)

    def package(self, summary: Summary) -> Package:
        if summary.id not in self._packages:
            source = summary.id.source
            if source.kind == "path":
                self._packages[summary.id] = self.manifests.package(Path(source.url))
            else:
                self._packages[summary.id] = self._provider(source).package(summary)
        return self._packages[summary.id]

    def download(self, summaries: list[Summary]) -> None:
        missing = [each for each in summaries if not self.is_at_hand(each)]
        done: list[Summary] = []

        def fetch(summary: Summary) -> None:
            self.network.listener.progress(
                "Downloading", len(done), len(missing), [summary.id.name]
            )
            self.package(summary)
            done.append(summary)

        try:
            side_by_side(fetch, missing)
        finally:
            self.network.listener.progress("Downloading", len(missing), len(missing), [])

    def _provider(self, source: Source) -> Provider:
        if source not in self._providers:
            self._providers[source] = self._open(source)
        return self._providers[source]

    def _open(self, source: Source) -> Provider:
        config = self.manifests.config
        place = source
        if (name := _replacement(config, source)) is not None:
            for key in ("directory", "local-registry"):
                if (folder := config.path("source", name, key)) is not None:
                    return self._open_folder(source, folder, name, key)
            place = _defined_source(config, name) or source
        if place.kind == "git":
            return Repository(place, source, self.pins.get(source), self.manifests, self.network)
        if place.kind == "registry" and place != CRATES_IO:
            remedy = "give the address of its sparse index, which starts with `sparse+`"
            raise unsupported(f"a registry whose index is a git repository ({place})", None, remedy)
        url = CRATES_IO_INDEX if place == CRATES_IO else place.url
        return Registry(SparseShelf(url, self.network), source, self.manifests)

    def _open_folder(self, source: Source, folder: Path, name: str, key: str) -> Provider:
        if not folder.is_dir():
            place = self.manifests.config.place("source", name, key)
            raise ProjectError(f"there is no folder `{folder}`", "correct its path", place)
        if key == "directory":
            return Directory(folder, source, self.manifests)
        return Registry(LocalShelf(folder), source, self.manifests)


def side_by_side(work: Callable[[T], object], items: list[T]) -> None:
    """For work that waits on the network. After a failure, no more is started."""
    if items:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(_CONNECTIONS) as pool:
            list(pool.map(work, items))


def _replacement(config: Config, source: Source) -> str | None:
    """The name, under `[source]` or `[registries]`, of what stands in for it."""
    names = ["crates-io", *config.names("source")]
    name = next((each for each in names if _defined_source(config, each) == source), None)
    seen = []
    while name is not None and (table := config.holder("source", name, "replace-with")):
        seen.append(name)
        name = table.require("replace-with", str)
        if name in seen:
            raise table.error(f"the source `{name}` replaces itself", "", "replace-with")
        if name not in names and config.registry(name) is None:
            raise table.error(f"there is no source `{name}`", choices(names), "replace-with")
        keys = ("replace-with", "directory", "local-registry")
        if not (
            _defined_source(config, name) or any(config.holder("source", name, k) for k in keys)
        ):
            remedy = "give it a `directory`, a `registry`, a `local-registry` or `git`"
            raise table.error(f"the source `{name}` says nowhere", remedy, "replace-with")
    return name if seen else None


def _defined_source(config: Config, name: str) -> Source | None:
    if name == "crates-io":
        return CRATES_IO
    if (index := config.get(str, "source", name, "registry")) is not None:
        return registry_source(index)
    if (table := config.holder("source", name, "git")) is not None:
        return Source("git", table.require("git", str), git_reference(table))
    return None if name in config.names("source") else config.registry(name)
