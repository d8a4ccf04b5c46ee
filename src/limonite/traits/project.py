"""The value of one associated type.

Invariant: a stated value (`T: Iterator<Item = u8>`) comes before an impl's, and a type stays rigid
when its trait is only assumed to hold.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.query import Db
from limonite.traits import dyn_compat, impls, normalize, select, solver, specialize
from limonite.traits.builtin import rules
from limonite.traits.builtin.sizedness import is_trivially_sized
from limonite.traits.candidates import AMBIGUOUS, Assumption, Candidate, Match
from limonite.traits.clauses import impl_goals, projections_for
from limonite.traits.coherence.parameters import is_constrained
from limonite.traits.constraints import Constraint, Origin
from limonite.traits.infer import InferCtx
from limonite.ty.items import AssocItem
from limonite.ty.predicates import Clause, ProjectionPredicate, RegionOutlives, TraitRef, unbind
from limonite.ty.queries import (
    counterpart,
    generics_of,
    own_predicates,
    refined_return_types,
    trait_def,
    type_of,
)
from limonite.ty.term import HAS_INFER, HAS_TY_INFER, HAS_TY_PARAM, Args
from limonite.ty.types import ERROR_TYPE, ConstVar, Dynamic, Opaque, Projection, Ty, TyVar


def trait_item_of(alias: DefId) -> DefId:
    """The associated type itself, or the method that returns the `impl Trait`."""
    return alias.container if alias.kind is DefKind.OPAQUE_TYPE else alias


def trait_ref_of(infer: InferCtx, alias: Projection) -> TraitRef:
    trait = trait_item_of(alias.def_id).container
    return TraitRef(trait, alias.args[: len(generics_of(infer.db, trait).params)])


def project(infer: InferCtx, alias: Projection, goals: list[Clause]) -> Ty | solver.Outcome:
    """A normalised value, provided that what is added to `goals` holds."""
    trait_ref = trait_ref_of(infer, alias)
    stated = _stated_value(infer, alias)
    if stated is AMBIGUOUS:
        return solver.STUCK
    if isinstance(stated, Assumption):
        if _would_guess(infer, stated, alias, len(trait_ref.args)):
            return solver.STUCK
        # Another bound on the same type, with no value stated, may be the one that is meant.
        if trait_ref.flags & HAS_TY_INFER and not stated.from_object:
            bound = select.select(infer, trait_ref)
            if bound is AMBIGUOUS:
                return solver.STUCK
            if isinstance(bound, Assumption):
                select.assume(infer, bound, trait_ref.args, goals)
                if infer.resolve(alias) is not alias:
                    return normalize.normalize(infer, alias, goals)
        remainder = select.assume(infer, stated, alias.args, goals)
        assert remainder is not None and isinstance(remainder[0], Ty)
        _require_own_bounds(infer, alias, goals)
        return normalize.normalize(infer, remainder[0], goals)
    trait = trait_def(infer.db, trait_ref.def_id)
    value: Ty | solver.Outcome
    if trait.lang in rules.ALWAYS_IMPLEMENTED:
        value = rules.builtin_value(infer, trait, alias, goals)
    else:
        candidate = select.select(infer, trait_ref)
        if candidate is None:
            return solver.FAILS
        if candidate is AMBIGUOUS:
            return solver.STUCK
        if isinstance(candidate, Assumption):
            if trait_ref.flags & HAS_TY_INFER:
                select.assume(infer, candidate, trait_ref.args, goals)
            return alias
        if isinstance(candidate, Match):
            return _from_impl(infer, alias, trait_ref, candidate, goals)
        value = rules.builtin_value(infer, trait, alias, goals)
    if isinstance(value, Ty) and value is not alias:
        return normalize.normalize(infer, value, goals)
    return value


def _would_guess(infer: InferCtx, stated: Assumption, alias: Projection, inherited: int) -> bool:
    """That `T::Of<u8>` has a stated value is no reason to take `T::Of<_>` for it."""
    own = tuple([arg for arg in alias.args[inherited:] if type(arg) in (TyVar, ConstVar)])
    if not own:
        return False
    mark = infer.snapshot()
    select.assume(infer, stated, alias.args, [])
    guesses = infer.resolve_all(own) != own
    infer.rollback(mark)
    return guesses


def _require_own_bounds(infer: InferCtx, alias: Projection, goals: list[Clause]) -> None:
    """A generic associated type has a value only where its where clauses hold."""
    if alias.def_id.kind is DefKind.OPAQUE_TYPE or infer.env.reveal:
        return
    for clause in own_predicates(infer.db, alias.def_id):
        goal = infer.apply(clause, alias.args)
        if type(goal) is RegionOutlives and infer.keeps_regions:
            infer.constrain(Constraint(goal.longer, goal.shorter, Origin.REGION_BOUND))
        else:
            goals.append(goal)


def _stated_value(infer: InferCtx, alias: Projection) -> Candidate | None:
    if infer.env.clauses and (clauses := select.env_clauses(infer.db, infer.env).get(alias.def_id)):
        if found := select.choose_where_clause(infer, clauses, alias.args):
            return found
    self_ty = alias.self_ty
    if type(self_ty) is Projection or type(self_ty) is Opaque:
        assumptions = select.alias_assumptions(infer, self_ty, alias.def_id)
    elif type(self_ty) is Dynamic:
        assumptions = [
            Assumption(clause, False, True)
            for clause in projections_for(self_ty, self_ty)
            if unbind(clause).head is alias.def_id
        ]
    else:
        return None
    return select.choose(infer, assumptions, alias.args)


def _from_impl(
    infer: InferCtx, alias: Projection, trait_ref: TraitRef, match: Match, goals: list[Clause]
) -> Ty | solver.Outcome:
    db = infer.db
    if match.has_errors or not is_constrained(db, match.impl):
        return ERROR_TYPE
    trait_item = trait_item_of(alias.def_id)
    item = counterpart(db, trait_item, match.impl)
    if (item is None or item.is_default) and specialize.may_specialize(db, match.impl):
        match, item = specialize.defining_impl(infer, trait_ref, trait_item) or (match, item)
    args = impls.instantiate_match(infer, match, goals)
    if args is None:
        return solver.FAILS
    bounds = impl_goals(infer, match.impl, args)
    if not infer.env.reveal or alias.flags & HAS_INFER:
        goals += bounds
    elif any(arg.flags & HAS_TY_INFER for arg in args):
        # The program has been checked, so bounds matter only as far as they fix a parameter.
        goals += [bound for bound in bounds if type(unbind(bound)) is ProjectionPredicate]
    if item is not None and item.is_default:
        if not infer.env.reveal or trait_ref.flags & (HAS_TY_PARAM | HAS_TY_INFER):
            return alias  # a more special impl may yet override it
    _require_own_bounds(infer, alias, goals)
    if item is None and _is_left_out(db, trait_item, trait_ref):
        return alias
    own_args = alias.args[len(trait_ref.args) :]
    return normalize.normalize(infer, _defined_value(infer, alias, item, args + own_args), goals)


def _is_left_out(db: Db, trait_item: DefId, trait_ref: TraitRef) -> bool:
    """An impl for an unsized type need not define what is only for sized ones."""
    declared = counterpart(db, trait_item, trait_item.container)
    if declared is None or declared.has_value or is_trivially_sized(db, trait_ref.self_ty):
        return False
    return dyn_compat.requires_sized_self(db, trait_item)


def _defined_value(infer: InferCtx, alias: Projection, item: AssocItem | None, args: Args) -> Ty:
    """`args` is the impl's, then the alias's own. A missing item is reported with its impl."""
    db = infer.db
    trait_item = trait_item_of(alias.def_id)
    if item is None:
        default = counterpart(db, trait_item, trait_item.container)
        if default is None or not default.has_value:
            return ERROR_TYPE
        if trait_item is not alias.def_id:
            return Opaque(alias.def_id, alias.args)
        return infer.apply(type_of(db, trait_item), alias.args)
    if trait_item is not alias.def_id:
        refined = refined_return_types(db, item.def_id).get(alias.def_id, ERROR_TYPE)
        return infer.apply(refined, args)
    own, declared = [generics_of(db, each).own_params for each in (item.def_id, trait_item)]
    if [param.kind for param in own] != [param.kind for param in declared]:
        return ERROR_TYPE
    return infer.apply(type_of(db, item.def_id), args)
