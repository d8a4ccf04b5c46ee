"""Building an expression as a place.

Invariant: a closure may have captured only parts of an outer variable, so a path that starts at
one is kept open, as a place whose local is `~variable`, until `resolve` finds the capture that
holds it. No open place is ever put into the body.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.base.span import Span
from limonite.mir import nodes as mir
from limonite.mir.build import exprs, values
from limonite.mir.build.context import SCALARS, Builder
from limonite.mir.build.scopes import Scope
from limonite.mir.nodes import Place
from limonite.mir.types import place_type
from limonite.thir import nodes as thir
from limonite.ty import types as t
from limonite.ty.regions import ERASED
from limonite.ty.values import Pointer, StaticRef
from limonite.typeck.results import Capture, CaptureMode, Step

ENVIRONMENT = Place(1)


def as_place(cx: Builder, expr: thir.Expr, borrowed: bool = False) -> Place:
    """`borrowed` says that the place's address is about to be taken."""
    place = as_open_place(cx, expr, borrowed)
    return place if place.local >= 0 else close(cx, place)


def as_open_place(cx: Builder, expr: thir.Expr, borrowed: bool = False) -> Place:
    if type(expr) is thir.Variable:
        return cx.variables.get(expr.variable) or Place(~expr.variable)
    if type(expr) is thir.Field:
        base = as_open_place(cx, expr.base, borrowed)
        owner = expr.base.ty
        if type(owner) is t.Adt and owner.def_id.kind is DefKind.ENUM:
            base = base.project(mir.Downcast(0))  # only a capture, of an enum with one variant
        return Place(base.local, (*base.projection, mir.Field(expr.index, expr.ty)))
    if type(expr) is thir.Deref:
        base = _pointer(cx, expr.pointer)
        return Place(base.local, (*base.projection, mir.DEREF))
    if type(expr) is thir.Index:
        return _element(cx, expr, borrowed)
    if type(expr) is thir.Extended:
        return as_temporary(cx, expr.value, cx.scopes.of_let.get(expr.scope), borrowed)
    return as_temporary(cx, expr, cx.scopes.temporaries, borrowed)


def as_temporary(cx: Builder, expr: thir.Expr, scope: Scope | None, borrowed: bool) -> Place:
    """Puts the value in a temporary that lasts until `scope` ends."""
    ty = expr.ty
    place = cx.temp(ty, expr.span)
    if scope is not None and (cx.marks_all_storage or (borrowed and type(ty) not in SCALARS)):
        cx.statements.append(mir.StorageLive(place.local, expr.span))
        cx.scopes.schedule_storage_end(scope, place.local)
    exprs.into(cx, place, expr)
    if scope is not None and cx.needs_drop(ty):
        cx.scopes.schedule_drop(scope, place.local)
    return place


def _pointer(cx: Builder, expr: thir.Expr) -> Place:
    """The place of a pointer that is about to be dereferenced."""
    if type(expr) is thir.StaticRef:
        place = cx.add_local(mir.LocalDecl(expr.ty, expr.span, mir.LocalKind.STATIC_REF))
        cx.assign(place, static_address(expr), expr.span)
        return place
    if type(expr) in thir.PLACES or type(expr.ty) is t.Adt:
        return as_open_place(cx, expr)
    # What is borrowed through a reference does not borrow the reference, so it needs no scope.
    return as_temporary(cx, expr, None, False)


def static_address(expr: thir.StaticRef) -> mir.Rvalue:
    if expr.thread_local:
        return mir.ThreadLocalRef(expr.def_id, expr.ty)
    return mir.Constant(expr.ty, Pointer(StaticRef(expr.def_id)), expr.span)


# Indexing


def _element(cx: Builder, expr: thir.Index, borrowed: bool) -> Place:
    span, container = expr.span, expr.base.ty
    base = as_place(cx, expr.base, borrowed)
    guards = _freeze_pointers(cx, base, span) if cx.checked else []
    index = _index_local(cx, expr.index)
    for guard in guards:
        cx.statements.append(mir.FakeRead(guard, mir.FakeReadCause.INDEX, span))
    length: mir.Operand
    if type(container) is t.Array:
        if cx.checked:
            cx.statements.append(mir.FakeRead(base, mir.FakeReadCause.INDEX, span))
        known = t.known_length(container.length)
        length = mir.Constant(t.USIZE, container.length if known is None else known)
        written = expr.index.value if type(expr.index) is thir.Literal else None
        if known is not None and isinstance(written, int) and written < known:
            return base.project(mir.Index(index.local))
    else:
        length = mir.Copy(cx.temp(t.USIZE, span))
        cx.assign(length.place, mir.Len(base), span)
    within = cx.compute(t.BOOL, mir.BinaryOp(mir.BinOp.LT, mir.Copy(index), length), span)
    cx.check(within, True, mir.AssertKind.BOUNDS, span, (mir.Copy(index), length))
    return base.project(mir.Index(index.local))


def _index_local(cx: Builder, expr: thir.Expr) -> Place:
    """A local that nothing changes between the bounds check and the access."""
    if not cx.checked and type(expr) is thir.Variable:
        place = cx.variables.get(expr.variable)
        if place is not None and values.is_unchanging(cx, place):
            return place
    return as_temporary(cx, expr, None, False)


def _freeze_pointers(cx: Builder, base: Place, span: Span) -> list[Place]:
    """In `a[i][j]`, `j` must not reassign a slice pointer whose length `i` was checked against."""
    steps = base.projection
    last_index = max([at for at, step in enumerate(steps) if type(step) is mir.Index], default=0)
    guards = []
    for at in range(last_index):
        if type(steps[at]) is mir.Deref:
            if type(place_type(cx.body, Place(base.local, steps[: at + 1]))) is t.Slice:
                guards += [
                    fake_borrow(cx, Place(base.local, steps[:before]), span)
                    for before in range(at + 1)
                    if type(steps[before]) is mir.Deref
                ]
    return guards


def fake_borrow(cx: Builder, place: Place, span: Span) -> Place:
    ty = t.Ref(ERASED, place_type(cx.body, place), False)
    holder = cx.add_local(mir.LocalDecl(ty, span, mir.LocalKind.FAKE_BORROW))
    cx.assign(holder, mir.Borrow(mir.BorrowKind.FAKE_SHALLOW, place), span)
    return holder


# Captures


def close(cx: Builder, place: Place) -> Place:
    resolved = resolve(cx, place)
    assert resolved is not None, f"{cx.source.def_id} uses a place that it has not captured"
    return resolved


def resolve(cx: Builder, place: Place) -> Place | None:
    """None if the place is open and no capture holds all of it."""
    if place.local >= 0:
        return place
    for index, capture in enumerate(cx.source.captures):
        if capture.place.local == ~place.local:
            rest = _steps_after(capture, place.projection)
            if rest is not None:
                holder = ENVIRONMENT.deref() if type(cx.locals[1].ty) is t.Ref else ENVIRONMENT
                field = holder.field(index, thir.capture_type(capture))
                captured = field if capture.mode is CaptureMode.VALUE else field.deref()
                return captured.project(*rest)
    return None


def _steps_after(
    capture: Capture, steps: tuple[mir.Projection, ...]
) -> tuple[mir.Projection, ...] | None:
    at = 0
    for captured in capture.place.steps:
        if at < len(steps) and type(steps[at]) is mir.Downcast:
            at += 1
        if at == len(steps):
            return None
        step = steps[at]
        if captured.kind is Step.DEREF:
            if type(step) is not mir.Deref:
                return None
        elif type(step) is not mir.Field or step.index != captured.field:
            return None
        at += 1
    return steps[at:]
