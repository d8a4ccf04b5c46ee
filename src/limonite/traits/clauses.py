"""Items' bounds and types, in the form that the solver uses.

Invariant: what an item declares is instantiated only through `InferCtx.apply`. Outlives bounds are
among an item's goals exactly when the context keeps regions.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import find_lang_item, lang_item
from limonite.query import Db, query
from limonite.traits.builtin.sizedness import ends_in_alias, is_trivially_sized
from limonite.traits.elaborate import elaborate, supertraits
from limonite.traits.infer import InferCtx
from limonite.ty.fold import erase_regions, subst, subst_all
from limonite.ty.predicates import (
    Clause,
    ProjectionPredicate,
    RegionOutlives,
    TraitRef,
    TypeOutlives,
    bind,
    unbind,
)
from limonite.ty.queries import generics_of, impl_header, item_bounds, own_predicates, predicates_of
from limonite.ty.regions import BoundRegion
from limonite.ty.term import Args
from limonite.ty.types import Dynamic, Opaque, Param, Projection, Ty


def is_outlives(clause: Clause) -> bool:
    return isinstance(unbind(clause), TypeOutlives | RegionOutlives)


@query
def goals_of(db: Db, item: DefId) -> tuple[Clause, ...]:
    """`predicates_of`, without the outlives bounds."""
    return tuple([clause for clause in predicates_of(db, item) if not is_outlives(clause)])


def instantiate_clauses(infer: InferCtx, item: DefId, args: Args) -> list[tuple[Clause, Clause]]:
    """Each bound of `item` as it is written, and for `args`."""
    return [(clause, infer.apply(clause, args)) for clause in goals_of(infer.db, item)]


Bound = tuple[Clause, int | None]  # with the index of `T`, if it is `T: Sized`


@query
def _bounds(db: Db, item: DefId) -> tuple[Bound, ...]:
    sized = find_lang_item(db, "sized")
    return tuple([(clause, _sized_index(clause, sized)) for clause in predicates_of(db, item)])


@query
def _bounds_without_outlives(db: Db, item: DefId) -> tuple[Bound, ...]:
    return tuple([bound for bound in _bounds(db, item) if not is_outlives(bound[0])])


def _sized_index(clause: Clause, sized: DefId | None) -> int | None:
    subject = clause.args[0]
    return subject.index if clause.head is sized and type(subject) is Param else None


def open_bounds(db: Db, item: DefId, args: Args, with_outlives: bool) -> list[Clause]:
    """As they are written, but for each `T: Sized` that `args` plainly meet, which is most."""
    bounds = (_bounds if with_outlives else _bounds_without_outlives)(db, item)
    return [
        clause
        for clause, index in bounds
        if index is None or not is_trivially_sized(db, args[index])
    ]


def item_goals(infer: InferCtx, item: DefId, args: Args) -> list[Clause]:
    written = open_bounds(infer.db, item, args, infer.keeps_regions)
    return [infer.apply(clause, args) for clause in written]


def impl_goals(infer: InferCtx, impl: DefId, args: Args) -> list[Clause]:
    """The impl assumed that its header's types exist, and may have shown its supertraits' outlives
    bounds by that alone. Under a binder nothing checks those types, so the bounds are goals too."""
    goals = item_goals(infer, impl, args)
    if impl.crate not in infer.db.stored_crates:
        goals += _measurable_goals(infer, impl, args)
    if infer.keeps_regions:
        goals += [subst(clause, args) for clause in _supertraits_outlives(infer.db, impl)]
    return goals


def _measurable_goals(infer: InferCtx, impl: DefId, args: Args) -> list[Clause]:
    """A `?Sized` parameter must still have a size at run time. Every type does, but to show that
    of a struct which ends in an associated type may lead back to this impl."""
    db = infer.db
    goals: list[Clause] = []
    for index in _unsized_parameters(db, impl):
        if ends_in_alias(db, infer.shallow(args[index])):
            goals.append(TraitRef(lang_item(db, "meta_sized"), (args[index],)))
    return goals


@query
def _unsized_parameters(db: Db, impl: DefId) -> tuple[int, ...]:
    sized = find_lang_item(db, "sized")
    if sized is None or find_lang_item(db, "meta_sized") is None:
        return ()
    bounds = goals_of(db, impl)
    params = [each for each in generics_of(db, impl).identity if type(each) is Param]
    return tuple([each.index for each in params if TraitRef(sized, (each,)) not in bounds])


@query
def _supertraits_outlives(db: Db, impl: DefId) -> tuple[Clause, ...]:
    trait_ref = impl_header(db, impl).trait_ref
    if trait_ref is None:
        return ()
    return subst_all(_outlives_implied_by(db, trait_ref.def_id), trait_ref.args)


@query
def _outlives_implied_by(db: Db, trait: DefId) -> tuple[Clause, ...]:
    implied = elaborate(db, [TraitRef(trait, generics_of(db, trait).identity)])
    return tuple([clause for clause in implied if is_outlives(clause)])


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
            if type(subject) is Projection and _is_for_all_arguments(db, subject):
                bounds.append(clause)
    return by_subject(elaborate(db, bounds[::-1]))  # of two that apply, rustc takes the later


def _is_for_all_arguments(db: Db, alias: Projection) -> bool:
    own = alias.args[generics_of(db, alias.def_id).parent_count :]
    return all(type(arg) is BoundRegion for arg in own) and len(set(own)) == len(own)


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
