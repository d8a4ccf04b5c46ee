"""Calls, drops and returns.

Invariant: arguments are evaluated before the callee's frame exists, and the result is written to
its destination only after that frame is gone.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.hir.queries import has_body
from limonite.interp import builtin_values, places, shapes, statements, vtables
from limonite.interp.encoding import Value
from limonite.interp.faults import (
    Abort,
    AlreadyReported,
    TooGeneric,
    UndefinedBehaviour,
    Unsupported,
)
from limonite.interp.intrinsics.table import REINTERPRETING, native_intrinsic
from limonite.interp.machine import Callee, Machine, Resume, function_at
from limonite.interp.memory import AllocationKind, Ptr
from limonite.interp.routine import Frame, Getter, Jump, Routine, Slots
from limonite.mir import nodes as mir
from limonite.mir.queries import instance_mir
from limonite.mir.types import operand_type, place_type
from limonite.traits.instances import takes_caller_location
from limonite.ty import types as t
from limonite.ty.fold import instantiate_erased
from limonite.ty.instance import VTABLE_HEADER_SLOTS, Instance, InstanceKind, item_instance
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import fn_sig, needs_drop, resolve_instance
from limonite.ty.term import HAS_TY_PARAM, parts

Entry = Callable[[Frame | None, list[Value], Resume], Frame]


def callee_for(machine: Machine, instance: Instance) -> Callee:
    callee = machine.callees.get(instance)
    if callee is None:
        callee = machine.intercept(instance)
        if callee is None and instance.kind is InstanceKind.VIRTUAL:
            callee = _virtual(machine, instance)
        elif callee is None:
            callee = entry(Routine(machine, instance, instance_mir(machine.db, instance)))
        machine.callees[instance] = callee
    return callee


def entry(routine: Routine) -> Entry:
    """Makes a frame of `routine` from its arguments."""
    body, machine, allocate = routine.body, routine.machine, routine.memory.allocate
    if body.has_errors:
        raise AlreadyReported
    for required in body.required_consts:
        statements.constant(routine, required)
    layouts = {local: routine.local_layout(local) for local in routine.survey.unmarked}
    spilled = [
        (local, layout, places.setter(routine, mir.Place(local)))
        for local, layout in layouts.items()
        if layout.sized
    ]
    count, spread = body.arg_count, body.spread_arg
    gather = None if spread is None else shapes.constructor(machine, routine.local_layout(spread))
    depth_limit = machine.depth_limit
    rest = [None] * (len(body.locals) - count - 1)

    def enter(caller: Frame | None, args: list[Value], resume: Resume) -> Frame:
        if gather is not None:
            args = [*args[: count - 1], gather(args[count - 1 :])]
        if len(args) != count:
            raise UndefinedBehaviour(f"a function of {count} arguments is called with {len(args)}")
        slots = [None, *args, *rest]
        for local, layout, write in spilled:
            value = slots[local]
            slots[local] = allocate(layout.size, layout.align, AllocationKind.STACK)
            if value is not None:
                write(slots, value)
        depth = 1 if caller is None else caller.depth + 1
        if depth > depth_limit:
            raise Abort(f"calls are nested more than {depth_limit} deep")
        return Frame(routine, slots, caller, resume, depth)

    return enter


def _virtual(machine: Machine, method: Instance) -> Callee:
    object_type = parts(method)[0]

    def dispatch(caller: Frame, args: list[Value], resume: Resume) -> Frame | None:
        # Every receiver that can be dispatched on is held as a wide pointer is.
        data, vtable = args[0]
        slots = vtables.entries(machine.db, shapes.check_vtable(vtable, object_type))
        target = slots[method.slot - VTABLE_HEADER_SLOTS]
        if type(target) is not Instance:
            raise UndefinedBehaviour(f"the vtable has no method `{method.def_id.name}`")
        return callee_for(machine, target)(caller, [data, *args[1:]], resume)

    return dispatch


def end_call(frame: Frame) -> None:
    """Ends a frame's borrows, and frees its locals."""
    routine = frame.routine
    if frame.protected is not None:
        routine.machine.checks.release(frame)
    for local in routine.survey.in_memory:
        pointer = frame.slots[local]
        if type(pointer) is Ptr:
            own = pointer.allocation
            routine.memory.deallocate(pointer, own.size, own.align, AllocationKind.STACK)


def prepare_return(routine: Routine, node: mir.Return) -> Jump:
    result = places.reader(routine, places.locate(routine, mir.RETURN_PLACE))
    has_memory = bool(routine.survey.in_memory)

    def leave(frame: Frame) -> Frame | None:
        value, caller = result(frame.slots), frame.caller
        if caller is None:  # a constant's remaining locals are part of its value
            frame.resume(frame, value)
            return None
        if has_memory or frame.protected is not None:
            end_call(frame)
        frame.resume(caller, value)
        return caller

    return leave


def _resumption(routine: Routine, node: mir.Call) -> Resume:
    target = node.target
    if target is None:
        return never_resume
    write = places.setter(routine, node.destination)

    def resume(frame: Frame, value: Value) -> None:
        write(frame.slots, value)
        frame.block = target

    return resume


