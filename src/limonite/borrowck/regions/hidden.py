"""The regions of the hidden types that a body gives its opaque types.

Invariant: each such region ends up equal to `'static` or to a region that the opaque type
captures; the least that fits is chosen. Every use of an opaque type sees the same hidden type.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.borrowck.regions import goals, terms
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import Constraints, OpaqueUse, Reason
from limonite.borrowck.regions.graph import Node, RegionGraph
from limonite.borrowck.regions.universal import STATIC_INDEX, UniversalRegions
from limonite.borrowck.regions.well_formed import require_well_formed
from limonite.mir.dataflow import members
from limonite.ty import types as t
from limonite.ty.fold import replace, subst
from limonite.ty.queries import item_bounds
from limonite.ty.regions import STATIC, Region
from limonite.ty.term import HAS_FREE_REGION, HAS_OPAQUE, HAS_PROJECTION, Term


class Member(Struct, frozen=True, eq=False):
    """A region of a hidden type, and the universal regions that it may be."""

    node: Node
    choices: tuple[Node, ...]
    opaque: t.Opaque
    reason: Reason


def prove_hidden_types(cx: Constraints) -> None:
    for opaque, hidden, reason in cx.opaque_uses:  # which grows with each nested opaque type
        is_signature = reason.category is Category.OPAQUE_TYPE
        cx.reason = reason if is_signature else Reason(Category.PREDICATE, reason.span)
        require_well_formed(cx, hidden)

        def reveal(part: Term, opaque: t.Opaque = opaque, hidden: Term = hidden) -> Term | None:
            is_itself = part.head is opaque.def_id and part.args == opaque.args
            return hidden if is_itself else None

        for bound in item_bounds(cx.db, opaque.def_id):
            goals.prove(cx, replace(subst(bound, opaque.args), HAS_OPAQUE | HAS_PROJECTION, reveal))


def leave_to_creator(cx: Constraints, universal: UniversalRegions) -> None:
    """A closure cannot compare its creator's regions, so those of its hidden types are external."""
    for _, hidden, _ in cx.opaque_uses:
        for region in _regions(cx, hidden):
            universal.add(region, False)


def hidden_regions(cx: Constraints, graph: RegionGraph) -> list[Member]:
    found = []
    for opaque, hidden, reason in cx.opaque_uses:
        choices = [graph.equal_universal(region) for region in _captured(cx, opaque)]
        if None not in choices:  # otherwise this use does not define it
            # Captured regions that must outlive each other are each a choice.
            equal = {
                each for choice in choices if choice is not None for each in _equals(graph, choice)
            }
            for region in _regions(cx, hidden):
                if (node := graph.node(region)) is not None:
                    found.append(Member(node, (STATIC_INDEX, *sorted(equal)), opaque, reason))
    return found


def _captured(cx: Constraints, opaque: t.Opaque) -> list[Region]:
    return [arg for arg in terms.captured_args(cx.db, opaque) if isinstance(arg, Region)]


def _equals(graph: RegionGraph, node: Node) -> list[Node]:
    return [each for each in graph.components[graph.component_of[node]] if each < graph.offset]


def _regions(cx: Constraints, term: Term) -> list[Region]:
    """A closure's value holds none of its parent's lifetime parameters."""
    if not term.flags & HAS_FREE_REGION:
        return []
    if isinstance(term, Region):
        return [term]
    args = terms.captured_args(cx.db, term)
    if isinstance(term, t.Closure | t.CoroutineClosure | t.Coroutine):
        args = args[len(term.parent_args) :]
    return [region for arg in args for region in _regions(cx, arg)]


