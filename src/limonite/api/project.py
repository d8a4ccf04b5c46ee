"""Opening a Cargo project, and each crate in it.

Invariant: nothing is compiled until a crate is opened, and then only what that crate needs.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from limonite.api.boundary import Error, compiling
from limonite.api.crate import Crate, open_file
from limonite.api.modules import as_words
from limonite.project.build.context import Context
from limonite.project.build.environment import adopted
from limonite.project.build.invocation import invocation
from limonite.project.build.scheduler import build
from limonite.project.errors import BuildFailed, ProjectError, choices
from limonite.project.model import Kind
from limonite.project.plan.planner import Goal, Targets, make_plan
from limonite.project.plan.units import Unit, in_order
from limonite.project.project import open_project as open_for
from limonite.project.request import Listener, Request

T = TypeVar("T")


def open_project(
    path: str | os.PathLike[str],
    *,
    features: Sequence[str] = (),
    all_features: bool = False,
    default_features: bool = True,
    profile: str = "dev",
    offline: bool = False,
) -> Project:
    """`path` is a Cargo.toml or its folder. As `limonite check` does, this brings Cargo.lock up to
    date and downloads the dependencies."""
    request = Request(
        profile=profile,
        features=tuple(as_words(features, "features")),
        all_features=all_features,
        default_features=default_features,
        offline=offline,
    )

    def plan() -> Project:
        project = open_for(Path(path), request, Listener())
        return Project(Context(project, make_plan(project, Goal.CHECK, Targets()), delivers=False))

    return _guarded(plan)


def _guarded(work: Callable[[], T]) -> T:
    try:
        return work()
    except BuildFailed as failure:
        raise Error(failure.report()) from None
    except (ProjectError, OSError) as failure:
        raise Error(f"{failure}") from None


class Project:
    """Get it from `open_project`."""

    def __init__(self, cx: Context) -> None:
        self._cx = cx
        units = [each for each in in_order(cx.plan.roots) if each.target.kind is not Kind.SCRIPT]
        self._crates: dict[Unit, ProjectCrate] = {}
        for unit in units:
            uses = {name: self._crates[each] for name, each in unit.externs}
            self._crates[unit] = ProjectCrate(cx, unit, uses)

    def __repr__(self) -> str:
        return f"<limonite.Project {self._cx.home}>"

    def crates(self) -> list[ProjectCrate]:
        """Its libraries and programs and all that they use, each after its dependencies.

        A package comes twice if build scripts or macros use it with other settings.
        """
        return list(self._crates.values())

    def crate(self, name: str) -> ProjectCrate:
        """By `NAME` or `NAME@VERSION`. A library comes before a program of its name."""
        found = [
            each for each in self.crates() if name in (each.name, f"{each.name}@{each.version}")
        ]
        if not found:
            known = choices([each.name for each in self.crates()])
            raise Error(f"there is no crate `{name}`; {known}")
        if len(versions := {f"{each.name}@{each.version}" for each in found}) > 1:
            raise Error(f"`{name}` could be several crates; {choices(list(versions))}")
        return ([each for each in found if each.kind != "bin"] or found)[-1]


class ProjectCrate:
    """One crate of a project or of its dependencies. Get it from `Project.crates` or `crate`."""

    def __init__(self, cx: Context, unit: Unit, dependencies: dict[str, ProjectCrate]) -> None:
        self._cx = cx
        self._unit = unit
        self.name: str = unit.target.crate_name
        self.package: str = unit.package.id.name
        self.version: str = unit.package.id.version
        self.kind: str = "proc-macro" if unit.is_macro else unit.target.kind.value
        self.root: Path = unit.target.root
        self.features: tuple[str, ...] = unit.features
        self.is_member: bool = unit.package in cx.project.workspace.members
        self.dependencies: dict[str, ProjectCrate] = dependencies

    def __repr__(self) -> str:
        return f"<limonite.ProjectCrate: {self.kind} {self.name} {self.version}>"

    def open(self) -> Crate:
        """Builds its dependencies, and checks it. Its own errors are in `Crate.diagnostics`."""
        _guarded(lambda: build(self._cx, self._unit.needs))
        how = _guarded(lambda: invocation(self._cx, self._unit))

        def check() -> Crate:
            with adopted(how.environment):  # for `env!` and procedural macros
                return open_file(how.root, flags=how.words)

        return compiling(check)
