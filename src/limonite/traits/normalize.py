"""Replacing the aliases in a term by what they stand for.

Invariant: afterwards an alias remains only if it is rigid (nothing more is known of it in this
environment), or if it names a region of an enclosing binder and cannot be decided yet.
"""

from __future__ import annotations

from typing import Any, cast

from limonite.base.ids import DefKind
from limonite.traits import solver
from limonite.traits.constraints import SOLVER_REGIONS
from limonite.traits.infer import InferCtx
from limonite.traits.search import Overflow
from limonite.ty.fold import anonymize, erase_regions, map_escaping, shift_in, walk
from limonite.ty.predicates import Clause, Mode, ParamEnv, ProjectionPredicate
from limonite.ty.queries import evaluate_type_const, opaque_hidden_type, own_predicates
from limonite.ty.regions import ERASED, BoundRegion, InferRegion, Region
from limonite.ty.sorts import Sort
from limonite.ty.term import (
    HAS_ALIAS,
    HAS_BOUND_VARS,
    HAS_INFER,
    HAS_PROJECTION,
    HAS_TY_INFER,
    HAS_UNEVALUATED,
    Binder,
    T,
    Term,
)
from limonite.ty.types import Dynamic, FnPtr, Opaque, Projection, Ty, Unevaluated

_WHILE_HIDDEN = HAS_PROJECTION | HAS_UNEVALUATED


def normalize(infer: InferCtx, term: Sort, goals: list[Clause]) -> Sort:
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
        hidden = infer.apply(opaque_hidden_type(infer.db, term.def_id), term.args)
        return _fold(infer, hidden, mask, goals, reveals + 1) if hidden.flags & mask else hidden
    if type(term) is Unevaluated:
        const = erase_regions(infer.resolve(term))
        if not const.flags & HAS_INFER and not const.escape:
            evaluated = evaluate_type_const(infer.db, without_regions(infer.env), const)
            if type(evaluated) is not Unevaluated:
                return evaluated
    return term


def without_regions(env: ParamEnv) -> ParamEnv:
    if not env.keeps_regions:
        return env
    return ParamEnv(tuple([erase_regions(clause) for clause in env.clauses]), Mode.TYPES, env.view)


def _under_binder(infer: InferCtx, alias: Projection, goals: list[Clause]) -> Ty:
    """Normalises for all values of the bound regions that `alias` names."""
    placeholders: dict[Region, Region] = {}
    infer.open_universe(0)

    def open_region(region: BoundRegion, depth: int) -> Region:
        outer = BoundRegion(region.depth - depth, region.var)
        if outer not in placeholders:
            placeholders[outer] = infer.new_placeholder(infer.universe)
        return placeholders[outer]

    mark = infer.snapshot()
    opened = map_escaping(alias, open_region)
    first_variable = len(infer.values)
    nested: list[Clause] = []
    value = solver.solve_alias(infer, opened, nested)
    if value is solver.FAILS:
        goals.append(
            outside_binder(infer, ProjectionPredicate(alias.def_id, opened.args, infer.new_ty()))
        )
    infer.leave_forall()
    if not isinstance(value, Ty):
        if not (infer.search.running or infer.keeps_regions):
            goals += _bounds_of_inner_aliases(infer, opened)
        return alias
    value = infer.resolve(value)
    nested = [infer.resolve(goal) for goal in nested]
    if any(goal.flags & SOLVER_REGIONS for goal in nested) and _has_newer(value, first_variable):
        infer.rollback(mark)  # a new variable could not later take the bound regions
        return alias
    goals += [outside_binder(infer, goal) for goal in nested]
    bound = {placeholder: region for region, placeholder in placeholders.items()}
    if not infer.keeps_regions:
        made = infer.variables[first_variable:]
        bound |= {region: ERASED for region in made if type(region) is InferRegion}
    return _rebind(value, bound, 0)


def _bounds_of_inner_aliases(infer: InferCtx, opened: Projection) -> list[Clause]:
    """Once the regions of `opened` are chosen, an undecided alias among its arguments is under no
    binder any more, and so must be well formed."""
    inner = [part for arg in opened.args for part in walk(arg, HAS_PROJECTION)]
    return [
        erase_regions(infer.apply(clause, part.args))
        for part in inner
        if type(part) is Projection and part.self_ty.flags & HAS_TY_INFER and not part.escape
        if part.def_id.kind is DefKind.ASSOC_TYPE
        for clause in own_predicates(infer.db, part.def_id)
    ]


def _has_newer(term: Term, first_variable: int) -> bool:
    if not term.flags & HAS_TY_INFER:
        return False
    if not term.args:
        return bool(term.head >= first_variable)
    return True in [_has_newer(arg, first_variable) for arg in term.args]


def _rebind(term: T, bound: dict[Region, Region], depth: int) -> T:
    if not term.flags & SOLVER_REGIONS:
        return term
    if isinstance(term, Region):
        return cast(T, shift_in(bound.get(term, term), depth))
    depth += type(term) is Binder
    return term.with_args(tuple([_rebind(arg, bound, depth) for arg in term.args]))


def outside_binder(infer: InferCtx, goal: Clause) -> Clause:
    """A goal that is to be proved outside the binder."""
    return goal if infer.keeps_regions else erase_regions(goal)
