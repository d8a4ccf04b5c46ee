"""Operands, rvalues and statements, each prepared as a closure.

Invariant: an rvalue is computed in full before its destination is written.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.interp import arithmetic, casts, encoding, places, shapes
from limonite.interp.constants import constant_value
from limonite.interp.encoding import Value
from limonite.interp.faults import AlreadyReported, TooGeneric
from limonite.interp.memory import AllocationKind
from limonite.interp.places import converted
from limonite.interp.routine import Getter, Routine, Slots, Step
from limonite.mir import nodes as mir
from limonite.mir.types import operand_type, place_type, rvalue_type
from limonite.ty import types as t
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout
from limonite.ty.queries import adt_def
from limonite.ty.term import HAS_TY_PARAM


def operand_layout(routine: Routine, node: mir.Operand) -> Layout:
    return routine.layout(operand_type(routine.body, node))


def _type(routine: Routine, node: mir.Operand) -> t.Ty:
    return routine.concrete(operand_type(routine.body, node))


def constant(routine: Routine, node: mir.Constant) -> Value:
    found = constant_value(routine.db, node, routine.instance.args)
    if found is None:
        raise TooGeneric if routine.instance.flags & HAS_TY_PARAM else AlreadyReported
    return (
        found
        if type(found) is int
        else routine.machine.globals.value(found, routine.layout(node.ty))
    )


def operand(routine: Routine, node: mir.Operand) -> Getter:
    if isinstance(node, mir.Constant):
        value = constant(routine, node)
        return lambda slots: value
    here = places.locate(routine, node.place)
    read = places.reader(routine, here)
    if here.layout.uninhabited:
        return converted(
            read, shapes.refusal(f"a value of `{here.layout.ty}` is read, but none exists")
        )
    if not here.layout.sized or (isinstance(here, places.Held) and here.is_checked):
        return read
    return converted(read, routine.machine.checks.decoded(here.layout))


def _copy(routine: Routine, node: mir.Copy | mir.Move) -> Getter:
    read, place = operand(routine, node), node.place
    is_variable = routine.body.locals[place.local].kind is mir.LocalKind.VARIABLE
    if not is_variable and not place.projection:  # a temporary's borrows are as good as new
        return read
    layout = operand_layout(routine, node)
    return converted(read, routine.machine.checks.copied(layout)) if layout.sized else read


def _borrow(routine: Routine, node: mir.Borrow | mir.RawBorrow) -> Getter:
    place, body = node.place, routine.body
    pointer = places.address(routine, places.locate(routine, place, accessed=False))
    if type(node) is mir.RawBorrow and place.is_indirect:
        last = len(place.projection) - 1 - place.projection[::-1].index(mir.DEREF)
        if type(place_type(body, mir.Place(place.local, place.projection[:last]))) is t.RawPtr:
            return pointer
    two_phase = type(node) is mir.Borrow and node.kind is mir.BorrowKind.TWO_PHASE
    layout = routine.layout(rvalue_type(body, node))
    return converted(pointer, routine.machine.checks.borrowed(layout, two_phase))


def reinterpreted(routine: Routine, get: Getter, layout: Layout) -> Getter:
    checks = routine.machine.checks
    return converted(converted(get, checks.decoded(layout)), checks.copied(layout))


def _cast(routine: Routine, node: mir.Cast) -> Getter:
    source, target = operand_layout(routine, node.operand), routine.layout(node.ty)
    convert = casts.cast(routine.machine, node.kind, source, target)
    get = converted(operand(routine, node.operand), convert)
    return reinterpreted(routine, get, target) if node.kind is mir.CastKind.TRANSMUTE else get


def rvalue(routine: Routine, node: mir.Rvalue) -> Getter:
    machine = routine.machine
    match node:
        case mir.Copy() | mir.Move():
            return _copy(routine, node)
        case mir.Constant():
            return operand(routine, node)
        case mir.Borrow() | mir.RawBorrow():
            return _borrow(routine, node)
        case mir.BinaryOp():
            left, right = operand(routine, node.left), operand(routine, node.right)
            types = _type(routine, node.left), _type(routine, node.right)
            apply = arithmetic.binary(machine, node.op, *types)
            return lambda slots: apply(left(slots), right(slots))
        case mir.Cast():
            return _cast(routine, node)
        case mir.Aggregate():
            return _aggregate(routine, node)
        case mir.Discriminant():
            return discriminant(routine, places.locate(routine, node.place))
        case mir.UnaryOp():
            convert = arithmetic.unary(node.op, _type(routine, node.operand))
            return converted(operand(routine, node.operand), convert)
        case mir.Len():
            return places.length(places.locate(routine, node.place, accessed=False))
        case mir.Repeat():
            return _repeat(routine, node)
        case mir.ThreadLocalRef():
            return lambda slots: machine.thread_local(node.def_id)


def discriminant(routine: Routine, here: places.Located) -> Getter:
    convert = shapes.discriminant_with_tag(routine.machine, here.layout)
    if here.layout.tag is None:
        return lambda slots: convert(0)
    tag = places.member(routine, here, shapes.tag_member(here.layout))
    return converted(places.reader(routine, tag), convert)


def _aggregate(routine: Routine, node: mir.Aggregate) -> Getter:
    layout = routine.layout(node.ty)
    fields = [operand(routine, each) for each in node.operands]
    if type(layout.ty) is t.Adt and layout.ty.def_id.kind is DefKind.UNION:
        active = (0, api.field_layout(routine.db, layout, node.variant))
        construct = encoding.assembler(routine.memory, layout, [active])
    else:
        construct = shapes.constructor(routine.machine, layout, node.variant)

    def make(slots: Slots) -> Value:
        return construct([field(slots) for field in fields])

    if type(layout.ty) is t.Adt and adt_def(routine.db, layout.ty.def_id).valid_range != (
        None,
        None,
    ):
        return converted(make, routine.machine.checks.decoded(layout))
    return make


def _repeat(routine: Routine, node: mir.Repeat) -> Getter:
    array = routine.layout(rvalue_type(routine.body, node))
    element, layout = operand(routine, node.operand), operand_layout(routine, node.operand)
    count = array.count if array.size else 0
    return lambda slots: encoding.to_bytes(layout, element(slots)).repeated(count)


def receive(routine: Routine, argument: mir.Local) -> Step | None:
    """What the machine does to an argument as the call begins."""
    layout, place = routine.local_layout(argument), mir.Place(argument)
    convert = routine.machine.checks.received(routine.instance, layout)
    if convert is encoding.same:
        return None
    read, write = (
        places.reader(routine, places.locate(routine, place)),
        places.setter(routine, place),
    )
    return lambda slots: write(slots, convert(read(slots)))


def prepare(routine: Routine, node: mir.Statement) -> Step | None:
    """None if there is nothing to do."""
    if type(node) is mir.Assign:
        return _assign(routine, node)
    if isinstance(node, mir.StorageLive | mir.StorageDead):
        if node.local not in routine.survey.in_memory or node.local in routine.survey.unmarked:
            return None
        return _storage(routine, node.local, is_live=type(node) is mir.StorageLive)
    if type(node) is mir.SetDiscriminant:
        return _set_discriminant(routine, node)
    if type(node) is mir.PlaceMention:
        here = places.locate(routine, node.place, accessed=False)
        return places.address(routine, here) if isinstance(here, places.InMemory) else None
    return None


def _assign(routine: Routine, node: mir.Assign) -> Step:
    value, local = rvalue(routine, node.value), node.place.local
    if not places.is_held(routine, node.place):
        write = places.setter(routine, node.place)
        return lambda slots: write(slots, value(slots))

    def fill(slots: Slots) -> None:
        slots[local] = value(slots)

    return fill


def _storage(routine: Routine, local: mir.Local, is_live: bool) -> Step:
    memory, layout = routine.memory, routine.local_layout(local)
    extent = (layout.size, layout.align, AllocationKind.STACK)

    def renew(slots: Slots) -> None:
        if slots[local] is not None:
            memory.deallocate(slots[local], *extent)
        slots[local] = memory.allocate(*extent) if is_live else None

    return renew


def _set_discriminant(routine: Routine, node: mir.SetDiscriminant) -> Step | None:
    here = places.locate(routine, node.place)
    bits = api.tag_for_variant(routine.db, here.layout, node.variant)
    if bits is None:
        return None
    write = places.writer(routine, places.member(routine, here, shapes.tag_member(here.layout)))
    return lambda slots: write(slots, bits)
