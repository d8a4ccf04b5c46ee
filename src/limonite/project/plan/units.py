"""The unit graph: each run of the compiler or of a build script, and what it waits for.

Invariant: equal work is one unit, so a package that build scripts and the program both use in the
same way is compiled once.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import astuple, replace

from limonite.project.errors import ProjectError
from limonite.project.model import Dependency, Kind, Package, PackageId, Target, Use
from limonite.project.plan.features import Features
from limonite.project.plan.profiles import Profile, Profiles
from limonite.project.platforms import TRIPLE
from limonite.project.project import Project
from limonite.project.tables import Table


class Mode(StrEnum):
    BUILD = "build"
    CHECK = "check"  # only for what nothing can depend on: a library's check is its build
    RUN = "run"  # of a build script


class Unit(Struct, frozen=True, eq=False, kw_only=True):
    package: Package
    target: Target
    mode: Mode = Mode.BUILD
    is_test: bool = False
    crate_types: tuple[str, ...] = ()
    profile: Profile
    features: tuple[str, ...]
    flags: tuple[str, ...]
    externs: tuple[tuple[str, Unit], ...] = ()
    # The run of its package's build script. For that run, the script's own build, unless the
    # configuration stands in for it.
    script: Unit | None = None
    # For a run, those of the dependencies with `links`, whose metadata it is given.
    linked: tuple[Unit, ...] = ()

    @property
    def needs(self) -> list[Unit]:
        return [*[unit for _, unit in self.externs], *filter(None, [self.script]), *self.linked]

    @property
    def is_macro(self) -> bool:
        return self.crate_types == ("proc-macro",) and not self.is_test


def in_order(units: Iterable[Unit]) -> list[Unit]:
    """With all that they need, each after its needs."""
    done: dict[Unit, None] = {}
    stack = [(unit, False) for unit in reversed(list(units))]
    while stack:
        unit, is_ready = stack.pop()
        if is_ready:
            done[unit] = None
        elif unit not in done:
            stack += [(unit, True), *[(each, False) for each in reversed(unit.needs)]]
    return list(done)


class Units:
    def __init__(
        self, project: Project, features: Features, profiles: Profiles, exported: list[Package]
    ) -> None:
        """The libraries of `exported` get all their crate types. Others need only serve Rust."""
        self._project = project
        self._features = features
        self._profiles = profiles
        self._exported = exported
        self._interned: dict[Hashable, Unit] = {}
        self._libraries: dict[tuple[Package, bool, bool], Unit] = {}
        self._runs: dict[tuple[Package, bool], Unit] = {}

    def start_over(self) -> None:
        """In a second pass, build scripts find the libraries that the program has in the first."""
        self._libraries.clear()
        self._runs.clear()

    def root(self, package: Package, target: Target, mode: Mode, is_test: bool) -> Unit:
        if target.kind is Kind.LIB and not is_test:
            return self.library(package, target.is_macro, unwinds=False)
        is_macro = package.library is not None and package.library.is_macro
        for_host = target.is_macro or not self._features.has(package.id, False)
        is_for_tests = is_test or target.kind is not Kind.BIN
        uses = (Use.NORMAL, Use.DEV) if is_for_tests else (Use.NORMAL,)
        externs = self._externs(package, for_host, uses, unwinds=is_test)
        if target.kind is not Kind.LIB and package.library and package.library.is_linkable:
            externs[package.library.crate_name] = self.library(package, is_macro, is_test)
        unit = self._compiled(package, target, for_host, externs, unwinds=is_test)
        unit = unit if for_host else self._as_final_link(unit)
        return self._intern(replace(unit, mode=mode, is_test=is_test))

    def doctests(self, package: Package) -> Unit:
        """It is never built itself: it says what the tests are compiled with."""
        assert package.library is not None
        for_host = package.library.is_macro
        externs = self._externs(package, for_host, (Use.NORMAL, Use.DEV), unwinds=True)
        externs[package.library.crate_name] = self.library(package, for_host, unwinds=True)
        unit = self._compiled(package, package.library, for_host, externs, unwinds=True)
        own_flags = () if for_host else self._project.request.flags
        return replace(
            unit,
            crate_types=("proc-macro" if for_host else "lib",),
            profile=Profile(debug="0", strip="none"),  # as with rustdoc, whatever the profile
            flags=(*self._project.toolchain.rustdocflags, *own_flags),
        )

    def library(self, package: Package, for_host: bool, unwinds: bool) -> Unit:
        """A test catches panics, so all that it uses `unwinds` whatever the profile says."""
        if (key := (package, for_host, unwinds)) not in self._libraries:
            target = package.library
            assert target is not None
            externs = self._externs(package, for_host, (Use.NORMAL,), unwinds)
            unit = self._compiled(package, target, for_host, externs, unwinds)
            if not target.is_macro and (for_host or package not in self._exported):
                unit = replace(unit, crate_types=("lib",))
            twin = replace(unit, profile=self._profile(package, for_host, unwinds, True))
            if not for_host and not set(unit.crate_types) <= {"lib", "rlib"}:
                unit = self._as_final_link(unit)
            self._libraries[key] = self._interned.get(astuple(twin)) or self._intern(unit)
        return self._libraries[key]

    def _as_final_link(self, unit: Unit) -> Unit:
        """Only this has `lto`, so that libraries are the same with and without it."""
        return replace(unit, profile=replace(unit.profile, lto=self._profiles.base.lto))

    def _compiled(
        self,
        package: Package,
        target: Target,
        for_host: bool,
        externs: dict[str, Unit],
        unwinds: bool,
    ) -> Unit:
        return Unit(
            package=package,
            target=target,
            crate_types=target.crate_types,
            profile=self._profile(package, for_host, unwinds),
            features=self._features.of(package.id, for_host),
            flags=flags_for(self._project, for_host),
            externs=tuple(sorted(externs.items())),
            script=self._script_run(package, for_host),
        )

    def _script_run(self, package: Package, for_host: bool) -> Unit | None:
        if package.script is None:
            return None
        if (package, for_host) not in self._runs:
            features = self._features.of(package.id, for_host)
            program = Unit(
                package=package,
                target=package.script,
                crate_types=("bin",),
                profile=self._profile(package, True, unwinds=True),
                features=features,
                flags=flags_for(self._project, True),
                externs=tuple(sorted(self._externs(package, for_host, (Use.BUILD,), True).items())),
            )
            used = self._used(package, for_host, (Use.NORMAL,)).values()
            linking = [each for each in dict.fromkeys(used) if each.summary.links]
            runs = [self._script_run(each, for_host or _is_macro(each)) for each in linking]
            run = Unit(
                package=package,
                target=package.script,
                mode=Mode.RUN,
                profile=self._profile(package, for_host, unwinds=True, with_debug=True),
                features=features,
                flags=flags_for(self._project, for_host),
                script=None if script_override(self._project, package) else self._intern(program),
                linked=tuple(filter(None, runs)),
            )
            self._runs[package, for_host] = self._intern(run)
        return self._runs[package, for_host]

    def _used(
        self, package: Package, for_host: bool, uses: tuple[Use, ...]
    ) -> dict[Dependency, Package]:
        edges = self._features.dependencies(package.id, for_host)
        used = sorted([each for each in edges if each.use in uses], key=lambda each: each.name)
        return {each: self._project.package(edges[each]) for each in used}

    def _externs(
        self, package: Package, for_host: bool, uses: tuple[Use, ...], unwinds: bool
    ) -> dict[str, Unit]:
        externs: dict[str, Unit] = {}
        for dependency, other in self._used(package, for_host, uses).items():
            if other.library is None or not other.library.is_linkable:
                problem = f"`{other.id.name}` has no library that Rust code can use"
                self._project.listener.warning(ProjectError(problem, "", dependency.place))
                continue
            name = dependency.name if dependency.is_renamed else other.library.name
            is_host = for_host or dependency.use is Use.BUILD or other.library.is_macro
            unit = self.library(other, is_host, unwinds or is_host)
            if externs.setdefault(name.replace("-", "_"), unit) is not unit:
                problem = f"two dependencies of `{package.id.name}` are named `{name}`"
                raise ProjectError(problem, "rename one with `package = ...`", dependency.place)
        return externs

    def _profile(
        self, package: Package, for_host: bool, unwinds: bool, with_debug: bool = False
    ) -> Profile:
        """What runs only during the build is made quickly: unoptimised, and with no line tables."""
        base = self._profiles.base
        host = replace(base, opt_level="0", debug=base.debug if with_debug else "0")
        is_member = package in self._project.workspace.members
        profile = self._profiles.of(package.id, is_member, host if for_host else None)
        return replace(profile, panic="unwind") if unwinds or for_host else profile

    def _intern(self, unit: Unit) -> Unit:
        return self._interned.setdefault(astuple(unit), unit)


def flags_for(project: Project, for_host: bool) -> tuple[str, ...]:
    if for_host:
        return () if project.names_triple else project.toolchain.rustflags
    return (*project.toolchain.rustflags, *project.request.flags)


def script_override(project: Project, package: Package) -> Table | None:
    links = package.summary.links
    return next(reversed(project.config.tables("target", TRIPLE, links)), None) if links else None


def is_macro_package(project: Project, package: PackageId) -> bool:
    return _is_macro(project.package(package))


def _is_macro(package: Package) -> bool:
    return package.library is not None and package.library.is_macro
