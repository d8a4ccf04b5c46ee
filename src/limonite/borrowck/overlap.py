"""Whether an access to one place touches another place that is borrowed.

Invariant: only the two paths and their types are looked at, never values; so two indexings of one
array are taken to meet, and two different pointers' targets are not.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.borrowck.accesses import Depth
from limonite.mir import nodes as mir
from limonite.mir.types import projected_type
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.queries import adt_def, destructor


def is_prefix(outer: mir.Place, inner: mir.Place) -> bool:
    length = len(outer.projection)
    return outer.local == inner.local and inner.projection[:length] == outer.projection


def steps_with_types(body: mir.Body, place: mir.Place) -> list[tuple[t.Ty, mir.Projection]]:
    """Each projection, with the type that it applies to."""
    ty = body.locals[place.local].ty
    steps = []
    for step in place.projection:
        steps.append((ty, step))
        ty = projected_type(ty, step)
    return steps


def is_union(ty: t.Ty) -> bool:
    return type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION


def has_destructor(db: Db, ty: t.Ty) -> bool:
    """Of its own. That of a `Box` does not count, since it never looks at the contents."""
    if type(ty) is not t.Adt or destructor(db, ty.def_id) is None:
        return False
    return not adt_def(db, ty.def_id).is_box


def touches(
    db: Db,
    body: mir.Body,
    borrowed: mir.Place,
    borrow_is_shallow: bool,
    accessed: mir.Place,
    depth: Depth,
) -> bool:
    """The two places have the same local."""
    steps = steps_with_types(body, borrowed)
    for (ty, step), other in zip(steps, accessed.projection):
        if not _may_be_same(step, other):
            return is_union(ty)
    if len(steps) < len(accessed.projection):
        return not borrow_is_shallow
    for ty, step in steps[len(accessed.projection) :]:
        if depth is Depth.HEADER:
            return False
        if type(step) is mir.Deref:
            if depth is Depth.SHALLOW or (depth is Depth.DROP and type(ty) is t.Ref):
                return False
        elif depth is Depth.DROP and has_destructor(db, ty):
            return True
    return True


def is_overwritten_by(borrowed: mir.Place, assigned: mir.Place) -> bool:
    """Whether the borrowed path certainly means something else after the assignment."""
    for step, other in zip(borrowed.projection, assigned.projection):
        if mir.Index in (type(step), type(other)) or not _may_be_same(step, other):
            return False
    return len(assigned.projection) <= len(borrowed.projection)


def _may_be_same(first: mir.Projection, second: mir.Projection) -> bool:
    """For two projections of the same place."""
    match first, second:
        case mir.Field(), mir.Field():
            return first.index == second.index
        case mir.Downcast(), mir.Downcast():
            return first.variant == second.variant
        case mir.ConstantIndex(), mir.ConstantIndex():
            if first.from_end == second.from_end:
                return first.offset == second.offset
            return first.offset + second.offset >= max(first.min_length, second.min_length)
        case mir.ConstantIndex(), mir.Subslice():
            return _may_contain(second, first)
        case mir.Subslice(), mir.ConstantIndex():
            return _may_contain(first, second)
        case mir.Subslice(from_end=False), mir.Subslice():
            return first.start < second.end and second.start < first.end
    return True


def _may_contain(part: mir.Subslice, element: mir.ConstantIndex) -> bool:
    if not part.from_end:
        return part.start <= element.offset < part.end
    return element.offset > part.end if element.from_end else element.offset >= part.start
