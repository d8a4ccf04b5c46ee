"""Writes to, and mutable borrows of, places that may not change.

Invariant: a variable that has never been assigned is left to the initialisation check, so that its
first assignment is free and a use before that gets one error.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.borrowck import errors, naming, overlap
from limonite.borrowck.accesses import Access, Action
from limonite.borrowck.context import Checker
from limonite.mir import nodes as mir
from limonite.mir.types import projected_type
from limonite.ty import types as t

WRITES = frozenset({Action.ASSIGN, Action.RESERVE, Action.MUT_BORROW, Action.UNIQUE_BORROW})


def check_mutable(cx: Checker, access: Access) -> None:
    place = access.place
    fixed = _immutable_part(cx.body, place, access.action is Action.UNIQUE_BORROW)
    if fixed is None or not cx.init.may_have_been_assigned(place.local, access.point):
        return
    decl = cx.body.locals[place.local]
    if access.action is not Action.ASSIGN and not fixed.projection:
        _report_borrow_of_variable(cx, access)
    elif not place.projection:
        is_argument = place.local <= cx.body.arg_count
        error = errors.assigned_twice(access.span, decl.name, is_argument, decl.span)
        cx.errors.setdefault(("immutable", place, access.span), error)
    else:
        cx.errors.setdefault(("immutable", place, access.span), _immutable(cx, access, fixed))


def _immutable_part(body: mir.Body, place: mir.Place, only_unique: bool) -> mir.Place | None:
    """The prefix of `place` that forbids changing it.

    With `only_unique`, the place need only be reached by no other path: it need not be `mut`.
    """
    steps = overlap.steps_with_types(body, place) if place.projection else ()
    for length in range(len(steps), 0, -1):
        ty, step = steps[length - 1]
        prefix = mir.Place(place.local, place.projection[:length])
        upvar = naming.upvar_of(body, prefix)
        if type(step) is mir.Deref:
            if isinstance(ty, t.Ref | t.RawPtr) and not ty.mutable:
                return prefix
            if type(ty) is t.RawPtr:
                return None
            # Going through the reference by which a variable is captured is no reborrow.
            only_unique = only_unique or (type(ty) is t.Ref and upvar is None)
        elif upvar is not None and not upvar.mutable and not only_unique:
            return prefix
    return None if only_unique or body.locals[place.local].mutable else mir.Place(place.local)


def _report_borrow_of_variable(cx: Checker, access: Access) -> None:
    """Several such borrows make one error, which points at the declaration."""
    decl = cx.body.locals[access.place.local]
    earlier = cx.errors.get(("not mut", decl.span))
    if earlier is None:
        cx.errors["not mut", decl.span] = _immutable(cx, access, mir.Place(access.place.local))
    elif earlier.span is not None and earlier.span != access.span:
        if earlier.span != decl.span:
            earlier.label(earlier.span, earlier.span_label)
            earlier.span, earlier.span_label = decl.span, "not declared as mutable"
        earlier.label(access.span, "cannot borrow as mutable")


def _immutable(cx: Checker, access: Access, fixed: mir.Place) -> Diagnostic:
    body = cx.body
    decl = body.locals[fixed.local]
    is_borrow = access.action is not Action.ASSIGN
    span = naming.site_of(cx, access.point, access.place).span if is_borrow else access.span
    upvar = naming.upvar_of(body, fixed)
    if not fixed.projection or (upvar is not None and not upvar.mutable):
        reason = f"{naming.quoted(cx, fixed)} is not declared as mutable"
    elif decl.kind is mir.LocalKind.STATIC_REF and len(fixed.projection) == 1:
        reason = f"{naming.quoted(cx, fixed)} is a static that is not `mut`"
    elif decl.kind is mir.LocalKind.GUARD_REF and len(fixed.projection) == 1:
        reason = "a match guard cannot change the pattern's variables"
    else:
        pointer, step = overlap.steps_with_types(body, fixed)[-1]
        if upvar is not None or isinstance(projected_type(pointer, step), naming.CLOSURE_TYPES):
            reason = "it is captured by an `Fn` closure"
        else:
            reason = f"it is behind {errors.pointer_noun(pointer)}"
    error = errors.immutable(span, naming.quoted(cx, access.place), is_borrow, reason)
    if not fixed.projection:
        error.suggest("make it mutable", decl.span.start(), "mut ")
    return error
