"""Which features, and so which optional dependencies, each package has in one build.

Invariant: the first resolver gives a package one set, whoever asks. The later ones keep apart what
build scripts and macros ask, and do not hear other platforms, or tests that are not built.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from limonite.project.errors import ProjectError, choices
from limonite.project.model import Dependency, PackageId, Use, split_feature
from limonite.project.resolution.search import Graph

# A package, and whether it is built for a build script or a macro.
Side = tuple[PackageId, bool]


class Features:
    def __init__(
        self,
        graph: Graph,
        resolver: int,
        is_for_here: Callable[[Dependency, bool], bool],
        is_macro: Callable[[PackageId], bool],
    ) -> None:
        self._graph = graph
        self._is_unified = resolver == 1
        self._is_for_here = is_for_here
        self._is_macro = is_macro
        self._tested: set[PackageId] = set()
        self._features: dict[Side, set[str]] = {}
        self._optional: dict[Side, set[str]] = defaultdict(set)
        self._waiting: dict[tuple[Side, str], set[str]] = defaultdict(set)  # weak features
        self._steps: list[tuple[Side, str]] = []

    def activate(self, asked: dict[PackageId, list[str]], has_tests: bool) -> Features:
        self._tested = set(asked) if has_tests or self._is_unified else set()
        for package, values in asked.items():
            for for_host in {False, not self._is_unified and self._is_macro(package)}:
                # An empty value only says that the package is used.
                self._steps += [((package, for_host), value) for value in ("", *values)]
        while self._steps:
            side, value = self._steps.pop()
            if side not in self._features:
                self._features[side] = set()
                for dependency, other in self._edges(side):
                    if not dependency.is_optional:
                        self._use(dependency, other)
            if value:
                self._apply(side, value)
        return self

    def of(self, package: PackageId, for_host: bool) -> tuple[str, ...]:
        return tuple(sorted(self._features.get(self._side(package, for_host), ())))

    def has(self, package: PackageId, for_host: bool) -> bool:
        return self._side(package, for_host) in self._features

    def dependencies(self, package: PackageId, for_host: bool) -> dict[Dependency, PackageId]:
        """Those that are turned on, and are for this machine."""
        turned_on = self._optional[self._side(package, for_host)]
        return {
            each: other
            for each, other in self._graph.edges[package].items()
            if not each.is_optional or each.name in turned_on
            if each.use is not Use.DEV or package in self._tested
            if self._is_for_here(each, for_host)
        }

    def _side(self, package: PackageId, for_host: bool) -> Side:
        return package, for_host and not self._is_unified

    def _edges(self, side: Side, name: str | None = None) -> list[tuple[Dependency, Side]]:
        package, for_host = side
        return [
            (each, (other, for_host or (each.use is Use.BUILD and not self._is_unified)))
            for each, other in self._graph.edges[package].items()
            if name in (None, each.name)
            if each.use is not Use.DEV or package in self._tested
            if self._is_unified or self._is_for_here(each, for_host)
        ]

    def _ask(self, side: Side, *values: str) -> None:
        package, for_host = side
        side = (package, for_host or (not self._is_unified and self._is_macro(package)))
        self._steps += [(side, value) for value in values]

    def _use(self, dependency: Dependency, other: Side) -> None:
        self._ask(other, "default" if dependency.default_features else "", *dependency.features)

    def _apply(self, side: Side, value: str) -> None:
        name, feature, is_weak = split_feature(value)
        if name is None:
            self._turn_on_feature(side, value)
        elif feature is None:
            self._turn_on_dependency(side, name)
        else:
            for dependency, other in self._edges(side, name):
                if dependency.is_optional and is_weak and name not in self._optional[side]:
                    self._waiting[side, name].add(value)
                    continue
                if dependency.is_optional and not is_weak:
                    self._turn_on_dependency(side, name)
                    if name in self._graph.summaries[side[0]].features:
                        self._turn_on_feature(side, name)
                self._ask(other, feature)

    def _turn_on_feature(self, side: Side, feature: str) -> None:
        known = self._graph.summaries[side[0]].features
        if feature not in known and feature != "default":
            raise ProjectError(f"`{side[0]}` has no feature `{feature}`", choices(list(known)))
        if feature in known and feature not in self._features[side]:
            self._features[side].add(feature)
            self._steps += [(side, value) for value in known[feature]]

    def _turn_on_dependency(self, side: Side, name: str) -> None:
        if name not in self._optional[side]:
            self._optional[side].add(name)
            self._steps += [(side, value) for value in self._waiting.pop((side, name), ())]
            for dependency, other in self._edges(side, name):
                self._use(dependency, other)
