"""Asking the solver, and taking what its proofs need of regions into a body's constraints.

Invariant: a goal is proved with its regions, or it joins `Constraints.unproved`, which is an error.
"""

from __future__ import annotations

from typing import Any, cast

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import NO_SPAN, Span
from limonite.borrowck.regions import errors, relate
from limonite.borrowck.regions.constraints import Constraints
from limonite.query.engine import def_span
from limonite.traits import normalize as normalizer
from limonite.traits import report, solver, well_formed
from limonite.traits.coercion import reduce_unsizing
from limonite.traits.constraints import SOLVER_REGIONS, Origin, simplify
from limonite.traits.infer import InferCtx
from limonite.traits.search import Overflow
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, replace, subst
from limonite.ty.predicates import (
    Clause,
    RegionOutlives,
    Subtype,
    TraitRef,
    TypeOutlives,
    WellFormed,
)
from limonite.ty.regions import ERROR_REGION, PlaceholderRegion, Region
from limonite.ty.sorts import Sort
from limonite.ty.term import (
    HAS_ERROR,
    HAS_PROJECTION,
    HAS_TY_INFER,
    HAS_UNEVALUATED,
    Args,
    T,
    Term,
    parts,
)

_NOT_NORMAL = HAS_PROJECTION | HAS_UNEVALUATED


def normalize(cx: Constraints, term: Sort) -> Sort:
    normal: Sort = _ask(cx, [], term) if term.flags & _NOT_NORMAL else term
    return normal


def prove(cx: Constraints, *clauses: Clause) -> None:
    """They need not be normalised."""
    for clause in clauses:
        if type(clause) is RegionOutlives or type(clause) is TypeOutlives:
            _require_outlives(cx, clause)
        elif not is_evident(cx, clause):
            cx.apply(_prove, clause)


def is_evident(cx: Constraints, clause: Clause) -> bool:
    return solver.is_evident(cx.db, cx.assumptions.tables, cx.env, clause)


def _prove(cx: Constraints, clause: Clause) -> None:
    _ask(cx, [clause], t.UNIT)


def _require_outlives(cx: Constraints, clause: RegionOutlives | TypeOutlives) -> None:
    longer, shorter = parts(clause)
    longer, first = normalize(cx, longer), len(cx.outlives)
    cx.require(longer, shorter)
    origin = Origin.TYPE_BOUND if type(clause) is TypeOutlives else Origin.REGION_BOUND
    for part, _, _ in cx.outlives[first:]:
        cx.origins.setdefault((part, shorter), origin)


def prove_well_formed(cx: Constraints, *terms: Term) -> None:
    for term in terms:
        if well_formed.may_be_ill_formed(cx.db, term) and not term.flags & HAS_ERROR:
            cx.apply(_prove_well_formed, term)


def _prove_well_formed(cx: Constraints, term: Term) -> None:
    if term.flags & HAS_UNEVALUATED:  # the solver evaluates it as it lists the requirements
        _prove(cx, WellFormed(term))
    else:
        prove(cx, *well_formed.requirements(InferCtx(cx.db, cx.env), term))


def prove_usable(cx: Constraints, item: DefId, args: Args) -> None:
    """An item assumes its bounds, and that its arguments and its impl's type exist."""
    prove(cx, *[subst(clause, args) for clause in queries.predicates_of(cx.db, item)])
    prove_well_formed(cx, *args)
    prove_impl_exists(cx, item, args)


def prove_impl_exists(cx: Constraints, item: DefId, args: Args) -> None:
    if item.container.kind is DefKind.IMPL and item.kind in (DefKind.ASSOC_FN, DefKind.ASSOC_CONST):
        prove_well_formed(cx, subst(queries.type_of(cx.db, item.container), args))


def prove_unsizing(cx: Constraints, goal: TraitRef) -> None:
    infer = InferCtx(cx.db, cx.env, None, cx.defining)
    rest = reduce_unsizing(infer, goal, lambda variable: False)
    _ask(cx, [goal] if rest is None else rest, t.UNIT, infer)


def _ask(cx: Constraints, goals: list[Clause], term: Term, infer: InferCtx | None = None) -> Any:
    """Proves the goals, and gives `term` normalised."""
    infer = infer or InferCtx(cx.db, cx.env, None, cx.defining)
    try:
        term = normalizer.normalize(infer, term, goals)
        unproved = _first_unproved(infer, goals) if goals else None
    except Overflow as overflow:
        span = None if cx.reason.span is NO_SPAN else cx.reason.span
        raise report.overflow(infer, overflow.goal, span) from None
    term = infer.resolve(term)
    if unproved is not None or term.flags & HAS_TY_INFER:
        cx.unproved.append((infer.resolve(unproved or WellFormed(term)), cx.reason))
        return replace(term, HAS_TY_INFER | SOLVER_REGIONS, _as_error)
    if infer.trail or term.flags & SOLVER_REGIONS:
        return _take_results(cx, infer, term)
    return term


def _first_unproved(infer: InferCtx, goals: list[Clause]) -> Clause | None:
    """A nested goal that would define an opaque type is handed back, to be proved here."""
    for _ in range(infer.search.tables.depth_limit if infer.defining else 1):
        mark = infer.snapshot()
        left = solver.solve_all(infer, goals)
        if left is None:
            infer.rollback(mark)
            return report.first_failing(infer, goals) or goals[0]
        if not left:
            return None
        if left == goals:
            break
        goals = left
    return goals[0]


def _as_error(part: Term) -> Term | None:
    if part.args:
        return None
    if isinstance(part, t.Ty):
        return t.ERROR_TYPE
    return t.ERROR_CONST if isinstance(part, t.Const) else ERROR_REGION


def _take_results(cx: Constraints, infer: InferCtx, term: Term) -> Term:
    """Each region that the solver made, and did not find to be another, becomes a variable."""
    made = [each for each in infer.unbound_variables() if each.flags & SOLVER_REGIONS]
    kinds = [(infer.universe_of(each), type(each) is PlaceholderRegion) for each in made]
    variables: dict[Term, Term] = dict(zip(made, cx.add_variables(kinds)))

    def own(part: T) -> T:
        return replace(infer.resolve(part), SOLVER_REGIONS, variables.get)

    for each in simplify(infer, variables):
        longer, shorter = own(each.longer), own(each.shorter)
        pairs = [(longer, shorter)]
        if each.is_equality:
            pairs.append((shorter, cast(Region, longer)))
        for pair in pairs:
            cx.require_region(*pair)
            if each.origin is not None:
                cx.origins.setdefault(pair, each.origin)
    for opaque, hidden in infer.hidden_types:
        relate.equate(cx, own(opaque), own(hidden))
    return own(term)


def report_unproved(cx: Constraints, definition: DefId, is_expected: bool) -> bool:
    """Gives whether there was anything to report.

    Type checking proves most of the same goals. Unless a failure `is_expected` to be news, it is
    shown only if no other error explains it.
    """
    for goal, reason in cx.unproved:
        span = def_span(cx.db, definition) if reason.span is NO_SPAN else reason.span
        described = _describe(cx, goal, span)
        if described is not None and is_expected:
            cx.db.emit(described)
        else:
            cx.db.delay_error(described or errors.unproved(span, goal))
    return bool(cx.unproved)


def _describe(cx: Constraints, goal: Clause, span: Span) -> Diagnostic | None:
    if goal.flags & (HAS_TY_INFER | SOLVER_REGIONS) or type(goal) is Subtype:
        return None
    infer = InferCtx(cx.db, normalizer.without_regions(cx.env))
    return report.describe_unproved(infer, erase_regions(goal), span)
