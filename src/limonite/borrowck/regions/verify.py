"""Checking the solved regions against what is known of the universal ones.

Invariant: inside a closure, a failure that its creator could put right becomes a requirement on
the creator, and is not an error.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import permutations
from typing import cast

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId
from limonite.base.span import NO_SPAN, Span
from limonite.borrowck.regions import errors, hidden, outlives, report, terms
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.blame import best_reason
from limonite.borrowck.regions.constraints import Constraints, Reason
from limonite.borrowck.regions.graph import Node, RegionGraph
from limonite.borrowck.regions.names import Holder, RegionNames
from limonite.borrowck.regions.type_check import Requirements
from limonite.borrowck.regions.universal import STATIC_INDEX
from limonite.hir.queries import body_owner
from limonite.mir.dataflow import members
from limonite.query.engine import def_span
from limonite.traits.constraints import Origin
from limonite.traits.outlives import captured_args
from limonite.ty import queries
from limonite.ty.generics import ParamKind
from limonite.ty.regions import ERROR_REGION, STATIC, Region
from limonite.ty.term import HAS_FREE_REGION, HAS_REGION_VAR, T, Term


class Verifier:
    def __init__(
        self, cx: Constraints, graph: RegionGraph, definition: DefId, holders: list[Holder]
    ) -> None:
        self.cx = cx
        self.graph = graph
        self.universal = graph.universal
        self.definition = definition
        self.is_nested = body_owner(definition) is not definition
        self.names = RegionNames(cx.db, graph.universal, definition, holders)
        self.requirements = Requirements(annotations=cx.annotations)
        self.points_of: Callable[[Node], int] | None = None  # None where there is no body

    def span(self, reason: Reason) -> Span:
        return def_span(self.cx.db, self.definition) if reason.span is NO_SPAN else reason.span

    def pass_on(self, longer: Term, shorter: Node, reason: Reason) -> None:
        reason = Reason(reason.category, self.span(reason), from_closure=True)
        for bound in self.universal.external_bounds(shorter, above=True):
            self.requirements.outlives.append((longer, self.universal.regions[bound], reason))

    def as_external(self, term: T) -> T | None:
        """In the regions of the body's creator; None if it has one that only the body can name."""
        if not term.flags & HAS_FREE_REGION or term is ERROR_REGION:
            return term
        if isinstance(term, Region):
            equal = self.graph.equal_universals(term)
            external = [each for each in equal if not self.universal.local >> each & 1]
            if external:
                return cast(T, self.universal.regions[external[0]])
            return cast(T, STATIC) if self.graph.is_static(self.graph.node(term)) else None
        captured = captured_args(self.cx.db, term)
        args = [self.as_external(arg) if arg in captured else STATIC for arg in term.args]
        known = tuple([arg for arg in args if arg is not None])
        return term.with_args(known) if len(known) == len(args) else None


def unproved(graph: RegionGraph, longer: Node) -> int:
    """The universal regions that a universal one must outlive, and is not known to."""
    return graph.value(longer) & graph.universal_mask & ~graph.universal.outlived[longer]


def check_universal_regions(verifier: Verifier, in_fn_mut: bool) -> None:
    """Regions that must be equal are each compared with the first of them, which then stands for
    them all. Each region is reported once."""
    graph, local = verifier.graph, verifier.universal.local
    for longer in range(graph.offset):
        needed = unproved(graph, longer)
        if needed and verifier.is_nested and not local >> longer & 1:
            _pass_on_nearest(verifier, longer, needed)
            needed &= local | 1 << STATIC_INDEX
        if needed and (first := min(graph.components[graph.component_of[longer]])) != longer:
            needed &= 1 << first
        for shorter in members(needed):
            reason = best_reason(graph.path_to_universal(longer, shorter))
            if not (verifier.is_nested and _pass_on_bounds(verifier, longer, shorter, reason)):
                leaves_body = bool(local >> longer & 1 and not local >> shorter & 1)
                span, body = verifier.span(reason), verifier.definition
                failure = report.Failure(
                    body, longer, shorter, reason.category, span, leaves_body, in_fn_mut
                )
                verifier.cx.db.emit(report.too_short(verifier.cx.db, verifier.names, failure))
                break


