"""The regions of the hidden types that a body gives its opaque types.

Invariant: each such region ends up equal to `'static` or to a region that the opaque type
captures; the least that fits is chosen. Every use of an opaque type is at distinct lifetime
parameters, and gives the same hidden type in terms of them.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId
from limonite.borrowck.regions import errors, goals, terms
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import Constraints, OpaqueUse, Reason
from limonite.borrowck.regions.graph import Node, RegionGraph
from limonite.borrowck.regions.universal import STATIC_INDEX, UniversalRegions
from limonite.mir.dataflow import members
from limonite.query.engine import def_span
from limonite.traits.infer import InferCtx
from limonite.traits.opaque import hidden_type_bounds
from limonite.traits.outlives import captured_args
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import replace
from limonite.ty.queries import opaque_captures
from limonite.ty.regions import STATIC, Region
from limonite.ty.term import HAS_ERROR, HAS_FREE_REGION, HAS_TY_PARAM, Term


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
        goals.prove_well_formed(cx, hidden)
        goals.prove(cx, *hidden_type_bounds(InferCtx(cx.db, cx.env), opaque, hidden))


def leave_to_creator(cx: Constraints, universal: UniversalRegions) -> None:
    """A closure cannot compare its creator's regions, so those of its hidden types are external."""
    for _, hidden, _ in cx.opaque_uses:
        for region in _regions(cx, hidden):
            universal.add(region, False)


def hidden_regions(cx: Constraints, graph: RegionGraph) -> list[Member]:
    found = []
    for opaque, hidden, reason in cx.opaque_uses:
        # Captured regions that must outlive each other are each a choice.
        equal = [graph.equal_universals(region) for region in _captured(cx, opaque)]
        if all(equal):  # otherwise this use does not define it, which is an error
            choices = (STATIC_INDEX, *sorted({each for nodes in equal for each in nodes}))
            for region in _regions(cx, hidden):
                found.append(Member(graph.node(region), choices, opaque, reason))
    return found


def _captured(cx: Constraints, opaque: t.Opaque) -> list[Region]:
    return [arg for arg in captured_args(cx.db, opaque) if isinstance(arg, Region)]


def _regions(cx: Constraints, term: Term) -> list[Region]:
    """A closure's value holds none of its parent's lifetime parameters."""
    if not term.flags & HAS_FREE_REGION:
        return []
    if isinstance(term, Region):
        return [term]
    args = captured_args(cx.db, term)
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


def chosen(graph: RegionGraph, member: Member) -> Node | None:
    """None if the region is none of those that it may be."""
    return next((each for each in member.choices if _came_out_as(graph, member.node, each)), None)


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
            key = tuple([graph.component_of[graph.node(each)] for each in _captured(cx, opaque)])
            regions = _regions(cx, hidden)
            for region, wanted in zip(regions, first.setdefault(key, regions)):
                cx.require_region(region, wanted)
                cx.require_region(wanted, region)


def _comparable_uses(cx: Constraints) -> list[list[OpaqueUse]]:
    """The groups of several uses that differ only in their regions."""
    groups: dict[tuple[Term, Term, int, int], list[OpaqueUse]] = {}
    for use in cx.opaque_uses:
        opaque, hidden, _ = use
        if count := len(_regions(cx, hidden)):
            key = terms.erased(opaque), terms.erased(hidden), len(_captured(cx, opaque)), count
            groups.setdefault(key, []).append(use)
    return [uses for uses in groups.values() if len(uses) > 1]


def check_uses_define(cx: Constraints, graph: RegionGraph) -> bool:
    """A use at any other regions would say too little about the hidden type."""
    faults = [_fault_of_use(cx, graph, opaque, reason) for opaque, _, reason in cx.opaque_uses]
    for fault in filter(None, faults):
        cx.db.emit(fault)
    return not any(faults)


def _fault_of_use(
    cx: Constraints, graph: RegionGraph, opaque: t.Opaque, reason: Reason
) -> Diagnostic | None:
    universal, written = graph.universal, def_span(cx.db, opaque.def_id)
    # The parameters as the function sees them. Its bounds may make some equal, or `'static`.
    generics = queries.generics_of(cx.db, opaque.def_id)
    inside = (*generics.identity[: generics.parent_count], *opaque_captures(cx.db, opaque.def_id))
    own = [universal.index.get(each) for each in _captured(cx, opaque.with_args(inside))]
    taken: dict[Node, Node | None] = {STATIC_INDEX: STATIC_INDEX}
    for region, parameter in zip(_captured(cx, opaque), own):
        equal = graph.equal_universals(region)
        if not equal:
            return errors.not_a_defining_use(reason.span, written)
        first = taken.setdefault(min(equal), parameter)
        if first != parameter and not universal.are_equal(first, parameter):
            if min(equal) == STATIC_INDEX:
                return errors.not_a_defining_use(reason.span, written)
            return errors.repeated_opaque_argument(reason.span, written)
    return None


def definitions(cx: Constraints, graph: RegionGraph) -> dict[DefId, t.Ty]:
    """Each hidden type in its opaque type's own parameters. The uses have passed their checks."""
    found: dict[DefId, tuple[t.Ty, Reason]] = {}
    for opaque, hidden, reason in sorted(cx.opaque_uses, key=lambda use: use[2].span.lo):
        assert isinstance(hidden, t.Ty)
        ty = _in_own_parameters(cx, graph, opaque, hidden)
        earlier, earlier_reason = found.setdefault(opaque.def_id, (ty, reason))
        if earlier is not ty and not (earlier.flags | ty.flags) & HAS_ERROR:
            cx.db.emit(errors.hidden_regions_differ(reason.span, earlier_reason.span))
    return {opaque: ty for opaque, (ty, _) in found.items()}


def _in_own_parameters(cx: Constraints, graph: RegionGraph, opaque: t.Opaque, ty: t.Ty) -> t.Ty:
    own = opaque.with_args(queries.generics_of(cx.db, opaque.def_id).identity)
    parameters: dict[Node, Term] = {STATIC_INDEX: STATIC}
    for region, parameter in zip(_captured(cx, opaque), _captured(cx, own)):
        for node in graph.equal_universals(region):
            parameters.setdefault(node, parameter)
    renaming: dict[Term, Term] = {
        arg: param for arg, param in zip(opaque.args, own.args) if not isinstance(arg, Region)
    }
    for region in _regions(cx, ty):
        fitting = [each for each in parameters if _came_out_as(graph, graph.node(region), each)]
        renaming[region] = parameters[fitting[0]]

    def rename(part: Term) -> Term | None:
        # No value of the type holds any other region that it names.
        return renaming.get(part, STATIC if isinstance(part, Region) else None)

    return replace(ty, HAS_FREE_REGION | HAS_TY_PARAM, rename)
