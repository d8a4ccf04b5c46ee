"""Writes to, and mutable borrows of, places that may not change.

Invariant: a variable that has never been assigned is left to the initialisation check, so that its
first assignment is free and a use before that gets one error.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.span import Span
from limonite.borrowck import advice, errors, naming, overlap
from limonite.borrowck.accesses import Access, Action
from limonite.borrowck.context import Checker
from limonite.hir.queries import body_owner
from limonite.mir import nodes as mir
from limonite.mir.types import projected_type
from limonite.ty import types as t
from limonite.typeck.results import typeck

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
        error = errors.assigned_twice(access.span, decl.name, _first_assignment(cx, place))
        advice.declare_mutable(cx, error, decl.span)
        cx.errors.setdefault(("immutable", place, access.span), error)
    elif not _is_creators_error(cx, fixed):
        cx.errors.setdefault(("immutable", place, access.span), _immutable(cx, access, fixed))


def _first_assignment(cx: Checker, variable: mir.Place) -> Span | None:
    if variable.local <= cx.body.arg_count:
        return None
    spans = [
        access.span
        for access in cx.accesses.of_local[variable.local]
        if access.action is Action.ASSIGN and access.place == variable
    ]
    return min(spans, key=lambda span: span.lo)


def _is_creators_error(cx: Checker, fixed: mir.Place) -> bool:
    """A mutable capture of something behind `&` has been refused where the closure is made."""
    upvar = naming.upvar_of(cx.body, fixed)
    if upvar is None or upvar.mutable or not upvar.by_ref:
        return False
    captures = typeck(cx.db, body_owner(cx.body.def_id)).captures[cx.body.def_id]
    captured = captures[cx.body.upvars.index(upvar)].place
    bases = [captured.ty_before(step) for step in range(len(captured.steps))]
    return any(type(ty) is t.Ref and not ty.mutable for ty in bases)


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
    is_borrow = access.action is not Action.ASSIGN
    span = naming.site_of(cx, access.point, access.place).span if is_borrow else access.span
    name = naming.quoted(cx, access.place)
    error = errors.immutable(span, name, is_borrow, _reason(cx, access.place, fixed))
    _advise(cx, error, fixed)
    return error


def _reason(cx: Checker, place: mir.Place, fixed: mir.Place) -> str:
    kind = cx.body.locals[fixed.local].kind
    subject = (
        "it" if naming.name_of(cx, place) == naming.name_of(cx, fixed) else naming.quoted(cx, fixed)
    )
    upvar = naming.upvar_of(cx.body, fixed)
    if not fixed.projection or (upvar is not None and not upvar.mutable):
        return f"{subject} is not declared as mutable"
    if len(fixed.projection) == 1:
        if kind is mir.LocalKind.STATIC_REF:
            return f"{subject} is a static that is not `mut`"
        if kind is mir.LocalKind.GUARD_REF:
            return "a match guard cannot change the pattern's variables"
        if (source := naming.overloaded_source(cx, fixed.local)) is not None:
            return f"that type implements `{source[0]}`, but not `{source[0]}Mut`"
    pointer, step = overlap.steps_with_types(cx.body, fixed)[-1]
    if upvar is not None or isinstance(projected_type(pointer, step), naming.CLOSURE_TYPES):
        return "it is captured by an `Fn` closure"
    return f"it is behind {errors.pointer_noun(pointer)}"


def _advise(cx: Checker, error: Diagnostic, fixed: mir.Place) -> None:
    body = cx.body
    decl = body.locals[fixed.local]
    upvar = naming.upvar_of(body, fixed)
    if not fixed.projection:
        advice.declare_mutable(cx, error, decl.span)
    elif upvar is not None and not upvar.mutable:
        advice.declare_capture_mutable(cx, error, body.upvars.index(upvar))
    elif upvar is not None or (body.upvars and fixed == mir.Place(1).deref()):
        error.help("take an `FnMut` where this closure is passed, or keep the value in a `Cell`")
    elif fixed.projection == (mir.DEREF,) and decl.kind is mir.LocalKind.VARIABLE:
        advice.borrow_mutably(cx, error, decl.span)
    elif (source := naming.overloaded_source(cx, fixed.local)) is not None:
        if source[0] == "Index":
            error.help("use a method that changes an element, such as `insert` or `get_mut`")
        else:
            error.help("to change shared data, put it in a `Cell`, a `RefCell` or a `Mutex`")
