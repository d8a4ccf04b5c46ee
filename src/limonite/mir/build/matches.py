"""Building `match`, `let` patterns and guards, around the tests that `decisions` makes.

Invariant: nothing is moved out of the matched place until the arm's guard has passed; the guard
sees each variable through a shared reference. For the borrow checker, false edges hide the order
of the tests, and fake borrows keep a guard from changing what has been tested.
"""

from __future__ import annotations

from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.mir import nodes as mir
from limonite.mir.build import exprs, places, variables
from limonite.mir.build.candidates import Binding, Candidate, Flat, Pair, flatten, leaf_bindings
from limonite.mir.build.context import Builder, Exit, user_type
from limonite.mir.build.decisions import decide
from limonite.mir.build.scopes import Scope
from limonite.mir.nodes import BlockId, Place
from limonite.thir import nodes as thir
from limonite.ty import types as t
from limonite.ty.generics import Variance
from limonite.ty.regions import ERASED


def build_scrutinee(cx: Builder, expr: thir.Expr) -> Place:
    """The place may be open: a closure captures only the parts that its patterns look at."""
    place = places.as_open_place(cx, expr)
    if cx.checked and (resolved := places.resolve(cx, place)) is not None:
        cx.statements.append(mir.PlaceMention(resolved, expr.span))
    return place


def build_match(cx: Builder, destination: Place | None, expr: thir.Match) -> None:
    scrutinee = build_scrutinee(cx, expr.scrutinee)
    flats = [flatten(cx, scrutinee, arm.pat) for arm in expr.arms]
    candidates = [Candidate(flat, arm.guard is not None) for flat, arm in zip(flats, expr.arms)]
    frozen: list[Place] = []
    if cx.checked and any([arm.guard for arm in expr.arms]):
        frozen = _tested_places(cx, flats)
    _choose_exhaustively(cx, scrutinee, candidates, expr.scrutinee.span)
    joined = cx.new_block()
    for arm, candidate in zip(expr.arms, candidates):
        declared = variables.declare(cx, arm.pat, variables.text_after(arm.pat.span, arm.span))
        if arm.guard is not None:  # references are bound before the guard, and so outlive the rest
            declared.sort(key=lambda binding: not binding.by_ref)
        variables.schedule_drops(cx, declared, cx.scopes.push(arm.span))
        if arm.guard is None:
            _bind_leaves(cx, candidate, arm.span)
        else:
            _bind_guarded_leaves(cx, candidate, arm.guard, frozen, arm.span)
        exprs.into_scoped(cx, destination, arm.body)
        if arm.guard is not None:
            cx.pop_scope(arm.body.span)
        cx.pop_scope(arm.body.span)
        cx.goto(joined, arm.span)
    cx.enter(joined)


def build_irrefutable(
    cx: Builder, place: Place, pattern: thir.Pat, scope: Scope | None, visible: Span | None
) -> None:
    candidate = Candidate(flatten(cx, place, pattern), False)
    declared = variables.declare(cx, pattern, visible)
    if candidate.pairs:
        _choose_exhaustively(cx, place, [candidate], pattern.span)
    else:
        candidate.matched = cx.current
    _bind_leaves(cx, candidate, pattern.span)
    variables.schedule_drops(cx, declared, scope)


def build_refutable(
    cx: Builder,
    scrutinee: thir.Expr,
    pattern: thir.Pat,
    otherwise: Exit,
    scope: Scope,
    visible: Span,
) -> None:
    """Goes on where the pattern has matched."""
    candidate = Candidate(flatten(cx, build_scrutinee(cx, scrutinee), pattern), False)
    declared = variables.declare(cx, pattern, visible)
    failed = decide(cx, cx.current, [candidate], scrutinee.span)
    if cx.checked:
        _add_false_edges(cx, [candidate], failed, pattern.span)
    cx.blocks[failed].terminator = mir.Goto(cx.way_to(otherwise), pattern.span)
    _bind_leaves(cx, candidate, pattern.span)
    variables.schedule_drops(cx, declared, scope)


def _choose_exhaustively(cx: Builder, place: Place, arms: list[Candidate], span: Span) -> None:
    cx.enter(decide(cx, cx.current, arms, span))
    cx.blocks[cx.current].terminator = mir.Unreachable(span)
    if cx.checked:
        # Only a place that is initialised shows that there is no value left to match.
        if (resolved := places.resolve(cx, place)) is not None:
            cx.statements.append(mir.FakeRead(resolved, mir.FakeReadCause.MATCHED_PLACE, span))
        _add_false_edges(cx, arms, None, span)


def _add_false_edges(
    cx: Builder, arms: list[Candidate], following: BlockId | None, span: Span
) -> None:
    """Makes it look as if any candidate could be passed over for the next one."""
    for leaf in reversed([leaf for arm in arms for leaf in arm.leaves()]):
        if following is not None:
            real = cx.new_block()
            cx.blocks[leaf.matched].terminator = mir.FalseEdge(real, following, span)
            leaf.matched = real
            if leaf.guarded:
                edge = mir.FalseEdge(leaf.rest, following, span)
                leaf.rest = cx.body.add_block(mir.Block([], edge))
        following = leaf.entry


