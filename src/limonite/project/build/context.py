"""The state of one build, and the names and places of its units.

Invariant: a unit's name depends on no folder that a copy of the project would not share.
"""

from __future__ import annotations

import os
from pathlib import Path

from limonite.project.build.jobserver import Jobserver
from limonite.project.build.processes import Processes
from limonite.project.build.products import Directives, Product
from limonite.project.build.store import Store
from limonite.project.digests import fingerprint
from limonite.project.model import Kind, Package
from limonite.project.plan.planner import Plan
from limonite.project.plan.units import Mode, Unit, in_order
from limonite.project.platforms import TRIPLE
from limonite.project.project import Project


class Context:
    def __init__(self, project: Project, plan: Plan, delivers: bool = True) -> None:
        """Unless it `delivers`, no output is put where cargo would put it."""
        project.toolchain.check_settings(project.listener)
        self.delivers = delivers
        self.project = project
        self.plan = plan
        self.store = Store(project.toolchain.own_folder)
        self.processes = Processes()
        self.jobserver = Jobserver(project.jobs)
        self.products: dict[Unit, Product] = {}
        self.delivered: dict[Path, Unit] = {}
        self.home = project.workspace.root
        triple = TRIPLE if project.names_triple else ""
        self.output_folder = project.target_folder / triple / plan.profiles.folder_name
        self._marks: dict[Unit, str] = {}
        self._uses_macros: dict[Unit, bool] = {}
        # The runs of build scripts whose libraries a unit is linked with, its own first.
        self.linked_runs: dict[Unit, dict[Unit, None]] = {}
        for unit in in_order([*plan.roots, *plan.doctests]):
            self._enter(unit)

    def _enter(self, unit: Unit) -> None:
        package, target = unit.package, unit.target
        origin = self.shown(package.folder) if package.is_local else str(package.id.source)
        self._marks[unit] = fingerprint(
            (package.id.name, package.id.version, origin, target.kind, target.name),
            (unit.mode, unit.is_test, unit.crate_types, unit.features, unit.profile, unit.flags),
            [self._marks[each] for each in unit.needs],
        )[:16]
        externs = [each for _, each in unit.externs]
        self._uses_macros[unit] = any([e.is_macro or self._uses_macros[e] for e in externs])
        runs = self.linked_runs[unit] = {}
        if unit.script is not None and unit.mode is not Mode.RUN:
            runs[unit.script] = None
        for each in externs:
            runs |= {} if each.is_macro else self.linked_runs[each]

    def mark(self, unit: Unit) -> str:
        """Tells it from every other unit, and stays the same when its source is edited."""
        return self._marks[unit]

    def slot(self, unit: Unit) -> str:
        return f"{unit.package.id.name}-{self.mark(unit)}"

    def is_shared(self, unit: Unit) -> bool:
        """A macro or a script may read any file of the user's, so that work is not shared."""
        if not unit.package.is_local:
            return True
        is_program = unit.target.kind not in (Kind.LIB, Kind.SCRIPT) or unit.is_test
        is_for_c = not set(unit.crate_types) <= {"lib", "rlib", "proc-macro", "bin"}
        return not (is_program or is_for_c or unit.mode is Mode.RUN or self._uses_macros[unit])

    def is_editable(self, package: Package) -> bool:
        """Otherwise it was downloaded, and its folder's name says what is in it."""
        return package.is_local or self.project.catalog.is_vendored(package.id.source)

    def is_at_home(self, package: Package) -> bool:
        """Whether it moves with the workspace."""
        return self.is_editable(package) and package.folder.is_relative_to(self.home)

    def shown(self, path: Path) -> str:
        return os.path.relpath(path, self.home) if path.is_relative_to(self.home) else str(path)

    def directives(self, run: Unit | None) -> Directives:
        return (run and self.products[run].record.directives) or Directives()

    def file_names(self, unit: Unit) -> dict[str, str]:
        """Of its outputs, by crate type."""
        stem = f"{unit.target.crate_name}-{self.mark(unit)}"
        if unit.mode is not Mode.BUILD:
            return {}
        if unit.is_test:
            return {"bin": stem}
        suffixes = {"lib": "rlib", "rlib": "rlib", "staticlib": "a"}
        return {
            each: stem if each == "bin" else f"lib{stem}.{suffixes.get(each, 'so')}"
            for each in unit.crate_types
        }

    def crate_file(self, unit: Unit) -> str | None:
        """The name of the output that other crates use."""
        names = self.file_names(unit)
        return next(filter(None, map(names.get, ("lib", "rlib", "proc-macro", "dylib"))), None)
