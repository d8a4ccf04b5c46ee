"""The types of places, with regions.

Invariant: a field's type is derived from the type that holds it, so it needs no variables.
"""

from __future__ import annotations

from limonite.borrowck.regions import goals
from limonite.borrowck.regions.constraints import Constraints
from limonite.borrowck.regions.terms import HAS_REGION
from limonite.mir import nodes as mir
from limonite.mir.types import projected_type
from limonite.traits.builtin.sizedness import is_trivially_sized
from limonite.ty import types as t
from limonite.ty.fold import subst
from limonite.ty.queries import adt_def, type_of
from limonite.ty.term import parts


def field_type(cx: Constraints, ty: t.Ty, variant: int, index: int) -> t.Ty | None:
    """None for a type without visible fields, such as an opaque type that the body defines."""
    if type(ty) is t.Adt:
        field = adt_def(cx.db, ty.def_id).variants[variant].fields[index]
        return goals.normalize(cx, subst(type_of(cx.db, field.def_id), ty.args))
    if isinstance(ty, t.Closure | t.CoroutineClosure | t.Coroutine):
        ty = ty.upvars_ty
    return ty.elements[index] if type(ty) is t.Tuple else None


def project(cx: Constraints, ty: t.Ty, variant: int, step: mir.Projection) -> t.Ty:
    if type(step) is mir.Field:
        if not step.ty.flags & HAS_REGION and type(ty) is not t.Tuple:
            return step.ty
        return field_type(cx, ty, variant, step.index) or step.ty
    if type(ty) is t.Opaque or not parts(ty):
        return t.ERROR_TYPE
    return projected_type(ty, step)


def types_along(cx: Constraints, root: t.Ty, place: mir.Place) -> list[t.Ty]:
    """The type of the local, then that after each step."""
    found = [root]
    variant = 0
    for step in place.projection:
        if type(step) is mir.Downcast:
            variant = step.variant
            found.append(found[-1])
        else:
            found.append(project(cx, found[-1], variant, step))
            variant = 0
    return found


def tail(cx: Constraints, ty: t.Ty) -> t.Ty:
    """The part of an unsized struct that is unsized."""
    while type(ty) is t.Adt and not is_trivially_sized(cx.db, ty):
        last = len(adt_def(cx.db, ty.def_id).variants[0].fields) - 1
        ty = field_type(cx, ty, 0, last) or t.ERROR_TYPE
    return ty
