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
from limonite.traits.clauses import apply_args
from limonite.traits.infer import InferCtx
from limonite.traits.search import DEPENDS_ON_BODY
from limonite.ty import types as t
from limonite.ty.predicates import Clause, TraitRef
from limonite.ty.queries import adt_def, coroutine_witnesses, opaque_hidden_type, type_of
from limonite.ty.term import Args, Term


@declared()
def held_across_awaits(db: Db, coroutine: DefId) -> list[tuple[t.Ty, Span]]:
    """`coroutine_witnesses`, with where each value is made. `mir` answers it."""
    raise NotImplementedError


def by_contents(infer: InferCtx, goal: TraitRef) -> list[Clause] | None:
    ty = goal.self_ty
    if opaque.is_unfinished(infer, ty):
        infer.search.lowest = DEPENDS_ON_BODY
        return CANNOT_TELL
    return [TraitRef(goal.def_id, (part,)) for part in dict.fromkeys(contents(infer.db, ty))]


def contents(db: Db, ty: Term) -> Args:
    match ty:
        case t.Adt():
            adt = adt_def(db, ty.def_id)
            if adt.lang == "phantom_data":
                return ty.args
            fields = [field.def_id for variant in adt.variants for field in variant.fields]
            return tuple([apply_args(type_of(db, field), ty.args) for field in fields])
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
        case t.Closure() | t.CoroutineClosure():
            return (ty.upvars_ty,)
        case t.Coroutine():
            held = [apply_args(each, ty.args) for each in coroutine_witnesses(db, ty.def_id)]
            return (ty.upvars_ty, *held)
        case t.Opaque():
            return (apply_args(opaque_hidden_type(db, ty.def_id), ty.args),)
    return ()
