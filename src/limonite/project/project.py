"""A project, opened for one request: its workspace, its configuration and its resolved graph.

Invariant: once it is open, Cargo.lock is up to date.
"""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import Struct

from limonite.project.config import Config
from limonite.project.errors import ProjectError, unsupported
from limonite.project.manifest.packages import Manifests
from limonite.project.manifest.workspace import Workspace, read_workspace
from limonite.project.model import MANIFEST, Package, PackageId
from limonite.project.platforms import TRIPLE
from limonite.project.request import Listener, Request
from limonite.project.resolution.resolve import resolve
from limonite.project.resolution.search import Graph
from limonite.project.sources.catalog import Catalog
from limonite.project.sources.network import Network
from limonite.project.toolchain import Toolchain


class Project(Struct, frozen=True, eq=False):
    request: Request
    listener: Listener
    config: Config
    workspace: Workspace
    catalog: Catalog
    graph: Graph
    toolchain: Toolchain
    target_folder: Path
    names_triple: bool  # which keeps `rustflags` from build scripts, and moves the outputs

    def package(self, package: PackageId) -> Package:
        return self.catalog.package(self.graph.summaries[package])

    @property
    def jobs(self) -> int:
        """A negative number leaves that many processors free."""
        processors, jobs = len(os.sched_getaffinity(0)), self.request.jobs
        if jobs is None and (table := self.config.holder("build", "jobs")):
            jobs = None if table.raw("jobs") == "default" else table.get("jobs", int)
        if jobs == 0:
            raise ProjectError("the number of jobs cannot be 0")
        return processors if jobs is None else max(1, jobs if jobs > 0 else processors + jobs)


def open_project(
    path: Path | None, request: Request, listener: Listener, update: list[str] | None = None
) -> Project:
    """`path` is a manifest or its folder. Without one, it is the project around the current."""
    config, workspace, manifests = open_workspace(path, request, listener)
    catalog = Catalog(manifests, Network(config, request.offline, listener))
    target = target_folder(request, config, workspace)
    for folder in (target, workspace.root, *[each.folder for each in workspace.members]):
        _require_text(folder)
    names_triple = _names_triple(request, config)
    graph = resolve(workspace, catalog, request.locked, update)
    toolchain = Toolchain(config, target)
    return Project(
        request, listener, config, workspace, catalog, graph, toolchain, target, names_triple
    )


def open_workspace(
    path: Path | None, request: Request, listener: Listener
) -> tuple[Config, Workspace, Manifests]:
    start = Path(os.path.abspath(path or "."))
    start = start.parent if start.name == MANIFEST else start
    folders = (start,) if path else (start, *start.parents)
    if (folder := next((each for each in folders if (each / MANIFEST).is_file()), None)) is None:
        problem = f"there is no {MANIFEST} in `{start}`{'' if path else ' or above it'}"
        raise ProjectError(problem, "name a project's folder, or a single .rs file")
    config = Config(start, request)
    manifests = Manifests(config)
    return config, read_workspace(manifests, folder, listener), manifests


def target_folder(request: Request, config: Config, workspace: Workspace) -> Path:
    chosen = request.target_folder or config.environment.get("CARGO_TARGET_DIR")
    if chosen:
        return Path(os.path.abspath(chosen))
    return config.path("build", "target-dir") or workspace.root / "target"


def _require_text(folder: Path) -> None:
    try:
        str(folder).encode()
    except UnicodeEncodeError:
        raise ProjectError(f"the path `{folder}` is not valid UTF-8", "rename it") from None


def _names_triple(request: Request, config: Config) -> bool:
    triples = [request.triple] if request.triple else config.words("build", "target")
    for triple in triples:
        if triple not in (TRIPLE, "host-tuple"):
            place = None if request.triple else config.place("build", "target")
            remedy = f"its only target is {TRIPLE}"
            raise unsupported(f"the target `{triple}`", place, remedy)
    return bool(triples)
