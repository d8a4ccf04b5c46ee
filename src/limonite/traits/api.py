"""What the later stages ask of the solver, besides `InferCtx` and `Fulfillment`.

Invariant: terms given to it have their free regions erased, and so have those that it returns.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir.queries import find_lang_item
from limonite.query import Db, query
from limonite.query.engine import def_span
from limonite.traits import normalize as normalizer
from limonite.traits import report, select, solver
from limonite.traits.builtin.sizedness import is_trivially_copy, is_trivially_sized
from limonite.traits.clauses import alias_bounds, instantiate_clauses, supertraits_of
from limonite.traits.coercion import coerce_unsized, custom_coercion_field
from limonite.traits.dyn_compat import is_dyn_compatible, is_vtable_method, requires_sized_self
from limonite.traits.elaborate import elaborate, supertrait_ids, supertraits
from limonite.traits.fulfill import Cause, Fulfillment
from limonite.traits.impls import self_key
from limonite.traits.infer import InferCtx
from limonite.traits.search import Overflow, Search
from limonite.traits.tails import lockstep_tails, metadata_type, struct_tail
from limonite.ty.fold import erase_regions, subst
from limonite.ty.predicates import Clause, ParamEnv, TraitRef
from limonite.ty.queries import normalize_erasing
from limonite.ty.sorts import Sort
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, Args
from limonite.ty.types import Ty

__all__ = [
    "alias_bounds",  # (db, Projection | Opaque) -> its elaborated bounds, not normalised
    "bounds_of",
    "check_deferred",
    "check_impls_end",
    "coerce_unsized",  # (infer, source, target, is_known_sized) -> what is left to prove, or None
    "custom_coercion_field",  # (db, env, source Adt, target Adt) -> the field that is unsized
    "elaborate",  # (db, clauses) -> those and all that they imply
    "holds",
    "implements",
    "is_copy",
    "is_dyn_compatible",  # (db, trait)
    "is_freeze",
    "is_sized",
    "is_unpin",
    "is_vtable_method",  # (db, method)
    "lockstep_tails",  # (db, env, source, target) -> the parts that differ in an unsizing
    "may_hold",
    "metadata_type",  # (db, env, pointee) -> what a pointer to it carries
    "monomorphize",
    "must_hold",
    "normalize",
    "requires_sized_self",  # (db, trait item)
    "self_key",  # (ty) -> its key in `hir.impls`; None for a parameter, alias or variable
    "struct_tail",  # (db, env, ty) -> the last field, at any depth
    "supertrait_ids",  # (db, trait) -> it and its supertraits
    "supertraits",  # (db, TraitRef or Binder of one) -> it and its supertraits, regions kept
    "supertraits_of",  # the same, with regions erased
    "try_prove",
]


def normalize(infer: InferCtx, term: Sort, goals: list[Clause]) -> Sort:
    """As `Fulfillment.normalize`, for use in a snapshot: what must hold is added to `goals`."""
    if not term.flags & HAS_ALIAS:
        return term
    try:
        return normalizer.normalize(infer, term, goals)
    except Overflow as overflow:
        raise report.overflow(infer, overflow.goal, _body_span(infer)) from None


def bounds_of(infer: InferCtx, item: DefId, args: Args) -> list[Clause]:
    """What using `item` with `args` requires, but for outlives bounds. Not normalised."""
    return [clause for _, clause in instantiate_clauses(infer, item, args)]


def try_prove(infer: InferCtx, goals: list[Clause]) -> list[Clause] | None:
    """Proves the goals together and keeps what that infers. Gives what is still undecided; or
    None if one is refuted, when the caller should roll back."""
    try:
        return solver.solve_all(infer, goals)
    except Overflow as overflow:
        raise report.overflow(infer, overflow.goal, _body_span(infer)) from None


def check_impls_end(infer: InferCtx, goal: TraitRef, span: Span) -> None:
    """Tries each impl for a goal that a where clause settles: one that never ends is an error."""
    if goal.flags & (HAS_ALIAS | HAS_ERROR):
        return
    try:
        for match in select.applicable_impls(infer, goal):
            mark = infer.snapshot()
            solver.solve_all(infer, select.confirm(infer, goal, match) or [])
            infer.rollback(mark)
    except Overflow as overflow:
        raise report.overflow(infer, overflow.goal, span) from None


def may_hold(infer: InferCtx, goal: Clause) -> bool:
    """False only if no choice of the variables makes it hold. Infers nothing."""
    mark = infer.snapshot()
    rest = try_prove(infer, [goal])
    infer.rollback(mark)
    return rest is not None


def must_hold(infer: InferCtx, goal: Clause) -> bool:
    """Whether it is proved outright. Infers nothing."""
    mark = infer.snapshot()
    rest = try_prove(infer, [goal])
    infer.rollback(mark)
    return rest == []


@query
def holds(db: Db, env: ParamEnv, goal: Clause) -> bool:
    """For a goal without variables. Its regions need not be erased."""
    return try_prove(InferCtx(db, env), [erase_regions(goal)]) == []


def implements(db: Db, env: ParamEnv, ty: Ty, lang_trait: str) -> bool:
    trait = find_lang_item(db, lang_trait)
    return trait is not None and holds(db, env, TraitRef(trait, (ty,)))


def is_sized(db: Db, env: ParamEnv, ty: Ty) -> bool:
    return is_trivially_sized(db, ty) or implements(db, env, ty, "sized")


def is_copy(db: Db, env: ParamEnv, ty: Ty) -> bool:
    return is_trivially_copy(ty) or implements(db, env, ty, "copy")


def is_freeze(db: Db, env: ParamEnv, ty: Ty) -> bool:
    """Whether it holds no `UnsafeCell`, other than behind a pointer."""
    return is_trivially_copy(ty) or implements(db, env, ty, "freeze")


def is_unpin(db: Db, env: ParamEnv, ty: Ty) -> bool:
    return is_trivially_copy(ty) or implements(db, env, ty, "unpin")


def monomorphize(db: Db, env: ParamEnv, term: Sort, args: Args) -> Sort:
    """Substitutes, erases regions and normalises."""
    term = erase_regions(subst(term, args))
    return normalize_erasing(db, env, term) if term.flags & HAS_ALIAS else term


def check_deferred(
    db: Db, env: ParamEnv, defined: frozenset[DefId], goals: list[tuple[Clause, Span]]
) -> bool:
    """Proves, or reports, what `Fulfillment.take_deferred` set aside.

    `defined` has the body's opaque types, whose auto traits it may not rely on.
    """
    fulfillment = Fulfillment(InferCtx(db, env, search=Search(db, env, None, defined)))
    for goal, span in goals:
        fulfillment.add(goal, Cause(span))
    return fulfillment.finish()


def _body_span(infer: InferCtx) -> Span | None:
    body = infer.search.body
    return None if body is None else def_span(infer.db, body)
