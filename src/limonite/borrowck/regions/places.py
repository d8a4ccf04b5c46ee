"""The types of places, with regions.

Invariant: a field's type is derived from the type that holds it, so it needs no variables.
"""

from __future__ import annotations

from limonite.borrowck.regions import goals, relate
from limonite.borrowck.regions.constraints import Constraints
from limonite.mir import nodes as mir
from limonite.mir.types import projected_type
from limonite.traits.builtin.sizedness import is_trivially_sized
from limonite.ty import types as t
from limonite.ty.fold import subst
from limonite.ty.queries import adt_def, type_of
from limonite.ty.term import HAS_OPAQUE, HAS_REGION


def field_type(cx: Constraints, ty: t.Ty, variant: int, index: int) -> t.Ty:
    if type(ty) is t.Adt:
        field = adt_def(cx.db, ty.def_id).variants[variant].fields[index]
        return goals.normalize(cx, subst(type_of(cx.db, field.def_id), ty.args))
    if isinstance(ty, t.Closure | t.CoroutineClosure | t.Coroutine):
        ty = ty.upvars_ty
    if ty is t.ERROR_TYPE:
        return ty
    assert type(ty) is t.Tuple, f"`{ty}` has no fields"
    return ty.elements[index]


def project(cx: Constraints, ty: t.Ty, variant: int, step: mir.Projection) -> t.Ty:
    ty = relate.reveal(cx, ty)
    if type(step) is not mir.Field:
        return ty if ty is t.ERROR_TYPE else projected_type(ty, step)
    if type(ty) is t.Adt and not step.ty.flags & HAS_REGION and not ty.flags & HAS_OPAQUE:
        return step.ty
    return field_type(cx, ty, variant, step.index)


def types_along(cx: Constraints, root: t.Ty, place: mir.Place) -> list[t.Ty]:
    """The type of the local, then that after each step."""
    found = [root]
    variant = 0
    for step in place.projection:
        if type(step) is mir.Downcast:
            variant = step.variant
            found.append(found[-1])
        else:
            found[-1] = relate.reveal(cx, found[-1])
            found.append(project(cx, found[-1], variant, step))
            variant = 0
    return found


def tail(cx: Constraints, ty: t.Ty) -> t.Ty:
    """The part of an unsized struct or tuple that is unsized."""
    while type(ty) in (t.Adt, t.Tuple) and not is_trivially_sized(cx.db, ty):
        ty = field_type(cx, ty, 0, -1)
    return ty
