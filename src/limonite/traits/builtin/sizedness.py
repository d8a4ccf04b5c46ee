"""`Sized`, and the quick answers that keep the commonest goals away from the solver.

Invariant: a quick test that says no means only "ask the solver".
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.base.ids import DefId, DefKind
from limonite.query import Db, Layer, on_cycle, stored
from limonite.ty import types as t
from limonite.ty.fold import subst
from limonite.ty.queries import adt_def, type_of
from limonite.ty.term import Args, Term

_SCALARS = (t.Bool, t.Char, t.Int, t.Float, t.IntVar, t.FloatVar, t.Never, t.RawPtr)
_CLOSURES = (t.Closure, t.Coroutine, t.CoroutineClosure)
_ALWAYS_COPY = frozenset({*_SCALARS, t.FnDef, t.FnPtr, t.ErrorType})
_ALWAYS_SIZED = frozenset({*_ALWAYS_COPY, *_CLOSURES, t.Ref, t.Array, t.PatternType, t.SizedParam})


def is_trivially_copy(ty: Term) -> bool:
    """Such a type also has no destructor and no interior mutability."""
    return type(ty) in _ALWAYS_COPY or (type(ty) is t.Ref and not ty.mutable) or ty is t.UNIT


def is_trivially_sized(db: Db, ty: Term) -> bool:
    return type(ty) in _ALWAYS_SIZED or sized_part(db, ty) is None


def ends_in_alias(db: Db, ty: Term) -> bool:
    """Whether it is a struct whose size depends on an associated type that its fields name."""
    is_struct = type(ty) is t.Adt and ty.def_id.kind is DefKind.STRUCT
    return is_struct and type(sized_constraint(db, ty.head)) is t.Projection


def sized_part(db: Db, ty: Term, apply: Callable[[Term, Args], Term] = subst) -> Term | None:
    """The part on which it depends whether `ty` is sized; None if it certainly is."""
    while type(ty) not in _ALWAYS_SIZED:
        if type(ty) is t.Adt:
            if ty.def_id.kind is not DefKind.STRUCT:
                return None
            tail = sized_constraint(db, ty.def_id)
            if tail is None:
                return None
            ty = ty.args[tail.index] if type(tail) is t.Param else apply(tail, ty.args)
        elif type(ty) is t.Tuple:
            if not ty.args:
                return None
            ty = ty.args[-1]
        else:
            return ty
    return None


@stored(Layer.MEANING)
def sized_constraint(db: Db, struct: DefId) -> Term | None:
    fields = adt_def(db, struct).variants[0].fields
    return sized_part(db, type_of(db, fields[-1].def_id)) if fields else None


@on_cycle(sized_constraint)
def _infinite_struct(db: Db, struct: DefId) -> Term | None:
    return None  # E0072 is reported with the struct
