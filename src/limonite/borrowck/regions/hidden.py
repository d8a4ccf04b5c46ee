"""The regions of the hidden types that a body gives its opaque types.

Invariant: each such region ends up equal to `'static` or to a region that the opaque type
captures; the least that fits is chosen.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.borrowck.regions import goals, terms
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import Constraints, Reason
from limonite.borrowck.regions.graph import Node, RegionGraph
from limonite.borrowck.regions.universal import STATIC_INDEX, UniversalRegions
from limonite.borrowck.regions.well_formed import require_well_formed
from limonite.mir.dataflow import members
from limonite.ty import types as t
from limonite.ty.fold import replace, subst
from limonite.ty.queries import item_bounds
from limonite.ty.regions import Region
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
        captured = [arg for arg in terms.captured_args(cx.db, opaque) if isinstance(arg, Region)]
        choices = [graph.equal_universal(region) for region in captured]
        if None not in choices:  # otherwise this use does not define it
            # Captured regions that must outlive each other are each a choice.
            equal = {
                each for choice in choices if choice is not None for each in _equals(graph, choice)
            }
            for region in _regions(cx, hidden):
                if (node := graph.node(region)) is not None:
                    found.append(Member(node, (STATIC_INDEX, *sorted(equal)), opaque, reason))
    return found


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
    universal = graph.universal
    value = graph.value(member.node) & graph.universal_mask
    return any(
        not value & ~universal.outlived[choice]
        and any(universal.outlives(each, choice) for each in members(value))
        for choice in member.choices
    )
