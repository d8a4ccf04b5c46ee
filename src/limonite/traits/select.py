"""Choosing what proves a trait goal, by stable rustc's preferences.

Invariant: `select` infers nothing and `confirm` commits. In order, a goal is proved by a where
clause that mentions a parameter, an alias's own bound, a trait object's own trait, the compiler
or an impl, and last a where clause without parameters. A later kind is not tried when an earlier
one applies, even if that one then infers the wrong thing: programs rely on this guidance.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.query import Db, query
from limonite.traits import dyn_compat, impls, normalize, orphan, relate, solver, specialize
from limonite.traits.builtin import rules
from limonite.traits.candidates import AMBIGUOUS, Assumption, Builtin, Candidate, Match
from limonite.traits.clauses import (
    by_subject,
    declared_bounds,
    impl_goals,
    principal_for,
)
from limonite.traits.elaborate import directly_implied, supertrait_ids, supertraits
from limonite.traits.infer import InferCtx
from limonite.ty.fold import erase_named, erase_regions
from limonite.ty.items import TraitDef
from limonite.ty.predicates import Clause, ParamEnv, ProjectionPredicate, TraitRef, unbind
from limonite.ty.queries import (
    associated_items,
    generics_of,
    impl_header,
    item_bounds,
    super_predicates,
    trait_def,
)
from limonite.ty.term import (
    HAS_ALIAS,
    HAS_BOUND_VARS,
    HAS_ERROR,
    HAS_REGION,
    HAS_REGION_PLACEHOLDER,
    HAS_TY_INFER,
    HAS_TY_PARAM,
    Args,
    Binder,
)
from limonite.ty.types import Dynamic, Opaque, Projection, Ty, TyVar


@query
def env_clauses(db: Db, env: ParamEnv) -> dict[DefId, list[Clause]]:
    return by_subject(env.clauses)


@query
def global_part(db: Db, env: ParamEnv) -> ParamEnv:
    """All of `env` that can bear on a goal without parameters."""
    clauses = []
    for clause in env.clauses:
        predicate = unbind(clause)
        if not clause.flags & HAS_TY_PARAM:
            clauses.append(clause)
        elif type(predicate) is ProjectionPredicate and not predicate.alias.flags & HAS_TY_PARAM:
            return env  # `u8: Trait<Name = T>` leads from such a goal to one about `T`
    return env.with_args(tuple(clauses))


def reduce(infer: InferCtx, goal: TraitRef) -> list[Clause] | None:
    """The goals that `goal` comes down to; `CANNOT_TELL`; or None if nothing can prove it."""
    candidate = select(infer, goal)
    return None if candidate is None else confirm(infer, goal, candidate)


def confirm(infer: InferCtx, goal: TraitRef, candidate: Candidate) -> list[Clause] | None:
    if isinstance(candidate, Builtin):
        return candidate.rule(infer, goal)
    goals: list[Clause] = []
    if isinstance(candidate, Assumption):
        if assume(infer, candidate, goal.args, goals) is None:
            return None
        if candidate.from_object:
            promised = object_promises(infer.db, goal.def_id)
            goals += [infer.apply(each, goal.args) for each in promised]
        return goals
    args = impls.instantiate_match(infer, candidate, goals)
    if args is None:
        return None
    return [] if candidate.has_errors else goals + impl_goals(infer, candidate.impl, args)


def select(infer: InferCtx, goal: TraitRef) -> Candidate | None:
    """`goal` is resolved and normalised. A lone candidate is chosen without being tested."""
    db = infer.db
    self_ty = goal.self_ty
    sort = type(self_ty)
    if sort is TyVar:
        return AMBIGUOUS
    if infer.search.coherence and not orphan.is_knowable(db, goal):
        # Even another crate could not implement the trait where a supertrait cannot hold.
        mark = infer.snapshot()
        implied = [erase_regions(clause) for clause in directly_implied(db, goal)]
        return None if _judge(infer, implied, mark) == _NO else AMBIGUOUS
    trait = trait_def(db, goal.def_id)
    last_resort: Candidate | None = None
    if infer.env.clauses and (clauses := env_clauses(db, infer.env).get(goal.def_id)):
        if trait.is_auto or trait.lang == "sized":
            if found := _before_where_clauses(infer, trait, goal, clauses):
                return found
        found = choose_where_clause(infer, clauses, goal.args)
        if isinstance(found, Assumption) and _is_last_resort(infer, found, goal):
            last_resort = found
        elif found is not None:
            return found
    if sort is Projection or sort is Opaque:
        if found := choose(infer, alias_assumptions(infer, self_ty, goal.def_id), goal.args):
            return found
    elif type(self_ty) is Dynamic:
        if found := choose(infer, _object_assumptions(db, self_ty, goal.def_id), goal.args):
            return found
    if trait.lang is not None or trait.is_auto or trait.is_alias:
        if (rule := rules.rule_for(infer, trait, goal)) is not None:
            return Builtin(rule)
    relevant = impls.relevant_impls(db, infer.env.view, goal.def_id, self_ty)
    chosen = _select_impl(infer, goal, relevant, last_resort is not None)
    if chosen is None and (local := impls.body_local_impls(db, goal)):
        chosen = _select_impl(infer, goal, (*local,), last_resort is not None)
    return chosen or last_resort


def _before_where_clauses(
    infer: InferCtx, trait: TraitDef, goal: TraitRef, clauses: list[Clause]
) -> Candidate | None:
    """For these traits, a where clause would needlessly tie the goal to its own arguments."""
    self_ty = goal.self_ty
    if type(self_ty) is Projection or type(self_ty) is Opaque:
        return choose(infer, _own_assumptions(infer, self_ty, goal.def_id), goal.args)
    if trait.is_auto or not any(type(unbind(each).args[0]) is type(self_ty) for each in clauses):
        return None
    rule = rules.rule_for(infer, trait, goal)
    if rule is None:
        return None
    mark = infer.snapshot()
    verdict = _judge(infer, rule(infer, goal), mark)
    if verdict == _MAYBE:
        return AMBIGUOUS
    return None if verdict == _NO else Builtin(rule)


def _is_last_resort(infer: InferCtx, assumption: Assumption, goal: TraitRef) -> bool:
    if not assumption.clause.flags & (HAS_TY_PARAM | HAS_BOUND_VARS | HAS_REGION):
        return True
    return (
        bool(goal.flags & HAS_REGION_PLACEHOLDER)
        and _applies(infer, assumption, goal.args) is _LEAKS
    )


def alias_assumptions(infer: InferCtx, alias: Ty, subject: DefId) -> list[Assumption]:
    """The bounds about a trait or associated type that a rigid alias was declared with.

    Those of `<T as A>::X` may also bound `<<T as A>::X as B>::Y`, so its `Self` is asked too.
    """
    found = _own_assumptions(infer, alias, subject)
    while type(alias) is Projection and isinstance(alias := alias.self_ty, Projection | Opaque):
        for clause in declared_bounds(infer.db, alias.def_id).get(subject, ()):
            if not _is_about_itself(clause, alias):
                found.append(Assumption(infer.apply(clause, alias.args), False))
    return found


def _own_assumptions(infer: InferCtx, alias: Ty, subject: DefId) -> list[Assumption]:
    return [
        Assumption(infer.apply(clause, alias.args), False)
        for clause in declared_bounds(infer.db, alias.head).get(subject, ())
        if _is_about_itself(clause, alias)
    ]


def _is_about_itself(bound: Clause, alias: Ty) -> bool:
    """In `type A: Tr<A: Copy>`, of a trait `Tr`, the second bound is about another `A`."""
    subject = unbind(bound).args[0]
    return subject.head is alias.head and not (subject.args and subject.args[0].flags & HAS_ALIAS)


def _object_assumptions(db: Db, object_ty: Dynamic, trait: DefId) -> list[Assumption]:
    if trait in object_ty.auto_traits:
        return [Assumption(TraitRef(trait, (object_ty,)), True, True)]
    principal = principal_for(object_ty, object_ty)
    if principal is None or trait not in supertrait_ids(db, unbind(principal).head):
        return []
    return [
        Assumption(clause, False, True)
        for clause in supertraits(db, principal)
        if unbind(clause).head is trait
    ]


@query
def object_promises(db: Db, trait: DefId) -> tuple[Clause, ...]:
    """What an impl would have had to show, and so a trait object's written types must."""
    promised = list(super_predicates(db, trait))
    for item in associated_items(db, trait):
        if item.def_id.kind is DefKind.ASSOC_TYPE and not generics_of(db, item.def_id).own_params:
            if not dyn_compat.requires_sized_self(db, item.def_id):
                promised += item_bounds(db, item.def_id)
    return tuple(promised)


