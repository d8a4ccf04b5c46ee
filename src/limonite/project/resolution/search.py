"""The search for a version of every package.

Where several answers exist, cargo's depends on the order in which it decides, so that order is kept
here: the dependency with the fewest candidates first, and its best candidate first. General
resolvers decide in other orders, and allow a name only one version.

Invariant: one package of each compatible range is active, and one for each `links` name. A dead end
goes back to the latest decision that had a part in it, which skips no answer.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from heapq import heappop, heappush
from typing import NamedTuple

from msgspec import Struct

from limonite.project.errors import ProjectError
from limonite.project.model import Dependency, PackageId, Source, Summary, Use, split_feature
from limonite.project.versions import compatibility

_MOST_STEPS = 200_000

# For each of a package's dependencies, the candidates: the best first.
Candidates = Callable[[Summary, list[Dependency]], list[list[Summary]]]


class Graph(Struct):
    summaries: dict[PackageId, Summary]
    edges: dict[PackageId, dict[Dependency, PackageId]]


class Need(Struct, frozen=True, eq=False):
    """A dependency that is still to be met."""

    parent: Summary
    dependency: Dependency
    features: frozenset[str]
    candidates: list[Summary]
    cause: Decision | None  # which activated the parent, or these features of it


class Decision(Struct, eq=False):
    need: Need
    depth: int
    before: _State | None  # kept while another candidate remains
    tried: int = 0
    culprits: set[Decision] = set()  # the earlier decisions that ruled candidates out
    obstacles: list[Obstacle] = []


class Obstacle(NamedTuple):
    """Why a candidate was ruled out: it lacks `feature`, or `rival` has its place."""

    candidate: Summary
    rival: Summary | None = None
    cause: Decision | None = None
    feature: str = ""


class Unsolvable(Exception):
    def __init__(self, decision: Decision) -> None:
        self.decision = decision


class _State(Struct):
    # The needs of each activation, by how many candidates the next has, and then by age.
    waiting: list[tuple[int, int, tuple[Need, ...]]] = []
    holders: dict[Hashable, tuple[Summary, Decision | None]] = {}  # of ranges and `links` names
    features: dict[PackageId, frozenset[str]] = {}
    edges: dict[tuple[PackageId, Dependency], tuple[Summary, Decision]] = {}

    def copy(self) -> _State:
        return _State([*self.waiting], {**self.holders}, {**self.features}, {**self.edges})


class Search:
    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        self._state = _State()
        self._steps = 0

    def solve(self, members: list[Summary]) -> Graph:
        """With every feature and dev-dependency of the members. Raises `Unsolvable`."""
        for member in members:
            for place in _places(member, member.id.source):
                if (
                    other := self._state.holders.setdefault(place, (member, None))[0]
                ) is not member:
                    raise ProjectError(f"`{member.id}` and `{other.id}` both link `{member.links}`")
            self._activate(member, frozenset([*member.features, "default"]), None)
        depth = 0
        while self._state.waiting:
            need = self._next_need()
            before = self._state.copy() if len(need.candidates) > 1 else None
            depth = self._decide(Decision(need, depth + 1, before)).depth
        graph = Graph({each.id: each for each, _ in self._state.holders.values()}, {})
        graph.edges = {package: {} for package in graph.summaries}
        for (parent, dependency), (chosen, _) in self._state.edges.items():
            graph.edges[parent][dependency] = chosen.id
        return graph

    def _next_need(self) -> Need:
        _, age, needs = heappop(self._state.waiting)
        if needs[1:]:
            heappush(self._state.waiting, (len(needs[1].candidates), age, needs[1:]))
        return needs[0]

    def _decide(self, decision: Decision) -> Decision:
        """Gives the decision that went through, which after a dead end is an earlier one."""
        dead_end = None
        while not self._try_next_candidate(decision):
            dead_end = dead_end or decision
            # A decision with no other candidate passes the blame on, and needs no state.
            while True:
                culprits = decision.culprits | set(filter(None, [decision.need.cause]))
                if not culprits:
                    raise Unsolvable(dead_end)
                decision = max(culprits, key=lambda each: each.depth)
                decision.culprits |= culprits - {decision}
                if decision.before is not None and decision.tried < len(decision.need.candidates):
                    break
            self._state = decision.before.copy()
        return decision

    def _try_next_candidate(self, decision: Decision) -> bool:
        need = decision.need
        for candidate in need.candidates[decision.tried :]:
            decision.tried += 1
            self._steps += 1
            if self._steps > _MOST_STEPS:
                remedy = f"narrow the requirements on `{need.dependency.package}` and its users"
                raise ProjectError(f"no versions were found in {_MOST_STEPS} steps", remedy)
            if (obstacle := self._obstacle(need, candidate)) is not None:
                decision.obstacles.append(obstacle)
                decision.culprits.update(filter(None, [obstacle.cause]))
                continue
            for place in _places(candidate, need.dependency.source):
                self._state.holders.setdefault(place, (candidate, decision))
            self._state.edges.setdefault((need.parent.id, need.dependency), (candidate, decision))
            default = ["default"] if need.dependency.default_features else []
            self._activate(candidate, need.features.union(default), decision)
            return True
        return False

    def _obstacle(self, need: Need, candidate: Summary) -> Obstacle | None:
        places = _places(candidate, need.dependency.source)
        earlier = self._state.edges.get((need.parent.id, need.dependency))
        for held in (earlier, *map(self._state.holders.get, places)):
            if held is not None and held[0].id != candidate.id:
                return Obstacle(candidate, *held)
        if missing := need.features - candidate.features.keys():
            return Obstacle(candidate, feature=min(missing))
        return None

    def _activate(self, summary: Summary, asked: frozenset[str], cause: Decision | None) -> None:
        known = self._state.features.get(summary.id)
        if known is not None and asked & summary.features.keys() <= known:
            return
        features, wanted = _closure(summary, asked)
        self._state.features[summary.id] = features | (known or frozenset())
        used = [
            each
            for each in summary.dependencies
            if (not each.is_optional or each.name in wanted)
            and (each.use is not Use.DEV or cause is None)
        ]
        needs = [
            Need(
                summary, each, frozenset([*each.features, *wanted.get(each.name, ())]), found, cause
            )
            for each, found in zip(used, self._candidates(summary, used))
        ]
        if needs:
            needs.sort(key=lambda need: len(need.candidates))
            self._steps += 1
            heappush(self._state.waiting, (len(needs[0].candidates), self._steps, tuple(needs)))


def _places(summary: Summary, asked_of: Source) -> list[Hashable]:
    """What it must have to itself. A patch also has its range in the source that it patches."""
    package = summary.id
    sources = dict.fromkeys((package.source, asked_of))
    ranges: list[Hashable] = [
        (package.name, each, compatibility(package.version)) for each in sources
    ]
    return ranges if summary.links is None else [*ranges, summary.links]


def _closure(summary: Summary, asked: frozenset[str]) -> tuple[frozenset[str], dict[str, set[str]]]:
    """The features that follow from `asked`, and the dependencies that they name, with features.

    A weak feature counts as naming its dependency, so that the lock file serves every build.
    """
    features: set[str] = set()
    wanted: dict[str, set[str]] = {}
    optional = {each.name for each in summary.dependencies if each.is_optional}
    values = list(asked)
    while values:
        dependency, feature, is_weak = split_feature(values.pop())
        if dependency is not None:
            wanted.setdefault(dependency, set()).update(filter(None, [feature]))
            if feature is not None and not is_weak and dependency in optional:
                values.append(dependency)
        elif feature in summary.features and feature not in features:
            features.add(feature)
            values += summary.features[feature]
    return frozenset(features), wanted
