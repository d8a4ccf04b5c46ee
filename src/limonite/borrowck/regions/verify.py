"""Checking the solved regions against what is known of the universal ones.

Invariant: inside a closure, a failure that its creator could put right becomes a requirement on
the creator, and is not an error.
"""

from __future__ import annotations

from functools import partial

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId
from limonite.base.span import NO_SPAN, Span
from limonite.borrowck.regions import errors, hidden, outlives, report, terms
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.blame import best_reason
from limonite.borrowck.regions.constraints import Constraints, Origin, Reason
from limonite.borrowck.regions.graph import Node, RegionGraph
from limonite.borrowck.regions.names import Holder, RegionNames
from limonite.borrowck.regions.type_check import Requirements
from limonite.borrowck.regions.universal import STATIC_INDEX
from limonite.hir.queries import body_owner
from limonite.mir.dataflow import members
from limonite.query.engine import def_span
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import replace
from limonite.ty.generics import ParamKind
from limonite.ty.regions import ERASED, Region
from limonite.ty.term import HAS_FREE_REGION, T, Term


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

    def span(self, reason: Reason) -> Span:
        return def_span(self.cx.db, self.definition) if reason.span is NO_SPAN else reason.span

    def pass_on(self, longer: Term, shorter: Node, reason: Reason) -> None:
        reason = Reason(reason.category, self.span(reason), from_closure=True)
        for bound in self.universal.external_bounds(shorter, above=True):
            self.requirements.outlives.append((longer, self.universal.regions[bound], reason))

    def as_external(self, term: T) -> T:
        """With the regions that the body's creator cannot name left unknown."""

        def external(part: Term) -> Term | None:
            if not isinstance(part, Region):
                return None
            node = self.graph.equal_universal(part)
            if node is None or self.universal.local >> node & 1:
                return ERASED
            return self.universal.regions[node]

        return replace(term, HAS_FREE_REGION, external)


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
    needed = [pair for pair in pairs if _outlives_by_value(verifier.graph, *pair)]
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
        db.emit(errors.not_general_enough(span, of_impl and leak.origin is not Origin.ALIAS_VALUE))


def check_type_tests(verifier: Verifier, tests: list[outlives.TypeTest]) -> None:
    graph = verifier.graph
    reported: set[tuple[Term, Span]] = set()
    for ty, region, reason in tests:
        node = graph.node(region)
        if node is None or type_outlives(verifier.cx, graph, ty, node):
            continue
        if verifier.is_nested:
            for shorter in members(_universal_part(graph, node)):
                verifier.pass_on(verifier.as_external(ty), shorter, reason)
        elif (key := (terms.erased(ty), reason.span)) not in reported:
            reported.add(key)
            verifier.cx.db.emit(_type_too_short(verifier, ty, node, verifier.span(reason)))


def _type_too_short(verifier: Verifier, ty: Term, node: Node, span: Span) -> Diagnostic:
    graph = verifier.graph
    needed = members(graph.value(node) & graph.universal_mask)
    if not needed:
        return errors.type_not_for_all(span, ty)
    outlived = graph.universal.outlived
    longest = max(needed, key=lambda each: outlived[each] & graph.universal_mask)
    return errors.type_too_short(span, terms.erased(ty), verifier.names.written(longest))


def pass_on_hidden_types(verifier: Verifier) -> None:
    for opaque, ty, reason in verifier.cx.opaque_uses:
        use = (verifier.as_external(opaque), verifier.as_external(ty), reason)
        verifier.requirements.opaque_uses.append(use)


def _universal_part(graph: RegionGraph, node: Node) -> int:
    """Only what is `'static` is known to outlive a placeholder."""
    value = graph.value(node)
    return value & graph.universal_mask | (value > graph.universal_mask) << STATIC_INDEX


def _outlives_by_value(graph: RegionGraph, longer: Node, shorter: Node) -> bool:
    outlived = 0
    for each in members(graph.value(longer) & graph.universal_mask):
        outlived |= graph.universal.outlived[each]
    is_same = graph.component_of[longer] == graph.component_of[shorter]
    return is_same or not _universal_part(graph, shorter) & ~outlived


def _may_be_equal(graph: RegionGraph, assumed: Region, actual: Region) -> bool:
    """A variable in an assumption comes from normalising it, and stands for an unknown region."""
    first, second = graph.universal.index.get(assumed), graph.node(actual)
    if first is None or second is None:
        return True
    return _outlives_by_value(graph, first, second) and _outlives_by_value(graph, second, first)


def type_outlives(cx: Constraints, graph: RegionGraph, term: Term, node: Node) -> bool:
    """`term` is a region, a type parameter or an alias."""
    if not _universal_part(graph, node):
        return True  # whatever a body can name outlasts it
    if isinstance(term, Region):
        bounds = [term]
    else:
        bounds = outlives.bounds_of(cx, graph.universal, term, partial(_may_be_equal, graph))
    for bound in bounds:
        start = graph.node(bound)
        if start is None or _outlives_by_value(graph, start, node):
            return True
    if type(term) is not t.Projection and type(term) is not t.Opaque:
        return False
    components: list[Term] = []
    for part in terms.captured_args(cx.db, term):
        terms.components(cx.db, part, components)
    return False not in [type_outlives(cx, graph, part, node) for part in components]


def check_hidden_types(verifier: Verifier, found: list[hidden.Member]) -> None:
    graph, db = verifier.graph, verifier.cx.db
    reported = set()
    for member in found:
        if not hidden.is_captured(graph, member) and member.opaque.def_id not in reported:
            reported.add(member.opaque.def_id)
            db.emit(_hidden_type_captures(verifier, member))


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