def assume(infer: InferCtx, assumption: Assumption, args: Args, goals: list[Clause]) -> Args | None:
    """Unifies the clause's first arguments with `args`, and gives the others."""
    clause = assumption.clause
    predicate = infer.instantiate(clause) if isinstance(clause, Binder) else clause
    for assumed, wanted in zip(predicate.args, args):
        if assumed is wanted:
            continue
        if not assumption.normal and assumed.flags & HAS_ALIAS:
            assumed = normalize.normalize(infer, assumed, goals)
        if not relate.equate(infer, assumed, wanted):
            return None
    return predicate.args[len(args) :]


_NO, _LEAKS, _MAYBE, _YES = range(4)


def _applies(infer: InferCtx, assumption: Assumption, args: Args) -> int:
    mark = infer.snapshot()
    goals: list[Clause] | None = []
    assert goals is not None
    if assume(infer, assumption, args, goals) is None:
        goals = None
    return _judge(infer, goals, mark)


def _judge(infer: InferCtx, goals: list[Clause] | None, mark: int) -> int:
    """How a candidate with these nested goals fares. Rolls back to `mark`."""
    if goals:
        goals = solver.solve_all(infer, goals)
    verdict = _NO if goals is None else _LEAKS if infer.leaked(mark) else _MAYBE if goals else _YES
    infer.rollback(mark)
    return verdict


