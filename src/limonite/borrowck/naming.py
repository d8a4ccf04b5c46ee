"""Places and uses as the user wrote them, for messages."""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.borrowck.context import Checker
from limonite.borrowck.overlap import steps_with_types
from limonite.borrowck.points import Instruction, Point
from limonite.hir.queries import body_owner, lang_item_name
from limonite.mir import nodes as mir
from limonite.mir.types import operand_type
from limonite.query.engine import def_span
from limonite.ty import types as t
from limonite.ty.queries import adt_def
from limonite.ty.values import Pointer, StaticRef
from limonite.typeck.results import typeck

CLOSURE_TYPES = (t.Closure, t.CoroutineClosure, t.Coroutine)
_PLACE_TRAITS = ("deref", "deref_mut", "index", "index_mut")


class Site(Struct, frozen=True):
    """Where a place is used. For a capture, `span` is the closure's header."""

    span: Span
    inside_closure: Span | None = None  # the use that made the closure capture it
    closure_noun: str = ""


def site_of(cx: Checker, point: Point, place: mir.Place) -> Site:
    """For an access to `place` at `point`, which may be a step in making a closure."""
    points = cx.points
    node = points.nodes[point]
    for later in points.nodes[point : points.ends[points.block_of[point]]]:
        if type(later) is not mir.Assign or type(made := later.value) is not mir.Aggregate:
            continue
        if isinstance(made.ty, CLOSURE_TYPES):
            closure = made.ty.def_id
            noun = "async block" if isinstance(made.ty, t.Coroutine) else "closure"
            if type(node) is mir.FakeRead and later.span.lo <= node.span.lo < later.span.hi:
                return Site(def_span(cx.db, closure), node.span, noun)
            captured = place if later is node else _temporary_filled_by(cx, node)
            for index, operand in enumerate(made.operands):
                if not isinstance(operand, mir.Constant) and operand.place == captured:
                    capture = typeck(cx.db, body_owner(closure)).captures[closure][index]
                    return Site(def_span(cx.db, closure), capture.span, noun)
    return Site(node.span)


def _temporary_filled_by(cx: Checker, node: Instruction) -> mir.Place | None:
    if type(node) is mir.Assign:
        if cx.body.locals[node.place.local].kind is mir.LocalKind.TEMPORARY:
            return node.place
    return None


def upvar_of(body: mir.Body, place: mir.Place) -> mir.Upvar | None:
    """If `place` is a field of the closure itself, or the target of one that is a reference."""
    if place.local != 1 or not body.upvars:
        return None
    steps = place.projection
    if type(body.locals[1].ty) is t.Ref:
        steps = steps[1:]
    if not steps or type(steps[0]) is not mir.Field:
        return None
    upvar = body.upvars[steps[0].index]
    return upvar if len(steps) == 1 or (upvar.by_ref and steps[1:] == (mir.DEREF,)) else None


def static_of(cx: Checker, local: mir.Local) -> DefId | None:
    """The static whose address `local` holds."""
    if cx.body.locals[local].kind is mir.LocalKind.STATIC_REF:
        for node in cx.points.nodes:
            if type(node) is mir.Assign and node.place == mir.Place(local):
                match node.value:
                    case mir.ThreadLocalRef(def_id=static):
                        return static
                    case mir.Constant(value=Pointer(target=StaticRef(def_id=static))):
                        return static
    return None


def overloaded_source(cx: Checker, local: mir.Local) -> tuple[str, t.Ty] | None:
    """If `local` is the result of an implicit `Deref` or `Index` call: that trait, and its type."""
    if cx.body.locals[local].kind is not mir.LocalKind.TEMPORARY:
        return None
    for node in cx.points.nodes:
        if type(node) is mir.Call and node.destination == mir.Place(local):
            callee = operand_type(cx.body, node.function)
            if type(callee) is t.FnDef and callee.def_id.container.kind is DefKind.TRAIT:
                trait, ty = callee.def_id.container, callee.args[0]
                if lang_item_name(cx.db, trait) in _PLACE_TRAITS and isinstance(ty, t.Ty):
                    return trait.name, ty
    return None


def variable_name(body: mir.Body, local: mir.Local) -> str:
    """Empty for a temporary, or a variable that only a desugaring or another crate's macro sees."""
    decl = body.locals[local]
    made_by = decl.span.ctxt.expansion
    if made_by is not None and (made_by.macro is None or made_by.macro.crate != body.def_id.crate):
        return ""
    return decl.name


def name_of(cx: Checker, place: mir.Place) -> str | None:
    """None for a part of a temporary."""
    body = cx.body
    decl = body.locals[place.local]
    static = static_of(cx, place.local)
    name = variable_name(body, place.local) if static is None else static.name
    is_indirect = static is not None or decl.kind is mir.LocalKind.GUARD_REF
    variant = 0
    for index, (ty, step) in enumerate(steps_with_types(body, place)):
        upvar = upvar_of(body, mir.Place(place.local, place.projection[: index + 1]))
        if upvar is not None:
            name = upvar.name
        elif type(step) is mir.Downcast:
            variant = step.variant
        elif not name or (is_indirect and index == 0):
            continue
        elif type(step) is mir.Deref:
            name = f"*{name}"
        elif type(step) is mir.Field:
            name = f"{name.lstrip('*')}.{_field_name(cx, ty, variant, step.index)}"
            variant = 0
        else:
            name = f"{name.lstrip('*')}[{'_' if type(step) is mir.Index else '..'}]"
    return name or None


def _field_name(cx: Checker, owner: t.Ty, variant: int, index: int) -> str:
    if type(owner) is t.Adt:
        return adt_def(cx.db, owner.def_id).variants[variant].fields[index].name
    return str(index)


def quoted(cx: Checker, place: mir.Place) -> str:
    if (name := name_of(cx, place)) is not None:
        return f"`{name}`"
    if (source := overloaded_source(cx, place.local)) is None:
        return "a value"
    trait, ty = source
    return f"an element of `{ty}`" if trait.startswith("Index") else f"the contents of `{ty}`"