def _pass_on_nearest(verifier: Verifier, longer: Node, needed: int) -> None:
    """Between external regions, the creator needs only the direct links: the rest follow."""
    graph, universal = verifier.graph, verifier.universal

    def is_external(node: Node) -> bool:
        return node != longer and node < graph.offset and not universal.local >> node & 1

    for path in graph.paths(longer, is_external):
        if needed >> (shorter := path[-1][0]) & 1:
            verifier.pass_on(universal.regions[longer], shorter, best_reason(path))


def _pass_on_bounds(verifier: Verifier, longer: Node, shorter: Node, reason: Reason) -> bool:
    """Asks the creator for something that implies `longer: shorter`, if there is any such thing."""
    universal = verifier.universal
    above = universal.external_bounds(shorter, above=True)
    pairs = [
        (low, high) for low in universal.external_bounds(longer, above=False) for high in above
    ]
    # Any one of them would do; those that the body needs anyway cost the creator nothing.
    needed = [pair for pair in pairs if _outlives_by_value(verifier, *pair)]
    for low, high in needed or pairs:
        verifier.pass_on(universal.regions[low], high, reason)
    return bool(pairs)


class Leak(Struct, frozen=True):
    reason: Reason
    origin: Origin | None
    into: Node  # the region from outside that the placeholder would have to outlive


def leaking_placeholders(cx: Constraints, graph: RegionGraph) -> list[Leak]:
    """A placeholder stands for any region, so it may outlive only what was made for its sake."""
    placeholders = set(graph.elements[graph.offset :])
    found = []
    for start in sorted(placeholders):

        def is_beyond(node: Node, start: Node = start) -> bool:
            is_other = node in placeholders and node != start
            return is_other or graph.universes[node] < graph.universes[start]

        if graph.edges[start] and (path := graph.path(start, is_beyond)) is not None:
            node, reason = path[0]
            origin = cx.origins.get((graph.region(start), graph.region(node)))
            found.append(Leak(reason, origin, path[-1][0]))
    return found


def check_placeholders(verifier: Verifier, hidden_regions: list[hidden.Member]) -> None:
    db, holders = verifier.cx.db, {member.node: member for member in hidden_regions}
    for leak in leaking_placeholders(verifier.cx, verifier.graph):
        span = verifier.span(leak.reason)
        member = holders.get(leak.into)
        if member is not None and member.reason is leak.reason:  # defined under the binder
            db.emit(errors.hidden_type_holds_bound_region(span, def_span(db, member.opaque.def_id)))
            continue
        of_impl = leak.reason.proves_trait or leak.reason.category is Category.PREDICATE
        of_impl = of_impl or leak.origin is not None
        db.emit(errors.not_general_enough(span, of_impl and leak.origin is not Origin.ALIAS_VALUE))


def check_type_tests(verifier: Verifier, tests: list[outlives.TypeTest]) -> None:
    graph = verifier.graph
    reported: set[tuple[Term, object]] = set()  # each type once for a line
    for ty, region, reason in tests:
        node = graph.node(region)
        if type_outlives(verifier, ty, node):
            continue
        needed = _universal_part(graph.value(node), graph)
        if verifier.is_nested and needed and (external := verifier.as_external(ty)) is not None:
            for shorter in members(needed):
                verifier.pass_on(external, shorter, reason)
        elif (key := (terms.erased(ty), _line(reason.span))) not in reported:
            reported.add(key)
            verifier.cx.db.emit(_type_too_short(verifier, ty, node, verifier.span(reason)))


def _line(span: Span) -> tuple[object, int]:
    return span.file, span.file.position(span.lo)[0]