def never_resume(frame: Frame, value: Value) -> None:
    raise UndefinedBehaviour("a function that must never return has returned")


def _spread(routine: Routine, packed: mir.Operand) -> list[Getter]:
    """The fields of a tuple, as separate arguments."""
    layout = statements.operand_layout(routine, packed)
    whole = places.Held(layout, statements.operand(routine, packed))
    fields = [places.member(routine, whole, each) for each in shapes.members(routine.db, layout)]
    return [places.reader(routine, field) for field in fields]


def _resolve(routine: Routine, function: t.Ty) -> Instance:
    assert type(function) is t.FnDef
    instance = resolve_instance(routine.db, MONO_ENV, function.def_id, function.args)
    if instance is None:
        raise TooGeneric if function.flags & HAS_TY_PARAM else AlreadyReported
    return instance


def direct_call(machine: Machine, instance: Instance, args: list[Getter], resume: Resume) -> Jump:
    callees = machine.callees

    def call(frame: Frame) -> Frame | None:
        slots = frame.slots
        callee = callees.get(instance) or callee_for(machine, instance)
        return callee(frame, [arg(slots) for arg in args], resume)

    return call


def prepare_call(routine: Routine, node: mir.Call) -> Jump:
    machine = routine.machine
    function = routine.concrete(operand_type(routine.body, node.function))
    args = [statements.operand(routine, arg) for arg in node.args]
    resume = _resumption(routine, node)
    signature = (
        function.signature if type(function) is t.FnPtr else fn_sig(routine.db, function.head)
    )
    if signature.value.abi == "rust-call":
        args[-1:] = _spread(routine, node.args[-1])
    if type(function) is t.FnPtr:
        pointer = statements.operand(routine, node.function)
        believed = instantiate_erased(function.signature)

        def call(frame: Frame) -> Frame | None:
            callee = machine.through_pointer(believed, function_at(pointer(frame.slots)))
            return callee(frame, [arg(frame.slots) for arg in args], resume)

        return call
    instance = _resolve(routine, function)
    if instance.kind is InstanceKind.INTRINSIC:
        return _intrinsic_call(routine, node, instance, args, resume)
    return direct_call(machine, instance, args, resume)


def _intrinsic_call(
    routine: Routine, node: mir.Call, intrinsic: Instance, args: list[Getter], resume: Resume
) -> Jump:
    machine, name = routine.machine, intrinsic.def_id.name
    if name == "const_eval_select":
        chosen = statements.operand_layout(routine, node.args[1 if machine.at_compile_time else 2])
        instance = _resolve(routine, chosen.ty)
        return direct_call(machine, instance, _spread(routine, node.args[0]), resume)
    if name == "caller_location":
        return _caller_location(machine, resume)
    if machine.intercept(intrinsic) is not None:
        return direct_call(machine, intrinsic, args, resume)
    native = native_intrinsic(machine, intrinsic)
    if native is None:
        if not has_body(routine.db, intrinsic.def_id):
            raise Unsupported(f"the intrinsic `{name}` cannot be evaluated")
        return direct_call(machine, item_instance(intrinsic.def_id, intrinsic.args), args, resume)

    def apply(slots: Slots) -> Value:
        return native(*[arg(slots) for arg in args])

    result: Getter = apply
    if name in REINTERPRETING:
        layout = routine.layout(place_type(routine.body, node.destination))
        result = statements.reinterpreted(routine, apply, layout)

    def call(frame: Frame) -> Frame:
        resume(frame, result(frame.slots))
        return frame

    return call


def _caller_location(machine: Machine, resume: Resume) -> Jump:
    def call(frame: Frame) -> Frame:
        blamed = frame
        while blamed.caller and takes_caller_location(machine.db, blamed.routine.instance):
            blamed = blamed.caller
        end = blamed.terminator
        span = end.caller_span if type(end) is mir.Call else end.span
        resume(frame, machine.globals.value(builtin_values.caller_location(machine.db, span), None))
        return frame

    return call


def prepare_drop(routine: Routine, node: mir.Drop) -> Jump:
    db, machine, target = routine.db, routine.machine, node.target
    ty = routine.concrete(place_type(routine.body, node.place))

    def resume(frame: Frame, value: Value) -> None:
        frame.block = target

    def skip(frame: Frame) -> Frame:
        frame.block = target
        return frame

    if not needs_drop(db, MONO_ENV, ty):
        return skip
    if ty.flags & HAS_TY_PARAM:
        raise TooGeneric
    pointer = places.address(routine, places.locate(routine, node.place))
    if type(ty) is not t.Dynamic:
        return direct_call(machine, vtables.drop_glue(db, ty), [pointer], resume)

    def drop_object(frame: Frame) -> Frame | None:
        data, vtable = pointer(frame.slots)
        return callee_for(machine, vtables.drop_glue(db, shapes.check_vtable(vtable, ty).ty))(
            frame, [data], resume
        )

    return drop_object
