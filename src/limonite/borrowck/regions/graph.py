"""Solving outlives constraints.

Invariant: a region's value is the least that satisfies them: all that the regions it outlives
hold. Regions that outlive each other form one component and share a value. Nodes are the universal
regions by index, then the variables; a set of universal regions and placeholders is a bit mask.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count

from limonite.borrowck.regions.constraints import Constraints, Reason
from limonite.borrowck.regions.outlives import Edge
from limonite.borrowck.regions.universal import STATIC_INDEX, UniversalRegions
from limonite.ty.regions import ERROR_REGION, Region, RegionVar
from limonite.ty.term import Term

Node = int
Step = tuple[Node, Reason]  # an edge, by the node that it leads to


class RegionGraph:
    def __init__(self, cx: Constraints, universal: UniversalRegions, edges: list[Edge]) -> None:
        self.universal = universal
        self.offset = len(universal.regions)
        self.universal_mask = (1 << self.offset) - 1
        self.universes = [0] * self.offset + cx.universes
        # The node of each bit: universal regions are their own, placeholders follow.
        self.elements = [
            *range(self.offset),
            *[self.offset + each for each in sorted(cx.placeholders)],
        ]
        self.edges: list[list[Step]] = [[] for _ in self.universes]
        nodes: dict[Term, Node] = dict(zip(cx.variables, count(self.offset)))
        nodes |= {ERROR_REGION: STATIC_INDEX, **universal.index}
        self._nodes = nodes
        for longer, shorter, reason in edges:
            self.edges[nodes[longer]].append((nodes[shorter], reason))
        self.components: list[list[Node]] = []  # each after all that it outlives
        self.component_of = [-1] * len(self.edges)
        self._find_components()
        self.held: list[int] = []  # by component: its universal regions and placeholders

    def node(self, region: Term) -> Node:
        return self._nodes[region]

    def region(self, node: Node) -> Region:
        return self.universal.regions[node] if node < self.offset else RegionVar(node - self.offset)

    def value(self, node: Node) -> int:
        return self.held[self.component_of[node]]

    def _find_components(self) -> None:
        """Tarjan's algorithm, with its own stack."""
        edges, components, component_of = self.edges, self.components, self.component_of
        lowest = [0] * len(edges)  # one more than the lowest stack position reached
        # Variables mostly outlive later ones, so in this order few searches go anywhere.
        for root in reversed(range(len(edges))):
            if lowest[root]:
                continue
            for target, _ in edges[root]:
                if not lowest[target]:
                    self._search_from(root, lowest)
                    break
            else:
                lowest[root], component_of[root] = 1, len(components)
                components.append([root])

    def _search_from(self, root: Node, lowest: list[int]) -> None:
        edges, components, component_of = self.edges, self.components, self.component_of
        stack = [root]
        lowest[root] = 1
        path = [(root, 1, iter(edges[root]))]
        while path:
            node, own, steps = path[-1]
            for target, _ in steps:
                if not lowest[target]:
                    stack.append(target)
                    lowest[target] = len(stack)
                    path.append((target, len(stack), iter(edges[target])))
                    break
                if component_of[target] < 0 and lowest[target] < lowest[node]:
                    lowest[node] = lowest[target]
            else:
                path.pop()
                if lowest[node] == own:
                    members = stack[own - 1 :]
                    del stack[own - 1 :]
                    for member in members:
                        component_of[member] = len(components)
                    components.append(members)
                elif lowest[node] < lowest[parent := path[-1][0]]:
                    lowest[parent] = lowest[node]

    def propagate(self, adjust: Callable[[int, int], int] | None = None) -> None:
        """Finds `held`. `adjust` may add to a component's value before others take it."""
        held = self.held = [0] * len(self.components)
        component_of, universes = self.component_of, self.universes
        for bit, node in enumerate(self.elements):
            held[component_of[node]] |= 1 << bit
        for component, members in enumerate(self.components):
            value = held[component]
            for member in members:
                for target, _ in self.edges[member]:
                    value |= held[component_of[target]]
            if value > self.universal_mask:
                value = self._confine(value, min([universes[member] for member in members]))
            held[component] = value if adjust is None else adjust(component, value)

    def _confine(self, value: int, universe: int) -> int:
        """To outlive a placeholder that it cannot name, a region must outlive everything."""
        placeholders = value >> self.offset
        while placeholders:
            bit = placeholders.bit_length() - 1
            placeholders ^= 1 << bit
            if self.universes[self.elements[self.offset + bit]] > universe:
                value = value ^ 1 << self.offset + bit | 1 << STATIC_INDEX
        return value

    def outlived_within_body(self, roots: list[Node]) -> set[Node]:
        """Of the roots that hold no universal region: they, and all that they outlive."""
        pending = [node for node in roots if not self.value(node) & self.universal_mask]
        found = set(pending)
        while pending:
            for target, _ in self.edges[pending.pop()]:
                if target not in found:
                    found.add(target)
                    pending.append(target)
        return found

    def propagate_points(self, live: dict[int, int], everywhere: int) -> list[int]:
        """Gives the points of each component. `live` is by variable."""
        points = [0] * len(self.components)
        component_of = self.component_of
        for variable, where in live.items():
            points[component_of[self.offset + variable]] |= where
        for component, members in enumerate(self.components):
            if self.held[component] & self.universal_mask:
                points[component] = everywhere
                continue
            value = points[component]
            for member in members:
                for target, _ in self.edges[member]:
                    if more := points[component_of[target]]:
                        value = value | more if value else more
            points[component] = value
        return points

    def upper_bounds(self) -> list[int]:
        """By component: the universal regions that must outlive it."""
        bounds = [0] * len(self.components)
        for node in range(self.offset):
            bounds[self.component_of[node]] |= 1 << node
        for component in reversed(range(len(self.components))):
            for member in self.components[component] if bounds[component] else ():
                for target, _ in self.edges[member]:
                    bounds[self.component_of[target]] |= bounds[component]
        return bounds

    def equal_universals(self, region: Term) -> list[Node]:
        """Those that the constraints make it equal to, in order; itself first if it is one."""
        node = self.node(region)
        equal = sorted(self.components[self.component_of[node]], key=lambda it: (it != node, it))
        return [each for each in equal if each < self.offset]

    def is_static(self, node: Node) -> bool:
        """`'static` outlives everything without a constraint that says so."""
        return bool(self.value(node) >> STATIC_INDEX & 1)

    def paths(self, start: Node, is_goal: Callable[[Node], bool]) -> Iterator[list[Step]]:
        """The shortest chain of constraints to each goal not beyond another, nearest first."""
        came_from: dict[Node, tuple[Node, Reason] | None] = {start: None}
        queue = [start]
        for node in queue:
            if is_goal(node):
                steps: list[Step] = []
                while (origin := came_from[node]) is not None:
                    steps.append((node, origin[1]))
                    node = origin[0]
                yield steps[::-1]
                continue
            for target, reason in self.edges[node]:
                if target not in came_from:
                    came_from[target] = (node, reason)
                    queue.append(target)

    def path(self, start: Node, is_goal: Callable[[Node], bool]) -> list[Step] | None:
        """To the nearest goal; empty if `start` is one."""
        return next(self.paths(start, is_goal), None)

    def path_to_universal(self, start: Node, goal: Node) -> list[Step]:
        found = self.path(start, lambda node: node == goal)
        if found is None:  # `'static` is also reached through a placeholder
            placeholders = set(self.elements[self.offset :]) - {start}
            found = self.path(start, lambda node: node in placeholders)
        return found or []
