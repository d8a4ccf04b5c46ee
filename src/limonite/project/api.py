"""Projects, for the rest of limonite.

`path` is always a Cargo.toml or its folder. A `Request` has the profile, the features and extra
flags. A `Listener` hears of the work, and its `before_download` may raise to keep off the network.

Invariant: what is wrong with the project or its code is raised as a `ProjectError`. If code did not
compile, that is a `BuildFailed`, with the diagnostics.
"""

from __future__ import annotations

from pathlib import Path

from limonite.project.build.context import Context
from limonite.project.build.delivery import output_paths
from limonite.project.build.invocation import Invocation, invocation
from limonite.project.build.scheduler import build
from limonite.project.errors import BuildFailed, ProjectError
from limonite.project.model import Kind
from limonite.project.plan.planner import Goal, Targets, make_plan
from limonite.project.project import open_project
from limonite.project.request import Listener, Request

__all__ = [
    "BuildFailed", "Invocation", "Listener", "ProjectError", "Request", "build_cdylib",
    "prepare_library",
]  # fmt: skip

_LIBRARY = Targets(named=((Kind.LIB, "*"),))


def prepare_library(path: Path, request: Request, listener: Listener) -> Invocation:
    """Builds what a package's library needs, and says how to compile it, as `--crate-type=lib`."""
    project = open_project(path, request, listener)
    cx = Context(project, make_plan(project, Goal.INSPECT, _LIBRARY))
    (unit,) = cx.plan.roots
    build(cx, unit.needs)
    return invocation(cx, unit)


def build_cdylib(path: Path, request: Request, listener: Listener) -> Path:
    """Of a package whose library has that crate type."""
    project = open_project(path, request, listener)
    cx = Context(project, make_plan(project, Goal.BUILD, _LIBRARY))
    units = [each for each in cx.plan.roots if "cdylib" in each.crate_types]
    if len(units) != 1:
        remedy = 'give one package `crate-type = ["cdylib"]` under `[lib]`'
        place = cx.plan.roots[0].package.manifest.place("lib")
        raise ProjectError(f"there are {len(units)} libraries for C, not one", remedy, place)
    build(cx, units)
    return output_paths(cx, units[0])["cdylib"]