# Bindings


def _bind_leaves(cx: Builder, candidate: Candidate, span: Span) -> None:
    """Goes on where the candidate has matched in any way, with its variables bound."""
    leaves = leaf_bindings(candidate)
    joined = cx.new_block() if len(leaves) > 1 else None
    for leaf, bindings in leaves:
        cx.enter(leaf.matched)
        for binding in bindings:
            _bind(cx, binding, mir.BorrowKind.MUT)
        if joined is not None:
            cx.end(mir.Goto(joined, span), joined)


def _bind(cx: Builder, binding: Binding, mutable_kind: mir.BorrowKind) -> None:
    pattern = binding.pattern
    if isinstance(pattern, thir.AscribedPat):
        if (resolved := places.resolve(cx, binding.place)) is not None:
            variance = Variance.CONTRAVARIANT if pattern.of_constant else Variance.COVARIANT
            written = user_type(pattern.annotation)
            cx.statements.append(mir.AscribeUserType(resolved, written, variance, written.span))
        return
    source = places.close(cx, binding.place)
    value: mir.Rvalue
    if pattern.by_ref is hir.ByRef.NO:
        value = cx.consume(source, pattern.ty)
    else:
        is_mutable = pattern.by_ref is hir.ByRef.MUT
        value = mir.Borrow(mutable_kind if is_mutable else mir.BorrowKind.SHARED, source)
    variables.begin_storage(cx, pattern)
    cx.assign(cx.variables[pattern.variable], value, pattern.span)


# Guards


def _bind_guarded_leaves(
    cx: Builder, candidate: Candidate, guard: thir.Expr, frozen: list[Place], span: Span
) -> None:
    """As `_bind_leaves`, with a copy of the guard for each way to match.

    Leaves open the scope of what an `if let` guard binds and keeps.
    """
    depth = len(cx.scopes.stack)
    scope = cx.scopes.push_temporaries(span)
    joined = cx.new_block()
    for leaf, bindings in leaf_bindings(candidate):
        cx.enter(leaf.matched)
        references: dict[int, Place] = {}
        deferred = [each for each in bindings if not _bind_for_guard(cx, each, guard, references)]
        holders = [places.fake_borrow(cx, place, guard.span) for place in frozen]
        outside = {variable: cx.variables[variable] for variable in references}
        cx.variables |= {variable: place.deref() for variable, place in references.items()}
        exprs.build_condition(cx, guard, Exit(leaf.rest, depth), scope)
        cx.variables |= outside
        if cx.checked:
            end = guard.span.last_character()
            for holder in holders:
                cx.statements.append(mir.FakeRead(holder, mir.FakeReadCause.MATCH_GUARD, end))
            for binding in deferred:
                if isinstance(binding.pattern, thir.BindingPat):
                    reference = references[binding.pattern.variable]
                    cause = mir.FakeReadCause.GUARD_BINDING
                    cx.statements.append(mir.FakeRead(reference, cause, end))
        for binding in deferred:
            _bind(cx, binding, mir.BorrowKind.MUT)
        cx.goto(joined, span)
    cx.enter(joined)


def _bind_for_guard(
    cx: Builder, binding: Binding, guard: thir.Expr, references: dict[int, Place]
) -> bool:
    """Makes the variable visible to the guard. Gives whether that has bound it for good."""
    pattern = binding.pattern
    if isinstance(pattern, thir.AscribedPat):
        _bind(cx, binding, mir.BorrowKind.MUT)
        return True
    source = places.close(cx, binding.place)
    bound = bool(pattern.by_ref)
    if not cx.checked and not bound:
        bound = type(cx.consume(source, pattern.ty)) is mir.Copy
    if bound:
        _bind(cx, binding, mir.BorrowKind.TWO_PHASE)
        if not cx.checked:
            return True
        source = cx.variables[pattern.variable]
    ty = t.Ref(ERASED, pattern.variable_ty, False)
    decl = mir.LocalDecl(ty, pattern.span, mir.LocalKind.GUARD_REF, pattern.name, scope=guard.span)
    references[pattern.variable] = cx.add_local(decl)
    cx.assign(references[pattern.variable], mir.Borrow(mir.BorrowKind.SHARED, source), pattern.span)
    return bound


def _tested_places(cx: Builder, flats: list[Flat]) -> list[Place]:
    """What the tests look at, and every pointer that a test or a binding goes through."""
    found: dict[Place, None] = {}

    def add(open_place: Place, itself: bool) -> None:
        place = places.resolve(cx, open_place)
        if place is None:
            return
        for at, step in enumerate(place.projection):
            if type(step) is mir.Deref:
                found[Place(place.local, place.projection[:at])] = None
        if itself:
            found[place] = None

    def visit(pairs: list[Pair], bindings: list[Binding | Pair]) -> None:
        for binding in bindings:
            add(binding.place, False)
        for pair in pairs:
            add(pair.place, pair.alternatives is None)
            visit(pair.inner, [])
            for alternative in pair.alternatives or ():
                visit(alternative.pairs, alternative.bindings)

    for flat in flats:
        visit(flat.pairs, flat.bindings)
    return list(found)
