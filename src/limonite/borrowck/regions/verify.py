"""Checking the solved regions against what is known of the universal ones.

Invariant: inside a closure, a failure that its creator could put right becomes a requirement on
the creator, and is not an error.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import NO_SPAN, Span
from limonite.borrowck.regions import errors, hidden, outlives, terms
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.blame import RegionNames, best_reason
from limonite.borrowck.regions.constraints import Constraints, Reason
from limonite.borrowck.regions.graph import Node, RegionGraph
from limonite.borrowck.regions.type_check import Requirement
from limonite.borrowck.regions.universal import STATIC_INDEX
from limonite.hir import nodes as hir
from limonite.hir.queries import body_owner, item_as
from limonite.mir.dataflow import members
from limonite.query.engine import def_span
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import liberate, replace, walk
from limonite.ty.regions import ERASED, LateRegion, Region
from limonite.ty.term import HAS_FREE_REGION, Term


class Verifier:
    def __init__(self, cx: Constraints, graph: RegionGraph, definition: DefId) -> None:
        self.cx = cx
        self.graph = graph
        self.universal = graph.universal
        self.definition = definition
        self.is_nested = body_owner(definition) is not definition
        self.names = RegionNames(cx.db, graph.universal)
        self.requirements: list[Requirement] = []

    def span(self, reason: Reason) -> Span:
        return def_span(self.cx.db, self.definition) if reason.span is NO_SPAN else reason.span

    def pass_on(self, longer: Term, shorter: Node, reason: Reason) -> None:
        reason = Reason(reason.category, self.span(reason), from_closure=True)
        for bound in self.universal.external_bounds(shorter, above=True):
            self.requirements.append((longer, self.universal.regions[bound], reason))


def unproved_pairs(graph: RegionGraph) -> list[tuple[Node, Node]]:
    """The universal regions that must outlive another, and are not known to."""
    outlived = graph.universal.outlived
    return [
        (longer, shorter)
        for longer in range(graph.offset)
        for shorter in members(graph.value(longer) & graph.universal_mask & ~outlived[longer])
    ]


def check_universal_regions(verifier: Verifier, returns_from_fn_mut: bool) -> None:
    graph, universal = verifier.graph, verifier.universal
    reported = set()
    for longer, shorter in unproved_pairs(graph):
        reason = best_reason(graph.path_to_universal(longer, shorter))
        if verifier.is_nested and (bounds := universal.external_bounds(longer, above=False)):
            above = universal.external_bounds(shorter, above=True)
            pairs = [(low, high) for low in bounds for high in above]
            # Any one of them would do; those that the body needs anyway cost the creator nothing.
            needed = [pair for pair in pairs if _outlives_by_value(graph, *pair)]
            for low, high in needed or pairs:
                verifier.pass_on(universal.regions[low], high, reason)
        elif graph.component_of[longer] not in reported:
            reported.add(graph.component_of[longer])
            verifier.cx.db.emit(_too_short(verifier, longer, shorter, reason, returns_from_fn_mut))


def _too_short(
    verifier: Verifier, longer: Node, shorter: Node, reason: Reason, returns_from_fn_mut: bool
) -> Diagnostic:
    span, category, names = verifier.span(reason), reason.category, verifier.names
    for named, anonymous in ((shorter, longer), (longer, shorter)):
        name = names.written(named)
        if name is not None and named != STATIC_INDEX and names.written(anonymous) is None:
            if (parameter := _parameter_with(verifier, anonymous)) is not None:
                return errors.explicit_lifetime_needed(span, name, parameter)
    local = verifier.universal.local
    if local >> longer & 1 and not local >> shorter & 1:
        if category is Category.RETURN and returns_from_fn_mut:
            return errors.capture_escapes(span)
        is_closure = verifier.definition.kind is DefKind.CLOSURE
        if category is Category.CALL_ARGUMENT or (category is Category.ASSIGNMENT and is_closure):
            what = "closure" if is_closure else "function"
            return errors.escapes(span, category, names.of(longer), names.of(shorter), what)
    return errors.too_short(span, category, names.of(longer), names.of(shorter))


def _parameter_with(verifier: Verifier, node: Node) -> Span | None:
    """The type of the parameter that elides this region, if the user is free to name it there."""
    db = verifier.cx.db
    region = verifier.universal.regions[node]
    if type(region) is not LateRegion or region.scope.kind is DefKind.CLOSURE:
        return None
    function = region.scope
    if function.container.kind is DefKind.IMPL:
        if queries.impl_header(db, function.container).trait_ref is not None:
            return None
    decl = item_as(db, function, hir.FnItem).decl
    inputs = liberate(queries.fn_sig(db, function), function).inputs
    for position, (ty, written) in enumerate(zip(inputs, decl.inputs)):
        if region in walk(ty, HAS_FREE_REGION):
            return (
                None if not position and decl.self_kind is not hir.SelfKind.NONE else written.span
            )
    return None


def leaking_placeholders(graph: RegionGraph) -> list[Reason]:
    """A placeholder stands for any region, so it may outlive only what was made for its sake."""
    placeholders = set(graph.elements[graph.offset :])
    found = []
    for start in sorted(placeholders):

        def is_beyond(node: Node, start: Node = start) -> bool:
            is_other = node in placeholders and node != start
            return is_other or graph.universes[node] < graph.universes[start]

        if graph.edges[start] and (path := graph.path(start, is_beyond)) is not None:
            found.append(path[0][1])
    return found


def check_placeholders(verifier: Verifier) -> None:
    for reason in leaking_placeholders(verifier.graph):
        of_impl = reason.proves_trait or reason.category is Category.PREDICATE
        verifier.cx.db.emit(errors.not_general_enough(verifier.span(reason), of_impl))


def check_type_tests(verifier: Verifier, tests: list[outlives.TypeTest]) -> None:
    graph = verifier.graph
    reported: set[tuple[Term, Span]] = set()
    for ty, region, reason in tests:
        node = graph.node(region)
        if node is None or type_outlives(verifier.cx, graph, ty, node):
            continue
        needed = members(_universal_part(graph, node))
        if verifier.is_nested:
            subject = replace(ty, HAS_FREE_REGION, lambda part: _external(graph, part))
            for shorter in needed:
                verifier.pass_on(subject, shorter, reason)
        elif (key := (terms.erased(ty), reason.span)) not in reported:
            reported.add(key)
            longest = max(
                needed, key=lambda each: graph.universal.outlived[each] & graph.universal_mask
            )
            longest = STATIC_INDEX if STATIC_INDEX in needed else longest
            name = verifier.names.written(longest)
            verifier.cx.db.emit(errors.type_too_short(verifier.span(reason), ty, name))


def _external(graph: RegionGraph, part: Term) -> Term | None:
    if not isinstance(part, Region):
        return None
    node = graph.equal_universal(part)
    return (
        ERASED
        if node is None or graph.universal.local >> node & 1
        else graph.universal.regions[node]
    )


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


def type_outlives(cx: Constraints, graph: RegionGraph, term: Term, node: Node) -> bool:
    """`term` is a region, a type parameter or an alias."""
    if not _universal_part(graph, node):
        return True  # whatever a body can name outlasts it
    bounds = [term] if isinstance(term, Region) else outlives.bounds_of(cx, graph.universal, term)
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
            candidates = graph.upper_bounds()[graph.component_of[member.node]]
            name = verifier.names.of(members(candidates)[-1]) if candidates else "'_"
            opaque = def_span(db, member.opaque.def_id)
            db.emit(errors.hidden_type_captures(verifier.span(member.reason), name, opaque))
