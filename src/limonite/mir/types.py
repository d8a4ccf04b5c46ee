"""The types of places, operands and rvalues.

Invariant: these read only the body, never the database; the answers are in its own parameters.
"""

from __future__ import annotations

from limonite.mir import nodes as mir
from limonite.ty.regions import ERASED
from limonite.ty.term import parts
from limonite.ty.types import BOOL, USIZE, Array, RawPtr, Ref, Tuple, Ty, usize_value


def pointee_type(pointer: Ty) -> Ty:
    """What a reference, raw pointer or `Box` points to."""
    found: Ty = parts(pointer)[1 if type(pointer) is Ref else 0]
    return found


def projected_type(base: Ty, step: mir.Projection) -> Ty:
    if type(step) is mir.Field:
        return step.ty
    if type(step) is mir.Deref:
        return pointee_type(base)
    if type(step) is mir.Downcast:
        return base
    element: Ty = parts(base)[0]
    if type(step) is mir.Subslice:
        return base if step.from_end else Array(element, usize_value(step.end - step.start))
    return element


def place_type(body: mir.Body, place: mir.Place) -> Ty:
    ty = body.locals[place.local].ty
    for step in place.projection:
        ty = step.ty if type(step) is mir.Field else projected_type(ty, step)
    return ty


def operand_type(body: mir.Body, operand: mir.Operand) -> Ty:
    return operand.ty if isinstance(operand, mir.Constant) else place_type(body, operand.place)


def rvalue_type(body: mir.Body, value: mir.Rvalue) -> Ty:
    match value:
        case mir.Copy() | mir.Move():
            return place_type(body, value.place)
        case mir.Borrow():
            return Ref(ERASED, place_type(body, value.place), value.kind in mir.MUTABLE_BORROWS)
        case mir.RawBorrow():
            return RawPtr(place_type(body, value.place), value.mutable)
        case mir.BinaryOp():
            if value.op in mir.COMPARISONS:
                return BOOL
            left = operand_type(body, value.left)
            return Tuple((left, BOOL)) if value.op in mir.WITH_OVERFLOW else left
        case mir.UnaryOp():
            return operand_type(body, value.operand)
        case mir.Len():
            return USIZE
        case mir.Repeat():
            return Array(operand_type(body, value.operand), value.count)
        case _:
            return value.ty
