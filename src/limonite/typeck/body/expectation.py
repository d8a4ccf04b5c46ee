"""What the context of an expression suggests about its type.

Invariant: an expectation only guides inference. Whoever passed it still checks the result.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.query import Db, on_cycle, query
from limonite.ty import types as t
from limonite.ty.fold import subst
from limonite.ty.queries import adt_def, type_of
from limonite.typeck.body.context import BodyContext


class Hint(Struct, frozen=True, gc=False):
    """A type that the expression will not have itself, but should be convertible to."""

    ty: t.Ty
    is_cast: bool  # by `as`; otherwise by unsizing, behind a pointer


# A plain type is one that the expression is about to be coerced to.
Expectation = t.Ty | Hint | None

_UNSIZED = (t.Str, t.Slice, t.Dynamic, t.Foreign)


def wanted_type(cx: BodyContext, expected: Expectation) -> t.Ty | None:
    return cx.infer.resolve(expected) if isinstance(expected, t.Ty) else None


def suggested_type(cx: BodyContext, expected: Expectation) -> t.Ty | None:
    if expected is None:
        return None
    return cx.infer.resolve(expected if isinstance(expected, t.Ty) else expected.ty)


def for_branches(cx: BodyContext, expected: Expectation) -> Expectation:
    """A bare variable is dropped: the first branch would fix it before the others were joined."""
    if isinstance(expected, t.Ty):
        expected = cx.resolve(expected)
        return None if type(expected) is t.TyVar else expected
    return None if expected is None or expected.is_cast else expected


def for_rvalue(cx: BodyContext, ty: t.Ty) -> t.Ty | Hint:
    """No value is unsized, so such a type can only be what a pointer to it will be coerced to."""
    return Hint(ty, False) if type(_tail(cx.db, ty)) in _UNSIZED else ty


def _tail(db: Db, ty: t.Ty) -> t.Ty:
    """The last field, at any depth. Nothing is normalised, so `ty` may hold variables."""
    while True:
        if type(ty) is t.Tuple and ty.elements:
            ty = ty.elements[-1]
        elif type(ty) is t.Adt and ty.def_id.kind is DefKind.STRUCT:
            ty = subst(_declared_tail(db, ty.def_id), ty.args)
        else:
            return ty


@query
def _declared_tail(db: Db, struct: DefId) -> t.Ty:
    fields = adt_def(db, struct).variants[0].fields
    return _tail(db, type_of(db, fields[-1].def_id)) if fields else t.UNIT


@on_cycle(_declared_tail)
def _tail_of_infinite_struct(db: Db, struct: DefId) -> t.Ty:
    return t.UNIT  # reported with the struct