def propagate_with_members(graph: RegionGraph, found: list[Member]) -> None:
    by_component: dict[int, list[Member]] = {}
    for member in found:
        by_component.setdefault(graph.component_of[member.node], []).append(member)
    upper_bounds = graph.upper_bounds()

    def adjust(component: int, value: int) -> int:
        if component not in by_component or min(graph.components[component]) < graph.offset:
            return value
        for member in by_component[component]:
            lower = value & graph.universal_mask
            choice = _least_choice(graph.universal, member.choices, lower, upper_bounds[component])
            if choice is not None:
                value |= 1 << choice
                graph.edges[member.node].append(
                    (choice, Reason(Category.OPAQUE_TYPE, member.reason.span))
                )
        return value

    graph.propagate(adjust)


def _least_choice(
    universal: UniversalRegions, choices: tuple[Node, ...], lower: int, upper: int
) -> Node | None:
    outlives = universal.outlives
    fitting = [
        choice
        for choice in choices
        if not lower & ~universal.outlived[choice]
        and all(outlives(bound, choice) for bound in members(upper))
    ]
    least = None
    for choice in fitting:
        if all(outlives(choice, other) or outlives(other, choice) for other in fitting):
            if least is None or outlives(least, choice):
                least = choice
    return least


def is_captured(graph: RegionGraph, member: Member) -> bool:
    return any(_came_out_as(graph, member.node, choice) for choice in member.choices)


def _came_out_as(graph: RegionGraph, node: Node, choice: Node) -> bool:
    universal = graph.universal
    value = graph.value(node) & graph.universal_mask
    return not value & ~universal.outlived[choice] and any(
        universal.outlives(each, choice) for each in members(value)
    )


def equate_like_uses(cx: Constraints, graph: RegionGraph) -> None:
    """Uses whose arguments are equal have equal hidden types."""
    for uses in _comparable_uses(cx):
        first: dict[tuple[int, ...], list[Region]] = {}
        for opaque, hidden, cx.reason in uses:
            nodes = [graph.node(region) for region in _captured(cx, opaque)]
            if None not in nodes:
                key = tuple([graph.component_of[node] for node in nodes if node is not None])
                regions = _regions(cx, hidden)
                for region, wanted in zip(regions, first.setdefault(key, regions)):
                    _equate(cx, region, wanted)


def instantiate_other_uses(cx: Constraints, graph: RegionGraph) -> None:
    """A recursive call sees the hidden type with its own arguments for the function's."""
    for uses in _comparable_uses(cx):
        defining = next((use for use in uses if _parameters(cx, graph, use[0]) is not None), None)
        if defining is None:
            continue
        parameters = _parameters(cx, graph, defining[0]) or []
        choices = [STATIC_INDEX, *parameters]
        for position, region in enumerate(_regions(cx, defining[1])):
            node = graph.node(region)
            chosen = [it for it in choices if node is not None and _came_out_as(graph, node, it)]
            if len(chosen) != 1:
                continue
            for opaque, hidden, cx.reason in uses:
                if _parameters(cx, graph, opaque) != parameters:
                    wanted = [STATIC, *_captured(cx, opaque)][choices.index(chosen[0])]
                    _equate(cx, _regions(cx, hidden)[position], wanted)


def _comparable_uses(cx: Constraints) -> list[list[OpaqueUse]]:
    """The groups of several uses that differ only in their regions."""
    groups: dict[tuple[Term, Term, int, int], list[OpaqueUse]] = {}
    for use in cx.opaque_uses:
        opaque, hidden, _ = use
        if count := len(_regions(cx, hidden)):
            key = terms.erased(opaque), terms.erased(hidden), len(_captured(cx, opaque)), count
            groups.setdefault(key, []).append(use)
    return [uses for uses in groups.values() if len(uses) > 1]


def _parameters(cx: Constraints, graph: RegionGraph, opaque: t.Opaque) -> list[Node] | None:
    """What it captures, if those are distinct lifetime parameters."""
    nodes = [graph.equal_universal(region) for region in _captured(cx, opaque)]
    found = [node for node in nodes if node is not None and node != STATIC_INDEX]
    return found if len(set(found)) == len(nodes) else None


def _equate(cx: Constraints, a: Region, b: Region) -> None:
    cx.require_region(a, b)
    cx.require_region(b, a)