def _type_too_short(verifier: Verifier, ty: Term, node: Node, span: Span) -> Diagnostic:
    graph = verifier.graph
    needed = members(graph.value(node) & graph.universal_mask)
    if not needed:
        return errors.type_not_long_enough(span, terms.erased(ty), bool(graph.value(node)))
    outlived = graph.universal.outlived
    longest = max(needed, key=lambda each: outlived[each] & graph.universal_mask)
    if longest != STATIC_INDEX and verifier.names.parameter(longest) is None:
        return errors.type_not_long_enough(span, terms.erased(ty), False)
    return errors.type_too_short(span, terms.erased(ty), verifier.names.written(longest))


def pass_on_hidden_types(verifier: Verifier) -> None:
    db = verifier.cx.db
    for opaque, ty, reason in verifier.cx.opaque_uses:
        external = verifier.as_external(opaque)
        if external is None:
            db.emit(errors.not_a_defining_use(verifier.span(reason), def_span(db, opaque.def_id)))
        else:  # `hidden.leave_to_creator` has made the hidden type's regions external
            verifier.requirements.opaque_uses.append((external, ty, reason))


def _universal_part(value: int, graph: RegionGraph) -> int:
    """Only what is `'static` is known to outlive a placeholder."""
    return value & graph.universal_mask | (value > graph.universal_mask) << STATIC_INDEX


def _outlives_by_value(verifier: Verifier, longer: Node, shorter: Node) -> bool:
    graph = verifier.graph
    if graph.component_of[longer] == graph.component_of[shorter]:
        return True
    held = graph.value(longer)
    outlived = 0
    for each in members(held & graph.universal_mask):
        outlived |= graph.universal.outlived[each]
    if _universal_part(graph.value(shorter) & ~held, graph) & ~outlived:
        return False
    if outlived or verifier.points_of is None:
        return True  # a universal region holds every point
    return not verifier.points_of(shorter) & ~verifier.points_of(longer)


def type_outlives(verifier: Verifier, term: Term, node: Node) -> bool:
    graph = verifier.graph
    within_body = not graph.value(node)

    def is_long_enough(region: Region) -> bool:
        return _outlives_by_value(verifier, graph.node(region), node)

    def same(a: Region, b: Region) -> bool:
        first, second = graph.node(a), graph.node(b)
        if graph.is_static(first) and graph.is_static(second):
            return True
        if verifier.points_of is not None:  # in a body, only a constraint makes two regions one
            return graph.component_of[first] == graph.component_of[second]
        return all(_outlives_by_value(verifier, *pair) for pair in permutations((first, second)))

    if within_body and not term.flags & HAS_REGION_VAR:
        return True  # a type parameter outlasts the body
    db = verifier.cx.db
    return outlives.type_outlives(db, graph.universal, term, is_long_enough, same, within_body)


def check_hidden_types(verifier: Verifier, found: list[hidden.Member]) -> bool:
    graph, db = verifier.graph, verifier.cx.db
    reported = set()
    for member in found:
        if hidden.chosen(graph, member) is None and member.opaque.def_id not in reported:
            reported.add(member.opaque.def_id)
            db.emit(_hidden_type_captures(verifier, member))
    return not reported


def _hidden_type_captures(verifier: Verifier, member: hidden.Member) -> Diagnostic:
    graph, db, names = verifier.graph, verifier.cx.db, verifier.names
    candidates = members(graph.upper_bounds()[graph.component_of[member.node]])[-1:]
    regions = dict.fromkeys([*member.choices[1:], *candidates])
    listed = [names.written(each) or "'_" for each in regions]
    params = queries.generics_of(db, verifier.definition).params
    listed += [param.name for param in params if param.kind is not ParamKind.LIFETIME]
    name = names.of(candidates[0]) if candidates else "'_"
    opaque = def_span(db, member.opaque.def_id)
    found = errors.hidden_type_captures(verifier.span(member.reason), name, opaque, listed)
    found.labels += filter(None, [names.introduction(each) for each in candidates])
    return found
