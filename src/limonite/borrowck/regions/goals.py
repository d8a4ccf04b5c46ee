"""What trait goals and associated types require of regions.

Invariant: the solver has already proved each goal with its regions erased. This follows the same
proof again, relating the regions on the way; it never finds that a goal fails.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.borrowck.regions import builtin, relate, terms
from limonite.borrowck.regions.constraints import Constraints, Origin
from limonite.borrowck.regions.terms import HAS_REGION
from limonite.hir.queries import find_lang_item
from limonite.traits import project, select
from limonite.traits.candidates import Assumption, Match
from limonite.traits.clauses import declared_bounds, is_outlives, principal_for, projections_for
from limonite.traits.elaborate import supertraits
from limonite.traits.infer import InferCtx
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import instantiate, instantiate_erased, subst, walk
from limonite.ty.generics import ParamKind
from limonite.ty.predicates import (
    Clause,
    ProjectionPredicate,
    RegionOutlives,
    TraitRef,
    TypeOutlives,
    unbind,
)
from limonite.ty.regions import STATIC, Region
from limonite.ty.term import (
    HAS_BOUND_VARS,
    HAS_ERROR,
    HAS_FREE_REGION,
    HAS_PARAM,
    HAS_PROJECTION,
    HAS_TY_PARAM,
    HAS_UNEVALUATED,
    Args,
    Binder,
    T,
    Term,
)

_NOT_NORMAL = HAS_PROJECTION | HAS_UNEVALUATED
_MAY_CONSTRAIN = HAS_REGION | HAS_TY_PARAM | HAS_BOUND_VARS


def normalize(cx: Constraints, term: T) -> T:
    if not term.flags & _NOT_NORMAL:
        return term
    term = term.with_args(tuple([normalize(cx, arg) for arg in term.args]))
    if type(term) is t.Projection or type(term) is t.Unevaluated:
        alias = terms.erased(term)
        value = queries.normalize_erasing(cx.db, cx.env, alias)
        if value is alias:
            return term
        if (alias.flags | value.flags) & _MAY_CONSTRAIN and type(term) is t.Projection:
            return cx.apply(_project, term) or value
        return value
    return term


def prove_bounds(cx: Constraints, item: DefId, args: Args) -> None:
    for clause in queries.predicates_of(cx.db, item):
        prove(cx, subst(clause, args))


def prove(cx: Constraints, clause: Clause) -> None:
    """`clause` need not be normalised."""
    if clause.flags & HAS_ERROR or not (clause.flags & _MAY_CONSTRAIN or _may_matter(cx, clause)):
        return
    if isinstance(clause, Binder):
        outer = cx.universe
        prove(cx, instantiate(clause, cx.enter_forall(clause.count)))
        cx.universe = outer
    elif type(clause) is TraitRef:
        goal = normalize(cx, clause)
        if not builtin.ignores_regions(cx.db, goal.def_id):
            cx.apply(_prove_trait, goal)
    elif type(clause) is ProjectionPredicate:
        first = len(cx.outlives)
        value, wanted = normalize(cx, clause.alias), normalize(cx, clause.term)
        cx.attribute(first, Origin.ALIAS_ARGUMENT)
        relate.equate(cx, value, wanted)
        cx.attribute(first, Origin.ALIAS_VALUE)
    elif type(clause) is TypeOutlives:
        ty = normalize(cx, clause.ty)
        first = len(cx.outlives)
        cx.require(ty, clause.region)
        cx.attribute(first, Origin.TYPE_BOUND)
    elif type(clause) is RegionOutlives:
        first = len(cx.outlives)
        cx.require_region(clause.longer, clause.shorter)
        cx.attribute(first, Origin.REGION_BOUND)


def prove_sized(cx: Constraints, alias: t.Projection) -> None:
    """An associated type that is `?Sized` has a size only at the regions of a where clause."""
    sized = find_lang_item(cx.db, "sized")
    if sized is None or declared_bounds(cx.db, alias.def_id).get(sized):
        return
    clauses = fitting(cx, cx.assumptions.by_subject.get(sized, []), (terms.erased(alias),))
    if len(clauses) == 1:
        assume(cx, clauses[0], (alias,))


def _may_matter(cx: Constraints, clause: Clause) -> bool:
    """For a goal that names no region: an impl of the user's may still have a `for<'a>` bound."""
    if type(clause) is TraitRef and clause.def_id.crate not in cx.db.stored_crates:
        return True
    return bool(cx.defining)


def _prove_trait(cx: Constraints, goal: TraitRef) -> None:
    candidate = select.select(InferCtx(cx.db, cx.env), terms.erased(goal))
    if isinstance(candidate, Assumption):
        # Of several that differ only in their regions, any might be the one that is meant.
        if len(clauses := _assumptions(cx, goal.def_id, goal.args)) == 1:
            assume(cx, clauses[0], goal.args)
        if candidate.from_object:
            for promised in select.object_promises(cx.db, goal.def_id):
                prove(cx, subst(promised, goal.args))
    elif isinstance(candidate, Match):
        args = _impl_args(cx, candidate.impl, goal)
        for clause in queries.predicates_of(cx.db, candidate.impl):
            _prove_impl_bound(cx, subst(clause, args))
    elif candidate is not None:
        builtin.prove(cx, goal)


def _prove_impl_bound(cx: Constraints, clause: Clause) -> None:
    if type(clause) is RegionOutlives:
        cx.origins.setdefault((clause.longer, clause.shorter), Origin.CHOICE)
    prove(cx, clause)


def _project(cx: Constraints, alias: t.Projection) -> Term | None:
    db = cx.db
    trait_item = project.trait_item_of(alias.def_id)
    if trait_item is alias.def_id:
        for clause in queries.own_predicates(db, trait_item):
            if is_outlives(clause):
                prove(cx, subst(clause, alias.args))
    if clauses := _assumptions(cx, alias.def_id, alias.args):
        return normalize(cx, assume(cx, clauses[0], alias.args)[0]) if len(clauses) == 1 else None
    infer = InferCtx(db, cx.env)
    trait_ref = project.trait_ref_of(infer, alias)
    candidate = select.select(infer, terms.erased(trait_ref))
    if isinstance(candidate, Assumption):  # in a trait's method, its own `impl Trait`
        return t.Opaque(alias.def_id, alias.args) if trait_item is not alias.def_id else None
    if not isinstance(candidate, Match):
        return None if candidate is None else builtin.value_of(cx, alias)
    args = _impl_args(cx, candidate.impl, trait_ref) + alias.args[len(trait_ref.args) :]
    # The impl's other bounds are proved where its trait is. Following them here as well would
    # double the work at each link of a chain of adaptors.
    for clause in queries.predicates_of(db, candidate.impl):
        if is_outlives(clause):
            _prove_impl_bound(cx, subst(clause, args))
    item = queries.counterpart(db, trait_item, candidate.impl)
    if item is None:
        return t.Opaque(alias.def_id, alias.args) if trait_item is not alias.def_id else None
    if trait_item is not alias.def_id:
        value = queries.refined_return_types(db, item.def_id)[alias.def_id]
    elif len(queries.generics_of(db, item.def_id).params) == len(args):
        value = queries.type_of(db, item.def_id)
    else:
        return None  # its parameters are not the trait's, which has been reported
    return normalize(cx, subst(value, args))


def _assumptions(cx: Constraints, subject: DefId, args: Args) -> list[Clause]:
    """The where clauses about these arguments; failing that, the bounds of their `Self`."""
    wanted = tuple([terms.erased(arg) for arg in args])
    found = fitting(cx, cx.assumptions.by_subject.get(subject, []), wanted)
    if found:
        return found
    declared: list[Clause] = []
    self_ty = args[0]
    if type(self_ty) is t.Dynamic and (principal := principal_for(self_ty, self_ty)) is not None:
        declared = supertraits(cx.db, principal) + projections_for(self_ty, self_ty)
    while type(self_ty) is t.Projection or type(self_ty) is t.Opaque:
        bounds = declared_bounds(cx.db, self_ty.def_id).get(subject, [])
        declared += [subst(bound, self_ty.args) for bound in bounds]
        self_ty = self_ty.self_ty if type(self_ty) is t.Projection else t.UNIT
    return fitting(cx, [each for each in declared if unbind(each).head is subject], wanted)


def fitting(cx: Constraints, clauses: list[Clause], wanted: Args) -> list[Clause]:
    """Those whose first arguments are `wanted`, once erased and normalised."""
    found = []
    for clause in clauses:
        predicate = instantiate_erased(clause) if isinstance(clause, Binder) else clause
        if queries.normalize_erasing(cx.db, cx.env, predicate).args[: len(wanted)] == wanted:
            found.append(clause)
    return found


def assume(cx: Constraints, clause: Clause, args: Args) -> Args:
    """Equates the clause's first arguments with `args`, and gives the others."""
    predicate = (
        open_binder(cx, clause, clause.value.args, args) if isinstance(clause, Binder) else clause
    )
    for assumed, wanted in zip(predicate.args, args):
        if assumed is not wanted:
            relate.equate(cx, normalize(cx, assumed), wanted)
    return predicate.args[len(args) :]


def open_binder(cx: Constraints, binder: Binder[T], patterns: Args, args: Args) -> T:
    """Chooses the bound regions so that `patterns`, parts of its value, come out as `args`."""
    found: dict[int, Region] = {}
    for pattern, arg in zip(patterns, args):
        terms.bind_regions(pattern, arg, found)
    return instantiate(binder, [found.get(var) or cx.new_region() for var in range(binder.count)])


def _impl_args(cx: Constraints, impl: DefId, goal: TraitRef) -> Args:
    header = queries.impl_header(cx.db, impl).trait_ref
    assert header is not None
    params = queries.generics_of(cx.db, impl).params
    found: dict[int, Term] = {}
    terms.bind_parameters(header, goal, found)
    if goal.flags & HAS_BOUND_VARS:  # a parameter cannot be a region that the goal binds
        found = {index: cx.fresh(arg) for index, arg in found.items()}
    if len(found) < len(params):
        _bind_through_projections(cx, impl, found, len(params))
    for param in params:
        if param.kind is ParamKind.LIFETIME and param.index not in found:
            found[param.index] = cx.new_region()
    if len(found) < len(params):
        _bind_through_projections(cx, impl, found, len(params))
    args = tuple([found.get(param.index, t.ERROR_TYPE) for param in params])
    first = len(cx.outlives)
    relate.equate(cx, normalize(cx, subst(header, args)), goal)
    if STATIC not in walk(header, HAS_FREE_REGION):
        cx.attribute(first, Origin.CHOICE)
    return args


def _bind_through_projections(
    cx: Constraints, impl: DefId, found: dict[int, Term], count: int
) -> None:
    """For `impl<B, F: FnMut() -> B>`, where only a bound says what `B` is."""
    bounds = queries.predicates_of(cx.db, impl)
    for _ in range(count - len(found)):
        for bound in bounds:
            predicate = instantiate_erased(bound) if isinstance(bound, Binder) else bound
            if type(predicate) is not ProjectionPredicate or _is_bound(predicate.term, found):
                continue
            if _is_bound(predicate.alias, found):
                args = tuple([found.get(index, t.ERROR_TYPE) for index in range(count)])
                value = normalize(cx, subst(predicate.alias, args))
                terms.bind_parameters(predicate.term, cx.fresh(value), found)


def _is_bound(term: Term, found: dict[int, Term]) -> bool:
    return all(part.args or part.head[0] in found for part in walk(term, HAS_PARAM))
