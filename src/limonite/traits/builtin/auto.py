"""Auto traits, `Copy` and `Clone`: the traits that a type has when its contents have them.

Invariant: while a body is being checked, the contents of its coroutines and opaque types are not
known, so goals about them wait and their answers are never cached.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.query import Db, declared
from limonite.traits import opaque
from limonite.traits.candidates import CANNOT_TELL
from limonite.traits.infer import InferCtx
from limonite.traits.search import DEPENDS_ON_BODY
from limonite.ty import types as t
from limonite.ty.fold import bind_erased, subst
from limonite.ty.predicates import Clause, TraitRef, bind
from limonite.ty.queries import (
    adt_def,
    coroutine_witnesses,
    hidden_type_with_regions,
    opaque_hidden_type,
    type_of,
)
from limonite.ty.term import HAS_ERASED_REGION, Args, Binder, Term


@declared()
def held_across_awaits(db: Db, coroutine: DefId) -> list[tuple[t.Ty, Span]]:
    """`coroutine_witnesses`, with where each value is made. `mir` answers it."""
    raise NotImplementedError


@declared()
def captured_variables(db: Db, coroutine: DefId) -> list[tuple[t.Ty, Span]]:
    """The type of each variable that it captures, and where it is used. `typeck` answers it."""
    raise NotImplementedError


def by_contents(infer: InferCtx, goal: TraitRef) -> list[Clause] | None:
    ty = goal.self_ty
    if opaque.is_unfinished(infer, ty):
        infer.search.lowest = DEPENDS_ON_BODY
        return CANNOT_TELL
    held = dict.fromkeys(_contents(infer, ty))
    goals: list[Clause] = [TraitRef(goal.def_id, (part,)) for part in held]
    for part in _inferred_contents(infer, ty):
        goals.append(bind(TraitRef(goal.def_id, (part.value,)), part.count))
    return goals


def _contents(infer: InferCtx, ty: Term) -> Args:
    db = infer.db
    match ty:
        case t.Adt():
            adt = adt_def(db, ty.def_id)
            if adt.lang == "phantom_data":
                return ty.args
            fields = [field.def_id for variant in adt.variants for field in variant.fields]
            return tuple([infer.apply(type_of(db, field), ty.args) for field in fields])
        case t.Tuple():
            return ty.args
        case t.Ref() | t.RawPtr():
            return (ty.pointee,)
        case t.Array() | t.Slice():
            return (ty.element,)
        case t.Str():
            return (t.Slice(t.U8),)
        case t.PatternType():
            return (ty.base,)
        case t.Closure() | t.CoroutineClosure() | t.Coroutine():
            return (ty.upvars_ty,)
    return ()


def _inferred_contents(infer: InferCtx, ty: Term) -> list[Binder[t.Ty]]:
    """What only a body tells. A region that is not known may be any, so it is bound."""
    db = infer.db
    if type(ty) is t.Coroutine:
        found = coroutine_witnesses(db, ty.def_id)
    elif type(ty) is t.Opaque:
        found = (opaque_hidden_type(db, ty.def_id),)
        if infer.keeps_regions and found[0].flags & HAS_ERASED_REGION:
            found = (hidden_type_with_regions(db, ty.def_id),)
    else:
        return []
    generalise = bind_erased if infer.keeps_regions else Binder
    return [subst(generalise(each), ty.args) for each in found]