def choose_where_clause(infer: InferCtx, clauses: list[Clause], args: Args) -> Candidate | None:
    """`AMBIGUOUS` if several apply, even if they differ only in their regions."""
    applicable: Assumption | None = None
    leaking: Assumption | None = None
    for clause in clauses:
        assumption = Assumption(clause, True)
        verdict = _applies(infer, assumption, args)
        if verdict == _LEAKS or (verdict != _NO and clause.flags & HAS_ERROR):
            leaking = leaking or assumption
        elif verdict != _NO:
            if applicable is not None:
                return AMBIGUOUS
            applicable = assumption
    return applicable or leaking


def choose(infer: InferCtx, assumptions: list[Assumption], args: Args) -> Candidate | None:
    """The first of an alias's or object's bounds that applies, unless the choice would infer."""
    applicable: list[Assumption] = []
    leaking: Assumption | None = None
    undetermined = any(arg.flags & HAS_TY_INFER for arg in args)
    for assumption in assumptions:
        verdict = _applies(infer, assumption, args)
        if verdict == _LEAKS:
            leaking = leaking or assumption
        elif verdict != _NO:
            if not undetermined:
                return assumption
            applicable.append(assumption)
    if not applicable:
        return leaking
    if len(applicable) > 1:
        if any(isinstance(each.clause, Binder) for each in applicable):
            return AMBIGUOUS
        if len({_inferred(infer, each, args) for each in applicable}) > 1:
            return AMBIGUOUS
    return applicable[0]


def _inferred(infer: InferCtx, assumption: Assumption, args: Args) -> Args:
    mark = infer.snapshot()
    assume(infer, assumption, args, [])
    inferred = infer.resolve_all(args)
    infer.rollback(mark)
    return inferred


def match_impl(infer: InferCtx, impl: DefId, goal: TraitRef) -> Match | None:
    """None also for an impl that proves nothing: a negative one, or a reservation."""
    header = impl_header(infer.db, impl)
    if header.trait_ref is None or header.negative:
        return None
    if header.reservation and not infer.search.coherence:
        return None
    pattern = header.trait_ref if infer.keeps_regions else erase_named(header.trait_ref)
    return impls.match_header(impl, pattern, goal)


def _select_impl(
    infer: InferCtx, goal: TraitRef, relevant: tuple[DefId, ...], must_test: bool
) -> Candidate | None:
    matches = []
    applicable: list[tuple[Match, int]] = []
    leaking: Match | None = None
    tested = 0
    # Headers are loaded one by one: two unrelated impls that apply settle the matter.
    for impl in relevant:
        if (match := match_impl(infer, impl, goal)) is not None:
            matches.append(match)
        while tested < len(matches) and (len(matches) > 1 or must_test):
            match = matches[tested]
            tested += 1
            mark = infer.snapshot()
            verdict = _judge(infer, confirm(infer, goal, match), mark)
            if verdict == _YES and not goal.flags & HAS_TY_INFER:
                return match
            if verdict == _LEAKS:
                leaking = leaking or match
            elif verdict != _NO:
                for other, _ in applicable:
                    if goal.flags & HAS_TY_INFER and not specialize.related(
                        infer.db, other.impl, match.impl
                    ):
                        return AMBIGUOUS
                applicable.append((match, verdict))
    if not tested:
        return matches[0] if matches else None
    return _most_special(infer.db, applicable) if applicable else leaking


def _most_special(db: Db, applicable: list[tuple[Match, int]]) -> Candidate:
    if len(applicable) == 1:
        return applicable[0][0]
    for match, verdict in applicable:
        others = [other.impl for other, _ in applicable if other is not match]
        if verdict == _YES and all(specialize.specializes(db, match.impl, each) for each in others):
            return match
    return AMBIGUOUS


def applicable_impls(infer: InferCtx, goal: TraitRef) -> list[Match]:
    """Every impl whose bounds may hold; more than one only where they specialize."""
    db = infer.db
    relevant = impls.relevant_impls(db, infer.env.view, goal.def_id, goal.self_ty)
    every = dict.fromkeys((*relevant, *impls.body_local_impls(db, goal)))
    matches = [match for impl in every if (match := match_impl(infer, impl, goal)) is not None]
    if len(matches) < 2:
        return matches
    judged = []
    for match in matches:
        mark = infer.snapshot()
        judged.append((match, _judge(infer, confirm(infer, goal, match), mark)))
    fitting = [match for match, verdict in judged if verdict >= _MAYBE]
    return fitting or [match for match, verdict in judged if verdict == _LEAKS]
