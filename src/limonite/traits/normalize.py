"""Replacing the aliases in a term by what they stand for.

Invariant: afterwards an alias remains only if it is rigid (nothing more is known of it in this
environment), or if it names a region of an enclosing binder and cannot be decided yet.
"""

from __future__ import annotations

from typing import Any

from limonite.traits import solver
from limonite.traits.clauses import apply_args
from limonite.traits.infer import InferCtx
from limonite.traits.search import Overflow
from limonite.ty.fold import anonymize, map_escaping, shift_in
from limonite.ty.predicates import Clause, ProjectionPredicate
from limonite.ty.queries import evaluate_type_const, opaque_hidden_type
from limonite.ty.regions import ERASED, BoundRegion, PlaceholderRegion, Region, RegionVar
from limonite.ty.term import (
    HAS_ALIAS,
    HAS_BOUND_VARS,
    HAS_INFER,
    HAS_PROJECTION,
    HAS_REGION_INFER,
    HAS_REGION_PLACEHOLDER,
    HAS_TY_INFER,
    HAS_UNEVALUATED,
    Binder,
    T,
    Term,
)
from limonite.ty.types import Dynamic, FnPtr, Opaque, Projection, Ty, Unevaluated

_WHILE_HIDDEN = HAS_PROJECTION | HAS_UNEVALUATED
_OPEN_REGIONS = HAS_REGION_PLACEHOLDER | HAS_REGION_INFER


def normalize(infer: InferCtx, term: T, goals: list[Clause]) -> T:
    """An alias that cannot be decided yet becomes a new variable, with a goal added for it."""
    mask = HAS_ALIAS if infer.env.reveal else _WHILE_HIDDEN
    if not term.flags & mask:
        return term
    return _fold(infer, infer.resolve(term), mask, goals, 0)  # type: ignore[no-any-return]


def _fold(infer: InferCtx, term: Term, mask: int, goals: list[Clause], reveals: int) -> Any:
    """`reveals` counts the opaque types that were opened on the way here."""
    args = tuple(
        [_fold(infer, arg, mask, goals, reveals) if arg.flags & mask else arg for arg in term.args]
    )
    if args != term.args:
        if term.flags & HAS_BOUND_VARS and (type(term) is FnPtr or type(term) is Dynamic):
            # A bound region may have gone with an alias, or moved.
            args = tuple([anonymize(arg) if isinstance(arg, Binder) else arg for arg in args])
        term = term.with_args(args)
    if type(term) is Projection:
        alias = infer.resolve(term)
        if alias.escape:
            return _under_binder(infer, alias, goals)
        value = solver.solve_alias(infer, alias, goals)
        if isinstance(value, Ty):
            return value
        variable = infer.new_ty()
        goals.append(ProjectionPredicate(alias.def_id, alias.args, variable))
        return variable
    if type(term) is Opaque and mask == HAS_ALIAS:
        if reveals > infer.search.tables.depth_limit:
            raise Overflow(term)
        hidden = apply_args(opaque_hidden_type(infer.db, term.def_id), term.args)
        return _fold(infer, hidden, mask, goals, reveals + 1) if hidden.flags & mask else hidden
    if type(term) is Unevaluated:
        const = _close_regions(infer.resolve(term))
        if not const.flags & HAS_INFER and not const.escape:
            return evaluate_type_const(infer.db, infer.env, const)
    return term


def _under_binder(infer: InferCtx, alias: Projection, goals: list[Clause]) -> Ty:
    """Normalises for all values of the bound regions that `alias` names."""
    placeholders: dict[Region, Region] = {}
    infer.universe += 1

    def open_region(region: BoundRegion, depth: int) -> Region:
        outer = BoundRegion(region.depth - depth, region.var)
        return placeholders.setdefault(outer, PlaceholderRegion(infer.universe, len(placeholders)))

    mark = infer.snapshot()
    first_variable = len(infer.values)
    nested: list[Clause] = []
    value = solver.solve_alias(infer, map_escaping(alias, open_region), nested)
    infer.universe -= 1
    if value is solver.FAILS:
        closed = map_escaping(alias, lambda region, depth: ERASED)
        goals.append(ProjectionPredicate(alias.def_id, closed.args, infer.new_ty()))
    if not isinstance(value, Ty):
        return alias
    value = infer.resolve(value)
    nested = [infer.resolve(goal) for goal in nested]
    if any(goal.flags & _OPEN_REGIONS for goal in nested) and _has_newer(value, first_variable):
        infer.rollback(mark)  # a new variable could not later take the bound regions
        return alias
    goals += [_close_regions(goal) for goal in nested]
    bound = {placeholder: region for region, placeholder in placeholders.items()}
    return _rebind(value, bound, 0, first_variable)


def _has_newer(term: Term, first_variable: int) -> bool:
    if not term.flags & HAS_TY_INFER:
        return False
    if not term.args:
        return bool(term.head >= first_variable)
    return True in [_has_newer(arg, first_variable) for arg in term.args]


def _rebind(term: T, bound: dict[Region, Region], depth: int, first_variable: int) -> T:
    if not term.flags & _OPEN_REGIONS:
        return term
    if type(term) is RegionVar and term.head >= first_variable:
        return ERASED  # type: ignore[return-value]
    if isinstance(term, Region):
        return shift_in(bound.get(term, term), depth)  # type: ignore[return-value]
    depth += type(term) is Binder
    return term.with_args(tuple([_rebind(arg, bound, depth, first_variable) for arg in term.args]))


def _close_regions(term: T) -> T:
    if not term.flags & _OPEN_REGIONS:
        return term
    if not term.args:
        return ERASED  # type: ignore[return-value]
    return term.with_args(tuple([_close_regions(arg) for arg in term.args]))
