"""From a request and its targets to the units that are wanted.

Invariant: only packages that the build uses are downloaded. A target that is named must be built,
while one that is only implied is passed over if its `required-features` are off.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from fnmatch import fnmatchcase

from msgspec import Struct

from limonite.project.errors import ProjectError, choices
from limonite.project.manifest.targets import package_table
from limonite.project.model import Dependency, Kind, Package, PackageId, Target, Use, split_feature
from limonite.project.plan.features import Features
from limonite.project.plan.profiles import Profiles
from limonite.project.plan.selection import asked_features, selected_packages
from limonite.project.plan.units import Mode, Unit, Units, flags_for, in_order, is_macro_package
from limonite.project.platforms import holds
from limonite.project.project import Project
from limonite.project.versions import RUST_RELEASE

Choice = tuple[Package, Target]


class Goal(StrEnum):
    BUILD = "build"
    CHECK = "check"
    TEST = "test"
    RUN = "run"  # one program
    INSPECT = "inspect"  # one crate, which the caller compiles


class Targets(Struct, frozen=True, kw_only=True):
    """As the flags choose them. With none, the goal has its usual ones."""

    named: tuple[tuple[Kind, str], ...] = ()  # `--bin NAME`, and `--lib` with the pattern `*`
    kinds: tuple[Kind, ...] = ()  # `--bins`
    only_doctests: bool = False

    @property
    def is_usual(self) -> bool:
        return not (self.named or self.kinds or self.only_doctests)


class Plan(Struct, frozen=True, eq=False):
    profiles: Profiles
    roots: list[Unit]
    doctests: list[Unit]


def make_plan(project: Project, goal: Goal, targets: Targets) -> Plan:
    request, selected = project.request, selected_packages(project)
    profiles = Profiles(
        request.profile, project.workspace.manifest, project.config, project.listener
    )
    for warning in profiles.idle_overrides(project.graph.summaries):
        project.listener.warning(warning)
    if goal in (Goal.RUN, Goal.INSPECT) and targets.is_usual:
        targets = Targets(named=(_usual_target(project, selected, goal),))
    kinds = {*targets.kinds, *[kind for kind, _ in targets.named]}
    has_tests = goal is Goal.TEST or not kinds <= {Kind.LIB, Kind.BIN}
    features = _features(project, selected, has_tests)
    wanted = _wanted(project, selected, features, goal, targets)
    if goal in (Goal.RUN, Goal.INSPECT) and len(wanted) != 1:
        found = choices([f"{package.id.name}: {target.name}" for (package, target), _ in wanted])
        raise ProjectError(f"this needs exactly one target, and {found}", "choose with `-p`")
    units = Units(project, features, profiles, selected if goal is Goal.BUILD else [])
    mode = Mode.CHECK if goal is Goal.CHECK else Mode.BUILD
    documented = _documented(selected, targets) if goal is Goal.TEST else []
    for _ in range(2):
        units.start_over()
        roots = [units.root(*choice, mode, is_test) for choice, is_test in wanted]
        doctests = [units.doctests(each) for each in documented]
    if not request.ignore_rust_version:
        _check_rust_versions(in_order([*roots, *doctests]))
    return Plan(profiles, list(dict.fromkeys(roots)), doctests)


def _features(project: Project, selected: list[Package], has_tests: bool) -> Features:
    asked = asked_features(project, selected)

    def is_for_here(dependency: Dependency, for_host: bool) -> bool:
        if dependency.platform is None:
            return True
        flags = flags_for(project, for_host or dependency.use is Use.BUILD)
        return holds(dependency.platform, project.toolchain.cfg(flags))

    def activate(is_macro: Callable[[PackageId], bool]) -> Features:
        features = Features(project.graph, project.workspace.resolver, is_for_here, is_macro)
        return features.activate(asked, has_tests)

    # Only a package's manifest says whether it is a macro, so a rough pass finds what to download.
    if not all(map(project.catalog.is_at_hand, project.graph.summaries.values())):
        rough = activate(lambda package: False)
        used = [each.id for each in selected]
        for package in used:  # which grows
            edges = {**rough.dependencies(package, False), **rough.dependencies(package, True)}
            used += {
                other for each, other in edges.items() if has_tests or each.use is not Use.DEV
            } - set(used)
        project.catalog.download([project.graph.summaries[each] for each in used])
    return activate(lambda package: is_macro_package(project, package))


def _targets_of(project: Project, package: Package) -> list[Target]:
    return project.workspace.members.get(package) or list(filter(None, [package.library]))


def _usual_target(project: Project, selected: list[Package], goal: Goal) -> tuple[Kind, str]:
    if goal is Goal.INSPECT and any([each.library for each in selected]):
        return Kind.LIB, "*"
    names = [t.name for each in selected for t in _targets_of(project, each) if t.kind is Kind.BIN]
    usual = [package_table(each.manifest).get("default-run", str) for each in selected]
    if len(chosen := list(filter(None, usual)) or names) == 1:
        return Kind.BIN, chosen[0]
    if not names:
        raise ProjectError("there is no program to run", "add src/main.rs, or name an `--example`")
    remedy = f"choose with `--bin NAME`, or set `package.default-run`: {choices(names)}"
    raise ProjectError("there are several programs", remedy)


def _wanted(
    project: Project, selected: list[Package], features: Features, goal: Goal, targets: Targets
) -> list[tuple[Choice, bool]]:
    """Each with whether it is built as a test."""
    offered = [(package, each) for package in selected for each in _targets_of(project, package)]
    possible = [each for each in offered if not _missing_features(each, features)]
    wanted = []
    for kind, pattern in targets.named:
        of_kind = [each for each in offered if each[1].kind is kind]
        if not (found := [each for each in of_kind if fnmatchcase(each[1].name, pattern)]):
            if kind is Kind.LIB:
                raise ProjectError("there is no library", "add src/lib.rs")
            names = [each.name for _, each in of_kind]
            raise ProjectError(f"there is no {kind} named `{pattern}`", choices(names))
        for choice in found:
            if missing := ",".join(_missing_features(choice, features)):
                problem = f"the {kind} `{choice[1].name}` needs features that are off"
                raise ProjectError(problem, f"pass `--features {missing}`")
        wanted += [(each, goal is Goal.TEST or kind in (Kind.TEST, Kind.BENCH)) for each in found]
    for choice in possible:
        wanted += [(choice, is_test) for is_test in _implied(choice[1], goal, targets)]
    if goal in (Goal.TEST, Goal.BUILD):  # an integration test may run its package's programs
        tested = [package for (package, t), _ in wanted if t.kind in (Kind.TEST, Kind.BENCH)]
        wanted += [((p, t), False) for p, t in possible if p in tested and t.kind is Kind.BIN]
    order = list(Kind)
    return sorted(wanted, key=lambda w: (w[0][0].id.name, order.index(w[0][1].kind), w[0][1].name))


def _implied(target: Target, goal: Goal, targets: Targets) -> set[bool]:
    """Whether a target that is not named is built as a test, as itself, as both or not at all."""
    if targets.is_usual:
        if goal is not Goal.TEST:
            return {False} if target.kind in (Kind.LIB, Kind.BIN) else set()
        return {True} if target.is_tested else {False} if target.kind is Kind.EXAMPLE else set()
    ways = set()
    if Kind.TEST in targets.kinds and target.is_tested:
        ways.add(True)
    if target.kind in targets.kinds and target.kind is not Kind.TEST:
        ways.add(goal is Goal.TEST or target.kind is Kind.BENCH)
    return ways


def _missing_features(choice: Choice, features: Features) -> list[str]:
    package, target = choice

    def is_on(value: str) -> bool:
        name, feature, _ = split_feature(value)
        edges = features.dependencies(package.id, False) if name else {}
        owners = (
            [other for each, other in edges.items() if each.name == name] if name else [package.id]
        )
        return any([feature in features.of(each, False) for each in owners])

    return [value for value in target.required_features if not is_on(value)]


def _documented(selected: list[Package], targets: Targets) -> list[Package]:
    libraries = {
        each: each.library for each in selected if each.library and each.library.is_linkable
    }
    if targets.only_doctests and not libraries:
        raise ProjectError("only a library has documentation tests, and there is none")
    return [
        package
        for package, library in libraries.items()
        if targets.only_doctests or (targets.is_usual and library.has_doctests)
    ]


def _check_rust_versions(units: list[Unit]) -> None:
    for package in [unit.package for unit in units]:
        if (package.summary.rust_version or ()) > RUST_RELEASE:
            ours = ".".join(map(str, RUST_RELEASE))
            problem = (
                f"`{package.id}` needs Rust {package.about['rust-version']}, and this is {ours}"
            )
            remedy = "ask for an older version of it, or pass `--ignore-rust-version`"
            raise package_table(package.manifest).error(problem, remedy, "rust-version")
