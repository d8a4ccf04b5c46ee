"""Items' bounds and types, in the form that the solver uses.

Invariant: what an item declares is instantiated only through `apply_args`, which erases the
regions that the item names itself and leaves those of the arguments, placeholders included.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.query import Db, query
from limonite.traits.elaborate import elaborate, supertraits
from limonite.traits.infer import InferCtx
from limonite.ty.fold import erase_regions, subst
from limonite.ty.predicates import (
    Clause,
    ProjectionPredicate,
    RegionOutlives,
    TraitRef,
    TypeOutlives,
    bind,
    unbind,
)
from limonite.ty.queries import generics_of, item_bounds, own_predicates, predicates_of
from limonite.ty.regions import ERASED, EarlyRegion
from limonite.ty.term import HAS_FREE_REGION, Args, T, Term
from limonite.ty.types import Dynamic, Opaque, Projection, Ty

_ERASED_FORMS: dict[Term, Term] = {}


def erase_named(term: T) -> T:
    """Erases the free regions that are not parameters, such as `'static`."""
    if not term.flags & HAS_FREE_REGION:
        return term
    found = _ERASED_FORMS.get(term)
    if found is None:
        if term.args:
            found = term.with_args(tuple([erase_named(arg) for arg in term.args]))
        else:
            found = term if type(term) is EarlyRegion else ERASED
        _ERASED_FORMS[term] = found
    return found  # type: ignore[return-value]


def apply_args(term: T, args: Args) -> T:
    if term.flags & HAS_FREE_REGION:
        term = erase_named(term)
    return subst(term, args)


def is_outlives(clause: Clause) -> bool:
    return isinstance(unbind(clause), TypeOutlives | RegionOutlives)


@query
def goals_of(db: Db, item: DefId) -> tuple[Clause, ...]:
    """`predicates_of`, without the outlives bounds."""
    return tuple([clause for clause in predicates_of(db, item) if not is_outlives(clause)])


def instantiate_clauses(infer: InferCtx, item: DefId, args: Args) -> list[tuple[Clause, Clause]]:
    """Each bound of `item` as it is written, and for `args`."""
    return [(clause, apply_args(clause, args)) for clause in goals_of(infer.db, item)]


def item_goals(infer: InferCtx, item: DefId, args: Args) -> list[Clause]:
    return [apply_args(clause, args) for clause in goals_of(infer.db, item)]


def by_subject(clauses: list[Clause] | tuple[Clause, ...]) -> dict[DefId, list[Clause]]:
    """Trait clauses by their trait, and projection clauses by their associated type."""
    index: dict[DefId, list[Clause]] = {}
    for clause in clauses:
        predicate = unbind(clause)
        if type(predicate) is TraitRef or type(predicate) is ProjectionPredicate:
            index.setdefault(predicate.head, []).append(clause)
    return index


@query
def declared_bounds(db: Db, alias: DefId) -> dict[DefId, list[Clause]]:
    """An associated or opaque type's elaborated bounds, `by_subject`."""
    bounds = list(item_bounds(db, alias))
    if alias.kind is DefKind.ASSOC_TYPE and generics_of(db, alias).own_params:
        # `trait T where for<'a> Self::A<'a>: Bound` bounds `A` too.
        for clause in own_predicates(db, alias.container):
            subject = unbind(clause).args[0]
            while type(subject) is Projection and subject.def_id is not alias:
                subject = subject.self_ty
            if type(subject) is Projection:
                bounds.append(clause)
    return by_subject(elaborate(db, bounds))


def alias_bounds(db: Db, alias: Projection | Opaque) -> list[Clause]:
    """The trait and projection bounds declared for `alias`, also by the aliases in its `Self`."""
    found: list[Clause] = []
    current: Ty = alias
    while type(current) is Projection or type(current) is Opaque:
        for clause in elaborate(db, item_bounds(db, current.def_id)):
            clause = erase_regions(subst(clause, current.args))
            if not is_outlives(clause) and unbind(clause).args[0] is erase_regions(alias):
                found.append(clause)
        if type(current) is not Projection:
            break
        current = current.self_ty
    return found


def supertraits_of(db: Db, trait_ref: Clause) -> list[Clause]:
    return [erase_regions(clause) for clause in supertraits(db, trait_ref)]


def principal_for(object_ty: Dynamic, self_ty: Ty) -> Clause | None:
    """`self_ty: Principal`."""
    principal = object_ty.principal
    if principal is None:
        return None
    trait = principal.value
    return bind(TraitRef(trait.def_id, (self_ty, *trait.args)), principal.count)


def projections_for(object_ty: Dynamic, self_ty: Ty) -> list[Clause]:
    """What the trait object says of associated types, said of `self_ty`."""
    clauses: list[Clause] = []
    for binder in object_ty.projections:
        bound = binder.value
        assert isinstance(bound.term, Ty)
        predicate = ProjectionPredicate(bound.def_id, (self_ty, *bound.own_args), bound.term)
        clauses.append(bind(predicate, binder.count))
    return clauses
