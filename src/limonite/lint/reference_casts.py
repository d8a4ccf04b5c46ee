"""`invalid_reference_casting`: a reference, cast to a pointer, is used for more than it allows."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.operators import UnOp
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, TypedBody, is_place, known_size
from limonite.traits.api import is_freeze
from limonite.ty import types as t

_LINT = "invalid_reference_casting"
_WRITERS = ("ptr_write", "ptr_write_unaligned", "ptr_write_volatile")
_INTO_CELL = "unsafe_cell_raw_get"
_CASTS = (
    "const_ptr_cast", "ptr_cast", "ptr_cast_const", "ptr_cast_mut", "ptr_from_ref", "transmute",
    _INTO_CELL,
)  # fmt: skip


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        for user, pointer, writes in _accesses(cx, body):
            ty = body.type_of(pointer)
            if type(ty) is t.RawPtr:
                _check_access(cx, body, user, pointer, ty.pointee, writes and ty.mutable)


def _accesses(cx: LintContext, body: TypedBody) -> list[tuple[hir.Expr, hir.Expr, bool]]:
    """Each expression that uses what a pointer points to, that pointer, and whether it writes."""
    nodes = body.nodes
    places: list[tuple[hir.Expr, hir.Expr, bool]] = []
    places += [(each, each.operand, each.mutable) for each in nodes.of(hir.AddrOf) if not each.raw]
    places += [(each, each.target, True) for each in nodes.of_either(hir.Assign, hir.AssignOp)]
    found = [
        (user, place.operand, writes)
        for user, place, writes in places
        if type(place) is hir.Unary and place.op is UnOp.DEREF
    ]
    calls = cx.library_calls(body)
    return found + [(call, args[0], True) for call, name, args in calls if name in _WRITERS]


def _check_access(
    cx: LintContext, body: TypedBody, user: hir.Expr, pointer: hir.Expr, used_as: t.Ty, writes: bool
) -> None:
    source, is_through_cell = _before_casts(cx, body, pointer)
    reference = body.type_of(source)
    if type(reference) is not t.Ref:
        return
    pointee = reference.pointee
    if writes and not reference.mutable:
        is_generic = type(pointee) is t.Param or type(pointee) is t.Projection
        has_cell = not is_generic and not is_freeze(cx.db, body.env, pointee)
        if not (is_through_cell and has_cell):
            message = "changing what a `&T` points to is undefined behaviour, even after a cast"
            cx.emit(warning(_LINT, user.span, message).help("use an `UnsafeCell`"))
    elif type(source) is hir.AddrOf and _is_whole_allocation(body, source.operand):
        size, needed = known_size(cx.db, pointee), known_size(cx.db, used_as)
        if size is not None and needed is not None and needed > size:
            message = f"a `{used_as}` takes {needed} bytes, but this `{pointee}` has only {size}"
            cx.emit(warning(_LINT, user.span, message))


def _is_whole_allocation(body: TypedBody, value: hir.Expr) -> bool:
    is_part = is_place(value) and type(value) is not hir.PathExpr
    return not is_part and type(body.type_of(value)) is not t.Ref


def _before_casts(cx: LintContext, body: TypedBody, value: hir.Expr) -> tuple[hir.Expr, bool]:
    """Also gives whether one of them was `UnsafeCell::raw_get`."""
    casts = {call: (name, args) for call, name, args in cx.library_calls(body) if name in _CASTS}
    is_through_cell = False
    while True:
        if type(value) is hir.Cast:
            value = value.operand
        elif type(value) is hir.Block and not value.stmts and value.tail is not None:
            value = value.tail
        elif value in casts:
            name, (value,) = casts[value]
            is_through_cell |= name == _INTO_CELL
        elif (initialiser := body.initialiser(value)) is not value:
            value = initialiser
        else:
            return value, is_through_cell
