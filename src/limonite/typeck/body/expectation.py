"""What the context of an expression suggests about its type.

Invariant: an expectation only guides inference. Whoever passed it still checks the result.
"""

from __future__ import annotations

from msgspec import Struct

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
    tail = ty
    for _ in range(cx.crate.recursion_limit):
        if type(tail) is t.Adt:
            adt = adt_def(cx.db, tail.def_id)
            if not tail.args or adt.is_enum or not adt.variants[0].fields:
                return ty
            tail = subst(type_of(cx.db, adt.variants[0].fields[-1].def_id), tail.args)
        elif type(tail) is t.Tuple and tail.elements:
            tail = tail.elements[-1]
        else:
            break
    return Hint(ty, False) if type(tail) in _UNSIZED else ty
