"""Operands, rvalues and statements.

Invariant: an rvalue is computed in full before its destination is written.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.interp import arithmetic, casts, encoding, shapes
from limonite.interp.memory import AllocationKind
from limonite.interp.translate import places
from limonite.interp.translate.writer import Text, Writer
from limonite.mir import nodes as mir
from limonite.mir.types import rvalue_type
from limonite.ty import types as t
from limonite.ty.layout import api
from limonite.ty.queries import adt_def


def operand(w: Writer, node: mir.Operand) -> Text:
    if isinstance(node, mir.Constant):
        return w.bind(w.routine.constant(node))
    return places.read_checked(w, places.locate(w, node.place))


def _address(w: Writer, place: mir.Place) -> Text:
    return places.address(w, places.locate(w, place, accessed=False))


def _cast(w: Writer, node: mir.Cast) -> Text:
    source, target = w.routine.operand_layout(node.operand), w.routine.layout(node.ty)
    convert = casts.cast(w.machine, node.kind, source, target, w.routine.overflow_checks)
    return w.apply(convert, operand(w, node.operand))


def _discriminant(w: Writer, here: places.Located) -> Text:
    convert = shapes.discriminant_with_tag(w.machine, here.layout)
    if here.layout.tag is None:
        return w.apply(convert, "0")
    return w.apply(convert, places.read(w, places.member(w, here, shapes.tag_member(here.layout))))


def _aggregate(w: Writer, node: mir.Aggregate) -> Text:
    layout = w.routine.layout(node.ty)
    definition = adt_def(w.db, layout.ty.def_id) if type(layout.ty) is t.Adt else None
    if type(layout.ty) is t.Adt and layout.ty.def_id.kind is DefKind.UNION:
        active = (0, api.field_layout(w.db, layout, node.variant))
        construct = encoding.assembler(w.memory, layout, [active])
    else:
        construct = shapes.constructor(w.machine, layout, node.variant)
    value = w.apply(construct, *[operand(w, each) for each in node.operands])
    if definition is not None and definition.valid_range != (None, None):
        value = w.apply(w.machine.checks.decoded(layout), value)
    return value


def _repeat(w: Writer, node: mir.Repeat) -> Text:
    array = w.routine.layout(rvalue_type(w.routine.body, node))
    element, count = w.routine.operand_layout(node.operand), array.count if array.size else 0
    return w.apply(
        lambda value: encoding.to_bytes(element, value).repeated(count), operand(w, node.operand)
    )


def rvalue(w: Writer, node: mir.Rvalue) -> Text:
    machine, routine = w.machine, w.routine
    match node:
        case mir.Copy() | mir.Move() | mir.Constant():
            return operand(w, node)
        case mir.Borrow() | mir.RawBorrow():
            return _address(w, node.place)
        case mir.BinaryOp():
            types = routine.operand_type(node.left), routine.operand_type(node.right)
            operation = arithmetic.binary(machine, node.op, *types)
            return w.apply(operation, operand(w, node.left), operand(w, node.right))
        case mir.Cast():
            return _cast(w, node)
        case mir.Aggregate():
            return _aggregate(w, node)
        case mir.Discriminant():
            return _discriminant(w, places.locate(w, node.place))
        case mir.UnaryOp():
            convert = arithmetic.unary(node.op, routine.operand_type(node.operand))
            return w.apply(convert, operand(w, node.operand))
        case mir.Len():
            return places.length(places.locate(w, node.place, accessed=False))
        case mir.Repeat():
            return _repeat(w, node)
        case mir.ThreadLocalRef():
            return w.apply(machine.thread_local, w.bind(node.def_id))


def _assigned_value(w: Writer, node: mir.Assign) -> Text:
    value, checks = rvalue(w, node.value), w.machine.checks
    if node not in w.routine.duties.renewing:
        return value
    layout = w.routine.layout(rvalue_type(w.routine.body, node.value))
    if not isinstance(node.value, mir.Borrow | mir.RawBorrow):
        return w.apply(checks.copied(layout), value)
    two_phase = type(node.value) is mir.Borrow and node.value.kind is mir.BorrowKind.TWO_PHASE
    return w.apply(checks.borrowed(layout, two_phase), value)


def new_local(w: Writer, local: mir.Local) -> Text:
    layout = w.routine.local_layout(local)
    extent = str(layout.size), str(layout.align), w.bind(AllocationKind.STACK)
    return w.apply(w.memory.allocate, *extent)


def free_local(w: Writer, local: mir.Local) -> None:
    name = w.local(local)
    with w.under(f"if {name} is not None:"):
        w.line(w.apply(w.memory.retire, f"{name}.allocation", "None"))


def translate(w: Writer, node: mir.Statement) -> None:
    if type(node) is mir.Assign:
        places.assign(w, node.place, _assigned_value(w, node))
    elif isinstance(node, mir.StorageLive | mir.StorageDead):
        if node.local in w.routine.in_memory and node.local in w.routine.duties.marked:
            free_local(w, node.local)
            fresh = new_local(w, node.local) if type(node) is mir.StorageLive else "None"
            w.line(f"{w.local(node.local)} = {fresh}")
    elif type(node) is mir.SetDiscriminant:
        here = places.locate(w, node.place)
        bits = api.tag_for_variant(w.db, here.layout, node.variant)
        if bits is not None:
            places.store(w, places.member(w, here, shapes.tag_member(here.layout)), str(bits))
    elif type(node) is mir.PlaceMention and node.place.is_indirect:
        w.simple(_address(w, node.place))
