"""Opaque types inside the bodies that define them.

Invariant: an opaque type is defined only by unification in the root context of its defining body;
to every goal it is rigid, and has just its declared bounds and the auto traits of its hidden type.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.traits.clauses import is_outlives
from limonite.traits.infer import InferCtx
from limonite.ty.fold import replace, walk
from limonite.ty.predicates import Clause, TraitRef, unbind
from limonite.ty.queries import item_bounds, trait_def
from limonite.ty.term import HAS_OPAQUE, HAS_PROJECTION, T, Term
from limonite.ty.types import Coroutine, Opaque, Projection


def open_opaques(infer: InferCtx, term: T) -> T:
    """Puts a new variable for each opaque type that may be defined here, as its hidden type."""

    def hidden(part: Term) -> Term | None:
        if type(part) is not Opaque or part.def_id not in infer.defining or part.escape:
            return None
        variable = infer.new_ty()
        infer.define_opaque(part, variable)
        return variable

    return replace(term, HAS_OPAQUE, hidden)


def hidden_type_bounds(infer: InferCtx, opaque: Opaque, hidden: Term) -> list[Clause]:
    """The opaque type's bounds, said of `hidden`; they are not normalised."""

    def reveal(part: Term) -> Term | None:
        # In a trait's method, the bounds name the opaque type by its projection.
        if type(part) in (Opaque, Projection) and part.head is opaque.def_id:
            return hidden if part.args == opaque.args else None
        return None

    return [
        replace(infer.apply(bound, opaque.args), HAS_OPAQUE | HAS_PROJECTION, reveal)
        for bound in item_bounds(infer.db, opaque.def_id)
        if infer.keeps_regions or not is_outlives(bound)
    ]


def is_unfinished(infer: InferCtx, ty: Term) -> bool:
    """Whether `ty` is an opaque type or coroutine whose contents the current body decides."""
    search = infer.search
    if type(ty) is Opaque:
        return ty.def_id in search.defining and not infer.keeps_regions
    body: DefId | None = search.body
    return type(ty) is Coroutine and body is not None and ty.def_id.is_within(body)


def waits_for_body(infer: InferCtx, clause: Clause) -> bool:
    """Whether it can be decided once the body has MIR, which shows what its coroutines hold."""
    goal = unbind(infer.resolve(clause))
    if type(goal) is not TraitRef or type(goal.self_ty) is Opaque:
        return False
    if trait_def(infer.db, goal.def_id).is_auto or goal is not clause:
        return any(is_unfinished(infer, part) for part in walk(goal))
    return False


def may_define(infer: InferCtx, a: Term, b: Term) -> bool:
    """Whether the two would unify if this context could define the body's opaque types."""
    if not infer.search.defining:
        return False
    infer.defining = infer.search.defining
    unifies = infer.can_unify(a, b)
    infer.defining = frozenset()
    return unifies
